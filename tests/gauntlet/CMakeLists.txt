# The lope command as a user runs it.

add_test(NAME gauntlet
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:lope-cli> -DROOT=${PROJECT_SOURCE_DIR}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/judge.cmake)
set_tests_properties(gauntlet PROPERTIES LABELS "gauntlet;controller" SKIP_REGULAR_EXPRESSION "Skipped: no ")
foreach(backend IN ITEMS jolt bullet)
  if(TARGET lope_${backend})
    add_test(NAME gauntlet-${backend}
      COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:lope-cli> -DROOT=${PROJECT_SOURCE_DIR} -DBACKEND=${backend}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/judge.cmake)
    set_tests_properties(gauntlet-${backend} PROPERTIES
      LABELS "gauntlet;${backend}" SKIP_REGULAR_EXPRESSION "Skipped: no ")
  endif()
endforeach()

# lope_add_cli_test(<name> <script> [<definition>...]) runs in the folder "files".
function(lope_add_cli_test name script)
  add_test(NAME cli-${name}
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:lope-cli> -DTRACE=${CMAKE_CURRENT_BINARY_DIR}/${name}.jsonl
      ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/files)
  set_tests_properties(cli-${name} PROPERTIES LABELS cli)
endfunction()

set(example ${PROJECT_SOURCE_DIR}/examples/assets/steps.scenario.json)
lope_add_cli_test(example example -DSCENARIO=${example})
lope_add_cli_test(inspect inspect)
lope_add_cli_test(files files -DASSETS=${PROJECT_SOURCE_DIR}/examples/assets)

lope_add_cli_test(missing-scenario refusal -DSCENARIO=absent.json "-DSAYS=^absent.json: cannot .+: .+")
lope_add_cli_test(malformed-scenario refusal -DSCENARIO=broken.json "-DSAYS=^broken.json: line 3, column [0-9]+: .+")
lope_add_cli_test(misspelt-key refusal -DSCENARIO=misspelt.json
  "-DSAYS=^misspelt.json: characters.0..step_hieght: .*step_height")
lope_add_cli_test(flat-box refusal -DSCENARIO=flat_box.json "-DSAYS=^flat_box.json: world.0..box: must be above zero")
lope_add_cli_test(missing-level refusal -DSCENARIO=no_level.json
  "-DSAYS=^no_level.json: world.0..mesh.file: .*absent.obj: .+")
lope_add_cli_test(unwritable-trace refusal -DSCENARIO=${example} -DTRACE=absent/trace.jsonl
  "-DSAYS=^absent/trace.jsonl: cannot write: .+")

if(TinyGLTF_FOUND)
  add_test(NAME gauntlet-poses
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:lope-cli> -DROOT=${PROJECT_SOURCE_DIR} -DPOSES=ON
      -P ${CMAKE_CURRENT_SOURCE_DIR}/judge.cmake)
  set_tests_properties(gauntlet-poses PROPERTIES LABELS "gauntlet;io" SKIP_REGULAR_EXPRESSION "Skipped: no ")
endif()
