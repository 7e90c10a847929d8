lope_add_library(lope lope
  core input collision pose controller animation trajectory ragdoll motion matching kit character simulation)
target_link_libraries(lope PUBLIC Eigen3::Eigen)
if(hwy_FOUND)
  target_link_libraries(lope PRIVATE ${lope_highway})
  target_compile_definitions(lope PRIVATE LOPE_HAS_HIGHWAY)
endif()
# This file holds the copies of the vector functions that hosts call.
set_source_files_properties(core/vector_math.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The release runtime leaves no Eigen function to the linker, which could swap in a host's copy. GCC would leave some
# in a long unit, where it stops inlining, and under link-time optimisation, where it inlines after the swap.
string(TOLOWER "${CMAKE_BUILD_TYPE}" build_type)
if(lope_multi_config OR build_type STREQUAL "release")
  set_target_properties(lope PROPERTIES UNITY_BUILD OFF)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT PROJECT_IS_TOP_LEVEL)
  target_compile_options(lope PRIVATE -fno-lto)
endif()

lope_add_library(lope_io io io)
# It is only headers, so a host of the installed library does without it.
target_link_libraries(lope_io PUBLIC lope::lope PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
if(TinyGLTF_FOUND)
  target_link_libraries(lope_io PRIVATE TinyGLTF::TinyGLTF)
  target_compile_definitions(lope_io PRIVATE LOPE_HAS_TINYGLTF)
else()
  file(GLOB gltf_sources CONFIGURE_DEPENDS io/gltf_*.cpp)
  set_source_files_properties(${gltf_sources} PROPERTIES HEADER_FILE_ONLY ON)
endif()

# The adapter of a static engine is static. A shared one would hold a second copy of the engine and its globals.
function(lope_add_adapter name engine_kind)
  if(engine_kind MATCHES "^STATIC_LIBRARY|\\.a(;|$)")
    set(BUILD_SHARED_LIBS OFF)
  endif()
  lope_add_library(lope_${name} ${name} ${name})
  target_link_libraries(lope_${name} PUBLIC lope::lope)
endfunction()

if(Bullet_FOUND)
  get_target_property(kind Bullet::Bullet TYPE)
  lope_add_adapter(bullet "${kind};${lope_bullet_package_LINK_LIBRARIES}")
  target_link_libraries(lope_bullet PUBLIC Bullet::Bullet)
endif()

if(Jolt_FOUND)
  get_target_property(kind ${lope_jolt_engine} TYPE)
  lope_add_adapter(jolt ${kind})
  target_link_libraries(lope_jolt PRIVATE $<BUILD_INTERFACE:lope_jolt_api> $<INSTALL_INTERFACE:Jolt::Jolt>)
endif()

if(LOPE_BUILD_TOOLS AND CLI11_FOUND)
  lope_add_program(lope-cli cli)
  set_target_properties(lope-cli PROPERTIES OUTPUT_NAME lope)
  target_link_libraries(lope-cli PRIVATE lope::io CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
  lope_link_adapters(lope-cli)
  if(MSVC)
    # The command's import library or debug file would otherwise take the name of the runtime's.
    set_target_properties(lope-cli PROPERTIES ARCHIVE_OUTPUT_NAME lope-cli PDB_NAME lope-cli)
    target_sources(lope-cli PRIVATE cli/utf8.manifest)
  endif()
elseif(LOPE_BUILD_TOOLS)
  message(STATUS "Lope: no CLI11, so no lope command")
endif()
