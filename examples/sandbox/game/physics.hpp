#pragma once

#include <lope/core/events.hpp>
#include <lope/ragdoll/bodies.hpp>

#include "world/level.hpp"

#include <memory>

namespace lope::sandbox {

/// The rigid-body world that a game would already have: the level, its props and one ragdoll.
/// Props are by their index in the level.
class Physics {
public:
    virtual ~Physics() = default;

    /// In place of any that it has. Null leaves it with none.
    virtual void set_ragdoll(const Rig* rig) = 0;
    virtual RagdollBodies* ragdoll() = 0;

    virtual BodyState prop(std::size_t index) const = 0;
    virtual void place_prop(std::size_t index, const BodyState& state) = 0;
    /// Has a prop with a path travel there in the coming step.
    virtual void move_prop(std::size_t index, const Transform& pose) = 0;
    virtual void set_meets_ragdoll(std::size_t index, bool meets) = 0;

    /// Takes the pushes among `events`. Only the ragdoll feels `gravity`: props always fall along -Y.
    virtual void step(std::span<const Event> events, const Vector3f& gravity, float seconds) = 0;
};

/// Null in a build without Bullet.
std::unique_ptr<Physics> make_physics(const Level& level);

}  // namespace lope::sandbox
