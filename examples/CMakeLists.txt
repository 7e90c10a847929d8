# The mannequin, the built-in level and the sandbox.

add_library(lope_mannequin STATIC)
lope_configure(lope_mannequin)
lope_add_folders(lope_mannequin mannequin)
target_include_directories(lope_mannequin PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lope_mannequin PUBLIC lope::lope)

if(LOPE_BUILD_EXAMPLES)
  add_subdirectory(sandbox)
endif()
