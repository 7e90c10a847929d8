#pragma once

#include <lope/ragdoll/rig.hpp>

#include "core/internal.hpp"

namespace lope {

/// How errors name a body.
LOPE_INTERNAL std::string body_place(std::string_view name);

/// Every fault that shows without a skeleton.
LOPE_INTERNAL Errors check_definition(const RigDescription& description);

}  // namespace lope
