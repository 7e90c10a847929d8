# A game with Lope in a subdirectory: shared, with every optional package, and installed with the game.
cmake_minimum_required(VERSION 3.21)
project(subdirectory LANGUAGES CXX)
include(../game/parent.cmake)

if(Jolt_DIR)
  add_subdirectory(packages)
  set(CMAKE_DISABLE_FIND_PACKAGE_Jolt ON)
endif()
set(BUILD_SHARED_LIBS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libraries)
set(CMAKE_SHARED_LINKER_FLAGS -Wl,--no-undefined)
set(LOPE_INSTALL ON)
# Installing needs the standard folders.
include(GNUInstallDirs)

set(searches "^(Eigen3|fmt|nlohmann_json|hwy|TinyGLTF)_DIR$|^FIND_PACKAGE_MESSAGE_|PKG_CONFIG|pkg_?(config|cfg)|^prefix_result$")
describe_parent(before)
add_subdirectory(../../.. lope)
separate_arguments(TARGETS)
expect_no_leaks(${TARGETS})

include(../game/game.cmake)

# The story of tests/host. What was compiled for the static libraries serves the shared ones.
string(REPLACE | ";" HOST_FILES "${HOST_FILES}")
find_package(Threads REQUIRED)
add_executable(host)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
target_sources(host PRIVATE ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(host PRIVATE ${HOST_FILES} lope::io Threads::Threads)
