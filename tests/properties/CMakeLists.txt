lope_add_program(lope-test-properties .)
target_link_libraries(lope-test-properties PRIVATE lope_test_support rapidcheck)
# The independent geometry is all that is worth optimising: it judges every tick.
target_sources(lope-test-properties PRIVATE ../collision/reference.cpp)
if(NOT MSVC)
  target_compile_options(lope-test-properties PRIVATE -O0)
  set_source_files_properties(../collision/reference.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()

add_test(NAME properties COMMAND lope-test-properties)
# Run by hand, the program takes a new seed each time.
set_tests_properties(properties PROPERTIES LABELS properties ENVIRONMENT "RC_PARAMS=seed=1 max_success=40")
