#include <lope/collision/queries.hpp>
#include <lope/controller/controller.hpp>
#include <lope/jolt/proxy.hpp>
#include <lope/jolt/stage.hpp>
#include <lope/kit/checks.hpp>

#include "jolt/convert.hpp"
#include "support/test.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/TaperedCylinderShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include <map>
#include <thread>

using namespace lope;
using namespace lope::test;

namespace {

using ShapeRef = JPH::RefConst<JPH::Shape>;

constexpr float frame_time = 1.0F / 60;

/// A host that adds bodies of its own, and describes none.
struct JoltHost {
    JPH::BodyID add(const ShapeRef& shape, const Transform& pose = {},
                    JPH::EMotionType type = JPH::EMotionType::Static) {
        const JPH::ObjectLayer layer = type == JPH::EMotionType::Static ? 1 : 0;
        return bodies.CreateAndAddBody({shape, to_place(pose.position), to_jolt(pose.rotation), type, layer},
                                       JPH::EActivation::Activate);
    }

    /// By Jolt's own ray.
    std::optional<JPH::RayCastResult> ray(const Vector3f& from, const Vector3f& move) const {
        JPH::RayCastResult hit;
        if (!world.physics().GetNarrowPhaseQuery().CastRay({to_place(from), to_jolt(move)}, hit))
            return std::nullopt;
        return hit;
    }

    JoltStage stage;
    JoltWorld& world = stage.world();
    JPH::BodyInterface& bodies = world.physics().GetBodyInterface();
};

ShapeRef wedge() {
    return JPH::ConvexHullShapeSettings({{-1, -0.5F, -1}, {1.5F, -0.5F, -1}, {0, -0.5F, 1.2F}, {0.2F, 1, 0}},
                                        0)
        .Create()
        .Get();
}

ShapeRef compound() {
    JPH::StaticCompoundShapeSettings parts;
    parts.AddShape({0, 0, 0}, JPH::Quat::sRotation(JPH::Vec3::sAxisY(), 0.5F),
                   new JPH::BoxShape({0.5F, 0.3F, 0.8F}));
    parts.AddShape({0.6F, 0.2F, 0}, JPH::Quat::sIdentity(), new JPH::SphereShape(0.5F));
    parts.AddShape({-0.4F, 0, 0}, JPH::Quat::sRotation(JPH::Vec3::sAxisX(), 1),
                   new JPH::CapsuleShape(0.6F, 0.3F));
    return parts.Create().Get();
}

ShapeRef shape_called(const std::string& name) {
    const ShapeRef cone = JPH::TaperedCylinderShapeSettings(0.8F, 0.2F, 0.7F, 0).Create().Get();
    const ShapeRef club = JPH::TaperedCapsuleShapeSettings(0.6F, 0.3F, 0.6F).Create().Get();
    const JPH::Triangle triangle(JPH::Vec3(-9, 0, -9), JPH::Vec3(0, 0.5F, 9), JPH::Vec3(9, 0, -9));
    const ShapeRef sheet = JPH::MeshShapeSettings({triangle}).Create().Get();
    const std::map<std::string, ShapeRef> shapes = {
        {"cylinder", new JPH::ScaledShape(new JPH::CylinderShape(0.5F, 0.3F, 0), {2, 1.5F, 2})},
        {"tapered cylinder", cone},
        {"flipped cone", new JPH::ScaledShape(cone, {1, -1, 1})},
        {"tapered capsule", club},
        {"mirrored hull", new JPH::ScaledShape(wedge(), {-1, 2, 0.7F})},
        {"scaled box", new JPH::ScaledShape(new JPH::BoxShape({0.5F, 0.5F, 0.5F}), {1, -2, 3})},
        {"scaled compound", new JPH::ScaledShape(compound(), {1.5F, 1.5F, 1.5F})},
        {"moved hull", new JPH::RotatedTranslatedShape(
                           {0.1F, 0.1F, 0}, JPH::Quat::sRotation(JPH::Vec3::sAxisZ(), 2), wedge())},
        {"weighted compound", new JPH::OffsetCenterOfMassShape(compound(), {1, 2, 3})},
        {"scaled mesh", new JPH::ScaledShape(sheet, {2, 3, 1})},
        {"plane", new JPH::PlaneShape(JPH::Plane(JPH::Vec3::sAxisY(), 0), nullptr, 50)},
    };
    return shapes.at(name);
}

}  // namespace

