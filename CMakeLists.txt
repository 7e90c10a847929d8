cmake_minimum_required(VERSION 3.21)

file(STRINGS include/lope/core/version.hpp version REGEX "^#define LOPE_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version . version)
set_directory_properties(PROPERTIES CMAKE_CONFIGURE_DEPENDS include/lope/core/version.hpp)

set(parent_version "${CMAKE_PROJECT_VERSION}")
project(lope VERSION ${version} DESCRIPTION "A character locomotion SDK" LANGUAGES CXX)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT parent_version)
  # CMake has just given Lope's version to a parent that has none.
  foreach(part IN ITEMS "" _MAJOR _MINOR _PATCH _TWEAK)
    unset(CMAKE_PROJECT_VERSION${part} CACHE)
  endforeach()
endif()

option(LOPE_BUILD_TOOLS "Build the lope command" ${PROJECT_IS_TOP_LEVEL})
option(LOPE_BUILD_EXAMPLES "Build the sandbox and the examples" ${PROJECT_IS_TOP_LEVEL})
option(LOPE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(LOPE_BUILD_BENCHMARKS "Build the benchmarks with the tests" ON)
option(LOPE_INSTALL "Add Lope's install rules" ${PROJECT_IS_TOP_LEVEL})
option(LOPE_WITH_HIGHWAY "Use Highway for vector kernels, if it is there" ON)
option(LOPE_WITH_GLTF "Read glTF, if tinygltf is there" ON)
option(LOPE_WITH_JOLT "Build lope::jolt, if Jolt is there" ON)
option(LOPE_WITH_BULLET "Build lope::bullet, if Bullet is there" ON)
option(LOPE_WARNINGS_AS_ERRORS "Fail on a warning in Lope's own code" OFF)

get_property(lope_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT lope_multi_config)
  set_property(CACHE CMAKE_BUILD_TYPE PROPERTY VALUE Release)
endif()

include(cmake/targets.cmake)
include(cmake/dependencies.cmake)

if(PROJECT_IS_TOP_LEVEL AND NOT MSVC)
  # Keeps the checkout's path out of __FILE__, so that ccache can serve a clone in another folder.
  add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
endif()
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC takes a source that a unity file includes for a header, which other units might include too.
  add_compile_options(-Wno-subobject-linkage)
endif()

if(LOPE_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(src)
if(LOPE_BUILD_EXAMPLES OR LOPE_BUILD_TESTS)
  add_subdirectory(examples)
endif()
if(LOPE_BUILD_TESTS)
  add_subdirectory(tests)
endif()

if(LOPE_INSTALL)
  include(cmake/install_libraries.cmake)
  include(cmake/install_programs.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/tarball.cmake)
  endif()
endif()
