#include <lope/collision/queries.hpp>

#include "kit/trial.hpp"

#include <algorithm>

namespace lope {
namespace {

constexpr float earth = 9.81F;
constexpr float base_mass = 10;
constexpr float base_radius = 0.1F;
constexpr float rod_mass = 1.5F;
/// N·m. Of the rod's weight about its joint, when it is level.
constexpr float rod_torque = rod_mass * earth * 0.15F;
constexpr Spring firm{500, 20, 200};
constexpr JointLimits wide_limits{JointType::ball, -pi / 2, pi / 2, 130 * degree, 130 * degree};

/// A ball at the origin, and a rod 0.3 m long from there along +X. The joint's axes are the world's. The ball
/// starts kinematic, and the rod limp.
class Rod {
    // Before the bodies, which may keep a reference to the rig.
    Trial& trial_;
    std::optional<Rig> rig_;

public:
    explicit Rod(Trial& trial, const JointLimits& limits = wide_limits) : trial_(trial) {
        RigDescription definition;
        definition.bodies = {{.name = "base", .joint = "base", .radius = base_radius, .mass = base_mass},
                             {.name = "rod",
                              .joint = "rod",
                              .from = {0.03F, 0, 0},
                              .to = {0.27F, 0, 0},
                              .radius = 0.03F,
                              .mass = rod_mass,
                              .min_inertia = 0.005F,
                              .limits = limits}};
        rig_ = *Rig::create(*Skeleton::create({{"base"}, {"rod", 0}}), std::vector<JointTransform>(2),
                            definition);
        bodies = trial.stage->add_ragdoll(*rig_);
        if (!trial.expect(bodies != nullptr, "the stage made no ragdoll")) return;
        const RigBody& rod = rig_->bodies()[1];
        orders[0] = {.mode = BodyMode::kinematic, .pin = {.target = {inverse(rod.parent_frame)}}};
        bodies->place(0, orders[0].pin.target);
        bodies->place(1, {inverse(rod.frame)});
    }

    explicit operator bool() const { return bodies != nullptr; }

    void step(const Vector3f& kick = Vector3f::Zero()) {
        trial_.begin_tick();
        bodies->prepare(orders, grips, trial_.seconds);
        if (length_squared(kick) > 0) bodies->add_velocity(1, kick, Vector3f::Zero());
        trial_.stage->end_tick({}, trial_.seconds);
    }

    void run(float duration) {
        for (auto left = std::lround(duration / trial_.seconds); left > 0; --left) step();
    }

    Quaternionf joint() const {
        const RigBody& rod = rig_->bodies()[1];
        return compose(inverse(compose(bodies->body(0).pose.rotation, rod.parent_frame.rotation)),
                       compose(bodies->body(1).pose.rotation, rod.frame.rotation));
    }

    /// In degrees below level.
    float sag() const { return -asin(rotate(joint(), Vector3f::UnitX()).y()) / degree; }

    Vector3f momentum() const {
        return bodies->body(0).velocity * base_mass + bodies->body(1).velocity * rod_mass;
    }

    std::optional<BodyContact> contact(ColliderId collider) const {
        std::array<BodyContact, 16> found;
        std::optional<BodyContact> hardest;
        for (const BodyContact& each :
             std::span(found).first(std::min(found.size(), bodies->contacts(found)))) {
            if (each.collider == collider && each.body == 0 && (!hardest || each.impulse > hardest->impulse))
                hardest = each;
        }
        return hardest;
    }

