# The game that each way of linking builds, with whichever adapters there are.

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_library(game SHARED ${CMAKE_CURRENT_LIST_DIR}/game.cpp)
target_compile_options(game PRIVATE -fno-exceptions -fno-rtti)
target_link_options(game PRIVATE LINKER:--no-undefined)
target_link_libraries(game PRIVATE lope::lope lope::io)
foreach(adapter IN ITEMS jolt bullet)
  if(TARGET lope::${adapter})
    string(TOUPPER ${adapter} name)
    target_link_libraries(game PRIVATE lope::${adapter})
    target_compile_definitions(game PRIVATE LOPE_HAS_${name})
  endif()
endforeach()

add_executable(launcher ${CMAKE_CURRENT_LIST_DIR}/main.cpp)
target_link_libraries(launcher PRIVATE game)
set_target_properties(game launcher PROPERTIES UNITY_BUILD OFF)
