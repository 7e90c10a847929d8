#include <lope/bullet/ragdoll.hpp>
#include <lope/bullet/stage.hpp>

#include "bullet/convert.hpp"
#include "kit/admission.hpp"

#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <map>

namespace lope {
namespace {

/// A body, and all that Bullet leaves its host to own.
struct Prop {
    void build(const BoxGeometry& box) { shape = std::make_unique<btBoxShape>(to_bullet(box.size) / 2); }
    void build(const SphereGeometry& sphere) { shape = std::make_unique<btSphereShape>(sphere.radius); }
    void build(const CapsuleGeometry& capsule) {
        shape = std::make_unique<btCapsuleShape>(capsule.radius, capsule.height - 2 * capsule.radius);
    }
    void build(const HullGeometry& hull) {
        auto made = std::make_unique<btConvexHullShape>();
        // A margin would make it larger than it was asked to be.
        made->setMargin(0);
        for (const Vector3f& point : hull.points) made->addPoint(to_bullet(point), false);
        made->recalcLocalAabb();
        shape = std::move(made);
    }
    void build(const TriangleMesh& mesh) {
        const auto corner = [&](std::uint32_t index) { return to_bullet(mesh.vertices[index]); };
        for (const Triangle& each : mesh.triangles)
            triangles.addTriangle(corner(each[0]), corner(each[1]), corner(each[2]));
        // Bullet's quantised tree has 21 bits for a triangle's number.
        shape = std::make_unique<btBvhTriangleMeshShape>(&triangles, mesh.triangles.size() < (1U << 21U));
    }
    /// Bullet centres a field on its bounds, so it goes in a compound that puts it back.
    void build(const HeightField& field) {
        heights = field.heights;
        const auto [low, high] = std::minmax_element(heights.begin(), heights.end());
        const auto columns = static_cast<int>(field.columns);
        const auto rows = static_cast<int>(field.rows);
        const btVector3 scale(field.spacing, 1, field.spacing);
        child =
            std::make_unique<btHeightfieldTerrainShape>(columns, rows, heights.data(), *low, *high, 1, true);
        child->setLocalScaling(scale);
        auto compound = std::make_unique<btCompoundShape>();
        const btVector3 far(static_cast<float>(columns - 1), *low + *high, static_cast<float>(rows - 1));
        compound->addChildShape(btTransform(btQuaternion::getIdentity(), far * scale / 2), child.get());
        shape = std::move(compound);
    }

    btTriangleMesh triangles;
    std::vector<float> heights;
    std::unique_ptr<btCollisionShape> child;
    std::unique_ptr<btCollisionShape> shape;
    std::unique_ptr<btRigidBody> body;
};

}  // namespace

struct BulletStage::Data {
    std::map<ColliderId, Prop> props;  ///< The world reads them as it is destroyed.
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld physics{&dispatcher, &broadphase, &solver, &configuration};
    BulletWorld world{physics};
};

BulletStage::BulletStage() : data_(std::make_unique<Data>()) {
    data_->physics.setGravity({0, -9.81F, 0});
}

BulletStage::~BulletStage() = default;

Status BulletStage::add(const Geometry& geometry, const Collider& collider, bool kinematic) {
    if (Status admitted = admit(geometry, collider); !admitted) return admitted;
    const auto [entry, added] = data_->props.try_emplace(collider.id);
    if (!added) return Error{"", "collider " + std::to_string(collider.id), "another collider has this id"};
    Prop& prop = entry->second;
    std::visit([&](const auto& kind) { prop.build(kind); }, geometry);
    btRigidBody::btRigidBodyConstructionInfo settings(kinematic ? 0 : collider.mass, nullptr,
                                                      prop.shape.get());
    if (settings.m_mass > 0) prop.shape->calculateLocalInertia(settings.m_mass, settings.m_localInertia);
    settings.m_startWorldTransform = to_bullet(collider.pose);
    settings.m_friction = 0.8F;
    prop.body = std::make_unique<btRigidBody>(settings);
    btRigidBody& body = *prop.body;
    if (Status described = data_->world.describe(body, collider); !described) {
        data_->props.erase(entry);
        return described;
    }
    if (kinematic) {
        body.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
        body.setActivationState(DISABLE_DEACTIVATION);
    }
    if (collider.trigger)
        body.setCollisionFlags(body.getCollisionFlags() | btCollisionObject::CF_NO_CONTACT_RESPONSE);
    data_->physics.addRigidBody(&body);
    return success;
}

void BulletStage::remove(ColliderId id) {
    const auto found = data_->props.find(id);
    if (found == data_->props.end()) return;
    data_->world.forget(*found->second.body);
    data_->physics.removeRigidBody(found->second.body.get());
    data_->props.erase(found);
}

void BulletStage::move(ColliderId id, const Transform& pose, Tick /*tick*/, float /*dt*/) {
    btCollisionObject* object = data_->world.find(id);
    if (object != nullptr && object->isKinematicObject() && is_finite(pose.position) &&
        is_finite(pose.rotation))
        object->setWorldTransform(to_bullet(pose));
}

const CollisionWorld& BulletStage::begin_tick(Tick tick, float dt) {
    data_->world.begin_tick(tick, dt);
    return data_->world;
}

void BulletStage::end_tick(std::span<const Event> events, float dt) {
    data_->world.push(events);
    data_->physics.stepSimulation(dt, 0);
}

std::unique_ptr<RagdollBodies> BulletStage::add_ragdoll(const Rig& rig) {
    return std::make_unique<BulletRagdoll>(data_->world, rig);
}

BulletWorld& BulletStage::world() const {
    return data_->world;
}

}  // namespace lope
