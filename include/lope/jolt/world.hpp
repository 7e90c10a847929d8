#pragma once

#include <lope/collision/collision_world.hpp>
#include <lope/core/api.hpp>
#include <lope/core/error.hpp>
#include <lope/core/events.hpp>

#include <memory>

namespace JPH {  // NOLINT(readability-identifier-naming)
class Body;
class BodyID;
class ObjectLayerFilter;
class PhysicsSystem;
}  // namespace JPH

namespace lope {

/// Shows the host's Jolt world to Lope. Each tick:
///
///     move_platforms();                 // MoveKinematic, or set their velocities.
///     world.begin_tick(tick, dt);
///     move_characters(world, events);
///     world.push(events);
///     jolt.Update(dt, 1, allocator, jobs);
///
/// Any number of threads may query it at once. It locks no body, so nothing may change Jolt's world
/// meanwhile. Lope's own ragdolls and proxies are hidden, as are soft bodies.
class JoltWorld final : public CollisionWorld {
public:
    /// Both must outlive this. With `shown`, only bodies on the object layers that it passes are shown.
    LOPE_JOLT_API explicit JoltWorld(JPH::PhysicsSystem& physics,
                                     const JPH::ObjectLayerFilter* shown = nullptr);
    JoltWorld(const JoltWorld&) = delete;
    JoltWorld& operator=(const JoltWorld&) = delete;
    LOPE_JOLT_API ~JoltWorld() override;

    /// Gives a body its id, layers, surface and processor. Its pose and mass are Jolt's, and a sensor is
    /// always a trigger. Refuses an id that is taken, or is 2³¹ or more.
    LOPE_JOLT_API Status describe(const JPH::BodyID& body, const Collider& collider);
    /// Frees a described body's id.
    LOPE_JOLT_API void forget(const JPH::BodyID& body);
    /// One that was never described has its BodyID's number, plus 2³¹.
    LOPE_JOLT_API ColliderId id_of(const JPH::BodyID& body) const;
    /// Null if no body in the world has this id.
    LOPE_JOLT_API JPH::Body* find(ColliderId id) const;

    /// Notes where the coming step will take each body, so that characters ride and dodge them in `tick`.
    LOPE_JOLT_API void begin_tick(Tick tick, float dt);
    /// Gives dynamic bodies the impulses of any `events::push`.
    LOPE_JOLT_API void push(std::span<const Event> events);

    LOPE_JOLT_API JPH::PhysicsSystem& physics() const;
    LOPE_JOLT_API void gather(const Region& region, Tick tick, ShapeSink& sink) const override;

private:
    struct Data;
    std::unique_ptr<Data> data_;
};

}  // namespace lope
