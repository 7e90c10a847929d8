# Lope as a game links it, and as a user unpacks it.

# The scripts build these in projects of their own. Here, only the lint reads them.
add_executable(lope-package-game EXCLUDE_FROM_ALL game/game.cpp game/main.cpp)
lope_configure(lope-package-game)
target_link_libraries(lope-package-game PRIVATE lope::io)
lope_link_adapters(lope-package-game)

if(NOT CMAKE_BUILD_TYPE STREQUAL Release OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT LOPE_INSTALL)
  return()
endif()

set(components io)
set(jolt_folder "")
if(TARGET lope_jolt)
  string(APPEND components " jolt")
  set(jolt_folder ${Jolt_DIR})
endif()
if(TARGET lope_bullet)
  string(APPEND components " bullet")
endif()

# lope_add_package_test(<script> [<variable>=<value>...])
function(lope_add_package_test name)
  add_test(NAME package-${name} COMMAND ${CMAKE_COMMAND} -E env ${ARGN}
    ROOT=${PROJECT_SOURCE_DIR} BUILD=${PROJECT_BINARY_DIR} SCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${name}
    VERSION=${PROJECT_VERSION} COMPONENTS=${components} JOLT_DIR=${jolt_folder} CMAKE=${CMAKE_COMMAND}
    GENERATOR=${CMAKE_GENERATOR} COMPILER=${CMAKE_CXX_COMPILER} LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
    bash ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh)
  set_tests_properties(package-${name} PROPERTIES LABELS package SKIP_RETURN_CODE 77)
endfunction()

lope_add_package_test(configure)
lope_add_package_test(habits)
lope_add_package_test(installed)
if(TARGET lope-cli)
  lope_add_package_test(tarball CPACK=${CMAKE_CPACK_COMMAND} SANDBOX=$<TARGET_NAME_IF_EXISTS:lope-sandbox>)
  # Each writes the build's list of installed files.
  set_tests_properties(package-installed package-tarball PROPERTIES RESOURCE_LOCK install)
endif()

set(host_files $<JOIN:$<TARGET_OBJECTS:lope-host-plain>,|>|$<TARGET_FILE:lope_mannequin>)
if(hwy_FOUND)
  string(APPEND host_files |$<TARGET_FILE:${lope_highway}>)
endif()
lope_add_package_test(subdirectory HOST_FILES=${host_files})
lope_add_package_test(fetched)
# Each compiles the libraries again, so they start first.
set_tests_properties(package-subdirectory package-fetched PROPERTIES COST 1000 TIMEOUT 3600)

lope_add_package_test(exports LIBRARIES=${CMAKE_CURRENT_BINARY_DIR}/subdirectory/parent/libraries
  "EIGEN_FOLDERS=$<JOIN:$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>,|>")
set_tests_properties(package-subdirectory PROPERTIES FIXTURES_SETUP shared_libraries)
set_tests_properties(package-exports PROPERTIES FIXTURES_REQUIRED shared_libraries)
