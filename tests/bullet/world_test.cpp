#include <lope/bullet/proxy.hpp>
#include <lope/bullet/stage.hpp>
#include <lope/collision/queries.hpp>
#include <lope/controller/controller.hpp>
#include <lope/kit/checks.hpp>

#include "bullet/convert.hpp"
#include "support/test.hpp"

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <btBulletDynamicsCommon.h>

#include <deque>
#include <thread>

using namespace lope;
using namespace lope::test;

namespace {

constexpr float frame_time = 1.0F / 60;

/// A host that adds bodies of its own, and describes none.
struct BulletHost {
    template <typename Kind, typename... Arguments>
    Kind* make(const Arguments&... arguments) {
        return static_cast<Kind*>(shapes.emplace_back(std::make_unique<Kind>(arguments...)).get());
    }

    btRigidBody& add(btCollisionShape* shape, const Transform& pose = {}, float mass = 0) {
        btRigidBody& body = bodies.emplace_back(mass, nullptr, shape, btVector3(mass, mass, mass));
        body.setCenterOfMassTransform(to_bullet(pose));
        physics.addRigidBody(&body);
        return body;
    }

    /// By Bullet's own ray.
    btCollisionWorld::ClosestRayResultCallback ray(const Vector3f& from, const Vector3f& move) const {
        btCollisionWorld::ClosestRayResultCallback hit(to_bullet(from), to_bullet(Vector3f(from + move)));
        physics.rayTest(hit.m_rayFromWorld, hit.m_rayToWorld, hit);
        return hit;
    }

    btConvexHullShape* wedge() {
        auto* hull = make<btConvexHullShape>();
        for (const btVector3& point :
             {btVector3(-1, -0.5F, -1), btVector3(1, -0.5F, -1), btVector3(-1, -0.5F, 1),
              btVector3(1, -0.5F, 1), btVector3(0.2F, 1, -0.8F), btVector3(0.2F, 1, 0.8F)}) {
            hull->addPoint(point);
        }
        return hull;
    }

    btCollisionShape* shape_called(const std::string& name) {
        if (name == "cylinder") return make<btCylinderShapeZ>(btVector3(0.6F, 0.6F, 1));
        if (name == "capsule") return make<btCapsuleShapeX>(0.4F, 1.2F);
        if (name == "cone") return make<btConeShape>(0.7F, 1.5F);
        if (name == "uniform")
            return make<btUniformScalingShape>(static_cast<btConvexShape*>(make<btSphereShape>(0.4F)), 2.0F);
        if (name == "plane") return make<btStaticPlaneShape>(btVector3(0, 1, 0), 0.1F);
        if (name == "scaled mesh") {
            sheet.addTriangle({-9, 0, -9}, {0, 0.5F, 9}, {9, 0, -9});
            return make<btScaledBvhTriangleMeshShape>(make<btBvhTriangleMeshShape>(&sheet, true),
                                                      btVector3(2, 3, 1));
        }
        btCollisionShape* shape = name == "scaled box" ? make<btBoxShape>(btVector3(0.5F, 0.5F, 0.5F))
                                                       : static_cast<btCollisionShape*>(wedge());
        shape->setLocalScaling({1, 1.5F, 0.7F});
        if (name != "compound") return shape;
        auto* inner = make<btCompoundShape>(false);
        inner->addChildShape(to_bullet(Transform{{0.1F, 0, 0}, axis_angle(Vector3f::UnitZ(), 1)}), shape);
        auto* outer = make<btCompoundShape>();
        outer->addChildShape(to_bullet(Transform{{0, 0.1F, 0}, axis_angle(Vector3f::UnitY(), 0.5F)}), inner);
        outer->addChildShape(to_bullet(Transform{{0.5F, 0, 0.3F}}), make<btSphereShape>(0.8F));
        return outer;
    }

    btTriangleMesh sheet;
    std::vector<std::unique_ptr<btCollisionShape>> shapes;
    std::deque<btRigidBody> bodies;
    BulletStage stage;
    BulletWorld& world = stage.world();
    btDiscreteDynamicsWorld& physics = world.physics();
};

}  // namespace

TEST_CASE("Bullet passes both kits") {
    const auto kit = GENERATE(&check_collision, &check_ragdoll_bodies);
    const std::string faults = to_string(kit([] { return std::make_unique<BulletStage>(); }));
    INFO(faults);
    CHECK(faults.empty());
}