TEST_CASE("Jolt passes the collision kit") {
    const std::string faults = to_string(check_collision([] { return std::make_unique<JoltStage>(); }));
    INFO(faults);
    CHECK(faults.empty());
}

TEST_CASE("each of Jolt's shapes is where Jolt's own rays find it") {
    const std::string name =
        GENERATE("cylinder", "tapered cylinder", "flipped cone", "tapered capsule", "mirrored hull",
                 "scaled box", "scaled compound", "moved hull", "weighted compound", "scaled mesh", "plane");
    CAPTURE(name);
    const bool flat = name == "scaled mesh" || name == "plane";
    JoltHost host;
    const Transform pose{{10, 2, -4}, axis_angle(normalized(Vector3f(1, 1, 2)), 0.7F)};
    const JPH::BodyID body = host.add(shape_called(name), pose);
    float worst = 0;
    for (int i = 0; i < (flat ? 15 : 100); ++i) {
        const float height = 1 - (static_cast<float>(i) + 0.5F) / 50;
        const float out = std::sqrt(1 - height * height);
        const float turn = 2.4F * static_cast<float>(i);
        const Vector3f move =
            rotate(pose.rotation, Vector3f(out * std::sin(turn), height, out * std::cos(turn))) * -8;
        const Vector3f from = pose.position - move / 2;
        const std::optional<Hit> found = cast_ray(host.world, from, move);
        REQUIRE(found);
        REQUIRE(found->collider == host.world.id_of(body));
        worst = std::max(worst, std::abs(found->distance - host.ray(from, move).value().mFraction * 8));
    }
    // A round solid's 32 sides lie up to 0.5% of its radius inside it.
    CHECK(worst < 0.008F);
    if (!flat) CHECK(overlap(host.world, {pose.position, pose.position, 0.01F}) == 1);
}

TEST_CASE("a Jolt body has an id before it is described, and again once it is forgotten") {
    JoltHost host;
    const JPH::BodyID first = host.add(wedge());
    const JPH::BodyID second = host.add(wedge(), {{5, 0, 0}});
    const ColliderId unnamed = host.world.id_of(first);
    CHECK(unnamed != host.world.id_of(second));
    CHECK(host.world.find(unnamed)->GetID() == first);
    must(host.world.describe(first, {.id = 8}));
    CHECK(host.world.find(8)->GetID() == first);
    CHECK(refusal(host.world.describe(second, {.id = 8})) == "collider 8: another collider has this id");
    CHECK(contains(refusal(host.world.describe(second, {.id = unnamed})), "no description"));
    CHECK(contains(refusal(host.world.describe(JPH::BodyID(), {.id = 1})), "invalid"));
    host.world.forget(first);
    CHECK(host.world.id_of(first) == unnamed);
    CHECK(host.world.find(8) == nullptr);
    CHECK(host.world.find(no_collider) == nullptr);
}

TEST_CASE("a layer filter hides Jolt's bodies, moving or not") {
    JoltHost host;
    host.add(new JPH::SphereShape(1));
    host.bodies.SetLinearVelocity(host.add(new JPH::SphereShape(1), {{0, 3, 0}}, JPH::EMotionType::Dynamic),
                                  {1, 0, 0});
    const JPH::SpecifiedObjectLayerFilter only_still(1);
    JoltWorld filtered(host.world.physics(), &only_still);
    filtered.begin_tick(1, frame_time);
    CHECK(cast_ray(filtered, {0, 9, 0}, {0, -9, 0}, {.tick = 1}).value().distance == within(8, 1e-4));
    CHECK(cast_ray(host.world, {0, 9, 0}, {0, -9, 0}).value().distance == within(5, 1e-4));
}

