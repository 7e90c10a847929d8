# The libraries need only the first three. Whatever else is missing is named, and built without.
# A target that a parent project already has is used as it is, and no package is looked for.

if(NOT TARGET Eigen3::Eigen)
  # Eigen 5 turns down a request for "3.4 or later".
  find_package(Eigen3 REQUIRED NO_MODULE)
  if(Eigen3_VERSION VERSION_LESS 3.4)
    message(FATAL_ERROR "Lope needs Eigen 3.4 or later, and ${Eigen3_DIR} has ${Eigen3_VERSION}")
  endif()
endif()
if(NOT TARGET fmt::fmt)
  find_package(fmt 9 REQUIRED)
endif()
if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json 3.10 REQUIRED)
endif()

# Sets <package>_FOUND to whether Lope uses it. A version may follow.
macro(lope_find_optional wanted package target loss)
  if(${wanted} AND NOT TARGET ${target})
    find_package(${package} ${ARGN} QUIET CONFIG)
  endif()
  if(${wanted} AND TARGET ${target})
    set(${package}_FOUND TRUE)
  else()
    set(${package}_FOUND FALSE)
    message(STATUS "Lope: ${loss}")
  endif()
endmacro()

# Highway's own build gives its target no namespace. Nor does Jolt's, but in newer versions.
set(lope_highway hwy::hwy)
if(TARGET hwy)
  set(lope_highway hwy)
endif()
set(lope_jolt_engine Jolt::Jolt)
if(TARGET Jolt)
  set(lope_jolt_engine Jolt)
endif()

lope_find_optional(LOPE_WITH_HIGHWAY hwy ${lope_highway}
  "no Highway, so the kernels are one lane wide: slower, with the same results" 1.0)
lope_find_optional(LOPE_WITH_GLTF TinyGLTF TinyGLTF::TinyGLTF "no tinygltf, so lope::io reads no glTF")
lope_find_optional(LOPE_WITH_JOLT Jolt ${lope_jolt_engine} "no Jolt, so no lope::jolt")
if(Jolt_FOUND)
  include(${CMAKE_CURRENT_LIST_DIR}/jolt.cmake)
endif()

if(LOPE_WITH_BULLET)
  include(${CMAKE_CURRENT_LIST_DIR}/bullet.cmake)
endif()
if(LOPE_WITH_BULLET AND TARGET Bullet::Bullet)
  set(Bullet_FOUND TRUE)
else()
  set(Bullet_FOUND FALSE)
  message(STATUS "Lope: no Bullet, so no lope::bullet")
endif()

# For the programs.
if(LOPE_BUILD_TOOLS OR LOPE_BUILD_EXAMPLES OR LOPE_BUILD_TESTS)
  find_package(PkgConfig QUIET)
  find_package(CLI11 QUIET)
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
