#pragma once

#include <lope/core/api.hpp>
#include <lope/ragdoll/module.hpp>

namespace lope {

/// Pulls and turns bodies towards the animation at the input's place.
struct PinModule {
    float weight = 1;  ///< From 0 to 1, for all of them.
    /// Hz, on the body's mass and that of what hangs from it unpinned.
    float frequency = 10;
    float damping_ratio = 1;
    float max_acceleration = 100;  ///< m/s², along each axis.
    float max_return_speed = 4;    ///< m/s. A body that is far off closes in no faster.
    /// The share of the place's own acceleration that is given to the bodies at once. Game characters start,
    /// stop and land harder than any spring follows; below 1, the limbs feel it.
    float carry = 1;
    /// For each body, how much of its pin is taken away: from 0 to 1.
    std::array<float, Rig::capacity> slack{};

    // Lope's own: how the place last moved.
    Vector3f last_velocity = Vector3f::Zero();
    bool has_velocity = false;

    /// From 0 to 1, for these bodies alone.
    LOPE_API void set_weight(BodySet bodies, float body_weight);
    LOPE_API void act(RagdollTick& tick);
    LOPE_API static const FieldTable& fields();
};

}  // namespace lope
