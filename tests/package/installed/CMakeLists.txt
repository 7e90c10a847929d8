# A game that finds an installed Lope. REQUEST is the rest of its call.
cmake_minimum_required(VERSION 3.21)
project(installed LANGUAGES CXX)

separate_arguments(REQUEST)
find_package(lope ${REQUEST} REQUIRED)
foreach(component IN ITEMS lope io jolt bullet)
  if(TARGET lope::${component})
    string(APPEND found " ${component}")
  endif()
endforeach()
message(STATUS "Found:${found}.")

if(TARGET lope::io)
  include(../game/game.cmake)
  if(TARGET lope::jolt)
    # As a host of Jolt does, which also tells the loader where it is.
    target_link_libraries(launcher PRIVATE -Wl,--no-as-needed Jolt::Jolt)
  endif()
endif()
