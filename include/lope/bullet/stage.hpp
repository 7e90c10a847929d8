#pragma once

#include <lope/bullet/world.hpp>
#include <lope/kit/stage.hpp>

namespace lope {

/// A Bullet world of its own, with default settings and one thread, for tools and tests.
class BulletStage final : public Stage {
public:
    BulletStage();
    BulletStage(const BulletStage&) = delete;
    BulletStage& operator=(const BulletStage&) = delete;
    ~BulletStage() override;

    Status add(const Geometry& geometry, const Collider& collider, bool kinematic) override;
    void remove(ColliderId id) override;
    void move(ColliderId id, const Transform& pose, Tick tick, float seconds) override;
    const CollisionWorld& begin_tick(Tick tick, float seconds) override;
    void end_tick(std::span<const Event> events, float seconds) override;
    bool has_dynamics() const override { return true; }
    std::unique_ptr<RagdollBodies> add_ragdoll(const Rig& rig) override;

    BulletWorld& world() const;

private:
    struct Data;
    std::unique_ptr<Data> data_;
};

}  // namespace lope
