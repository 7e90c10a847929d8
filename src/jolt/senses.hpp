#pragma once

#include <lope/jolt/ragdoll.hpp>

#include "jolt/linkage.hpp"

#include <Jolt/Physics/Collision/GroupFilter.h>
#include <Jolt/Physics/PhysicsStepListener.h>

namespace lope::jolt {

/// What a ragdoll knows of the bodies around it: which it may touch, which it is about to, and which it did.
/// It needs no contact listener, since Jolt has only one, and that is the host's.
class Senses final : public JPH::GroupFilter, public JPH::PhysicsStepListener {
public:
    JPH_OVERRIDE_NEW_DELETE

    Senses(const JoltWorld& world, const Rig& rig, const JoltRagdollSettings& settings);
    /// `linkage` must last as long as any of its bodies is in the world.
    void attach(Linkage& linkage) { linkage_ = &linkage; }

    bool CanCollide(const JPH::CollisionGroup& own, const JPH::CollisionGroup& other) const override;
    void OnStep(const JPH::PhysicsStepListenerContext& context) override;
    std::size_t contacts(std::span<BodyContact> found) const;

private:
    static constexpr std::size_t most_neighbours = 64;

    struct Neighbour {
        const JPH::Body* body;
        JPH::Vec3 velocity;
        JPH::Vec3 spin;
    };
    /// In the order of their ids, whatever order the broad phase is in.
    struct Neighbours {
        std::array<Neighbour, most_neighbours> list;
        std::size_t size = 0;

        void add(const JPH::Body& body);
        std::span<const Neighbour> all() const { return std::span(list).first(size); }
    };

    bool allows(std::size_t link, const JPH::CollisionGroup& other) const;
    static bool may_touch(const Link& link, const JPH::Body& other);
    /// Lists the solid bodies of others that are near the ragdoll's bounds.
    void find_neighbours(Neighbours& dynamic, Neighbours& fixed) const;
    void look_ahead(std::size_t index, const Neighbours& fixed, float reach, float dt);
    std::optional<BodyContact> contact_with(std::size_t index, const JPH::Body& other) const;
    /// Of a point of a body, as the step began.
    JPH::Vec3 velocity_before(const JPH::Body& body, const Vector3f& point) const;
    float impulse_from(std::size_t index, const JPH::Body& other, JPH::Vec3Arg normal) const;

    const JoltWorld& world_;
    const JPH::PhysicsSystem& physics_;
    JoltRagdollSettings settings_;
    Linkage* linkage_ = nullptr;
    struct Capsule {
        float radius;
        float half_length;
        std::uint64_t meets;  ///< A bit for each of the ragdoll's own bodies.
    };
    std::vector<Capsule> capsules_;
    // As the step began.
    Neighbours dynamic_;
    std::vector<Neighbour> own_;
};

}  // namespace lope::jolt
