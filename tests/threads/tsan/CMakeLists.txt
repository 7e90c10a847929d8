# The runtime and the crowd alone, under ThreadSanitizer. `./dev test --threads` builds it.
cmake_minimum_required(VERSION 3.21)
project(lope_tsan LANGUAGES CXX)

get_filename_component(root ${CMAKE_CURRENT_SOURCE_DIR}/../../.. ABSOLUTE)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_DISABLE_FIND_PACKAGE_TinyGLTF ON)
set(CMAKE_DISABLE_FIND_PACKAGE_Bullet ON)
set(CMAKE_DISABLE_FIND_PACKAGE_Jolt ON)
add_compile_options(-O1 -g1 -fsanitize=thread)
add_link_options(-fsanitize=thread)
add_subdirectory(${root} lope EXCLUDE_FROM_ALL)

find_package(Threads REQUIRED)
lope_add_program(lope-threads ${root}/examples/mannequin)
target_sources(lope-threads PRIVATE ../crowd.cpp)
target_include_directories(lope-threads PRIVATE ${root}/examples)
target_link_libraries(lope-threads PRIVATE lope::lope Threads::Threads)
