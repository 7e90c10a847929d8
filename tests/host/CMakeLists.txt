# A host's floating-point flags must not change what the release library computes.

function(lope_add_host target)
  add_executable(${target} host.cpp)
  lope_configure(${target})
  target_include_directories(${target} PRIVATE ..)
  target_link_libraries(${target} PRIVATE lope::io lope_mannequin)
endfunction()

lope_add_host(lope-host-plain)

# An unoptimised library leaves Eigen's templates to the linker, and makes no such promise.
if(NOT CMAKE_BUILD_TYPE STREQUAL Release OR MSVC OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Only the lint reads it.
  set_target_properties(lope-host-plain PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

lope_add_host(lope-host-fast)
target_compile_options(lope-host-fast PRIVATE -O0 -mavx2 -mfma -ffast-math -ffp-contract=fast)
# Linking with it has the whole program flush denormals to zero.
target_link_options(lope-host-fast PRIVATE -ffast-math)

add_test(NAME host COMMAND ${CMAKE_COMMAND}
  -DPLAIN=$<TARGET_FILE:lope-host-plain> -DFAST=$<TARGET_FILE:lope-host-fast>
  -DCHARACTER=${PROJECT_SOURCE_DIR}/examples/assets/mannequin.json
  -P ${CMAKE_CURRENT_SOURCE_DIR}/compare.cmake)
set_tests_properties(host PROPERTIES LABELS host SKIP_REGULAR_EXPRESSION "Skipped: ")
