#pragma once

#include <lope/core/fields.hpp>

// A ragdoll's state: one FollowState, then a JointMemory for each body. The bodies' own motion is the physics
// engine's to save.
namespace lope {

/// What the last tick was given, from which this one works out velocities.
struct FollowState {
    Transform place;
    Transform root;                                ///< The animated root body, in model space.
    Vector3f velocity = Vector3f::Zero();          ///< Of `place`.
    Vector3f angular_velocity = Vector3f::Zero();  ///< Of `place`.
    float strength = 1;
    bool started = false;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(FollowState, place),
                                         LOPE_FIELD(FollowState, root),
                                         LOPE_FIELD(FollowState, velocity, .unit = "m/s"),
                                         LOPE_FIELD(FollowState, angular_velocity, .unit = "rad/s"),
                                         LOPE_FIELD(FollowState, strength, .min = 0, .max = 1),
                                         LOPE_FIELD(FollowState, started)};
        static constexpr auto table = make_table<FollowState>(list);
        return table;
    }
};

struct JointMemory {
    Quaternionf target = Quaternionf::Identity();

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(JointMemory, target)};
        static constexpr auto table = make_table<JointMemory>(list);
        return table;
    }
};

/// Where the JointMemory of a body is in the state.
constexpr std::uint32_t joint_memory_offset(std::size_t body) {
    static_assert(sizeof(FollowState) % alignof(JointMemory) == 0);
    return static_cast<std::uint32_t>(sizeof(FollowState) + body * sizeof(JointMemory));
}

}  // namespace lope
