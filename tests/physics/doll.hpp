#pragma once

#include <lope/pose/model.hpp>
#include <lope/ragdoll/humanoid.hpp>
#include <lope/ragdoll/ragdoll.hpp>

#include "physics/scene.hpp"

#include <functional>
#include <vector>

namespace lope::test {

const Model& doll_model();
Rig humanoid_rig(const Model& model = doll_model(), const HumanoidSettings& options = {});

/// One ragdoll in a scene of its own, with no floor yet.
struct Doll {
    explicit Doll(Rig built = humanoid_rig(), float rate = 60);

    /// Drives it with `pose` and `input`, steps the scene and senses.
    void tick();
    void run(float duration, const std::function<void()>& after_tick = {});
    int ticks_in(float duration) const;
    std::size_t index(Key name) const;
    BodyState body(Key name) const;
    std::size_t count(Key event) const;

    /// How a body is turned against its parent, from the centre of its limits.
    Quaternionf joint_rotation(std::size_t body_index) const;
    /// The most of some measure of a body.
    float most(const std::function<float(std::size_t)>& measure) const;
    float lowest_point() const;
    Vector3f momentum() const;

    std::unique_ptr<PhysicsScene> scene = make_scene();
    Rig rig;
    std::unique_ptr<RagdollBodies> bodies;
    StateBlock state;
    Ragdoll ragdoll;
    float seconds;
    std::vector<JointTransform> pose;    ///< As animated. It starts as the reference.
    std::vector<JointTransform> driven;  ///< As the modules left it in the last tick.
    RagdollInput input;                  ///< But for its pose.
    std::vector<Event> events;           ///< Of every tick.
};

}  // namespace lope::test
