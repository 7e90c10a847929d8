# Whatever a state is named, `dot` draws that name, and nothing else comes of it.
cmake_minimum_required(VERSION 3.21)

# draw(<file> <text> <drawn>...): the SVG of a file with this text holds each of the rest.
function(draw file text)
  file(WRITE ${file} "${text}")
  execute_process(COMMAND ${PROGRAM} graph ${file} COMMAND ${DOT} -Tsvg
    OUTPUT_VARIABLE svg ERROR_VARIABLE errors COMMAND_ERROR_IS_FATAL ANY)
  if(errors MATCHES "Warning|Error" OR svg MATCHES "<a |<b>")
    message(FATAL_ERROR "${file} was not drawn as plain text: ${errors}")
  endif()
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE 2 ${last})
    string(FIND "${svg}" "${ARGV${index}}" at)
    if(at EQUAL -1)
      message(FATAL_ERROR "The drawing of ${file} lacks ${ARGV${index}}:\n${svg}")
    endif()
  endforeach()
endfunction()

set(name [[a\", URL=\"x\" \\N <b>é&lt; {|}\u0001\\]])
set(drawn [[>a&quot;, URL=&quot;x&quot; \N &lt;b&gt;é&amp;lt; {|} \<]])
set(states "\"${name}\": {\"type\": \"move\"}")
draw(names.graph.json "{\"default\": \"${name}\", \"states\": {${states}}}" "${drawn}")
draw(names.animation.json "{\"states\": {\"${name}\": {}}}" "${drawn}")

# Graphviz refuses one string of over 16 KiB.
string(REPEAT "é" 500 long)
string(REPEAT "\"${long}\", " 20 conditions)
set(connection "{\"to\": \"b\", \"all\": [{\"any\": [${conditions}\"${long}\"]}]}")
draw(long.graph.json "{\"parameters\": {\"${long}\": \"switch\"}, \"default\": \"a\", \"states\": {
  \"a\": {\"type\": \"move\", \"connections\": [${connection}]}, \"b\": {\"type\": \"move\"}}}" "or ${long})<")
