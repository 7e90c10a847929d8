find_package(CLI11 QUIET)
if(PkgConfig_FOUND AND CLI11_FOUND)
  pkg_check_modules(lope_sandbox_packages QUIET IMPORTED_TARGET sdl2>=2.0.22 gl imgui stb)
endif()
if(NOT lope_sandbox_packages_FOUND)
  message(STATUS "Lope: no sandbox, which needs pkg-config, CLI11, SDL2, OpenGL, Dear ImGui and stb")
  return()
endif()

# All that needs no window, which the tests link too.
add_library(lope_sandbox_game STATIC)
lope_configure(lope_sandbox_game)
lope_add_folders(lope_sandbox_game game world)
target_include_directories(lope_sandbox_game PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lope_sandbox_game PUBLIC lope::io lope_mannequin fmt::fmt)
if(TARGET lope::bullet)
  target_link_libraries(lope_sandbox_game PRIVATE lope::bullet)
  target_compile_definitions(lope_sandbox_game PRIVATE LOPE_SANDBOX_BULLET)
endif()

lope_add_program(lope-sandbox app draw panels tour)
target_link_libraries(lope-sandbox PRIVATE lope_sandbox_game CLI11::CLI11 PkgConfig::lope_sandbox_packages)
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  target_compile_definitions(lope-sandbox PRIVATE LOPE_SANDBOX_KEEP_LIBRARIES)
endif()
# Optimising CLI11 takes longer than compiling the rest of the program.
set_source_files_properties(app/options.cpp PROPERTIES COMPILE_OPTIONS -O0)

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples/assets ${PROJECT_BINARY_DIR}/assets SYMBOLIC)
