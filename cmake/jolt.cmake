# lope_jolt_api is Jolt as Lope's own sources see it: its headers, and the macros that set its types' layout.
#
# It leaves out Jolt's instruction set flags. They would compile a copy of each inline function in the file,
# Eigen's and the standard library's too, which the linker might then choose for the whole program. Jolt's types
# and calls are the same without them, unless it is built for double precision.

function(lope_add_jolt_api engine)
  get_property(includes TARGET ${engine} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  get_property(macros TARGET ${engine} PROPERTY INTERFACE_COMPILE_DEFINITIONS)
  get_property(configurations TARGET ${engine} PROPERTY IMPORTED_CONFIGURATIONS)
  if(configurations STREQUAL "DISTRIBUTION")
    # As conda-forge's is. Whatever our build is, it has no debug renderer, profiler or asserts.
    list(FILTER macros EXCLUDE REGEX "JPH_DEBUG_RENDERER|JPH_PROFILE_ENABLED")
    list(APPEND macros JPH_NO_DEBUG)
    if(PROJECT_IS_TOP_LEVEL OR LOPE_BUILD_EXAMPLES OR LOPE_BUILD_TESTS)
      # These link Jolt as a host does.
      set_target_properties(${engine} PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${macros}")
    endif()
  endif()

  add_library(lope_jolt_api INTERFACE)
  if(macros MATCHES JPH_DOUBLE_PRECISION)
    target_compile_options(lope_jolt_api INTERFACE $<TARGET_PROPERTY:${engine},INTERFACE_COMPILE_OPTIONS>)
  else()
    list(FILTER macros EXCLUDE REGEX "^JPH_USE_(AVX|SSE|LZCNT|TZCNT|F16C|FMADD)")
  endif()
  target_compile_definitions(lope_jolt_api INTERFACE ${macros})
  target_include_directories(lope_jolt_api SYSTEM INTERFACE ${includes})
  target_link_libraries(lope_jolt_api INTERFACE $<LINK_ONLY:${engine}>)
endfunction()

lope_add_jolt_api(${lope_jolt_engine})
