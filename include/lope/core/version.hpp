#pragma once

#include <lope/core/api.hpp>

// The version of these headers. The build reads it from here.
// NOLINTBEGIN(modernize-macro-to-enum): `#if` needs macros.
#define LOPE_VERSION_MAJOR 0
#define LOPE_VERSION_MINOR 1
#define LOPE_VERSION_PATCH 0
// NOLINTEND(modernize-macro-to-enum)
/// One number, for `#if`: 1.2.3 is 10203.
#define LOPE_VERSION (LOPE_VERSION_MAJOR * 10000 + LOPE_VERSION_MINOR * 100 + LOPE_VERSION_PATCH)

namespace lope {

/// `LOPE_VERSION` as the library was built. A shared library may be another than the one that a host was
/// compiled for, and machines that play together need the same one.
LOPE_API int library_version();

}  // namespace lope
