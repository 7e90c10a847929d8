#pragma once

#include <lope/bullet/world.hpp>
#include <lope/controller/state.hpp>
#include <lope/core/api.hpp>

class btRigidBody;

namespace lope {

struct BulletProxySettings {
    int mask = -1;  ///< The filter groups that see it. Its own is `btBroadphaseProxy::CharacterFilter`.
    /// Whether dynamic bodies bounce off it. If not it has no contact response. Ragdolls pass through either.
    bool solid = false;
};

/// A kinematic capsule where a character is, so that the host's own queries and ghost objects see it.
class BulletProxy {
public:
    /// The world must outlive it.
    LOPE_BULLET_API BulletProxy(BulletWorld& world, const ControllerState& state,
                                const BulletProxySettings& settings = {});
    BulletProxy(const BulletProxy&) = delete;
    BulletProxy& operator=(const BulletProxy&) = delete;
    LOPE_BULLET_API ~BulletProxy();

    /// Takes the character's place and size.
    LOPE_BULLET_API void follow(const ControllerState& state);
    /// For the host's user pointer, and to know it in a hit.
    LOPE_BULLET_API btRigidBody& rigid_body() const;

private:
    struct Data;

    BulletWorld& world_;
    std::unique_ptr<Data> data_;
};

}  // namespace lope
