#pragma once

#include <lope/controller/input.hpp>
#include <lope/core/error.hpp>

namespace lope {

/// The fault of a `face` setting in a state that has no direction to offer.
inline Errors check_facing(Face face) {
    if (face != Face::direction) return {};
    return {{"", "face", R"(this state has no direction to face; use "look", "travel" or "keep")"}};
}

}  // namespace lope
