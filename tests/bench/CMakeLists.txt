file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(lope-bench ${sources})
lope_configure(lope-bench)
list(FILTER sources EXCLUDE REGEX "query_tape|readers_heap|_kernels")
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP UnifiedSource_bench)
target_link_libraries(lope-bench PRIVATE lope::io lope_mannequin lope_samples CLI11::CLI11 fmt::fmt)
target_compile_definitions(lope-bench PRIVATE LOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(TinyGLTF_FOUND)
  target_compile_definitions(lope-bench PRIVATE LOPE_HAS_TINYGLTF)
endif()

if(PKG_CONFIG_FOUND)
  pkg_check_modules(lope_stb_package QUIET IMPORTED_TARGET stb)
endif()
if(lope_stb_package_FOUND)
  target_link_libraries(lope-bench PRIVATE PkgConfig::lope_stb_package)
  target_compile_definitions(lope-bench PRIVATE LOPE_HAS_STB)
endif()

target_sources(lope-bench PRIVATE peers/plain_pose.cpp)
set_source_files_properties(peers/plain_pose.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O2>)

# The search's peers get all that this CPU has.
target_sources(lope-bench PRIVATE peers/nearest.cpp)
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-march=native LOPE_HAS_MARCH_NATIVE)
set_source_files_properties(peers/nearest.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "-O3;$<$<BOOL:${LOPE_HAS_MARCH_NATIVE}>:-march=native>")

# The graph is timed without its world queries, which the linker hands to query_tape.cpp. If one of their
# signatures changes, linking fails: `nm liblope.a` gives the new symbol.
set(vector RKN5Eigen6MatrixIfLi3ELi1ELi0ELi3ELi1EEE)
set(CAST_RAY _ZN4lope8cast_rayERKNS_14CollisionWorldE${vector}S7_RKNS_5QueryE)
set(CAST_SPHERE _ZN4lope11cast_sphereERKNS_14CollisionWorldE${vector}fS7_RKNS_5QueryE)
set(CAST_CAPSULE _ZN4lope12cast_capsuleERKNS_14CollisionWorldERKNS_7CapsuleE${vector}RKNS_5QueryE)
set(OVERLAP _ZN4lope7overlapERKNS_14CollisionWorldERKNS_7CapsuleESt4spanINS_3HitELm18446744073709551615EERKNS_5QueryE)
foreach(query CAST_RAY CAST_SPHERE CAST_CAPSULE OVERLAP)
  set_property(SOURCE query_tape.cpp APPEND PROPERTY COMPILE_DEFINITIONS LOPE_${query}="${${query}}")
  target_link_options(lope-bench PRIVATE LINKER:--wrap=${${query}})
endforeach()

if(Bullet_FOUND)
  target_sources(lope-bench PRIVATE peers/bullet.cpp)
  target_link_libraries(lope-bench PRIVATE Bullet::Bullet)
endif()

if(Jolt_FOUND)
  # A library of its own keeps Jolt's AVX2 flags away from all else.
  add_library(lope_bench_jolt STATIC peers/jolt.cpp)
  lope_configure(lope_bench_jolt)
  target_compile_options(lope_bench_jolt PRIVATE -fno-rtti)
  target_link_libraries(lope_bench_jolt PRIVATE Jolt::Jolt)
  target_link_libraries(lope-bench PRIVATE lope_bench_jolt)
  # This one includes Eigen, so it goes without those flags. All that it times is in Jolt's own library.
  add_library(lope_bench_jolt_ragdoll STATIC peers/jolt_ragdoll.cpp)
  lope_configure(lope_bench_jolt_ragdoll)
  target_compile_options(lope_bench_jolt_ragdoll PRIVATE -fno-rtti)
  target_link_libraries(lope_bench_jolt_ragdoll PRIVATE lope::jolt lope_jolt_api)
  target_link_libraries(lope-bench PRIVATE lope_bench_jolt_ragdoll)
endif()
lope_link_adapters(lope-bench)
