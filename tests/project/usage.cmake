# Linking Lope gives a host no compiler flag and no macro.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/rule.cmake)

foreach(option IN LISTS OPTIONS)
  fault("A host inherits the flag ${option}")
endforeach()
foreach(macro IN LISTS MACROS)
  fault("A host inherits the macro ${macro}")
endforeach()
verdict("the usage requirements")
