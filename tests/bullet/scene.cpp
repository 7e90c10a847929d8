#include "physics/scene.hpp"

#include <lope/bullet/ragdoll.hpp>

#include "bullet/convert.hpp"

#include <btBulletDynamicsCommon.h>

#include <map>

namespace lope::test {
namespace {

class BulletScene final : public PhysicsScene {
public:
    BulletScene() { world_.setGravity({0, -gravity, 0}); }
    BulletScene(const BulletScene&) = delete;
    BulletScene& operator=(const BulletScene&) = delete;
    ~BulletScene() override {
        for (const auto& [id, prop] : props_) world_.removeRigidBody(prop.body.get());
    }

    void set_gravity(const Vector3f& acceleration) override { world_.setGravity(to_bullet(acceleration)); }

    void add_floor() override {
        for (int column = -5; column < 5; ++column) {
            for (int row = -5; row < 5; ++row) {
                const btVector3 corner =
                    btVector3(static_cast<float>(column), 0, static_cast<float>(row)) * 4;
                triangles_.addTriangle(corner, corner + btVector3(0, 0, 4), corner + btVector3(4, 0, 4));
                triangles_.addTriangle(corner, corner + btVector3(4, 0, 4), corner + btVector3(4, 0, 0));
            }
        }
        add(std::make_unique<btBvhTriangleMeshShape>(&triangles_, true), {.id = floor_id});
    }

    void add_box(const SceneBox& box) override {
        add(std::make_unique<btBoxShape>(to_bullet(box.half_size)), box);
    }

    void remove_box(ColliderId id) override {
        colliders_.forget(*props_.at(id).body);
        world_.removeRigidBody(props_.at(id).body.get());
        props_.erase(id);
    }

    BodyState box(ColliderId id) const override {
        const btRigidBody& body = *props_.at(id).body;
        return {from_bullet(body.getWorldTransform()), from_bullet(body.getLinearVelocity()),
                from_bullet(body.getAngularVelocity())};
    }

    std::unique_ptr<RagdollBodies> add_ragdoll(const Rig& rig) override {
        return std::make_unique<BulletRagdoll>(colliders_, rig);
    }

    void step(float seconds) override {
        for (auto& [id, prop] : props_) {
            if (prop.body->isKinematicObject())
                prop.body->getWorldTransform().getOrigin() += prop.velocity * seconds;
        }
        world_.stepSimulation(seconds, 0);
    }

private:
    struct Prop {
        std::unique_ptr<btCollisionShape> shape;
        std::unique_ptr<btRigidBody> body;
        btVector3 velocity;
    };

    void add(std::unique_ptr<btCollisionShape> shape, const SceneBox& box) {
        btRigidBody::btRigidBodyConstructionInfo info(box.mass, nullptr, shape.get());
        if (box.mass > 0) shape->calculateLocalInertia(box.mass, info.m_localInertia);
        info.m_startWorldTransform = to_bullet(box.pose);
        info.m_friction = 0.8F;
        auto body = std::make_unique<btRigidBody>(info);
        if (!colliders_.describe(*body, {.id = box.id})) std::abort();
        body->setLinearVelocity(to_bullet(box.velocity));
        if (box.mass == 0 && length(box.velocity) > 0) {
            body->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
            body->setActivationState(DISABLE_DEACTIVATION);
        }
        world_.addRigidBody(body.get());
        props_[box.id] = {std::move(shape), std::move(body), to_bullet(box.velocity)};
    }

    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
    BulletWorld colliders_{world_};
    btTriangleMesh triangles_;
    std::map<ColliderId, Prop> props_;
};

}  // namespace

std::unique_ptr<PhysicsScene> make_scene() {
    return std::make_unique<BulletScene>();
}

}  // namespace lope::test
