#include <lope/jolt/proxy.hpp>
#include <lope/jolt/ragdoll.hpp>
#include <lope/jolt/stage.hpp>
#include <lope/kit/checks.hpp>
#include <lope/ragdoll/balance.hpp>
#include <lope/ragdoll/grip.hpp>
#include <lope/ragdoll/humanoid.hpp>
#include <lope/ragdoll/ragdoll.hpp>

#include "jolt/convert.hpp"
#include "mannequin/mannequin.hpp"
#include "physics/doll.hpp"
#include "support/test.hpp"

#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/StateRecorderImpl.h>

#include <random>

using namespace lope;
using namespace lope::test;

namespace {

constexpr float tick_time = 1.0F / 60;

const Model& jolt_figure() {
    static const Model model = examples::make_mannequin();
    return model;
}

const Rig& jolt_rig() {
    static const Rig rig = must(make_humanoid_rig(jolt_figure().skeleton, jolt_figure().reference_pose));
    return rig;
}

/// Two ragdolls that stand, grip, walk, fall on each other and let go, by a script of the tick alone.
class Brawl {
public:
    static constexpr int length = 260;

    struct Snapshot {
        std::string physics;
        std::vector<StateBlock> states;
    };

    explicit Brawl(int threads = 0) : jobs_(JPH::cMaxPhysicsJobs, JPH::cMaxPhysicsBarriers, threads) {
        must(stage_.add(BoxGeometry{{20, 1, 20}}, {.id = 1, .pose = {{0, -0.5F, 0}}}, false));
        std::vector<JointTransform> model = jolt_figure().reference_pose;
        local_to_model(jolt_rig().skeleton(), model, model);
        const Vector3f hand = model[jolt_rig().bodies()[jolt_rig().find("left_hand").value()].joint].position;
        must(stage_.add(BoxGeometry{{0.2F, 0.2F, 0.2F}},
                        {.id = 2, .mass = 3, .pose = {hand + Vector3f(0.1F, 0, 0)}}, false));
        for (int i = 0; i < 2; ++i) {
            bodies_.push_back(stage_.add_ragdoll(jolt_rig()));
            states_.emplace_back(jolt_rig().layout());
        }
    }

    /// Returns the bits of every body.
    std::vector<float> step(int tick) {
        EventBuffer events(storage_);
        for (std::size_t i = 0; i < bodies_.size(); ++i) drive(i, tick);
        stage_.world().physics().Update(tick_time, 1, &allocator_, &jobs_);
        std::vector<float> bits;
        for (std::size_t i = 0; i < bodies_.size(); ++i) {
            Ragdoll(jolt_rig(), states_[i], *bodies_[i]).sense(&events);
            for (std::size_t k = 0; k < jolt_rig().bodies().size(); ++k) {
                const BodyState body = bodies_[i]->body(k);
                for (const Vector3f& part : {body.pose.position, Vector3f(body.pose.rotation.vec()),
                                             body.velocity, body.angular_velocity})
                    bits.insert(bits.end(), part.begin(), part.end());
            }
        }
        for (const Event& event : events.events()) seen.push_back(event.type);
        return bits;
    }

    Snapshot save() const {
        JPH::StateRecorderImpl recorder;
        stage_.world().physics().SaveState(recorder);
        return {recorder.GetData(), states_};
    }

    void restore(const Snapshot& snapshot) {
        JPH::StateRecorderImpl recorder;
        recorder.WriteBytes(snapshot.physics.data(), snapshot.physics.size());
        REQUIRE(stage_.world().physics().RestoreState(recorder));
        states_ = snapshot.states;
    }

    std::vector<Key> seen;

private:
    void drive(std::size_t who, int tick) {
        Ragdoll ragdoll(jolt_rig(), states_[who], *bodies_[who]);
        std::vector<JointTransform> pose = jolt_figure().reference_pose;
        if (tick >= 30) jolt_figure().find_clip("walk")->sample(static_cast<float>(tick) * tick_time, pose);
        RagdollInput input{.pose = pose, .place = {{0, 0, 0.7F * static_cast<float>(who)}}};
        if (tick == 0 && who == 0) ragdoll.attach<GripModule>()->hands[0].closed = true;
        if (tick == 40) ragdoll.attach<BalanceModule>({.mode = BalanceMode::frozen});
        if (tick == 70) ragdoll.detach<BalanceModule>();
        if (tick == 75) ragdoll.add_impulse(1, {0, 0, who == 0 ? 80.0F : -20.0F});
        if (tick == 150) ragdoll.detach<GripModule>();
        input.kinematic = tick < 20 || tick >= 240 ? (who == 0 ? body_set(0) : all_bodies) : 0;
        input.ghosts = tick < 10 ? jolt_rig().part("feet") : 0;
        input.strength = tick < 80 || tick >= 230 ? 1 : 0;
        ragdoll.drive(input, tick_time);
    }

