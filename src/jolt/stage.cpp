#include <lope/jolt/ragdoll.hpp>
#include <lope/jolt/stage.hpp>

#include "jolt/convert.hpp"
#include "kit/admission.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/EmptyShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

namespace lope {
namespace {

constexpr JPH::ObjectLayer moving_layer = 0;
constexpr JPH::ObjectLayer still_layer = 1;

/// Each object layer has a broad phase layer of its own.
class StageLayers final : public JPH::BroadPhaseLayerInterface {
public:
    JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(layer == moving_layer ? 0 : 1);
    }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
    const char* GetBroadPhaseLayerName(JPH::BroadPhaseLayer /*layer*/) const override {
        return "stage";
    }
#endif
};

struct JoltShapeMaker {
    using Made = JPH::ShapeSettings::ShapeResult;

    Made operator()(const BoxGeometry& box) const {
        const JPH::Vec3 half = to_jolt(box.size) / 2;
        return JPH::BoxShapeSettings(half, std::min(JPH::cDefaultConvexRadius, half.ReduceMin() / 10))
            .Create();
    }
    Made operator()(const SphereGeometry& sphere) const {
        return JPH::SphereShapeSettings(sphere.radius).Create();
    }
    Made operator()(const CapsuleGeometry& capsule) const {
        return JPH::CapsuleShapeSettings(capsule.height / 2 - capsule.radius, capsule.radius).Create();
    }
    Made operator()(const HullGeometry& hull) const {
        JPH::ConvexHullShapeSettings settings;
        for (const Vector3f& point : hull.points) settings.mPoints.push_back(to_jolt(point));
        return settings.Create();
    }
    Made operator()(const TriangleMesh& mesh) const {
        JPH::VertexList vertices;
        JPH::IndexedTriangleList triangles;
        for (const Vector3f& vertex : mesh.vertices)
            vertices.emplace_back(vertex.x(), vertex.y(), vertex.z());
        for (const Triangle& each : mesh.triangles) triangles.emplace_back(each[0], each[1], each[2], 0);
        // This drops degenerate triangles, which may be all of them.
        const JPH::MeshShapeSettings settings(vertices, triangles);
        return settings.mIndexedTriangles.empty() ? JPH::EmptyShapeSettings().Create() : settings.Create();
    }
    /// Jolt's fields are square, so the rest is holes.
    Made operator()(const HeightField& field) const {
        const std::size_t side = std::max({field.columns, field.rows, 4U});
        std::vector<float> samples(side * side, JPH::HeightFieldShapeConstants::cNoCollisionValue);
        for (std::size_t i = 0; i < field.heights.size(); ++i)
            samples[i / field.columns * side + i % field.columns] = field.heights[i];
        return JPH::HeightFieldShapeSettings(samples.data(), JPH::Vec3::sZero(),
                                             {field.spacing, 1, field.spacing},
                                             static_cast<JPH::uint32>(side))
            .Create();
    }
};

void start_jolt() {
    if (JPH::Factory::sInstance != nullptr) return;
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory();
    JPH::RegisterTypes();
}

}  // namespace

struct JoltStage::Data {
    StageLayers layers;
    JPH::ObjectVsBroadPhaseLayerFilter broad_filter;
    JPH::ObjectLayerPairFilter pair_filter;
    JPH::TempAllocatorImplWithMallocFallback allocator{1U << 25U};
    JPH::JobSystemSingleThreaded jobs{JPH::cMaxPhysicsJobs};
    JPH::PhysicsSystem physics;
    JoltWorld world{physics};
    std::vector<ColliderId> moved;
    bool grown = false;
};

JoltStage::JoltStage() {
    constexpr JPH::uint room = 16384;
    start_jolt();
    data_ = std::make_unique<Data>();
    data_->physics.Init(room, 0, room, room, data_->layers, data_->broad_filter, data_->pair_filter);
}

JoltStage::~JoltStage() = default;

