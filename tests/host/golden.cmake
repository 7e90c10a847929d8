# Holds the host to the golden hashes: on one thread and four, at each vector width, and with fast maths.
cmake_minimum_required(VERSION 3.21)

file(READ ${CMAKE_CURRENT_LIST_DIR}/golden.txt golden)

# play(<variable for the hash of the host's own arithmetic> <command>...)
function(play own)
  execute_process(COMMAND ${ARGN} --assets "${ASSETS}" OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  if(NOT output MATCHES "^(.*)own ([0-9a-f]+)" OR NOT CMAKE_MATCH_1 STREQUAL golden)
    message(FATAL_ERROR "${ARGN} gave\n${output}but tests/host/golden.txt has\n${golden}"
      "If you meant to change what Lope computes, see docs/determinism.md.")
  endif()
  message(STATUS "Same: ${ARGN}")
  set(${own} ${CMAKE_MATCH_2} PARENT_SCOPE)
endfunction()

play(plain "${PLAIN}")
play(ignored "${PLAIN}" --threads 4)
execute_process(COMMAND "${PLAIN}" --targets OUTPUT_VARIABLE targets COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" targets "${targets}")
foreach(target IN LISTS targets)
  play(ignored "${PLAIN}" --target ${target})
endforeach()

execute_process(COMMAND "${PLAIN}" --can-run-fast RESULT_VARIABLE status)
if(NOT FAST OR NOT status STREQUAL 0)
  message(STATUS "The fast-math host needs x86-64 with AVX2 and FMA, so it was left out")
  return()
endif()
play(fast "${FAST}")
if(plain STREQUAL fast)
  message(FATAL_ERROR "The flags did not change even the host's own arithmetic, so they tested nothing")
endif()
