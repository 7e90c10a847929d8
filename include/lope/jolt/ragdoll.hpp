#pragma once

#include <lope/core/api.hpp>
#include <lope/jolt/world.hpp>
#include <lope/ragdoll/bodies.hpp>

#include <optional>

namespace lope {

struct JoltRagdollSettings {
    /// One of the host's object layers for moving bodies. It should meet itself. It must be given.
    std::optional<std::uint32_t> layer{};
    float friction = 0.8F;
    /// Brakes limbs that are about to hit a static or kinematic body, so that they do not sink in or pass
    /// through. This does not ask the host's contact listener, so turn it off if that rejects such contacts.
    bool look_ahead = true;
};

/// A rig's bodies and joints in the host's Jolt world, for as long as this lives. Update the world once a
/// tick, with one collision step. All that it remembers is in what `PhysicsSystem::SaveState` writes.
class JoltRagdoll final : public RagdollBodies {
public:
    /// The world must outlive it; the rig need not. Fails if Jolt has no room for the bodies. They wait at
    /// the origin, touching nothing, until they are first placed.
    LOPE_JOLT_API static Result<std::unique_ptr<JoltRagdoll>> create(JoltWorld& world, const Rig& rig,
                                                                     const JoltRagdollSettings& settings);
    JoltRagdoll(const JoltRagdoll&) = delete;
    JoltRagdoll& operator=(const JoltRagdoll&) = delete;
    LOPE_JOLT_API ~JoltRagdoll() override;

    LOPE_JOLT_API Vector3f gravity() const override;
    LOPE_JOLT_API BodyState body(std::size_t index) const override;
    LOPE_JOLT_API void place(std::size_t index, const BodyState& state) override;
    LOPE_JOLT_API void add_velocity(std::size_t index, const Vector3f& linear,
                                    const Vector3f& angular) override;
    LOPE_JOLT_API void prepare(std::span<const BodyOrder> orders, std::span<const BodyGrip> grips,
                               float dt) override;
    LOPE_JOLT_API std::size_t contacts(std::span<BodyContact> found) const override;
    LOPE_JOLT_API std::optional<Vector3f> grip_force(std::size_t grip) const override;

    /// For the host's user data and impulses, and to know it in a hit. Leave its collision group alone.
    LOPE_JOLT_API JPH::Body& rigid_body(std::size_t index) const;

private:
    struct Data;
    explicit JoltRagdoll(std::unique_ptr<Data> data);

    std::unique_ptr<Data> data_;
};

}  // namespace lope
