# Plays the example scenario, and reads its trace.
cmake_minimum_required(VERSION 3.21)

file(REMOVE "${TRACE}" "${TRACE}.explained")
execute_process(COMMAND "${PROGRAM}" run "${SCENARIO}" --trace "${TRACE}" COMMAND_ERROR_IS_FATAL ANY)
file(STRINGS "${TRACE}" lines)
list(LENGTH lines count)
if(NOT count EQUAL 360)
  message(FATAL_ERROR "Expected a line for each of 2 characters in 180 ticks, not ${count}")
endif()

# expect(<line's index> <least> <most> <JSON path>...)
function(expect index least most)
  list(GET lines ${index} line)
  string(JSON value GET "${line}" ${ARGN})
  if(NOT (value GREATER_EQUAL least AND value LESS_EQUAL most))
    message(FATAL_ERROR "Expected ${ARGN} from ${least} to ${most} in ${line}")
  endif()
endfunction()

expect(0 1 1 tick)
expect(359 180 180 tick)
expect(359 1 1 character)
# The wall is at x = 5 and the upper step at y = 0.4; the radius is 0.3 and the skin 0.01.
expect(358 4.68 4.7 position 0)
expect(358 0.4 0.42 position 1)
# The platform goes at 1 m/s for 2 s. A jump at 4 m/s peaks 0.815 m up, after 0.41 s.
expect(359 1.98 2.02 position 0)
expect(167 1.78 1.87 position 1)

execute_process(COMMAND "${PROGRAM}" run "${SCENARIO}" --explain --trace "${TRACE}.explained"
  OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
if(NOT output MATCHES "character 1 lands on collider 4" OR NOT output MATCHES "character 0 meets collider 3")
  message(FATAL_ERROR "--explain does not tell of the landing and the wall")
endif()
file(STRINGS "${TRACE}.explained" explained)
if(NOT explained STREQUAL lines)
  message(FATAL_ERROR "--explain changed the trace")
endif()
