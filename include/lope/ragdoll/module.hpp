#pragma once

#include <lope/core/api.hpp>
#include <lope/ragdoll/ragdoll.hpp>

/// What a module is given. <lope/ragdoll/module_type.hpp> says what one is. Every span but the pose and the
/// contacts has an entry for each body. Each `dt` is the step, in seconds. All lasts for the call.
namespace lope {

struct RagdollAnimation {
    const Rig& rig;
    float dt = 0;
    std::span<JointTransform> pose{};
    /// Of the animated body, whose root is on the physical one.
    Transform place{};
};

struct RagdollTick {
    Ragdoll& ragdoll;  ///< For impulses.
    float dt = 0;
    Transform place{};                           ///< The input's.
    Vector3f place_velocity = Vector3f::Zero();  ///< Zero at a cut.
    /// The bodies were put somewhere since the last tick: started, teleported or reset.
    bool placed = false;
    bool cut = false;
    std::span<const BodyState> bodies{};    ///< As they are.
    std::span<const BodyState> animated{};  ///< As the animation wants them after the step, at `place`.
    /// After every module has acted, each drive and each pin is weakened by these. Multiply them.
    std::span<float> drive_strength{};
    std::span<float> pin_strength{};
    std::span<BodyOrder> orders{};
    std::array<BodyGrip, RagdollBodies::max_grips> grips{};
    std::size_t grip_count = 0;

    /// A body with several pins feels their sum.
    LOPE_API void add_pin(std::size_t body, const Pin& pin) const;
    /// The index for `RagdollBodies::grip_force`. None if there is no room.
    LOPE_API std::optional<std::size_t> add_grip(const BodyGrip& grip);
};

struct RagdollSenses {
    const Ragdoll& ragdoll;
    float dt = 0;
    std::span<const BodyState> bodies{};
    std::span<const BodyContact> contacts{};  ///< The first 64.
    EventBuffer* events = nullptr;
    Tick tick = 0;
    CharacterId character = 0;

    /// Stamps the event, and writes it if there is a buffer.
    LOPE_API void raise(Event event) const;
};

/// Slower by the factor `strength`, with the same damping ratio, and that share of the limit.
LOPE_API Spring weakened(const Spring& spring, float strength);
/// The spring that moves a mass, or turns an inertia, at a frequency in Hz.
LOPE_API Spring spring_for(float inertia, float frequency, float damping_ratio, float limit);

}  // namespace lope
