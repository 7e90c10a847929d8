# The libraries and the fuzz targets alone, with libFuzzer. `./dev fuzz` builds it, and gives the flags.
cmake_minimum_required(VERSION 3.21)
project(lope_fuzz LANGUAGES CXX)

get_filename_component(root ${CMAKE_CURRENT_SOURCE_DIR}/../../.. ABSOLUTE)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_DISABLE_FIND_PACKAGE_Bullet ON)
set(CMAKE_DISABLE_FIND_PACKAGE_Jolt ON)
# The kernels are then built once, and not for each instruction set.
add_compile_definitions(HWY_COMPILE_ONLY_STATIC)
# Keeps the checkout's path out of asserts, so that ccache can serve a clone in another folder.
add_compile_options(-fmacro-prefix-map=${root}/=)
add_subdirectory(${root} lope)
# What Lope found is not seen from here.
find_package(fmt REQUIRED)
find_package(TinyGLTF QUIET)

add_executable(lope-fuzz)
lope_configure(lope-fuzz)
target_link_options(lope-fuzz PRIVATE -fsanitize=fuzzer)
target_sources(lope-fuzz PRIVATE ../entry.cpp ../fuzz.cpp)
lope_add_folders(lope-fuzz ../targets)
target_include_directories(lope-fuzz PRIVATE ${root}/tests ${root}/src)
target_link_libraries(lope-fuzz PRIVATE lope::io fmt::fmt)
include(../needs.cmake)
lope_add_fuzz_needs(lope-fuzz)
