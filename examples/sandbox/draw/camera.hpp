#pragma once

#include "draw/view.hpp"
#include "game/game.hpp"

namespace lope::sandbox {

/// Follows the player. From outside, it comes in at once when a wall is in the way, and eases back out.
class Camera {
public:
    /// Each step is a notch of a mouse wheel, towards the player.
    void zoom(float steps);
    /// `seconds` is the real time since the last call.
    View update(const Game& game, bool first_person, float seconds);

private:
    float wished_distance_ = 4.4F;
    float distance_ = 4.4F;
    /// What it looks at, or from: in the world, in the body's space, and where it is heading.
    Vector3f focus_ = Vector3f::Zero();
    Vector3f offset_ = Vector3f::Zero();
    std::optional<Vector3f> goal_;
    bool down_ = false;
    bool first_person_ = false;
};

/// Where a portrait is taken from, relative to the body.
struct Angle {
    /// rad that the camera looks to the left of the way that the body faces: 0 is from behind, and pi from
    /// the front.
    float yaw = 0;
    float pitch = -9 * degree;  ///< Negative looks down.
    float distance = 4.4F;      ///< m, or less if a wall is in the way.
};

/// A view of the player. With no angle it is from the front and one side, where the level allows.
View portrait(const Game& game, const std::optional<Angle>& angle = std::nullopt);

}  // namespace lope::sandbox
