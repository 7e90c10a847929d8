cmake_minimum_required(VERSION 3.21)
project(lope VERSION 0.1.0 LANGUAGES CXX)

option(LOPE_BUILD_TOOLS "Build the lope command" ${PROJECT_IS_TOP_LEVEL})
option(LOPE_BUILD_EXAMPLES "Build the sandbox and the examples" ${PROJECT_IS_TOP_LEVEL})
option(LOPE_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(LOPE_WARNINGS_AS_ERRORS "Fail on a warning in Lope's own code" OFF)

include(cmake/targets.cmake)
include(cmake/dependencies.cmake)

if(PROJECT_IS_TOP_LEVEL AND NOT MSVC)
  # Keeps the checkout's path out of __FILE__, so that ccache can serve a clone in another folder.
  add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
endif()
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC takes a source that a unity file includes for a header, which other units might include too.
  add_compile_options(-Wno-subobject-linkage)
endif()

if(LOPE_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(src)
if(CMAKE_BUILD_TYPE STREQUAL Release)
  # In a long unit GCC stops inlining, and would leave Eigen's functions to the linker.
  set_target_properties(lope PROPERTIES UNITY_BUILD OFF)
endif()
if(LOPE_BUILD_EXAMPLES OR LOPE_BUILD_TESTS)
  add_subdirectory(examples)
endif()
if(LOPE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
