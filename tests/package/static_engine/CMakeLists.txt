# A game whose Jolt is static, and whose other libraries are shared. It is only configured.
cmake_minimum_required(VERSION 3.21)
project(static_engine LANGUAGES CXX)

add_library(Jolt STATIC ../game/main.cpp)
set(BUILD_SHARED_LIBS ON)
add_subdirectory(../../.. lope)
get_target_property(runtime lope::lope TYPE)
get_target_property(adapter lope::jolt TYPE)
message(STATUS "The runtime is a ${runtime}, and the adapter a ${adapter}")
