#pragma once

#include <lope/controller/controller.hpp>
#include <lope/pose/tracks.hpp>

namespace lope {

/// Measures what a character does itself in one move: what its ground carries it by is left out.
class OwnMove {
public:
    /// Just before the move.
    OwnMove(const ControllerState& body, const ControllerInput& input)
        : back_(inverse(body_rotation(body))),
          // Ground that turns takes the look round as far as the body.
          yaw_(body.facing - body.look_yaw - input.look_yaw) {}

    /// Just after it.
    RootMotion end(const ControllerState& body, float dt) const {
        const Vector3f velocity =
            body.grounded ? Vector3f(body.velocity - body.ground.velocity) : body.velocity;
        return {rotate(back_, velocity * dt), wrap_angle(body.facing - body.look_yaw - yaw_)};
    }

private:
    Quaternionf back_;
    float yaw_;
};

}  // namespace lope
