#pragma once

#include <lope/collision/shape.hpp>
#include <lope/ragdoll/ragdoll.hpp>

#include <memory>

namespace lope::sandbox {

/// The bodies of a lope::Puppet, with the physics world that a game would already have.
class Puppet {
public:
    virtual ~Puppet() = default;

    virtual RagdollBodies& bodies() = 0;
    virtual void step(float gravity, float seconds) = 0;
    virtual void draw(DebugDraw& draw, Colour colour) const = 0;
};

/// Null in a build without Bullet.
std::unique_ptr<Puppet> make_puppet(const Rig& rig, const TriangleMesh& level);

}  // namespace lope::sandbox
