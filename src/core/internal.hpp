#pragma once

#include <lope/core/api.hpp>

/// Marks a private function of the runtime that Lope's other libraries call. A shared build has to export it,
/// but no public header declares it, and it may change in any release.
#define LOPE_INTERNAL LOPE_API
