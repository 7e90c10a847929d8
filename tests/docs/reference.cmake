# PAGE is what the command LOPE now prints as its reference.
cmake_minimum_required(VERSION 3.21)

execute_process(COMMAND "${LOPE}" reference OUTPUT_VARIABLE fresh COMMAND_ERROR_IS_FATAL ANY)
file(READ "${PAGE}" page)
string(REPLACE "\r" "" fresh "${fresh}")
string(REPLACE "\r" "" page "${page}")
if(NOT page STREQUAL fresh)
  message(NOTICE "${PAGE} is stale. Renew it with:\n    ${LOPE} reference > ${PAGE}")
  message(FATAL_ERROR "Faults found: 1")
endif()