TEST_CASE("a Jolt mover is where the step will leave it, and may be destroyed in mid tick") {
    JoltHost host;
    const JPH::BodyID body = host.add(shape_called("weighted compound"), {}, JPH::EMotionType::Kinematic);
    host.bodies.SetLinearAndAngularVelocity(body, {3, 0, 1}, {1, 4, -2});
    host.world.begin_tick(1, frame_time);
    const float foreseen = cast_ray(host.world, {0, 5, 0}, {0, -9, 0}, {.tick = 1}).value().distance;
    host.stage.end_tick({}, frame_time);
    CHECK(foreseen == within(host.ray({0, 5, 0}, {0, -9, 0}).value().mFraction * 9, 1e-4));
    host.bodies.RemoveBody(body);
    host.bodies.DestroyBody(body);
    CHECK_FALSE(cast_ray(host.world, {0, 5, 0}, {0, -9, 0}, {.tick = 1}));
}

TEST_CASE("Jolt's queries see a proxy, and Lope's do not") {
    const bool solid = GENERATE(false, true);
    JoltHost host;
    ControllerState state = must(Controller::create()).spawn({1, 0, 0});
    const std::unique_ptr<JoltProxy> proxy =
        must(JoltProxy::create(host.world, state, {.layer = 0, .solid = solid}));
    CHECK(host.ray({1, 10, 0}, {0, -10, 0}).value().mFraction * 10 == within(10 - state.height, 1e-3));
    state.position = {5, 0, 0};
    state.height = 1;
    proxy->follow(state);
    CHECK_FALSE(host.ray({1, 10, 0}, {0, -10, 0}));
    CHECK(host.ray({5, 10, 0}, {0, -10, 0}).value().mFraction == within(0.9, 1e-4));
    CHECK(host.ray({5, 10, 0}, {0, -10, 0}).value().mBodyID == proxy->rigid_body().GetID());
    CHECK_FALSE(cast_ray(host.world, {5, 10, 0}, {0, -10, 0}, {.triggers = true}));

    const JPH::BodyID ball = host.add(new JPH::SphereShape(0.2F), {{5, 1.5F, 0}}, JPH::EMotionType::Dynamic);
    for (int i = 0; i < 40; ++i) host.stage.end_tick({}, frame_time);
    CHECK((host.bodies.GetPosition(ball).GetY() > 1.1F) == solid);
}

TEST_CASE("characters move through Jolt's world on many threads, and allocate nothing") {
    JoltHost host;
    host.add(shape_called("plane"));
    host.add(shape_called("scaled compound"), {{2, 0, 0.3F}});
    host.add(shape_called("tapered capsule"), {{3, 0.5F, -1}});
    const Controller controller = must(Controller::create());
    const auto walk = [&](Vector3f& end) {
        ControllerState state = controller.spawn({-1, 0, 0});
        for (int i = 0; i < 120; ++i) controller.move(state, {.velocity = {3, 0, 0}}, {.world = host.world});
        end = state.position;
    };
    std::array<Vector3f, 4> ends;
    const std::size_t before = allocation_count();
    walk(ends[0]);
    CHECK(allocation_count() == before);
    std::vector<std::thread> threads;
    for (std::size_t i = 1; i < ends.size(); ++i) threads.emplace_back(walk, std::ref(ends[i]));
    for (std::thread& thread : threads) thread.join();
    CHECK(std::count(ends.begin(), ends.end(), ends[0]) == 4);
    CHECK(distance(ends[0], {5, 0, 0}) > 0.3F);
}
