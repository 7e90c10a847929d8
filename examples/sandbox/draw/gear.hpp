#pragma once

#include "game/game.hpp"

namespace lope::sandbox {

/// A rope while the player grapples, or a jetpack while it flies with one. `pose` and the result are both in
/// its model space.
Mesh make_gear(const Game& game, std::span<const JointTransform> pose);

}  // namespace lope::sandbox
