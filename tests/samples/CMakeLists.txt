add_library(lope_samples STATIC samples.cpp)
lope_configure(lope_samples)
lope_optimise_less(lope_samples 1)
target_link_libraries(lope_samples PRIVATE fmt::fmt)
