# A game that fetches Lope from REPOSITORY: static, with only Eigen, fmt and nlohmann_json, which it has itself.
cmake_minimum_required(VERSION 3.21)
project(fetched LANGUAGES CXX)
include(../game/parent.cmake)
include(FetchContent)

add_subdirectory(packages)
add_library(Eigen3::Eigen ALIAS eigen)
add_library(fmt::fmt ALIAS fmt)
add_library(nlohmann_json::nlohmann_json ALIAS own_json)
foreach(package IN ITEMS Eigen3 fmt nlohmann_json hwy TinyGLTF Jolt PkgConfig CLI11 Catch2)
  set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON)
endforeach()
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libraries)

FetchContent_Declare(lope GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
set(searches "^FIND_PACKAGE_MESSAGE_")
describe_parent(before)
FetchContent_MakeAvailable(lope)
expect_no_leaks(lope lope_io)

include(../game/game.cmake)