Status JoltStage::add(const Geometry& geometry, const Collider& collider, bool kinematic) {
    if (Status admitted = admit(geometry, collider); !admitted) return admitted;
    const JoltShapeMaker::Made shape = std::visit(JoltShapeMaker(), geometry);
    if (shape.HasError()) return Error{"", "", std::string("Jolt refuses it: ").append(shape.GetError())};
    JPH::BodyCreationSettings settings(shape.Get(), to_place(collider.pose.position),
                                       to_jolt(collider.pose.rotation).Normalized(), JPH::EMotionType::Static,
                                       still_layer);
    settings.mIsSensor = collider.trigger;
    settings.mFriction = 0.8F;
    if (kinematic) {
        settings.mMotionType = JPH::EMotionType::Kinematic;
        settings.mMaxLinearVelocity = settings.mMaxAngularVelocity = 1e9F;
        // A mesh has no mass of its own to find.
        settings.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
        settings.mMassPropertiesOverride.SetMassAndInertiaOfSolidBox(JPH::Vec3::sReplicate(1), 1);
    } else if (collider.mass > 0) {
        settings.mMotionType = JPH::EMotionType::Dynamic;
        settings.mLinearDamping = settings.mAngularDamping = 0;
        settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
        settings.mMassPropertiesOverride.mMass = collider.mass;
    }
    if (settings.mMotionType != JPH::EMotionType::Static) settings.mObjectLayer = moving_layer;
    JPH::BodyInterface& bodies = data_->physics.GetBodyInterface();
    const JPH::Body* body = bodies.CreateBody(settings);
    if (body == nullptr) return Error{"", "", "Jolt's stage has no room for another body"};
    const JPH::BodyID id = body->GetID();
    Status described = data_->world.describe(id, collider);
    if (described) {
        bodies.AddBody(id, JPH::EActivation::Activate);
        data_->grown = true;
    } else {
        bodies.DestroyBody(id);
    }
    return described;
}

void JoltStage::remove(ColliderId id) {
    const JPH::Body* body = data_->world.find(id);
    if (body == nullptr) return;
    const JPH::BodyID handle = body->GetID();
    data_->world.forget(handle);
    data_->physics.GetBodyInterface().RemoveBody(handle);
    data_->physics.GetBodyInterface().DestroyBody(handle);
}

void JoltStage::move(ColliderId id, const Transform& pose, Tick /*tick*/, float dt) {
    JPH::Body* body = data_->world.find(id);
    if (body == nullptr || !body->IsKinematic() || !is_finite(pose.position) || !is_finite(pose.rotation))
        return;
    const JPH::Quat rotation = to_jolt(pose.rotation);
    aim_kinematic(*body, to_place(pose.position) + rotation * body->GetShape()->GetCenterOfMass(), rotation,
                  dt);
    data_->physics.GetBodyInterface().ActivateBody(body->GetID());
    data_->moved.push_back(id);
}

const CollisionWorld& JoltStage::begin_tick(Tick tick, float dt) {
    if (std::exchange(data_->grown, false)) data_->physics.OptimizeBroadPhase();
    data_->world.begin_tick(tick, dt);
    return data_->world;
}

void JoltStage::end_tick(std::span<const Event> events, float dt) {
    data_->world.push(events);
    data_->physics.Update(dt, 1, &data_->allocator, &data_->jobs);
    for (const ColliderId id : data_->moved) {
        if (JPH::Body* body = data_->world.find(id)) body->ResetMotion();
    }
    data_->moved.clear();
}

std::unique_ptr<RagdollBodies> JoltStage::add_ragdoll(const Rig& rig) {
    Result<std::unique_ptr<JoltRagdoll>> made =
        JoltRagdoll::create(data_->world, rig, {.layer = moving_layer});
    return made ? *std::move(made) : nullptr;
}

JoltWorld& JoltStage::world() const {
    return data_->world;
}

}  // namespace lope