    JoltStage stage_;
    JPH::TempAllocatorMalloc allocator_;
    JPH::JobSystemThreadPool jobs_;
    std::vector<std::unique_ptr<RagdollBodies>> bodies_;
    std::vector<StateBlock> states_;
    std::array<Event, 32> storage_;
};

enum class Slip : std::uint8_t {
    none,
    stiffness_in_degrees,
    no_torque_limit,
    no_target_speed,
    inverse_target,
    no_ghosts,
    no_grips,
    flipped_normals
};

/// Jolt's bodies, with a mistake that the writer of an adapter might make.
class SlippingBodies final : public RagdollBodies {
public:
    SlippingBodies(std::unique_ptr<RagdollBodies> real, Slip slip) : real_(std::move(real)), slip_(slip) {}

    Vector3f gravity() const override { return real_->gravity(); }
    BodyState body(std::size_t index) const override { return real_->body(index); }
    void place(std::size_t index, const BodyState& state) override { real_->place(index, state); }
    void add_velocity(std::size_t index, const Vector3f& linear, const Vector3f& angular) override {
        real_->add_velocity(index, linear, angular);
    }
    void prepare(std::span<const BodyOrder> orders, std::span<const BodyGrip> grips, float seconds) override {
        std::vector<BodyOrder> told(orders.begin(), orders.end());
        for (BodyOrder& order : told) {
            if (slip_ == Slip::stiffness_in_degrees) order.drive.spring.stiffness /= degree;
            if (slip_ == Slip::no_torque_limit) order.drive.spring.limit *= 1e3F;
            if (slip_ == Slip::no_target_speed) order.drive.angular_velocity.setZero();
            if (slip_ == Slip::inverse_target) order.drive.rotation = inverse(order.drive.rotation);
            if (slip_ == Slip::no_ghosts) order.ghost = false;
        }
        real_->prepare(told, slip_ == Slip::no_grips ? grips.first(0) : grips, seconds);
    }
    std::size_t contacts(std::span<BodyContact> found) const override {
        const std::size_t count = real_->contacts(found);
        for (BodyContact& contact : found.first(count))
            contact.normal *= slip_ == Slip::flipped_normals ? -1.0F : 1.0F;
        return count;
    }
    std::optional<Vector3f> grip_force(std::size_t grip) const override { return real_->grip_force(grip); }

private:
    std::unique_ptr<RagdollBodies> real_;
    Slip slip_;
};

class SlippingStage final : public lope::Stage {
public:
    explicit SlippingStage(Slip slip) : slip_(slip) {}

    Status add(const Geometry& geometry, const Collider& collider, bool kinematic) override {
        return real_.add(geometry, collider, kinematic);
    }
    void remove(ColliderId id) override { real_.remove(id); }
    void move(ColliderId id, const Transform& pose, Tick tick, float seconds) override {
        real_.move(id, pose, tick, seconds);
    }
    const CollisionWorld& begin_tick(Tick tick, float seconds) override {
        return real_.begin_tick(tick, seconds);
    }
    void end_tick(std::span<const Event> events, float seconds) override { real_.end_tick(events, seconds); }
    std::unique_ptr<RagdollBodies> add_ragdoll(const Rig& rig) override {
        return std::make_unique<SlippingBodies>(real_.add_ragdoll(rig), slip_);
    }

private:
    JoltStage real_;
    Slip slip_;
};

std::string faults_with(Slip slip) {
    return to_string(check_ragdoll_bodies([&] { return std::make_unique<SlippingStage>(slip); }));
}

}  // namespace

TEST_CASE("Jolt passes the ragdoll kit") {
    const std::string faults = faults_with(Slip::none);
    INFO(faults);
    CHECK(faults.empty());
}

TEST_CASE("the kit names each fault that is planted in ragdoll bodies") {
    const auto [slip, says] = GENERATE(table<Slip, std::string>({
        {Slip::stiffness_in_degrees, "sag at 60 Hz: the sag in degrees"},
        {Slip::no_torque_limit, "torque limit: a drive bears more"},
        {Slip::no_target_speed, "damping: the speed of a loaded damper"},
        {Slip::inverse_target, "aim: a ball joint's miss"},
        {Slip::no_ghosts, "ground: a ghost does not fall"},
        {Slip::no_grips, "grips: a body that grips the world"},
        {Slip::flipped_normals, "blow: the blow's normal"},
    }));
    CHECK(contains(faults_with(slip), says));
}

