#include "jolt/scene.hpp"

#include <lope/jolt/stage.hpp>

#include "jolt/convert.hpp"

#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorderImpl.h>

namespace lope::test {
namespace {

class JoltScene final : public PhysicsScene {
public:
    void set_gravity(const Vector3f& acceleration) override {
        stage_.world().physics().SetGravity(to_jolt(acceleration));
    }

    void add_floor() override {
        TriangleMesh mesh;
        for (std::uint32_t i = 0; i < 11 * 11; ++i) {
            const std::uint32_t row = i / 11;
            mesh.vertices.emplace_back(static_cast<float>(i % 11) * 4 - 20, 0,
                                       static_cast<float>(row) * 4 - 20);
            if (i % 11 == 10 || row == 10) continue;
            mesh.triangles.push_back({i, i + 11, i + 12});
            mesh.triangles.push_back({i, i + 12, i + 1});
        }
        add(mesh, {.id = floor_id}, false);
    }

    void add_box(const SceneBox& box) override {
        const bool moves = length_squared(box.velocity) > 0;
        add(BoxGeometry{box.half_size * 2}, {.id = box.id, .mass = box.mass, .pose = box.pose},
            moves && box.mass == 0);
        if (moves) stage_.world().find(box.id)->SetLinearVelocity(to_jolt(box.velocity));
    }

    void remove_box(ColliderId id) override { stage_.remove(id); }

    BodyState box(ColliderId id) const override {
        const JPH::Body& body = *stage_.world().find(id);
        return {pose_of(body), from_jolt(body.GetLinearVelocity()), from_jolt(body.GetAngularVelocity())};
    }

    std::unique_ptr<RagdollBodies> add_ragdoll(const Rig& rig) override { return stage_.add_ragdoll(rig); }
    void step(float seconds) override { stage_.end_tick({}, seconds); }

    JPH::PhysicsSystem& physics() { return stage_.world().physics(); }

private:
    void add(const Geometry& geometry, const Collider& collider, bool kinematic) {
        if (!stage_.add(geometry, collider, kinematic)) std::abort();
    }

    JoltStage stage_;
};

}  // namespace

std::unique_ptr<PhysicsScene> make_scene() {
    return std::make_unique<JoltScene>();
}

std::string save_scene(PhysicsScene& scene) {
    JPH::StateRecorderImpl recorder;
    static_cast<JoltScene&>(scene).physics().SaveState(recorder);
    return recorder.GetData();
}

bool restore_scene(PhysicsScene& scene, const std::string& saved) {
    JPH::StateRecorderImpl recorder;
    recorder.WriteBytes(saved.data(), saved.size());
    return static_cast<JoltScene&>(scene).physics().RestoreState(recorder);
}

}  // namespace lope::test