TEST_CASE("each of Bullet's shapes is where Bullet's own rays find it") {
    const std::string name = GENERATE("cylinder", "capsule", "cone", "uniform", "scaled box", "scaled hull",
                                      "compound", "scaled mesh", "plane");
    CAPTURE(name);
    const bool flat = name == "scaled mesh" || name == "plane";
    BulletHost host;
    const Transform pose{{10, 2, -4}, axis_angle(normalized(Vector3f(1, 1, 2)), 0.7F)};
    const btRigidBody& body = host.add(host.shape_called(name), pose);
    host.world.begin_tick(1, frame_time);
    const int rays = flat ? 15 : 100;
    float worst = 0;
    float mean = 0;
    for (int i = 0; i < rays; ++i) {
        const float height = 1 - (static_cast<float>(i) + 0.5F) / 50;
        const float out = std::sqrt(1 - height * height);
        const float turn = 2.4F * static_cast<float>(i);
        const Vector3f move =
            rotate(pose.rotation, Vector3f(out * std::sin(turn), height, out * std::cos(turn))) * -8;
        const Vector3f from = pose.position - move / 2;
        const std::optional<Hit> found = cast_ray(host.world, from, move);
        REQUIRE(found);
        REQUIRE(found->collider == host.world.id_of(body));
        const float error = std::abs(found->distance - host.ray(from, move).m_closestHitFraction * 8);
        worst = std::max(worst, error);
        mean += error / static_cast<float>(rays);
    }
    // Bullet's rays stop within a centimetre of a convex shape. Its margin of 4 cm rounds edges that Lope
    // bevels.
    CHECK(worst < 0.035F);
    CHECK(mean < 0.008F);
    if (!flat) CHECK(overlap(host.world, {pose.position, pose.position, 0.01F}) == 1);
}

TEST_CASE("a Bullet hull that is new or has changed is seen at once, and is free from the next tick") {
    BulletHost host;
    host.world.begin_tick(1, frame_time);
    btConvexHullShape* hull = host.wedge();
    btRigidBody& body = host.add(hull);
    const auto underside = [&] {
        return cast_ray(host.world, {0, -5, 0}, {0, 5, 0}).value_or(Hit{}).distance;
    };
    CHECK(underside() == within(5 - 0.5 - 0.04, 1e-3));
    hull->setLocalScaling({1, 2, 1});
    host.physics.updateSingleAabb(&body);
    const float fresh = underside();
    CHECK(fresh == within(5 - 1 - 0.04, 1e-3));
    host.world.begin_tick(2, frame_time);
    const std::size_t before = allocation_count();
    const float kept = underside();
    CHECK(allocation_count() == before);
    CHECK(kept == fresh);
}

TEST_CASE("a Bullet hull that is added before a tick begins costs its queries no allocation") {
    BulletHost host;
    host.add(host.wedge(), {{9, 0, 0}});
    host.world.begin_tick(1, frame_time);
    host.add(host.shape_called(GENERATE("cone", "scaled hull", "compound")));
    host.world.begin_tick(2, frame_time);
    const std::size_t before = allocation_count();
    const bool hit = cast_ray(host.world, {0, -5, 0}, {0, 5, 0}).has_value();
    CHECK(allocation_count() == before);
    CHECK(hit);
}

