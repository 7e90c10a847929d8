#pragma once

#include "game/game.hpp"

/// Where the parts of a character are, for whatever is drawn on them or looks from them.
namespace lope::sandbox {

/// The character's own rig if that is humanoid, or else one made for its model, if one can be.
std::optional<Rig> humanoid_rig(const Character& character);

/// One of the bodies of the player's rig, or null.
const RigBody* find_body(const Game& game, std::string_view name);

/// The player's, in model space. A ragdoll that is down is shown even if `physical` is false.
const std::vector<JointTransform>& shown_pose(const Game& game, bool physical = true);

/// In model space: the middle of a body, and how it has turned since the reference pose. Nothing if the
/// player has no such body.
std::optional<Transform> body_place(const Game& game, std::span<const JointTransform> pose,
                                    std::string_view name);

}  // namespace lope::sandbox
