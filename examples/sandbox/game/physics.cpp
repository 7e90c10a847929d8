#include "game/physics.hpp"

#ifdef LOPE_SANDBOX_BULLET

#include <lope/bullet/ragdoll.hpp>

#include <btBulletDynamicsCommon.h>

namespace lope::sandbox {
namespace {

btVector3 to_bullet(const Vector3f& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

btTransform to_bullet(const Transform& pose) {
    const Quaternionf& turn = pose.rotation;
    return btTransform({turn.x(), turn.y(), turn.z(), turn.w()}, to_bullet(pose.position));
}

Vector3f from_bullet(const btVector3& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

std::unique_ptr<btCollisionShape> shape_of(const Prop& prop) {
    const btVector3 half = to_bullet(prop.size) / 2;
    if (prop.form == Prop::Form::ball) return std::make_unique<btSphereShape>(half.x());
    if (prop.form == Prop::Form::disc) return std::make_unique<btCylinderShape>(half);
    return std::make_unique<btBoxShape>(half);
}

struct PropBody {
    std::unique_ptr<btCollisionShape> shape;
    std::unique_ptr<btRigidBody> body;
    bool meets_ragdoll = true;
};

PropBody make_body(const Prop& prop) {
    PropBody made{shape_of(prop)};
    btVector3 inertia(0, 0, 0);
    if (prop.mass > 0) made.shape->calculateLocalInertia(prop.mass, inertia);
    btRigidBody::btRigidBodyConstructionInfo info(prop.mass, nullptr, made.shape.get(), inertia);
    info.m_startWorldTransform = to_bullet(prop.home);
    info.m_friction = prop.mass > 0 ? 0.4F : 1;
    info.m_angularDamping = prop.form == Prop::Form::ball ? 0.8F : 0.05F;
    made.body = std::make_unique<btRigidBody>(info);
    made.body->setFlags(made.body->getFlags() | BT_DISABLE_WORLD_GRAVITY);
    made.body->setGravity({0, -9.81F, 0});
    if (prop.mass == 0) {
        made.body->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
        made.body->setActivationState(DISABLE_DEACTIVATION);
    }
    return made;
}

class BulletPhysics final : public Physics {
public:
    explicit BulletPhysics(const Level& level) {
        add_ground(level.triangles);
        for (const Prop& prop : level.props) {
            btRigidBody& body = *props_.emplace_back(make_body(prop)).body;
            world_.addRigidBody(&body);
            // The World has already refused any id that this could.
            static_cast<void>(colliders_.describe(body, {.id = prop.id}));
        }
    }

    ~BulletPhysics() override {
        set_ragdoll(nullptr);
        for (const PropBody& prop : props_) world_.removeRigidBody(prop.body.get());
        world_.removeCollisionObject(&ground_);
    }

    void set_ragdoll(const Rig* rig) final {
        for (std::size_t index = 0; index < props_.size(); ++index) set_meets_ragdoll(index, true);
        ragdoll_.reset();
        body_count_ = rig ? rig->bodies().size() : 0;
        if (rig) ragdoll_ = std::make_unique<BulletRagdoll>(colliders_, *rig);
    }

    RagdollBodies* ragdoll() override { return ragdoll_.get(); }

    BodyState prop(std::size_t index) const override {
        const btRigidBody& body = *props_[index].body;
        const btQuaternion turn = body.getOrientation();
        return {{from_bullet(body.getCenterOfMassPosition()), {turn.w(), turn.x(), turn.y(), turn.z()}},
                from_bullet(body.getLinearVelocity()),
                from_bullet(body.getAngularVelocity())};
    }

    void place_prop(std::size_t index, const BodyState& state) override {
        btRigidBody& body = *props_[index].body;
        body.setLinearVelocity(to_bullet(state.velocity));
        body.setAngularVelocity(to_bullet(state.angular_velocity));
        body.setWorldTransform(to_bullet(state.pose));
        body.setCenterOfMassTransform(to_bullet(state.pose));
        body.activate();
    }

    void move_prop(std::size_t index, const Transform& pose) override {
        props_[index].body->setWorldTransform(to_bullet(pose));
    }

    void set_meets_ragdoll(std::size_t index, bool meets) final {
        PropBody& prop = props_[index];
        if (std::exchange(prop.meets_ragdoll, meets) == meets) return;
        for (std::size_t limb = 0; limb < body_count_; ++limb) {
            prop.body->setIgnoreCollisionCheck(&ragdoll_->rigid_body(limb), !meets);
        }
    }

    void step(std::span<const Event> events, const Vector3f& gravity, float seconds) override {
        colliders_.push(events);
        world_.setGravity(to_bullet(gravity));
        world_.stepSimulation(seconds, 0);
    }

private:
    void add_ground(const TriangleMesh& mesh) {
        const auto corner = [&](std::uint32_t index) { return to_bullet(mesh.vertices[index]); };
        for (const auto& [a, b, c] : mesh.triangles) triangles_.addTriangle(corner(a), corner(b), corner(c));
        // Bullet's compressed tree numbers triangles with 21 bits.
        shape_ = std::make_unique<btBvhTriangleMeshShape>(&triangles_, mesh.triangles.size() < (1U << 21U));
        shape_->setMargin(0);
        ground_.setCollisionShape(shape_.get());
        ground_.setFriction(1);
        world_.addCollisionObject(&ground_, btBroadphaseProxy::StaticFilter,
                                  btBroadphaseProxy::AllFilter ^ btBroadphaseProxy::StaticFilter);
    }

    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
    btTriangleMesh triangles_;
    std::unique_ptr<btBvhTriangleMeshShape> shape_;
    btCollisionObject ground_;
    BulletWorld colliders_{world_};
    std::vector<PropBody> props_;
    std::unique_ptr<BulletRagdoll> ragdoll_;
    std::size_t body_count_ = 0;
};

}  // namespace

std::unique_ptr<Physics> make_physics(const Level& level) {
    return std::make_unique<BulletPhysics>(level);
}

}  // namespace lope::sandbox

#else

namespace lope::sandbox {

std::unique_ptr<Physics> make_physics(const Level& /*level*/) {
    return nullptr;
}

}  // namespace lope::sandbox

#endif
