#pragma once

#include <lope/collision/shape.hpp>
#include <lope/ragdoll/ragdoll.hpp>

#include <memory>

namespace lope::sandbox {

/// An active ragdoll, with the physics world that a game would already have.
class Puppet {
public:
    virtual ~Puppet() = default;

    /// Drives the bodies, steps the physics, and writes the local pose that results.
    virtual RagdollOutcome tick(RagdollInput input, float gravity, float seconds, State state,
                                std::span<JointTransform> pose) = 0;

    virtual void draw(DebugDraw& draw, Colour colour) const = 0;
};

/// Null in a build without Bullet. Physics is most precise around `origin`.
std::unique_ptr<Puppet> make_puppet(const Rig& rig, const TriangleMesh& level, const Vector3f& origin);

}  // namespace lope::sandbox
