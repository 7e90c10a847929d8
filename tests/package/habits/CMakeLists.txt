# An engine whose settings reach every folder below it.
cmake_minimum_required(VERSION 3.21)
project(habits LANGUAGES CXX)

set(BUILD_SHARED_LIBS ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
add_compile_options(-Werror)
add_link_options(-Xlinker --as-needed)
file(CONFIGURE OUTPUT headers/core/hash.hpp CONTENT "#error This is the engine's header")
include_directories(${PROJECT_BINARY_DIR}/headers)

# Highway as its own build gives it: a target with no namespace.
add_library(hwy INTERFACE)
target_compile_definitions(hwy INTERFACE ENGINE_HIGHWAY)

add_subdirectory(${ROOT} lope)
