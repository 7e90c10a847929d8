// The copies of the vector functions that hosts link to.
#undef LOPE_INLINE_MATH

#include "core/vector_math.hpp"
