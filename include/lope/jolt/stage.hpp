#pragma once

#include <lope/core/api.hpp>
#include <lope/jolt/world.hpp>
#include <lope/kit/stage.hpp>

namespace lope {

/// A Jolt world of its own, with default settings and one thread, for tools and tests.
/// It has room for 16,384 bodies, all on object layer 0 but static ones, on 1. It registers Jolt's allocator,
/// factory and types if there is no factory yet.
class JoltStage final : public Stage {
public:
    LOPE_JOLT_API JoltStage();
    JoltStage(const JoltStage&) = delete;
    JoltStage& operator=(const JoltStage&) = delete;
    LOPE_JOLT_API ~JoltStage() override;

    LOPE_JOLT_API Status add(const Geometry& geometry, const Collider& collider, bool kinematic) override;
    LOPE_JOLT_API void remove(ColliderId id) override;
    LOPE_JOLT_API void move(ColliderId id, const Transform& pose, Tick tick, float dt) override;
    LOPE_JOLT_API const CollisionWorld& begin_tick(Tick tick, float dt) override;
    LOPE_JOLT_API void end_tick(std::span<const Event> events, float dt) override;
    bool has_dynamics() const override { return true; }
    LOPE_JOLT_API std::unique_ptr<RagdollBodies> add_ragdoll(const Rig& rig) override;

    LOPE_JOLT_API JoltWorld& world() const;

private:
    struct Data;
    std::unique_ptr<Data> data_;
};

}  // namespace lope
