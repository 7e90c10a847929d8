# The library that every Catch2 program links, and the functions that add one.

# Optimising Catch2's macros takes far longer than running them.
set(unoptimised $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
# Catch2 3 would shuffle the cases, and so no two runs would be alike.
set(in_order --order decl)

add_library(lope_test_support STATIC)
lope_configure(lope_test_support)
lope_add_folders(lope_test_support support)
target_include_directories(lope_test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(lope_test_support PUBLIC lope::io Catch2::Catch2 fmt::fmt INTERFACE lope_mannequin Threads::Threads)
target_compile_options(lope_test_support PRIVATE ${unoptimised})
set_source_files_properties(support/source_path.cpp PROPERTIES
  COMPILE_DEFINITIONS LOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SKIP_UNITY_BUILD_INCLUSION ON)
if(hwy_FOUND)
  target_link_libraries(lope_test_support INTERFACE ${lope_highway})
  target_compile_definitions(lope_test_support INTERFACE LOPE_HAS_HIGHWAY)
endif()
if(TinyGLTF_FOUND)
  target_compile_definitions(lope_test_support INTERFACE LOPE_HAS_TINYGLTF)
endif()

# Cases tagged [data] read LOPE_DATA_DIR, and run apart so that they can report themselves skipped.
function(lope_add_data_test folder)
  if(NOT TEST ${folder}-data)
    add_test(NAME ${folder}-data COMMAND lope-test-${folder} ${in_order} "[data]")
    # Catch2 2 succeeds when nothing matches.
    set_tests_properties(${folder}-data PROPERTIES
      LABELS ${folder} SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION "No tests ran")
  endif()
endfunction()

# lope_add_tests(<folder> [<library>...]): one program for a folder's tests, labelled with its name.
function(lope_add_tests folder)
  set(target lope-test-${folder})
  lope_add_program(${target} ${folder})
  target_link_libraries(${target} PRIVATE lope_test_support ${ARGN})
  target_compile_options(${target} PRIVATE ${unoptimised})
  add_test(NAME ${folder} COMMAND ${target} ${in_order} "~[data]~[.]")
  set_tests_properties(${folder} PROPERTIES LABELS ${folder})
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} tagged REGEX "\\[data\\]")
    if(tagged)
      lope_add_data_test(${folder})
    endif()
  endforeach()
endfunction()

# lope_add_engine_tests(<engine> [<library>...]): an adapter's own tests, and the cases in physics/ that every engine
# must pass.
function(lope_add_engine_tests engine)
  if(NOT TARGET lope_physics_cases)
    add_library(lope_physics_cases OBJECT)
    lope_configure(lope_physics_cases)
    lope_add_folders(lope_physics_cases physics)
    target_link_libraries(lope_physics_cases PRIVATE lope_test_support)
    target_compile_options(lope_physics_cases PRIVATE ${unoptimised})
  endif()
  lope_add_tests(${engine} lope::${engine} lope_physics_cases ${ARGN})
  lope_add_data_test(${engine})
endfunction()
