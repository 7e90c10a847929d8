lope_add_library(lope lope
  core input collision pose controller animation trajectory ragdoll motion character simulation)
target_link_libraries(lope PUBLIC Eigen3::Eigen)
if(hwy_FOUND)
  target_link_libraries(lope PRIVATE hwy::hwy)
  target_compile_definitions(lope PRIVATE LOPE_HAS_HIGHWAY)
endif()
# This file holds the copies of the vector functions that hosts call.
set_source_files_properties(core/vector_math.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

lope_add_library(lope_io io io)
target_link_libraries(lope_io PUBLIC lope::lope PRIVATE nlohmann_json::nlohmann_json)
if(TinyGLTF_FOUND)
  target_link_libraries(lope_io PRIVATE TinyGLTF::TinyGLTF)
  target_compile_definitions(lope_io PRIVATE LOPE_HAS_TINYGLTF)
else()
  file(GLOB gltf_sources CONFIGURE_DEPENDS io/gltf_*.cpp)
  set_source_files_properties(${gltf_sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()

if(lope_bullet_package_FOUND)
  lope_add_library(lope_bullet bullet bullet)
  target_link_libraries(lope_bullet PUBLIC lope::lope PkgConfig::lope_bullet_package)
endif()
