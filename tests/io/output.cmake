# What the command prints: names stay text, and nothing is lost without a word.
cmake_minimum_required(VERSION 3.21)

file(WRITE output.graph.json [[{"default": "a\u001b[2J\nb", "states": {"a\u001b[2J\nb": {"type": "move"}}}]])
file(WRITE output.scenario.json
  [[{"duration": 0.05, "characters": [{"graph": "output.graph.json", "position": [0, 0, 0]}]}]])

execute_process(COMMAND ${PROGRAM} run output.scenario.json --explain OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
string(ASCII 27 escape)
if(output MATCHES "${escape}" OR NOT output MATCHES ", in a[?].2J[?]b\n")
  message(FATAL_ERROR "A state's name was not printed as text:\n${output}")
endif()

file(WRITE output.log "before\n")
execute_process(COMMAND sh -c [["$0" run output.scenario.json --trace /dev/stdout >> output.log]] ${PROGRAM}
  COMMAND_ERROR_IS_FATAL ANY)
file(READ output.log log)
if(NOT log MATCHES "^before\n{\"tick\": 1,.*{\"tick\": 3,[^\n]*\n3 ticks\n")
  message(FATAL_ERROR "A trace to the standard output was not added to its file:\n${log}")
endif()

if(EXISTS /dev/full)
  execute_process(COMMAND ${PROGRAM} check output.graph.json OUTPUT_FILE /dev/full
    RESULT_VARIABLE status ERROR_VARIABLE errors)
  if(NOT status EQUAL 1 OR NOT errors MATCHES "standard output: cannot write")
    message(FATAL_ERROR "Printing to a full disk gave status ${status}: ${errors}")
  endif()
endif()
