# Of the C maths library, the runtime and io call only what IEEE 754 defines to the last bit.
cmake_minimum_required(VERSION 3.21)
include(${CMAKE_CURRENT_LIST_DIR}/rule.cmake)

set(exact sqrt fabs copysign floor ceil trunc round lround llround rint lrint llrint nearbyint
  fmod remainder modf frexp ldexp scalbn ilogb nextafter)
list(JOIN exact "|" exact)

execute_process(COMMAND "${COMPILER}" -print-file-name=libm.so.6
  OUTPUT_VARIABLE libm OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
read_symbols(banned --dynamic --defined-only "${libm}")
list(TRANSFORM banned REPLACE "[@ ].*" "")
list(FILTER banned EXCLUDE REGEX "^(${exact})f?$")

foreach(library IN LISTS LIBRARIES)
  read_symbols(calls --undefined-only --print-file-name "${library}")
  list(FILTER calls EXCLUDE REGEX ": _Z")
  foreach(call IN LISTS calls)
    if(call MATCHES "([^/]+): ([A-Za-z0-9_]+)" AND CMAKE_MATCH_2 IN_LIST banned)
      fault("${CMAKE_MATCH_1} calls ${CMAKE_MATCH_2}, which differs between C libraries")
    endif()
  endforeach()
endforeach()
verdict("${banned}")
