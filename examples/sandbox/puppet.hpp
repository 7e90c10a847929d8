#pragma once

#include <lope/collision/shape.hpp>
#include <lope/ragdoll/ragdoll.hpp>

#include <memory>

namespace lope::sandbox {

/// An active ragdoll, with the physics world that a game would already have.
class Puppet {
public:
    virtual ~Puppet() = default;

    /// Drives the bodies, steps the physics, and turns the input's pose into the physical one. A cut is a
    /// teleport. False if the ragdoll had to be reset, or could not be driven.
    virtual bool tick(RagdollInput input, float gravity, float seconds, State state) = 0;
    /// From 0, limp, to 1. It fades towards the input's.
    virtual float strength() const = 0;

    virtual void draw(DebugDraw& draw, Colour colour) const = 0;
};

/// Null in a build without Bullet. Physics is most precise around `origin`.
std::unique_ptr<Puppet> make_puppet(const Rig& rig, const TriangleMesh& level, const Vector3f& origin);

}  // namespace lope::sandbox
