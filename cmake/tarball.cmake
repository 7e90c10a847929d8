# `cpack` in the build folder: all that is installed, and the libraries that the programs load.

# The notices of the packages that are compiled into the programs, or carried beside them, as Debian has them.
set(notices ${CMAKE_INSTALL_DATADIR}/doc/lope/notices)
foreach(package IN ITEMS libeigen3 libfmt nlohmann-json3 libhwy libtinygltf libbullet libcli11 libimgui libstb)
  install(FILES /usr/share/doc/${package}-dev/copyright DESTINATION ${notices} RENAME ${package}.txt
    OPTIONAL COMPONENT tarball EXCLUDE_FROM_ALL)
endforeach()
if(TARGET lope_jolt)
  # Its package installs none.
  install(FILES cmake/jolt_notice.txt DESTINATION ${notices} RENAME jolt.txt COMPONENT tarball EXCLUDE_FROM_ALL)
endif()

if(CMAKE_STRIP AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  # CPack strips only Lope's own files, and conda-forge's Jolt is nine tenths debugging information.
  install(CODE "file(GLOB jolt \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_LIBDIR}/lope/libJolt*\")
    if(jolt)
      execute_process(COMMAND \"${CMAKE_STRIP}\" \${jolt} COMMAND_ERROR_IS_FATAL ANY)
    endif()" COMPONENT tarball EXCLUDE_FROM_ALL)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME lope-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
string(TOLOWER ${CPACK_PACKAGE_FILE_NAME} CPACK_PACKAGE_FILE_NAME)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} lope ALL / ${PROJECT_BINARY_DIR} lope tarball /)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/(build/|[.]git(/|$)|[.]cache/)" "^${PROJECT_BINARY_DIR}/")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
