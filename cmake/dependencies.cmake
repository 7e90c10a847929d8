# The libraries need only the first three. Whatever else is missing is named, and built without.

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

find_package(hwy QUIET)
if(NOT hwy_FOUND)
  message(STATUS "Lope: no Highway, so the kernels are one lane wide: slower, with the same results")
endif()

find_package(TinyGLTF QUIET)
if(NOT TinyGLTF_FOUND)
  message(STATUS "Lope: no tinygltf, so lope::io reads no glTF")
endif()

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND AND NOT CMAKE_DISABLE_FIND_PACKAGE_Bullet)
  pkg_check_modules(lope_bullet_package QUIET IMPORTED_TARGET bullet)
endif()
if(NOT lope_bullet_package_FOUND)
  message(STATUS "Lope: no Bullet, so no lope::bullet")
endif()

if(NOT TARGET Jolt::Jolt)
  find_package(Jolt QUIET)
endif()
if(TARGET Jolt::Jolt)
  include(${CMAKE_CURRENT_LIST_DIR}/jolt.cmake)
else()
  message(STATUS "Lope: no Jolt, so no lope::jolt")
endif()

# Links each adapter that is built, and defines LOPE_HAS_JOLT or LOPE_HAS_BULLET.
function(lope_link_adapters target)
  foreach(adapter IN ITEMS jolt bullet)
    if(TARGET lope_${adapter})
      string(TOUPPER ${adapter} name)
      target_link_libraries(${target} PRIVATE lope::${adapter})
      target_compile_definitions(${target} PRIVATE LOPE_HAS_${name})
    endif()
  endforeach()
endfunction()
