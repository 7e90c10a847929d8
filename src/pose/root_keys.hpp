#pragma once

#include <lope/pose/tracks.hpp>

#include <span>

namespace lope {

/// The move from where the root is at one time to where it is at another. There is at least one key.
RootMotion root_motion_between(std::span<const RootKey> root, float from, float to);

}  // namespace lope
