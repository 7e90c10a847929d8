# What the fuzz targets need besides the libraries, both in the ordinary tests and under libFuzzer.
function(lope_add_fuzz_needs target)
  get_filename_component(root ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../.. ABSOLUTE)
  if(TinyGLTF_FOUND)
    target_compile_definitions(${target} PRIVATE LOPE_HAS_TINYGLTF)
  endif()
  # Not the whole network example, which needs ENet.
  target_sources(${target} PRIVATE
    ${root}/tests/formats/story.cpp
    ${root}/tests/samples/samples.cpp
    ${root}/examples/network/net/protocol.cpp
    ${root}/examples/network/net/command_queue.cpp)
  target_include_directories(${target} PRIVATE ${root}/examples)
  if(TARGET lope_mannequin)
    target_link_libraries(${target} PRIVATE lope_mannequin)
  else()
    lope_add_folders(${target} ${root}/examples/mannequin)
  endif()
endfunction()
