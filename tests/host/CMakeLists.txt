# Nothing about a host or its machine may change what the release library computes.

function(lope_add_host target)
  add_executable(${target} host.cpp story.cpp)
  lope_configure(${target})
  target_include_directories(${target} PRIVATE ..)
  target_link_libraries(${target} PRIVATE lope::io lope_mannequin Threads::Threads)
  if(hwy_FOUND)
    target_link_libraries(${target} PRIVATE ${lope_highway})
    target_compile_definitions(${target} PRIVATE LOPE_HOST_CHOOSES_TARGET)
  endif()
endfunction()

lope_add_host(lope-host-plain)

# An unoptimised library leaves Eigen's templates to the linker, and takes minutes over the story.
if(NOT CMAKE_BUILD_TYPE STREQUAL Release)
  # Only the lint reads it.
  set_target_properties(lope-host-plain PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

set(fast "")
if(NOT MSVC AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  lope_add_host(lope-host-fast)
  target_compile_options(lope-host-fast PRIVATE -O0 -mavx2 -mfma -ffast-math -ffp-contract=fast)
  # Linking with it has the whole program flush denormals to zero.
  target_link_options(lope-host-fast PRIVATE -ffast-math)
  set(fast $<TARGET_FILE:lope-host-fast>)
endif()

add_test(NAME host COMMAND ${CMAKE_COMMAND} -DPLAIN=$<TARGET_FILE:lope-host-plain> -DFAST=${fast}
  -DASSETS=${PROJECT_SOURCE_DIR}/examples/assets -P ${CMAKE_CURRENT_SOURCE_DIR}/golden.cmake)
set_tests_properties(host PROPERTIES LABELS host)
