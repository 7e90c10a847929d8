#pragma once

#include <lope/core/api.hpp>
#include <lope/ragdoll/module.hpp>

namespace lope {

namespace events {
/// A dynamic collider struck the ragdoll. `subject` is the collider, `value` the body's index, `point` the
/// place and `vector` the impulse.
inline constexpr Key ragdoll_struck = "lope.ragdoll_struck";
}  // namespace events

/// Weakens the pins and drives near a blow, and lets them recover.
struct HitModule {
    /// N·s that take all the strength of the body that is hit. A harder blow does so further away too.
    float full_impulse = 10;
    float spread = 0.5F;        ///< The share of a blow that passes each joint.
    float recover_time = 0.8F;  ///< Seconds from no strength to full.
    float min_drive = 0.1F;     ///< The strength that is left to the drives. The pins keep none.
    /// N·s. A dynamic collider's contact counts as a blow from this impulse up.
    float min_contact_impulse = 3;
    /// For each body, from 0 to 1.
    std::array<float, Rig::capacity> weakness{};

    LOPE_API void weaken(const Rig& rig, std::size_t body, float impulse);
    LOPE_API void act(RagdollTick& tick);
    LOPE_API void sense(const RagdollSenses& senses);
    LOPE_API static const FieldTable& fields();
};

/// A blow of the game's own, such as a bullet's: an impulse in N·s at a point in the world, which also
/// weakens the ragdoll if it has a HitModule attached.
LOPE_API void hit_ragdoll(Ragdoll& ragdoll, std::size_t body, const Vector3f& impulse, const Vector3f& point);

}  // namespace lope
