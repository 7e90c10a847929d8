#include "puppet.hpp"

#ifdef LOPE_SANDBOX_BULLET

#include <lope/bullet/ragdoll.hpp>

#include <btBulletDynamicsCommon.h>

#include <algorithm>
#include <utility>

namespace lope::sandbox {
namespace {

/// Takes lines from the physics world's space to the level's.
class ShiftedDraw final : public DebugDraw {
public:
    ShiftedDraw(DebugDraw& draw, const Vector3f& origin) : draw_(draw), origin_(origin) {}

    void line(const Vector3f& from, const Vector3f& to, Colour colour) override {
        draw_.line(from + origin_, to + origin_, colour);
    }
    void note(std::string_view text) override { draw_.note(text); }

private:
    DebugDraw& draw_;
    const Vector3f& origin_;
};

class BulletPuppet final : public Puppet {
public:
    BulletPuppet(const Rig& rig, const TriangleMesh& level, Vector3f origin)
        : rig_(rig), origin_(std::move(origin)), bodies_(world_, rig) {
        const auto corner = [&](std::uint32_t index) {
            const Vector3f point = level.vertices[index] - origin_;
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

    RagdollOutcome tick(RagdollInput input, float gravity, float seconds, State state,
                        std::span<JointTransform> pose) override {
        world_.setGravity({0, -gravity, 0});
        input.place.position -= origin_;
        const RagdollOutcome outcome = drive_ragdoll(rig_, input, seconds, state, bodies_);

        world_.stepSimulation(seconds, 0);
        std::copy(input.pose.begin(), input.pose.end(), pose.begin());
        read_ragdoll_pose(rig_, state, bodies_, input.place, pose);

        const std::size_t root = rig_.bodies().front().joint;
        choose_contacts(input.strength > 0 && ragdoll_strength(state) > 0.5F,
                        length(Vector3f(pose[root].position - input.pose[root].position)) > 0.2F);
        return outcome;
    }

    void draw(DebugDraw& draw, Colour colour) const override {
        ShiftedDraw shifted(draw, origin_);
        draw_ragdoll(shifted, rig_, bodies_, colour);
    }

private:
    /// The clips were made for level ground, so on slopes and stairs the lower legs would trip: while it
    /// stands, they pass through the level. On its way back to the pose all of it does, or a ledge could
    /// catch it.
    void choose_contacts(bool standing, bool astray) {
        constexpr int all = btBroadphaseProxy::AllFilter;
        for (std::size_t index = 0; index < rig_.bodies().size(); ++index) {
            const std::string& name = rig_.bodies()[index].name;
            const bool passes = standing && (astray || name.ends_with("shin") || name.ends_with("foot"));
            const int mask = passes ? all ^ btBroadphaseProxy::StaticFilter : all;
            btRigidBody& body = bodies_.rigid_body(index);
            if (std::exchange(body.getBroadphaseHandle()->m_collisionFilterMask, mask) != mask) {
                world_.refreshBroadphaseProxy(&body);
            }
        }
    }

    Rig rig_;
    Vector3f origin_;

    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
    btTriangleMesh triangles_;
    std::unique_ptr<btBvhTriangleMeshShape> shape_;
    btCollisionObject ground_;
    BulletRagdoll bodies_;
};

}  // namespace

std::unique_ptr<Puppet> make_puppet(const Rig& rig, const TriangleMesh& level, const Vector3f& origin) {
    return std::make_unique<BulletPuppet>(rig, level, origin);
}

}  // namespace lope::sandbox

#else

namespace lope::sandbox {

std::unique_ptr<Puppet> make_puppet(const Rig& /*rig*/, const TriangleMesh& /*level*/,
                                    const Vector3f& /*origin*/) {
    return nullptr;
}

}  // namespace lope::sandbox

#endif
