# The headers, the libraries, and the package that find_package(lope) reads. No file names the prefix, so it can move.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lope)

if(APPLE)
  set(origin @loader_path)
else()
  set(origin $ORIGIN)
endif()

# Each library is a component with a file of its own, so that a host needs only the packages of those that it asks for.
set(components "")
set(unbuilt "")
foreach(component IN ITEMS lope io jolt bullet)
  if(NOT TARGET lope::${component})
    list(APPEND unbuilt PATTERN ${component} EXCLUDE)
    continue()
  endif()
  list(APPEND components ${component})
  get_target_property(target lope::${component} ALIASED_TARGET)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${component})
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${origin} ${origin}/lope)
  install(TARGETS ${target} EXPORT lope_${component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT lope_${component} NAMESPACE lope:: FILE ${component}_targets.cmake DESTINATION ${package_folder})
endforeach()
install(DIRECTORY include/lope DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${unbuilt})

# What a host must find for each. A shared library has already linked its private packages.
set(needs_lope Eigen3)
set(needs_io "")
if(NOT BUILD_SHARED_LIBS)
  list(APPEND needs_lope fmt)
  if(hwy_FOUND)
    list(APPEND needs_lope hwy)
  endif()
  if(TinyGLTF_FOUND)
    list(APPEND needs_io TinyGLTF)
  endif()
endif()
# Eigen is in the API, and a static library's calls into fmt are named for fmt's major version.
foreach(package IN ITEMS Eigen3 fmt)
  string(REGEX MATCH "^[0-9]+" ${package}_major "${${package}_VERSION}")
endforeach()

configure_file(cmake/lope-config.cmake.in package/lope-config.cmake @ONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/lope-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/package/lope-config.cmake ${PROJECT_BINARY_DIR}/package/lope-config-version.cmake
  cmake/bullet.cmake
  DESTINATION ${package_folder})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/lope)
