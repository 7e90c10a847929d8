# Bad input gives status 1 and one line that matches SAYS, and leaves no trace behind.
cmake_minimum_required(VERSION 3.21)

file(REMOVE "${TRACE}")
execute_process(COMMAND "${PROGRAM}" run "${SCENARIO}" --trace "${TRACE}"
  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
message(NOTICE "${output}${errors}")

file(GLOB written "${TRACE}*")
if(NOT status EQUAL 1 OR NOT errors MATCHES "${SAYS}")
  message(FATAL_ERROR "Expected status 1, not ${status}, and an error like: ${SAYS}")
elseif(NOT errors MATCHES "^[^\n]+\n$" OR NOT output STREQUAL "")
  message(FATAL_ERROR "Expected one line, and nothing else")
elseif(written)
  message(FATAL_ERROR "Left behind: ${written}")
endif()