TEST_CASE("many threads may query Bullet's world at once, even for a hull whose faces are not kept") {
    BulletHost host;
    host.add(host.shape_called("scaled mesh"), {{0, 9, 0}});
    host.add(host.shape_called("compound"), {{0, 4, 0}});
    host.world.begin_tick(1, frame_time);
    host.add(host.wedge());
    std::array<int, 4> right{};
    std::vector<std::thread> threads;
    threads.reserve(right.size());
    for (int& count : right) {
        threads.emplace_back([&host, &count] {
            for (int i = 0; i < 50; ++i) {
                const float found = cast_ray(host.world, {0, -5, 0}, {0, 20, 0}).value_or(Hit{}).distance;
                if (std::abs(found - 4.46F) < 1e-3F && overlap(host.world, {.radius = 20}) == 3) ++count;
            }
        });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(std::count(right.begin(), right.end(), 50) == 4);
}

TEST_CASE("a described Bullet body that is destroyed and not forgotten is neither found nor pushed") {
    BulletHost host;
    auto body = std::make_unique<btRigidBody>(1.0F, nullptr, host.wedge());
    host.physics.addRigidBody(body.get());
    must(host.world.describe(*body, {.id = 8}));
    host.physics.removeRigidBody(body.get());
    body.reset();
    const Event shove{.type = events::push, .subject = 8};
    host.world.push({&shove, 1});
    CHECK(host.world.find(8) == nullptr);
}

TEST_CASE("a Bullet object has an id before it is described, and a mask hides it") {
    BulletHost host;
    const btRigidBody& first = host.add(host.wedge());
    const btRigidBody& second = host.add(host.wedge(), {{5, 0, 0}}, 1);
    const ColliderId unnamed = host.world.id_of(first);
    CHECK(host.world.find(unnamed) == &first);
    must(host.world.describe(first, {.id = 8}));
    CHECK(host.world.find(8) == &first);
    CHECK(refusal(host.world.describe(second, {.id = 8})) == "collider 8: another collider has this id");
    host.world.forget(first);
    CHECK(host.world.id_of(first) == unnamed);
    CHECK(host.world.find(8) == nullptr);
    const BulletWorld only_static(host.physics, btBroadphaseProxy::StaticFilter);
    CHECK(overlap(only_static, {.radius = 9}) == 1);
    CHECK(overlap(host.world, {.radius = 9}) == 2);
}

TEST_CASE("a Bullet ghost object is a trigger") {
    BulletHost host;
    btGhostObject ghost;
    ghost.setCollisionShape(host.make<btSphereShape>(1.0F));
    ghost.setCollisionFlags(btCollisionObject::CF_NO_CONTACT_RESPONSE);
    host.physics.addCollisionObject(&ghost, btBroadphaseProxy::SensorTrigger);
    CHECK(overlap(host.world, {.radius = 1}) == 0);
    CHECK(overlap(host.world, {.radius = 1}, {}, {.triggers = true}) == 1);
    host.physics.removeCollisionObject(&ghost);
}

TEST_CASE("a kinematic body's motion state carries a rider, and the body may be removed in mid tick") {
    BulletHost host;
    btDefaultMotionState motion;
    btRigidBody platform(0, &motion, host.make<btBoxShape>(btVector3(2, 0.5F, 2)));
    platform.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
    platform.setActivationState(DISABLE_DEACTIVATION);
    host.physics.addRigidBody(&platform);
    const Controller controller = must(Controller::create());
    ControllerState state = controller.spawn({0, 0.51F, 0});
    for (Tick tick = 1; tick <= 65; ++tick) {
        if (tick > 5) motion.m_graphicsWorldTrans.getOrigin() += btVector3(3 * frame_time, 0, 0);
        host.world.begin_tick(tick, frame_time);
        controller.move(state, {}, {.world = host.world, .tick = tick});
        host.stage.end_tick({}, frame_time);
    }
    CHECK(distance(state.position, {3, 0.51F, 0}) < 0.005F);
    host.physics.removeRigidBody(&platform);
    CHECK(overlap(host.world, {.radius = 9}, {}, {.tick = 65}) == 0);
}

TEST_CASE("Bullet's queries see a proxy, and Lope's do not") {
    const bool solid = GENERATE(false, true);
    BulletHost host;
    ControllerState state = must(Controller::create()).spawn({1, 0, 0});
    BulletProxy proxy(host.world, state, {.solid = solid});
    CHECK(host.ray({1, 10, 0}, {0, -10, 0}).m_closestHitFraction * 10 == within(10 - state.height, 0.01));
    state.position = {5, 0, 0};
    state.height = 1;
    proxy.follow(state);
    CHECK_FALSE(host.ray({1, 10, 0}, {0, -10, 0}).hasHit());
    CHECK(host.ray({5, 10, 0}, {0, -10, 0}).m_closestHitFraction == within(0.9, 1e-3));
    CHECK(host.ray({5, 10, 0}, {0, -10, 0}).m_collisionObject == &proxy.rigid_body());
    CHECK_FALSE(cast_ray(host.world, {5, 10, 0}, {0, -10, 0}, {.triggers = true}));

    const btRigidBody& ball = host.add(host.make<btSphereShape>(0.2F), {{5, 1.5F, 0}}, 1);
    for (int i = 0; i < 40; ++i) host.stage.end_tick({}, frame_time);
    CHECK((ball.getCenterOfMassPosition().y() > 1.1F) == solid);
}
