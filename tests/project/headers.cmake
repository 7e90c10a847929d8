# Each public header compiles alone, without a warning, in a host that has no exceptions and no RTTI.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/rule.cmake)

list(REMOVE_ITEM INCLUDES "${ROOT}/include")
list(TRANSFORM INCLUDES PREPEND "-isystem")
file(GLOB_RECURSE headers RELATIVE "${ROOT}/include" "${ROOT}/include/*.hpp")
foreach(adapter IN ITEMS bullet jolt)
  if(NOT lope_${adapter} IN_LIST LIBRARIES)
    list(FILTER headers EXCLUDE REGEX "^lope/${adapter}/")
  endif()
endforeach()
set(compile "${COMPILER}" -std=c++20 -fno-exceptions -fno-rtti -Wall -Wextra -Wpedantic -Werror
  "-I${ROOT}/include" ${INCLUDES})

# Eigen takes nearly all of the time, so the headers that include it anyway get it precompiled.
file(WRITE "${SCRATCH}/eigen.hpp" "#include <Eigen/Core>\n#include <Eigen/Geometry>\n")
set(precompiled FALSE)

foreach(header IN LISTS headers)
  file(WRITE "${SCRATCH}/${header}.cpp" "#include <${header}>\n")
  # With no path to Eigen, this lists it as missing, and stops there.
  execute_process(COMMAND "${COMPILER}" -std=c++20 -nostdinc "-I${ROOT}/include" -M -MG "${header}.cpp"
    WORKING_DIRECTORY "${SCRATCH}" OUTPUT_VARIABLE included ERROR_QUIET)
  set(eigen "")
  if(included MATCHES "Eigen/Geometry")
    if(NOT precompiled)
      execute_process(COMMAND ${compile} -x c++-header eigen.hpp -o eigen.hpp.gch
        WORKING_DIRECTORY "${SCRATCH}" COMMAND_ERROR_IS_FATAL ANY)
      set(precompiled TRUE)
    endif()
    set(eigen -include eigen.hpp)
  endif()
  execute_process(COMMAND ${compile} ${eigen} -fsyntax-only "${header}.cpp"
    WORKING_DIRECTORY "${SCRATCH}" RESULT_VARIABLE status ERROR_VARIABLE messages)
  if(NOT status EQUAL 0)
    fault("${header} does not compile alone:\n${messages}")
  endif()
endforeach()
file(REMOVE "${SCRATCH}/eigen.hpp.gch")
verdict("${headers}")
