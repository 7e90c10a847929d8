#include "../peers.hpp"

// clang-format off
#include <Jolt/Jolt.h>
// clang-format on
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <memory>

namespace lope::bench {
namespace {

JPH::Vec3 to_jolt(const Triple& v) {
    return {v[0], v[1], v[2]};
}

/// Jolt's CharacterVirtual with its default settings, one ExtendedUpdate a tick, and no listener.
class JoltPlayer {
public:
    explicit JoltPlayer(const PeerScene& scene) : scene_(scene) {
        layers_.MapObjectToBroadPhaseLayer(0, JPH::BroadPhaseLayer(0));
        system_.Init(16, 0, 16, 16, layers_, broad_filter_, pair_filter_);
        JPH::VertexList vertices;
        JPH::IndexedTriangleList triangles;
        for (const Triple& v : scene.vertices) vertices.emplace_back(v[0], v[1], v[2]);
        for (const auto& t : scene.triangles) triangles.emplace_back(t[0], t[1], t[2], 0);
        const JPH::ShapeRefC level = JPH::MeshShapeSettings(vertices, triangles).Create().Get();
        system_.GetBodyInterface().CreateAndAddBody(
            {level, JPH::RVec3::sZero(), JPH::Quat::sIdentity(), JPH::EMotionType::Static, 0},
            JPH::EActivation::DontActivate);
        system_.OptimizeBroadPhase();
        for (const PeerScene::Character& character : scene.characters) add(character);
    }

    void tick() {
        const JPH::Vec3 gravity(0, -scene_.gravity, 0);
        for (Walker& walker : walkers_) {
            const Order& order = walker.script.next();
            if (order.teleport) {
                walker.body->SetPosition(to_jolt(*order.teleport));
                walker.body->SetLinearVelocity(JPH::Vec3::sZero());
            }
            const float rising = walker.body->GetLinearVelocity().GetY();
            const bool standing =
                walker.body->GetGroundState() == JPH::CharacterBase::EGroundState::OnGround && rising < 0.1F;
            const JPH::Vec3 vertical(0, standing && !order.teleport ? order.jump : rising, 0);
            walker.body->SetLinearVelocity(to_jolt(order.velocity) + vertical + gravity * scene_.dt);
            walker.body->ExtendedUpdate(scene_.dt, gravity, walker.update, {}, {}, {}, {}, allocator_);
        }
    }

private:
    struct Walker {
        JPH::Ref<JPH::CharacterVirtual> body;
        JPH::CharacterVirtual::ExtendedUpdateSettings update;
        ScriptReader script;
    };

    void add(const PeerScene::Character& character) {
        JPH::CharacterVirtualSettings settings;
        settings.mMaxSlopeAngle = character.max_slope;
        settings.mSupportingVolume = JPH::Plane(JPH::Vec3::sAxisY(), -character.radius);
        const JPH::ShapeRefC capsule =
            new JPH::CapsuleShape(character.height / 2 - character.radius, character.radius);
        settings.mShape =
            new JPH::RotatedTranslatedShape({0, character.height / 2, 0}, JPH::Quat::sIdentity(), capsule);
        JPH::CharacterVirtual::ExtendedUpdateSettings update;
        update.mWalkStairsStepUp = {0, character.step_height, 0};
        walkers_.push_back({new JPH::CharacterVirtual(&settings, to_jolt(character.position),
                                                      JPH::Quat::sIdentity(), &system_),
                            update, ScriptReader(character)});
    }

    const PeerScene& scene_;
    JPH::BroadPhaseLayerInterfaceTable layers_{1, 1};
    JPH::ObjectVsBroadPhaseLayerFilter broad_filter_;
    JPH::ObjectLayerPairFilter pair_filter_;
    JPH::TempAllocatorImpl allocator_{1U << 22U};
    JPH::PhysicsSystem system_;
    std::vector<Walker> walkers_;
};

}  // namespace

std::function<void()> play_on_jolt(const PeerScene& scene) {
    if (!JPH::Factory::sInstance) {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory();
        JPH::RegisterTypes();
    }
    return [player = std::make_shared<JoltPlayer>(scene)] { player->tick(); };
}

}  // namespace lope::bench
