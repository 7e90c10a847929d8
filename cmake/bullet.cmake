# Bullet's own CMake package has no target, so this makes Bullet::Bullet from pkg-config, unless the host has one.
# The build and the installed package both include it.

if(NOT TARGET Bullet::Bullet AND NOT CMAKE_DISABLE_FIND_PACKAGE_Bullet)
  find_package(PkgConfig QUIET)
  if(PkgConfig_FOUND)
    pkg_check_modules(lope_bullet_package QUIET IMPORTED_TARGET bullet)
  endif()
  if(TARGET PkgConfig::lope_bullet_package)
    add_library(Bullet::Bullet INTERFACE IMPORTED)
    set_target_properties(Bullet::Bullet PROPERTIES INTERFACE_LINK_LIBRARIES PkgConfig::lope_bullet_package)
  endif()
endif()
