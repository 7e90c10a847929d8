#include "puppet.hpp"

#ifdef LOPE_SANDBOX_BULLET

#include <lope/bullet/ragdoll.hpp>
#include <lope/ragdoll/pins.hpp>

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
        : rig_(rig), origin_(std::move(origin)), bodies_(colliders_, rig) {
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

    bool tick(RagdollInput input, float gravity, float seconds, State state) override {
        world_.setGravity({0, -gravity, 0});
        input.place.position -= origin_;
        Ragdoll ragdoll(rig_, state, bodies_);
        if (input.cut) ragdoll.teleport(place_, input.place);
        place_ = input.place;

        const bool standing = input.strength > 0 && strength_ > 0.5F;
        strength_ = std::clamp(input.strength, strength_ - seconds / 0.1F, strength_ + seconds / 0.8F);
        input.strength = strength_;
        // The clips were made for level ground, so on slopes and stairs the lower legs would trip: while it
        // stands, they pass through the level. On its way back to the pose all of it does, or a ledge could
        // catch it.
        const BodySet lower_legs = rig_.part("feet") | rig_.part("left_shin") | rig_.part("right_shin");
        if (standing) input.ghosts = astray_ ? all_bodies : lower_legs;
        if (ragdoll.find<PinModule>() == nullptr) ragdoll.attach<PinModule>();
        ragdoll.find<PinModule>()->weight = strength_;

        const bool driven = ragdoll.drive(input, seconds);
        world_.stepSimulation(seconds, 0);
        const bool whole = ragdoll.sense();
        const std::size_t root = rig_.bodies().front().joint;
        const Vector3f animated = input.pose[root].position;
        ragdoll.read_pose(input.place, input.pose);
        astray_ = length(Vector3f(input.pose[root].position - animated)) > 0.2F;
        return driven && whole;
    }

    float strength() const override { return strength_; }

    void draw(DebugDraw& draw, Colour colour) const override {
        ShiftedDraw shifted(draw, origin_);
        draw_ragdoll(shifted, rig_, bodies_, colour);
    }

private:
    Rig rig_;
    Vector3f origin_;
    Transform place_;
    float strength_ = 1;
    bool astray_ = false;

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
