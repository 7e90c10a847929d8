#pragma once

#include <lope/core/registry.hpp>

namespace lope {

/// Every built-in type: those of `motion_library`, and the motion source "matching".
Registry character_library();

}  // namespace lope
