find_package(CLI11 QUIET)
if(PkgConfig_FOUND AND CLI11_FOUND)
  pkg_check_modules(lope_sandbox_packages QUIET IMPORTED_TARGET sdl2>=2.0.22 gl imgui stb)
endif()
if(NOT lope_sandbox_packages_FOUND)
  message(STATUS "Lope: no sandbox, which needs pkg-config, CLI11, SDL2, OpenGL, Dear ImGui and stb")
  return()
endif()

lope_add_program(lope-sandbox .)
target_link_libraries(lope-sandbox PRIVATE
  lope::io lope_mannequin fmt::fmt CLI11::CLI11 PkgConfig::lope_sandbox_packages)
if(TARGET lope::bullet)
  target_link_libraries(lope-sandbox PRIVATE lope::bullet)
  target_compile_definitions(lope-sandbox PRIVATE LOPE_SANDBOX_BULLET)
endif()
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  target_compile_definitions(lope-sandbox PRIVATE LOPE_SANDBOX_KEEP_LIBRARIES)
endif()
# Optimising CLI11 takes longer than compiling the rest of the program.
set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS -O0)

file(CREATE_LINK ${PROJECT_SOURCE_DIR}/examples/assets ${PROJECT_BINARY_DIR}/assets SYMBOLIC)
