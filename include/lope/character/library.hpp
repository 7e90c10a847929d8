#pragma once

#include <lope/core/api.hpp>
#include <lope/core/registry.hpp>

namespace lope {

/// Every built-in type: those of `motion_library`, and the motion source "matching".
LOPE_API Registry character_library();

}  // namespace lope
