# The release runtime has inlined every Eigen function. The linker could replace one that was left over with
# a host's copy, compiled with other flags.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/rule.cmake)

# Both lists are in the library's own order, so that the mangled name can be tested and the plain one shown.
read_symbols(mangled --no-sort --print-file-name "${LIBRARY}")
read_symbols(plain --no-sort --print-file-name --demangle "${LIBRARY}")
foreach(symbol name IN ZIP_LISTS mangled plain)
  if(symbol MATCHES ": _ZZ?NK?5Eigen[^ ]* [WU]")
    string(REGEX REPLACE "^[^:]*/| [WU][ 0-9a-f]*$" "" name "${name}")
    fault("Left to the linker by ${name}")
  endif()
endforeach()
verdict("${mangled}")
