#pragma once

#include <lope/jolt/world.hpp>
#include <lope/kit/stage.hpp>

namespace lope {

/// A Jolt world of its own, with default settings and one thread, for tools and tests.
/// It has room for 16,384 bodies, all on object layer 0 but static ones, on 1. It registers Jolt's allocator,
/// factory and types if there is no factory yet.
class JoltStage final : public Stage {
public:
    JoltStage();
    JoltStage(const JoltStage&) = delete;
    JoltStage& operator=(const JoltStage&) = delete;
    ~JoltStage() override;

    Status add(const Geometry& geometry, const Collider& collider, bool kinematic) override;
    void remove(ColliderId id) override;
    void move(ColliderId id, const Transform& pose, Tick tick, float seconds) override;
    const CollisionWorld& begin_tick(Tick tick, float seconds) override;
    void end_tick(std::span<const Event> events, float seconds) override;
    bool has_dynamics() const override { return true; }
    std::unique_ptr<RagdollBodies> add_ragdoll(const Rig& rig) override;

    JoltWorld& world() const;

private:
    struct Data;
    std::unique_ptr<Data> data_;
};

}  // namespace lope
