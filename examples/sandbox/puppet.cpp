#include "puppet.hpp"

#ifdef LOPE_SANDBOX_BULLET

#include <lope/bullet/ragdoll.hpp>

#include <btBulletDynamicsCommon.h>

namespace lope::sandbox {
namespace {

class BulletPuppet final : public Puppet {
public:
    BulletPuppet(const Rig& rig, const TriangleMesh& level) : rig_(rig), bodies_(colliders_, rig) {
        const auto corner = [&](std::uint32_t index) {
            const Vector3f& point = level.vertices[index];
            return btVector3(point.x(), point.y(), point.z());
        };
        for (const auto& [a, b, c] : level.triangles) triangles_.addTriangle(corner(a), corner(b), corner(c));
        // Bullet's compressed tree numbers triangles with 21 bits.
        shape_ = std::make_unique<btBvhTriangleMeshShape>(&triangles_, level.triangles.size() < (1U << 21U));
        shape_->setMargin(0);
        ground_.setCollisionShape(shape_.get());
        ground_.setFriction(1);
        world_.addCollisionObject(&ground_, btBroadphaseProxy::StaticFilter);
    }

    ~BulletPuppet() override { world_.removeCollisionObject(&ground_); }

    RagdollBodies& bodies() override { return bodies_; }

    void step(float gravity, float seconds) override {
        world_.setGravity({0, -gravity, 0});
        world_.stepSimulation(seconds, 0);
    }

    void draw(DebugDraw& draw, Colour colour) const override { draw_ragdoll(draw, rig_, bodies_, colour); }

private:
    Rig rig_;

    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
    btTriangleMesh triangles_;
    std::unique_ptr<btBvhTriangleMeshShape> shape_;
    btCollisionObject ground_;
    BulletWorld colliders_{world_};
    BulletRagdoll bodies_;
};

}  // namespace

std::unique_ptr<Puppet> make_puppet(const Rig& rig, const TriangleMesh& level) {
    return std::make_unique<BulletPuppet>(rig, level);
}

}  // namespace lope::sandbox

#else

namespace lope::sandbox {

std::unique_ptr<Puppet> make_puppet(const Rig& /*rig*/, const TriangleMesh& /*level*/) {
    return nullptr;
}

}  // namespace lope::sandbox

#endif
