# The commands for whole characters and for files, on the examples in ASSETS.
cmake_minimum_required(VERSION 3.21)

# lope(<status> <pattern of all that it prints> <argument>...)
function(lope expected pattern)
  execute_process(COMMAND "${PROGRAM}" ${ARGN} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
  if(NOT status EQUAL expected OR NOT "${output}${errors}" MATCHES "${pattern}")
    message(FATAL_ERROR "lope ${ARGN}: expected status ${expected}, not ${status}, and ${pattern} in:\n${output}${errors}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

set(jump "${ASSETS}/jump.scenario.json")
lope(0 "ends at .0.000, 0.010, 9.[0-9]+., grounded, in Grounded/Move" run "${jump}" --trace "${TRACE}")
file(READ "${TRACE}" plain)
lope(0 "Grounded -> Airborne/Jump: jump is not set.*Airborne/Grace -> Jump: taken.*enters Airborne/Jump"
  run "${jump}" --explain --trace "${TRACE}")
file(READ "${TRACE}" explained)
if(NOT explained STREQUAL plain OR NOT plain MATCHES "\"state\": \"Airborne/Fall\"")
  message(FATAL_ERROR "--explain changed the trace, or it lacks the states")
endif()

file(GLOB shipped "${ASSETS}/*.graph.json" "${ASSETS}/*.animation.json" "${ASSETS}/*.scenario.json")
lope(0 "^([^\n]+, with no faults\n)+$" check ${shipped})
lope(0 "a character, with no faults.*animation: warning: is left out" check "${ASSETS}/mannequin.json")
lope(1 "a scenario, with no faults.*broken.json: line 3.*misspelt.json: characters" check broken.json "${jump}" misspelt.json)

lope(0 "^digraph.*subgraph cluster" graph "${ASSETS}/basic.graph.json")
lope(0 "^digraph animation.*any state.*speed > 2.6" graph "${ASSETS}/locomotion.animation.json")
lope(1 "is not a graph" graph "${jump}")

# A matching database, of a take that glides ahead at 2 m/s for 2 s.
set(baked "${TRACE}.lope")
lope(0 "frames: 121, .*holds for a second: 0 to 1.5 m/s; so there is no idle.*#] 100% done"
  bake glide.matching.json -o "${baked}")
lope(0 "a baked matching database, with no faults.*description, with no faults" check "${baked}" glide.matching.json)
lope(1 "model: is missing" bake "${ASSETS}/mannequin.matching.json" -o "${baked}")

foreach(kind matching graph animation character)
  lope(0 "draft-07" schema ${kind})
  string(JSON type GET "${output}" properties version type)
endforeach()
