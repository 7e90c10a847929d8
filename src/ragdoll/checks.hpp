#pragma once

#include <lope/ragdoll/rig.hpp>

namespace lope {

/// How errors name a body.
std::string body_place(std::string_view name);

/// Every fault that shows without a skeleton.
Errors check_definition(const RigDescription& description);

}  // namespace lope