TEST_CASE("with Jolt's saved state, ragdolls roll back to the same bits") {
    Brawl brawl;
    std::vector<Brawl::Snapshot> snapshots;
    std::vector<std::vector<float>> first;
    for (int tick = 0; tick < Brawl::length; ++tick) {
        snapshots.push_back(brawl.save());
        first.push_back(brawl.step(tick));
    }
    REQUIRE(std::count(brawl.seen.begin(), brawl.seen.end(), events::grip_taken) == 1);
    // Out of order, so that each starts from the modes and grips of quite another time.
    for (const int from : {0, 145, 15, 225, 35, 100, 2, 68, 238, 190, 45}) {
        CAPTURE(from);
        brawl.restore(snapshots[static_cast<std::size_t>(from)]);
        for (int tick = from; tick < std::min(from + 45, Brawl::length); ++tick) {
            CAPTURE(tick);
            REQUIRE((brawl.step(tick) == first[static_cast<std::size_t>(tick)]));
        }
    }
    // Backwards through every tick, so that some follow a crash.
    for (int tick = Brawl::length - 1; tick >= 0; --tick) {
        CAPTURE(tick);
        brawl.restore(snapshots[static_cast<std::size_t>(tick)]);
        REQUIRE((brawl.step(tick) == first[static_cast<std::size_t>(tick)]));
    }
}

TEST_CASE("a limp mannequin that lands on its own arm does not rebound") {
    const unsigned seed = GENERATE(35U, 77U, 94U, 127U);
    CAPTURE(seed);
    std::mt19937 random(seed);
    const auto any = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
    Doll doll;
    doll.scene->add_floor();
    doll.input.strength = 0;
    PlacedPose placed{doll.pose, {{0, 0, 0}, normalized(Quaternionf{any(), any(), any(), any()})}};
    doll.ragdoll.start(placed, placed, doll.seconds);
    placed.place.position.y() = 1 - doll.lowest_point();
    doll.ragdoll.start(placed, placed, doll.seconds);
    float rise = 0;
    doll.run(1, [&] { rise = std::max(rise, doll.momentum().y() / doll.rig.mass()); });
    // Nothing is elastic. This speed would be a hop of 3 mm.
    CHECK(rise < 0.25F);
}

TEST_CASE("ragdolls give the same bits on any number of Jolt's threads") {
    Brawl alone;
    Brawl shared(3);
    for (int tick = 0; tick < Brawl::length; ++tick) {
        CAPTURE(tick);
        REQUIRE((alone.step(tick) == shared.step(tick)));
    }
}

TEST_CASE("a ragdoll passes through a solid proxy, and leaves Jolt's world as it found it") {
    JoltStage stage;
    const JPH::PhysicsSystem& physics = stage.world().physics();
    {
        ControllerState character;
        character.radius = 0.3F;
        character.height = 1.8F;
        const std::unique_ptr<JoltProxy> proxy =
            must(JoltProxy::create(stage.world(), character, {.layer = 0, .solid = true}));
        const std::unique_ptr<RagdollBodies> bodies = stage.add_ragdoll(jolt_rig());
        StateBlock state(jolt_rig().layout());
        std::vector<JointTransform> pose = jolt_figure().reference_pose;
        for (int tick = 0; tick < 30; ++tick) {
            Ragdoll(jolt_rig(), state, *bodies).drive({.pose = pose}, tick_time);
            stage.end_tick({}, tick_time);
        }
        CHECK(distance(bodies->body(0).velocity, {0, -9.81F / 2, 0}) < 0.02F);
    }
    CHECK(physics.GetNumBodies() == 0);
    CHECK(physics.GetConstraints().empty());
}

TEST_CASE("a full Jolt world refuses a ragdoll, and keeps no part of it") {
    JoltStage stage;
    const JPH::PhysicsSystem& physics = stage.world().physics();
    std::vector<std::unique_ptr<RagdollBodies>> crowd;
    const std::size_t size = jolt_rig().bodies().size();
    while (physics.GetNumBodies() + size <= physics.GetMaxBodies())
        crowd.push_back(stage.add_ragdoll(jolt_rig()));
    CHECK(contains(refusal(JoltRagdoll::create(stage.world(), jolt_rig(), {.layer = 0})), "no room"));
    CHECK(physics.GetNumBodies() == crowd.size() * size);
}

TEST_CASE("no object layer is guessed, since layer 0 is the static one in many hosts") {
    JoltStage stage;
    CHECK(contains(refusal(JoltRagdoll::create(stage.world(), jolt_rig(), {})), "layer: is missing"));
    CHECK(contains(refusal(JoltProxy::create(stage.world(), {}, {})), "layer: is missing"));
}
