#pragma once

#include <lope/bullet/ragdoll.hpp>
#include <lope/ragdoll/ragdoll.hpp>

#include <btBulletDynamicsCommon.h>

#include <memory>
#include <vector>

namespace lope::test {

inline constexpr float gravity = 9.81F;

/// A host's Bullet world with Bullet's default settings.
struct BulletScene {
    BulletScene() { world.setGravity({0, -gravity, 0}); }
    BulletScene(const BulletScene&) = delete;
    BulletScene& operator=(const BulletScene&) = delete;
    ~BulletScene() {
        if (floor) world.removeRigidBody(floor.get());
    }

    /// At y = 0, and with no thickness, as a level's triangles have none.
    void add_floor() {
        for (int column = -5; column < 5; ++column) {
            for (int row = -5; row < 5; ++row) {
                const btVector3 corner =
                    btVector3(static_cast<float>(column), 0, static_cast<float>(row)) * 4;
                triangles.addTriangle(corner, corner + btVector3(0, 0, 4), corner + btVector3(4, 0, 4));
                triangles.addTriangle(corner, corner + btVector3(4, 0, 4), corner + btVector3(4, 0, 0));
            }
        }
        shape = std::make_unique<btBvhTriangleMeshShape>(&triangles, true);
        floor = std::make_unique<btRigidBody>(0.0F, nullptr, shape.get());
        world.addRigidBody(floor.get());
    }

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world{&dispatcher, &broadphase, &solver, &configuration};
    btTriangleMesh triangles;
    std::unique_ptr<btBvhTriangleMeshShape> shape;
    std::unique_ptr<btRigidBody> floor;
};

/// One ragdoll in a scene of its own.
struct Puppet {
    explicit Puppet(Rig built, float rate = 60)
        : rig(std::move(built)), bodies(scene.world, rig), state(rig.layout()), seconds(1 / rate) {}

    RagdollOutcome tick(const RagdollInput& input) {
        const RagdollOutcome outcome = drive_ragdoll(rig, input, seconds, state, bodies);
        scene.world.stepSimulation(seconds, 0);
        return outcome;
    }

    int ticks_in(float duration) const { return static_cast<int>(std::lround(duration / seconds)); }

    /// How a body is turned against its parent, from the centre of its limits.
    Quaternionf joint_rotation(std::size_t index) const {
        const RigBody& body = rig.bodies()[index];
        return compose(inverse(compose(bodies.body(body.parent).pose.rotation, body.parent_frame.rotation)),
                       compose(bodies.body(index).pose.rotation, body.frame.rotation));
    }

    BulletScene scene;
    Rig rig;
    BulletRagdoll bodies;
    StateBlock state;
    float seconds;
};

}  // namespace lope::test
