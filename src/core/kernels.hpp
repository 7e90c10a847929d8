// Starts a file of vector kernels, whose name ends in "_kernels.cpp". It has no include guard: Highway
// includes that file again for each instruction set, and picks one for the CPU at run time.
//
// For the same bits at every width, a lane is an independent item, no operation is fused or approximate, and
// no NaN is made. Min and Max may differ in the sign of a zero, so add zero to whatever leaves a kernel.
//
// Define HWY_TARGET_INCLUDE as the file's own name, then include this after all other headers.

#ifdef LOPE_HAS_HIGHWAY

#ifndef HWY_DISABLED_TARGETS
// Sizeless vectors cannot be members of a struct, and SSSE3 is not worth its compile time.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on
#define LOPE_LANES hwy::HWY_NAMESPACE

#else

#include "core/one_lane.hpp"
#define LOPE_LANES lope::one_lane
#define HWY_NAMESPACE portable
#define HWY_BEFORE_NAMESPACE() static_assert(true)
#define HWY_AFTER_NAMESPACE() static_assert(true)
#define HWY_ATTR
#define HWY_INLINE inline
#define HWY_ONCE 1
#define HWY_EXPORT(name) static_assert(true)
#define HWY_DYNAMIC_DISPATCH(name) portable::name

#endif
