#pragma once

#include <lope/bullet/world.hpp>
#include <lope/core/api.hpp>
#include <lope/kit/stage.hpp>

namespace lope {

/// A Bullet world of its own, with default settings and one thread, for tools and tests.
class BulletStage final : public Stage {
public:
    LOPE_BULLET_API BulletStage();
    BulletStage(const BulletStage&) = delete;
    BulletStage& operator=(const BulletStage&) = delete;
    LOPE_BULLET_API ~BulletStage() override;

    LOPE_BULLET_API Status add(const Geometry& geometry, const Collider& collider, bool kinematic) override;
    LOPE_BULLET_API void remove(ColliderId id) override;
    LOPE_BULLET_API void move(ColliderId id, const Transform& pose, Tick tick, float dt) override;
    LOPE_BULLET_API const CollisionWorld& begin_tick(Tick tick, float dt) override;
    LOPE_BULLET_API void end_tick(std::span<const Event> events, float dt) override;
    bool has_dynamics() const override { return true; }
    LOPE_BULLET_API std::unique_ptr<RagdollBodies> add_ragdoll(const Rig& rig) override;

    LOPE_BULLET_API BulletWorld& world() const;

private:
    struct Data;
    std::unique_ptr<Data> data_;
};

}  // namespace lope