    std::array<BodyOrder, 2> orders;
    std::vector<BodyGrip> grips;
    std::unique_ptr<RagdollBodies> bodies;
};

void check_placing(Trial& trial) {
    const Rod rod(trial);
    if (!rod) return;
    trial.expect_near("gravity", rod.bodies->gravity(), {0, -earth, 0}, 1e-3F);
    const BodyState given{{{1, 2, 3}, axis_angle(normalized(Vector3f(1, -2, 1)), 2)}, {1, 0, -2}, {0, 3, 1}};
    rod.bodies->place(1, given);
    const BodyState found = rod.bodies->body(1);
    trial.expect_pose("a placed body", found.pose, given.pose);
    trial.expect_near("its velocity", found.velocity, given.velocity, 1e-4F);
    trial.expect_near("its angular velocity", found.angular_velocity, given.angular_velocity, 1e-4F);
    const CollisionWorld& world = trial.begin_tick();
    trial.expect(overlap(world, {.radius = 5}, {}, {.tick = trial.tick, .triggers = true}) == 0,
                 "characters would collide with the ragdoll's bodies");
}

void check_flight(Trial& trial) {
    Rod rod(trial);
    if (!rod) return;
    rod.orders[0].mode = BodyMode::dynamic;
    rod.step({0, 0, 2});
    rod.run(1 - trial.seconds);
    trial.expect_near("the momentum after a kick and a second's fall", rod.momentum(),
                      {0, -(base_mass + rod_mass) * earth, 2 * rod_mass}, 0.1F);
    trial.expect_near("the distance between the bodies",
                      length(Vector3f(rod.bodies->body(1).pose.position - rod.bodies->body(0).pose.position)),
                      0.15F, 0.005F);
}

template <int Rate>
void check_sag(Trial& trial) {
    trial.seconds = 1.0F / Rate;
    Rod rod(trial);
    if (!rod) return;
    rod.orders[1].drive.spring = {50, 3, 100};
    rod.run(2);
    trial.expect_near("the sag in degrees at 50 N·m/rad", rod.sag(), rod_torque / 50 / degree, 0.1F);
}

void check_damping(Trial& trial) {
    Rod rod(trial);
    if (!rod) return;
    rod.orders[1].drive = {.angular_velocity = {0, 0, 0.3F}, .spring = {0, 20, 100}};
    rod.run(0.3F);
    trial.expect_near("the speed of a loaded damper", rod.bodies->body(1).angular_velocity,
                      {0, 0, 0.3F - rod_torque / 20}, 0.01F);
}

void check_torque_limit(Trial& trial) {
    Rod rod(trial);
    if (!rod) return;
    rod.orders[1].drive.spring = {500, 20, rod_torque * 1.1F};
    rod.run(1);
    trial.expect_near("the sag in degrees with torque to spare", rod.sag(), rod_torque / 500 / degree, 0.2F);
    rod.orders[1].drive.spring.limit = rod_torque * 0.8F;
    float lowest = 0;
    for (int i = 0; i < 60; ++i) {
        rod.step();
        lowest = std::max(lowest, rod.sag());
    }
    // The weight's torque is down to the limit at 37°.
    trial.expect(lowest > 35, "a drive bears more than its torque limit");
}

void check_aim(Trial& trial) {
    Rod rod(trial);
    if (!rod) return;
    // The base is turned, so that a target in the wrong frame shows. Euler angles lock at a pitch of 90°.
    rod.orders[0].pin.target.pose.rotation =
        compose(axis_angle(Vector3f::UnitX(), 0.4F), rod.orders[0].pin.target.pose.rotation);
    for (const Vector3f& axis : {Vector3f(0, 1, 0), Vector3f(0, 0, 1)}) {
        for (int angle = 80; angle <= 100; ++angle) {
            const Quaternionf target = compose(axis_angle(axis, static_cast<float>(angle) * degree),
                                               axis_angle(Vector3f::UnitX(), 0.5F));
            rod.orders[1].drive = {.rotation = target, .spring = firm};
            rod.run(angle == 80 ? 0.7F : 0.2F);
            trial.expect_near("a ball joint's miss in degrees", angle_apart(rod.joint(), target) / degree, 0,
                              0.5F);
        }
    }
}

void check_limits(Trial& trial) {
    Rod rod(trial, {JointType::ball, -10 * degree, 20 * degree, 60 * degree, 25 * degree});
    if (!rod) return;
    rod.run(2);
    trial.expect_near("where a limp rod stops, in degrees", rod.sag(), 25, 1);
    for (const float limit : {-10.0F, 20.0F}) {
        rod.orders[1].drive = {.angular_velocity = {std::copysign(5.0F, limit), 0, 0},
                               .spring = {0, 0.2F, 1}};
        rod.run(1);
        trial.expect_near("where a twist stops, in degrees", split_swing_twist(rod.joint()).twist / degree,
                          limit, 1);
    }
}

void check_hinge(Trial& trial) {
    Rod rod(trial, {JointType::hinge, -1, 1});
    if (!rod) return;
    const Quaternionf target = axis_angle(Vector3f::UnitX(), 0.7F);
    rod.orders[1].drive = {.rotation = target, .spring = {50, 3, 1}};
    rod.run(1);
    trial.expect_near("a hinge's miss in degrees", angle_apart(rod.joint(), target) / degree, 0, 0.5F);
}

void check_pin(Trial& trial) {
    Rod rod(trial);
    if (!rod) return;
    Pin& pin = rod.orders[0].pin;
    rod.orders[0].mode = BodyMode::dynamic;
    rod.orders[1].drive.spring = firm;
    pin.target.pose.position = {0.2F, 0.1F, 0};
    pin.pull = {5000, 500, 1000};
    pin.turn = {100, 5, 100};
    rod.run(2);
    const Transform pose = rod.bodies->body(0).pose;
    trial.expect_near("a pinned body's position", pose.position,
                      {0.2F, 0.1F - (base_mass + rod_mass) * earth / 5000, 0}, 0.002F);
    trial.expect_near("its tilt in radians", angle_apart(pose.rotation, pin.target.pose.rotation),
                      rod_torque / 100, 0.003F);
    pin.pull.limit = 50;
    rod.run(1);
    trial.expect_near("the momentum after a second on too weak a pin", rod.momentum().y(),
                      50 - (base_mass + rod_mass) * earth, 2);
}

void check_modes(Trial& trial) {
    Rod rod(trial);
    if (!rod) return;
    Transform& target = rod.orders[0].pin.target.pose;
    rod.orders[1].drive.spring = firm;
    for (int i = 0; i < 20; ++i) {
        target.position.z() += 2 * trial.seconds;
        rod.step();
    }
    trial.expect_pose("a kinematic body", rod.bodies->body(0).pose, target);
    rod.orders[0].mode = BodyMode::frozen;
    rod.step({0, -1, 0});
    rod.run(0.25F);
    trial.expect_near("the speed that it keeps", rod.bodies->body(0).velocity.z(), 2, 0.05F);
    trial.expect(rod.bodies->body(0).velocity.y() < -2, "a frozen body does not fall");
    trial.expect_near("a frozen body's turn", angle_apart(rod.bodies->body(0).pose.rotation, target.rotation),
                      0, 1e-3F);
}

void check_ground(Trial& trial) {
    trial.add(BoxGeometry{{4, 1, 4}}, {.id = 9, .pose = {{0, -0.8F, 0}}});
    Rod rod(trial);
    if (!rod) return;
    rod.orders[0].mode = BodyMode::frozen;
    rod.orders[1].drive.spring = firm;
    rod.step();
    trial.expect(!rod.contact(9), "a contact was given with a floor 0.2 m away");
    rod.run(1);
    trial.expect_near("a resting body's height", rod.bodies->body(0).pose.position.y(), base_radius - 0.3F,
                      0.025F);
    const BodyContact contact = rod.contact(9).value_or(BodyContact{});
    trial.expect(contact.collider == 9 && !contact.dynamic, "no contact was given with a static floor");
    trial.expect_near("the contact's normal", contact.normal, {0, 1, 0}, 0.01F);
    trial.expect_near("the contact's height", contact.point.y(), -0.3F, 0.025F);
    rod.orders[0].ghost = rod.orders[1].ghost = true;
    rod.run(0.7F);
    trial.expect(rod.bodies->body(0).pose.position.y() < -1.5F, "a ghost does not fall through the floor");
}

void check_blow(Trial& trial) {
    // It falls 0.5 m onto the kinematic ball, and so brings 3.1 N·s for each of its kilograms.
    trial.add(BoxGeometry{{0.1F, 0.2F, 0.1F}}, {.id = 4, .mass = 2, .pose = {{0, 0.7F, 0}}});
    Rod rod(trial);
    if (!rod) return;
    BodyContact hardest;
    for (int i = 0; i < 25; ++i) {
        rod.step();
        if (const auto contact = rod.contact(4); contact && contact->impulse > hardest.impulse)
            hardest = *contact;
    }
    trial.expect(hardest.dynamic, "no blow from a dynamic box was given");
    trial.expect_near("the blow's normal", hardest.normal, {0, -1, 0}, 0.1F);
    trial.expect_near("the speed that it came at", hardest.speed, 3.1F, 0.4F);
    trial.expect_near("the blow in N·s", hardest.impulse, 6.3F, 3.3F);
}

void check_grips(Trial& trial) {
    const Transform box{{0.3F, 0, 0}, axis_angle(Vector3f::UnitY(), 0.5F)};
    trial.add(BoxGeometry{{0.2F, 0.2F, 0.2F}}, {.id = 4, .mass = 2, .pose = box});
    Rod rod(trial);
    if (!rod) return;
    rod.orders[0].mode = BodyMode::dynamic;
    rod.orders[1].drive.spring = firm;
    rod.grips = {{0, no_collider, rod.bodies->body(0).pose},
                 {1, 4, compose(inverse(box), rod.bodies->body(1).pose)}};
    rod.run(1.5F);
    const auto force = [&](std::size_t grip) {
        return rod.bodies->grip_force(grip).value_or(Vector3f::Zero());
    };
    trial.expect_near("a body that grips the world", rod.bodies->body(0).pose.position, Vector3f::Zero(),
                      0.01F);
    trial.expect_near("the world's pull", force(0), {0, (base_mass + rod_mass + 2) * earth, 0}, 5);
    trial.expect_near("a carried box's pull", force(1), {0, -2 * earth, 0}, 2);
    trial.stage->remove(4);
    rod.run(0.5F);
    trial.expect(!rod.bodies->grip_force(1), "a grip on a collider that is gone still has a force");
    rod.grips.clear();
    rod.run(0.5F);
    trial.expect_near("the speed half a second after letting go", rod.bodies->body(0).velocity.y(),
                      -earth / 2, 0.2F);
}

const NamedCheck ragdoll_checks[] = {
    {"placing", check_placing},
    {"flight", check_flight},
    {"sag at 30 Hz", check_sag<30>},
    {"sag at 60 Hz", check_sag<60>},
    {"sag at 240 Hz", check_sag<240>},
    {"damping", check_damping},
    {"torque limit", check_torque_limit},
    {"aim", check_aim},
    {"limits", check_limits},
    {"hinge", check_hinge},
    {"pin", check_pin},
    {"modes", check_modes},
    {"ground", check_ground},
    {"blow", check_blow},
    {"grips", check_grips},
};

}  // namespace

Errors check_ragdoll_bodies(const StageMaker& make_stage) {
    return run_checks(ragdoll_checks, make_stage);
}

}  // namespace lope
