#include "../peers.hpp"

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>
#include <btBulletCollisionCommon.h>

#include <deque>
#include <memory>

namespace lope::bench {
namespace {

btVector3 to_bullet(const Triple& v) {
    return {v[0], v[1], v[2]};
}

/// Bullet's btKinematicCharacterController on ghost objects, one updateAction a tick.
class BulletPlayer {
public:
    explicit BulletPlayer(const PeerScene& scene) : scene_(scene) {
        broadphase_.getOverlappingPairCache()->setInternalGhostPairCallback(&ghost_pairs_);
        for (const auto& [a, b, c] : scene.triangles) {
            mesh_.addTriangle(to_bullet(scene.vertices[a]), to_bullet(scene.vertices[b]),
                              to_bullet(scene.vertices[c]));
        }
        shape_ = std::make_unique<btBvhTriangleMeshShape>(&mesh_, true);
        level_.setCollisionShape(shape_.get());
        world_.addCollisionObject(&level_, btBroadphaseProxy::StaticFilter,
                                  btBroadphaseProxy::CharacterFilter);
        for (const PeerScene::Character& character : scene.characters) {
            Walker& walker = walkers_.emplace_back(character, scene.gravity);
            world_.addCollisionObject(&walker.ghost, btBroadphaseProxy::CharacterFilter,
                                      btBroadphaseProxy::StaticFilter);
        }
    }

    void tick() {
        for (Walker& walker : walkers_) {
            const Order& order = walker.script.next();
            if (order.teleport) {
                const btScalar half_height = walker.capsule.getHalfHeight() + walker.capsule.getRadius();
                walker.controller.warp(to_bullet(*order.teleport) + btVector3(0, half_height, 0));
                walker.controller.reset(&world_);
            }
            walker.controller.setWalkDirection(to_bullet(order.velocity) * scene_.dt);
            if (order.jump > 0 && walker.controller.canJump()) walker.controller.jump({0, order.jump, 0});
            walker.controller.updateAction(&world_, scene_.dt);
        }
    }

private:
    struct Walker {
        btCapsuleShape capsule;
        btPairCachingGhostObject ghost;
        btKinematicCharacterController controller;
        ScriptReader script;

        Walker(const PeerScene::Character& character, float gravity)
            : capsule(character.radius, character.height - 2 * character.radius),
              controller(&ghost, &capsule, character.step_height, {0, 1, 0}),
              script(character) {
            ghost.setCollisionShape(&capsule);
            ghost.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
            controller.setGravity({0, -gravity, 0});
            controller.setMaxSlope(character.max_slope);
            // Last, since setting the gravity turns the ghost.
            const btVector3 middle = to_bullet(character.position) + btVector3(0, character.height / 2, 0);
            ghost.setWorldTransform(btTransform(btQuaternion::getIdentity(), middle));
        }
    };

    const PeerScene& scene_;
    btTriangleMesh mesh_;
    std::unique_ptr<btBvhTriangleMeshShape> shape_;
    btCollisionObject level_;
    std::deque<Walker> walkers_;
    btGhostPairCallback ghost_pairs_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btCollisionWorld world_{&dispatcher_, &broadphase_, &configuration_};
};

}  // namespace

std::function<void()> play_on_bullet(const PeerScene& scene) {
    return [player = std::make_shared<BulletPlayer>(scene)] { player->tick(); };
}

}  // namespace lope::bench
