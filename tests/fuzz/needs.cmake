# What the fuzz targets need besides the libraries, both in the ordinary tests and under libFuzzer.
function(lope_add_fuzz_needs target)
  if(TinyGLTF_FOUND)
    target_compile_definitions(${target} PRIVATE LOPE_HAS_TINYGLTF)
  endif()
endfunction()
