#include "bullet/lookout.hpp"

#include "bullet/convert.hpp"

#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>

#include <algorithm>

namespace lope {
namespace {

using Surface = GuardConstraint::Surface;

/// Keeps two of the surfaces near one end of a capsule: the nearest, and the one that it is most set to hit.
class SurfaceFinder final : public btCollisionWorld::ContactResultCallback {
public:
    SurfaceFinder(const btRigidBody& body, const btVector3& arm, btScalar dt)
        : body_(body), arm_(arm), move_(body.getVelocityInLocalPoint(arm) * dt) {
        m_collisionFilterGroup = body.getBroadphaseHandle()->m_collisionFilterGroup;
        m_collisionFilterMask = body.getBroadphaseHandle()->m_collisionFilterMask;
    }

    std::array<std::optional<Surface>, 2> find(btCollisionWorld& world, btScalar radius, btScalar sight) {
        btSphereShape sphere(radius + sight);
        btCollisionObject probe;
        probe.setCollisionShape(&sphere);
        probe.getWorldTransform().setOrigin(body_.getCenterOfMassPosition() + arm_);
        sight_ = sight;
        world.contactTest(&probe, *this);
        if (!nearest_ || !ahead_) return {};
        // The edge of a floor's next triangle is no obstacle: only what stands clear of the nearest plane is.
        const auto own = static_cast<float>(radius);
        const float rise = nearest_->gap + own - (ahead_->gap + own) * dot(ahead_->normal, nearest_->normal);
        return {nearest_, rise > 0.01F ? ahead_ : std::nullopt};
    }

    bool needsCollision(btBroadphaseProxy* proxy) const override {
        const auto* other = static_cast<const btCollisionObject*>(proxy->m_clientObject);
        return other->isStaticObject() && !other->isKinematicObject() && other->hasContactResponse() &&
               ContactResultCallback::needsCollision(proxy) && body_.checkCollideWith(other);
    }

    btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper* /*a*/, int /*part_a*/,
                             int /*index_a*/, const btCollisionObjectWrapper* b, int /*part_b*/,
                             int /*index_b*/) override {
        // The probe is the one that is in no world.
        const bool probe_is_b = b->getCollisionObject()->getBroadphaseHandle() == nullptr;
        const btVector3 normal = probe_is_b ? -point.m_normalWorldOnB : point.m_normalWorldOnB;
        const btScalar gap = point.getDistance() + sight_;
        const btScalar room = gap + move_.dot(normal);
        const Surface surface{from_bullet(arm_), from_bullet(normal), static_cast<float>(gap)};
        if (!nearest_ || gap < nearest_->gap) nearest_ = surface;
        if (!ahead_ || room < least_room_) {
            ahead_ = surface;
            least_room_ = room;
        }
        return 0;
    }

private:
    const btRigidBody& body_;
    btVector3 arm_;
    btVector3 move_;
    btScalar sight_ = 0;
    btScalar least_room_ = 0;
    std::optional<Surface> nearest_;
    std::optional<Surface> ahead_;
};

}  // namespace

void look_out(btCollisionWorld& world, GuardConstraint& guard, btScalar sight, btScalar dt) {
    const btRigidBody& body = guard.getRigidBodyA();
    const auto& capsule = *static_cast<const btCapsuleShape*>(body.getCollisionShape());
    const btVector3 arm = body.getWorldTransform().getBasis().getColumn(1) * capsule.getHalfHeight();
    guard.surfaces = {};
    if (!body.isActive() || !body.hasContactResponse() || sight < capsule.getRadius() / 4) return;
    guard.surfaces = {SurfaceFinder(body, arm, dt).find(world, capsule.getRadius(), sight),
                      SurfaceFinder(body, -arm, dt).find(world, capsule.getRadius(), sight)};
}

}  // namespace lope
