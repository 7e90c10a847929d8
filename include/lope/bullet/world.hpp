#pragma once

#include <lope/collision/collision_world.hpp>
#include <lope/core/api.hpp>
#include <lope/core/error.hpp>
#include <lope/core/events.hpp>

#include <memory>

class btCollisionObject;
class btDiscreteDynamicsWorld;

namespace lope {

/// Shows the host's Bullet world to Lope. Each tick:
///
///     move_platforms();                 // Give kinematic bodies their new transforms.
///     world.begin_tick(tick, dt);
///     move_characters(world, events);
///     world.push(events);
///     bullet.stepSimulation(dt, 0);
///
/// Any number of threads may query it at once, while nothing changes Bullet's world. Objects in the group
/// `btBroadphaseProxy::CharacterFilter`, as ragdolls and proxies are, are hidden.
class BulletWorld final : public CollisionWorld {
public:
    /// `physics` must outlive this. Only objects whose filter group shares a bit with `mask` are shown.
    LOPE_BULLET_API explicit BulletWorld(btDiscreteDynamicsWorld& physics, int mask = -1);
    BulletWorld(const BulletWorld&) = delete;
    BulletWorld& operator=(const BulletWorld&) = delete;
    LOPE_BULLET_API ~BulletWorld() override;

    /// Gives an object its id, layers, surface and processor. Its pose and mass are Bullet's, and one with no
    /// contact response is always a trigger. Refuses an id that is taken, or is 2³¹ or more.
    LOPE_BULLET_API Status describe(const btCollisionObject& object, const Collider& collider);
    /// Call this before a described object is destroyed, or the next one at its address takes its place.
    LOPE_BULLET_API void forget(const btCollisionObject& object);
    /// One that was never described has its broad phase number, plus 2³¹.
    LOPE_BULLET_API ColliderId id_of(const btCollisionObject& object) const;
    /// Null if no object in the world has this id.
    LOPE_BULLET_API btCollisionObject* find(ColliderId id) const;

    /// Notes where the coming step will take each body, so that characters ride and dodge them in `tick`.
    LOPE_BULLET_API void begin_tick(Tick tick, float dt);
    /// Gives dynamic bodies the impulses of any `events::push`.
    LOPE_BULLET_API void push(std::span<const Event> events);

    LOPE_BULLET_API btDiscreteDynamicsWorld& physics() const;
    LOPE_BULLET_API void gather(const Region& region, Tick tick, ShapeSink& sink) const override;

private:
    struct Data;
    std::unique_ptr<Data> data_;
};

}  // namespace lope
