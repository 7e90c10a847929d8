# Rules of the project that no compiler checks. Each script runs twice: on Lope, and on planted faults, where
# it must report exactly those.

include(planted.cmake)

# lope_add_rule(<script> REAL <argument>... PLANTED <argument>... FINDS <regex>...)
function(lope_add_rule script)
  cmake_parse_arguments(PARSE_ARGV 1 rule "" "" "BOTH;REAL;PLANTED;FINDS")
  set(run -P ${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake)
  string(REPLACE _ - name project-${script})
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} ${rule_BOTH} ${rule_REAL} ${run})
  add_test(NAME ${name}-planted COMMAND ${CMAKE_COMMAND} ${rule_BOTH} ${rule_PLANTED} ${run})
  list(LENGTH rule_FINDS count)
  list(JOIN rule_FINDS ".*" expected)
  set_tests_properties(${name}-planted PROPERTIES
    PASS_REGULAR_EXPRESSION "${expected}.*CMake Error.*Faults found: ${count}\n")
  set_tests_properties(${name} ${name}-planted PROPERTIES LABELS project)
endfunction()

lope_add_rule(floors
  REAL -DROOT=${PROJECT_SOURCE_DIR}
  PLANTED -DROOT=${planted}
  FINDS
    "examples/demo/main.cpp includes src/core/private.hpp, which is private"
    "include/lope/input/input.hpp includes src/core/private.hpp, which is private"
    "src/character/character.cpp includes include/lope/simulation/simulation.hpp, which is not on a lower"
    "src/cli/main.cpp includes src/core/private.hpp, which is private"
    "src/pose/pose.cpp includes include/lope/input/input.hpp, which is not on a lower"
    "src/stray/stray.cpp is in a module that has no floor")

lope_add_rule(mirror
  REAL -DROOT=${PROJECT_SOURCE_DIR}
  PLANTED -DROOT=${planted}/mirror
  FINDS "tests/input is missing" "include/lope/pose is missing" "src/pose is missing")

lope_add_rule(maths_sources
  REAL -DROOT=${PROJECT_SOURCE_DIR}
  PLANTED -DROOT=${planted}
  FINDS "maths.cpp:2: .norm" "maths.cpp:3: AngleAxis" "maths.cpp:4: Matrix3f" "maths.cpp:5: MulAdd")

lope_add_rule(type_names
  REAL -DROOT=${PROJECT_SOURCE_DIR}
  PLANTED -DROOT=${planted}/types
  FINDS "src/twin.hpp defines lope::Frame, as does include/frame.hpp")

lope_add_rule(host_macros
  REAL -DROOT=${PROJECT_SOURCE_DIR}
  PLANTED -DROOT=${planted}/macros
  FINDS "limits.hpp: max.. may be" "limits.hpp: far may be")

set(libraries lope lope_io)
foreach(adapter IN ITEMS lope_bullet lope_jolt)
  if(TARGET ${adapter})
    list(APPEND libraries ${adapter})
  endif()
endforeach()

# A host of all the libraries: its properties are what any host would inherit.
add_library(lope_host_view INTERFACE)
target_link_libraries(lope_host_view INTERFACE ${libraries})
function(lope_inherited result target property)
  set(${result} "$<JOIN:$<TARGET_PROPERTY:${target},INTERFACE_${property}>,|>" PARENT_SCOPE)
endfunction()
lope_inherited(options lope_host_view COMPILE_OPTIONS)
lope_inherited(macros lope_host_view COMPILE_DEFINITIONS)
lope_inherited(includes lope_host_view INCLUDE_DIRECTORIES)
lope_inherited(planted_options lope_planted COMPILE_OPTIONS)
lope_inherited(planted_macros lope_planted COMPILE_DEFINITIONS)

lope_add_rule(usage
  REAL -DOPTIONS=${options} -DMACROS=${macros}
  PLANTED -DOPTIONS=${planted_options} -DMACROS=${planted_macros}
  FINDS "flag -fno-rtti" "macro EIGEN_DONT_VECTORIZE")

# The rest read ELF symbols, or pass GCC's flags.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

lope_add_rule(maths_symbols
  BOTH -DNM=${CMAKE_NM} -DCOMPILER=${CMAKE_CXX_COMPILER}
  REAL "-DLIBRARIES=$<TARGET_FILE:lope>|$<TARGET_FILE:lope_io>"
  PLANTED -DLIBRARIES=$<TARGET_FILE:lope_planted>
  FINDS "calls sinf")

if(CMAKE_BUILD_TYPE STREQUAL Release)
  lope_add_rule(weak_eigen
    BOTH -DNM=${CMAKE_NM}
    REAL -DLIBRARY=$<TARGET_FILE:lope>
    PLANTED -DLIBRARY=$<TARGET_FILE:lope_planted>
    FINDS "Eigen::twice<float>")

  list(JOIN libraries | built)
  set(scratch ${CMAKE_CURRENT_BINARY_DIR}/headers)
  lope_add_rule(headers
    BOTH -DCOMPILER=${CMAKE_CXX_COMPILER} -DLIBRARIES=${built}
    REAL -DROOT=${PROJECT_SOURCE_DIR} -DINCLUDES=${includes} -DSCRATCH=${scratch}/real
    PLANTED -DROOT=${planted}/headers -DSCRATCH=${scratch}/planted
    FINDS "lope/core/incomplete.hpp does not compile" "lope/core/throws.hpp does not compile")
endif()
