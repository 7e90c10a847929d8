# lope_jolt_api is Jolt as Lope's own sources see it: its headers, and the macros that set its types' layout.
#
# It leaves out Jolt's instruction set flags. They would compile a copy of each inline function in the file,
# Eigen's and the standard library's too, which the linker might then choose for the whole program. Jolt's types
# and calls are the same without them, unless it is built for double precision.

get_target_property(jolt_includes Jolt::Jolt INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(jolt_macros Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
get_target_property(jolt_configurations Jolt::Jolt IMPORTED_CONFIGURATIONS)
if(NOT jolt_macros)
  set(jolt_macros "")
endif()
if(jolt_configurations STREQUAL "DISTRIBUTION")
  # As conda-forge's is. Whatever our build is, it has no debug renderer, profiler or asserts.
  list(FILTER jolt_macros EXCLUDE REGEX "JPH_DEBUG_RENDERER|JPH_PROFILE_ENABLED")
  list(APPEND jolt_macros JPH_NO_DEBUG)
  set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${jolt_macros}")
endif()

add_library(lope_jolt_api INTERFACE)
if(JPH_DOUBLE_PRECISION IN_LIST jolt_macros)
  target_link_libraries(lope_jolt_api INTERFACE Jolt::Jolt)
else()
  list(FILTER jolt_macros EXCLUDE REGEX "^JPH_USE_(AVX|SSE|LZCNT|TZCNT|F16C|FMADD)")
  target_compile_definitions(lope_jolt_api INTERFACE ${jolt_macros})
  target_include_directories(lope_jolt_api SYSTEM INTERFACE ${jolt_includes})
  target_link_libraries(lope_jolt_api INTERFACE $<LINK_ONLY:Jolt::Jolt>)
endif()
