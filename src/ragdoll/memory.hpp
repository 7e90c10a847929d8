#pragma once

#include <lope/ragdoll/rig.hpp>

// A ragdoll's state: one CoreMemory, a BodyMemory for each body, then each module. The bodies' own motion is
// the physics engine's to save.
namespace lope {

/// What the last tick was given, from which this one works out velocities.
struct CoreMemory {
    Transform place;
    Transform root;  ///< The animated root body, in model space.
    float dt = 0;
    std::uint32_t attached = 0;  ///< A bit for each of the rig's modules.
    bool started = false;
    bool placed = false;  ///< The bodies were put somewhere since the last `drive`.

    static const FieldTable& fields();
};

struct BodyMemory {
    Quaternionf target = Quaternionf::Identity();  ///< Of its drive.
    Vector3f impulse = Vector3f::Zero();           ///< For the next step.
    Vector3f angular_impulse = Vector3f::Zero();
    float strength = 1;
    float tone = 1;  ///< How much of the animation shows in what the body cannot.

    static const FieldTable& fields();
};

static_assert(sizeof(CoreMemory) % alignof(BodyMemory) == 0);

inline CoreMemory& core_memory(State state) {
    return state_at<CoreMemory>(state, 0);
}

inline std::span<BodyMemory> body_memories(const Rig& rig, State state) {
    return {&state_at<BodyMemory>(state, sizeof(CoreMemory)), rig.bodies().size()};
}

}  // namespace lope
