# The mannequin, the sandbox, the network example, and short programs that each show one idea.

add_library(lope_mannequin STATIC)
lope_configure(lope_mannequin)
lope_add_folders(lope_mannequin mannequin)
target_include_directories(lope_mannequin PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lope_mannequin PUBLIC lope::lope)

if(LOPE_BUILD_EXAMPLES)
  add_subdirectory(sandbox)
  add_subdirectory(network)
  file(GLOB programs CONFIGURE_DEPENDS programs/*.cpp)
  foreach(source IN LISTS programs)
    get_filename_component(name ${source} NAME_WE)
    string(REPLACE _ - name example-${name})
    add_executable(lope-${name} ${source})
    lope_configure(lope-${name})
    target_link_libraries(lope-${name} PRIVATE lope::io)
    # Each checks its own outcome.
    add_test(NAME ${name} COMMAND lope-${name})
    set_tests_properties(${name} PROPERTIES LABELS examples)
  endforeach()
endif()
