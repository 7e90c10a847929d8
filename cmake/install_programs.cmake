# The command and the sandbox, with their assets and the manual.

set(programs "")
foreach(program IN ITEMS lope-cli lope-sandbox)
  if(TARGET ${program})
    list(APPEND programs ${program})
  endif()
endforeach()
if(NOT programs)
  return()
endif()

file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(TARGET ${programs} APPEND PROPERTY INSTALL_RPATH ${origin}/${to_libraries} ${origin}/${to_libraries}/lope)

if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
  # Lope's dependencies, but not the C and C++ run times, SDL or OpenGL, which must be the machine's own.
  set(carried
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/lope
    PRE_INCLUDE_REGEXES "^lib(lope|fmt|hwy|tinygltf|stb|Jolt|Bullet|LinearMath)" PRE_EXCLUDE_REGEXES .)
  # An RPATH, unlike a RUNPATH, also serves what those libraries load.
  set_property(TARGET ${programs} APPEND PROPERTY LINK_OPTIONS LINKER:--disable-new-dtags)
  install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET lope_libraries)
  # The loader would not find those outside the system's folders. The tarball carries the system's too.
  install(RUNTIME_DEPENDENCY_SET lope_libraries ${carried} POST_EXCLUDE_REGEXES "^(/usr)?/lib" /liblope)
  install(RUNTIME_DEPENDENCY_SET lope_libraries COMPONENT tarball EXCLUDE_FROM_ALL ${carried}
    POST_EXCLUDE_REGEXES /liblope)
else()
  install(TARGETS ${programs})
endif()

cmake_path(APPEND CMAKE_INSTALL_BINDIR ${lope_assets_from_programs} OUTPUT_VARIABLE assets)
cmake_path(NORMAL_PATH assets)
install(DIRECTORY examples/assets/ DESTINATION ${assets})
# The manual links to the examples.
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/lope)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/lope)
