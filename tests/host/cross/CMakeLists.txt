# The host alone, for another compiler or machine. `./dev cross` builds it.
cmake_minimum_required(VERSION 3.21)
project(lope_cross LANGUAGES CXX)

get_filename_component(root ${CMAKE_CURRENT_SOURCE_DIR}/../../.. ABSOLUTE)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_DISABLE_FIND_PACKAGE_TinyGLTF ON)
set(CMAKE_DISABLE_FIND_PACKAGE_Bullet ON)
set(CMAKE_DISABLE_FIND_PACKAGE_Jolt ON)

# This machine's libraries are no use on another, but their headers are enough. They are linked into a folder of
# their own, away from this machine's C library.
function(lope_lend_headers package target folder version)
  find_path(${package}_parent ${folder} PATHS /usr/local/include /usr/include NO_DEFAULT_PATH REQUIRED)
  set(lent ${CMAKE_BINARY_DIR}/lent/${package})
  file(MAKE_DIRECTORY ${lent})
  file(CREATE_LINK ${${package}_parent}/${folder} ${lent}/${folder} SYMBOLIC)
  file(CONFIGURE OUTPUT ${lent}/${package}Config.cmake CONTENT
    "add_library(${target} INTERFACE IMPORTED)
     set_target_properties(${target} PROPERTIES
       INTERFACE_INCLUDE_DIRECTORIES \"${lent}\" INTERFACE_COMPILE_DEFINITIONS \"${ARGN}\")")
  file(CONFIGURE OUTPUT ${lent}/${package}ConfigVersion.cmake CONTENT
    "set(PACKAGE_VERSION ${version})\nset(PACKAGE_VERSION_COMPATIBLE TRUE)")
  set(${package}_DIR ${lent} PARENT_SCOPE)
endfunction()

if(CMAKE_CROSSCOMPILING)
  lope_lend_headers(fmt fmt::fmt fmt 9 FMT_HEADER_ONLY)
  lope_lend_headers(nlohmann_json nlohmann_json::nlohmann_json nlohmann 3.10)
  lope_lend_headers(hwy hwy::hwy hwy 1 HWY_COMPILE_ONLY_STATIC)
  add_link_options(-static)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options(-Wno-psabi)
endif()
add_subdirectory(${root} lope)
# Reading the files takes a moment, and optimising the readers takes a third of each build.
lope_optimise_less(lope_io 0)

find_package(Threads REQUIRED)
lope_add_program(lope-host ${root}/examples/mannequin)
file(GLOB sources CONFIGURE_DEPENDS ../*.cpp)
target_sources(lope-host PRIVATE ${sources})
target_include_directories(lope-host PRIVATE ${root}/tests ${root}/examples)
target_link_libraries(lope-host PRIVATE lope::io Threads::Threads)
