#include <lope/ragdoll/balance.hpp>
#include <lope/ragdoll/grip.hpp>
#include <lope/ragdoll/hits.hpp>
#include <lope/ragdoll/humanoid.hpp>
#include <lope/ragdoll/pins.hpp>
#include <lope/ragdoll/reach.hpp>

#include "ragdoll/figure.hpp"

using namespace lope;
using namespace lope::test;

namespace {

/// Bodies with no physics, which stay where they are put and remember what they were told.
struct StillBodies final : RagdollBodies {
    Vector3f gravity() const override { return {0, -10, 0}; }
    BodyState body(std::size_t index) const override { return states[index]; }
    void place(std::size_t index, const BodyState& state) override { states[index] = state; }
    void add_velocity(std::size_t index, const Vector3f& linear, const Vector3f& angular) override {
        states[index].velocity += linear;
        states[index].angular_velocity += angular;
    }
    void prepare(std::span<const BodyOrder> given, std::span<const BodyGrip> /*grips*/,
                 float /*seconds*/) override {
        std::copy(given.begin(), given.end(), orders.begin());
    }
    std::size_t contacts(std::span<BodyContact> /*found*/) const override { return 0; }
    std::optional<Vector3f> grip_force(std::size_t /*grip*/) const override { return std::nullopt; }

    std::array<BodyState, 15> states;
    std::array<BodyOrder, 15> orders;
};

/// A game's own module.
struct Rocket {
    float thrust = 0;
    std::uint32_t burns = 0;

    void act(RagdollTick& tick) {
        tick.ragdoll.add_impulse(0, {0, thrust * tick.dt, 0});
        ++burns;
    }

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Rocket, thrust), LOPE_FIELD(Rocket, burns)};
        static constexpr auto table = make_table<Rocket>(list);
        return table;
    }
};

Rig rig_with_rocket(const Figure& figure) {
    RigDescription definition = must(describe_humanoid(figure.skeleton, figure.pose));
    definition.modules.push_back(ragdoll_module<Rocket>("rocket"));
    return must(Rig::create(figure.skeleton, figure.pose, definition));
}

struct Dummy {
    Figure figure = make_figure({}, true);
    Rig rig = rig_with_rocket(figure);
    StateBlock state{rig.layout()};
    StillBodies bodies;
    Ragdoll ragdoll{rig, state, bodies};
    std::vector<JointTransform> pose = figure.pose;
    RagdollInput input{.pose = pose, .place = {{3, 1, -2}, axis_angle(Vector3f::UnitY(), 1)}};

    bool tick() { return ragdoll.drive(input, 0.02F) && ragdoll.sense(); }
    std::size_t index(const char* body) const { return rig.find(body).value_or(0); }
    const BodyOrder& order(const char* body) const { return bodies.orders[index(body)]; }

    std::vector<JointTransform> in_model(std::vector<JointTransform> local) const {
        local_to_model(figure.skeleton, local, local);
        return local;
    }

    std::vector<JointTransform> shown() const {
        std::vector<JointTransform> result = pose;
        ragdoll.read_pose(input.place, result);
        return in_model(result);
    }

    /// Turns every joint a little, those without bodies too, and past what the hinges can do.
    void wriggle() {
        for (JointTransform& joint : pose) {
            joint.rotation = compose(joint.rotation, from_rotation_vector({0.2F, -0.1F, 0.3F}));
        }
    }

    void bend_knee(float angle) {
        const std::size_t knee = rig.bodies()[index("left_shin")].joint;
        const Vector3f across = rotate(inverse(in_model(pose)[knee].rotation), Vector3f::UnitX());
        pose[knee].rotation = compose(pose[knee].rotation, axis_angle(across, angle));
    }

    void attach_all() {
        ragdoll.attach(BalanceModule{.mode = BalanceMode::upright});
        ragdoll.attach<PinModule>();
        ragdoll.attach<HitModule>();
        ragdoll.attach<ReachModule>()->limbs[0].weight = 1;
        ragdoll.attach<LookModule>();
        ragdoll.attach<GripModule>();
    }
};

}  // namespace

TEST_CASE_METHOD(Dummy, "bodies that are where the animation put them give that animation back") {
    wriggle();
    CHECK(tick());
    const std::vector<JointTransform> animated = in_model(pose);
    const std::vector<JointTransform> physical = shown();
    for (std::size_t i = 0; i < pose.size(); ++i) {
        CHECK(distance(physical[i].position, animated[i].position) < 1e-4F);
        CHECK(angle_between(physical[i].rotation, animated[i].rotation) < 0.1F * degree);
    }
}

TEST_CASE_METHOD(Dummy, "a limp skeleton lies exactly on its bodies, whatever the animation does") {
    wriggle();
    input.strength = 0;
    tick();
    const Transform move{{1, 0, 4}, axis_angle(Vector3f::UnitZ(), 2)};
    for (BodyState& body : bodies.states) body.pose = compose(move, body.pose);
    CHECK(distance(ragdoll.followed_place().position, compose(move, input.place).position) < 1e-4F);
    wriggle();
    const std::vector<JointTransform> physical = shown();
    for (std::size_t i = 0; i < rig.bodies().size(); ++i) {
        const JointTransform& joint = physical[rig.bodies()[i].joint];
        const Transform body = compose(
            input.place, compose(Transform{joint.position, joint.rotation}, rig.bodies()[i].in_joint));
        CHECK(distance(body.position, bodies.states[i].pose.position) < 1e-4F);
        CHECK(angle_between(body.rotation, bodies.states[i].pose.rotation) < 0.1F * degree);
    }
}

TEST_CASE_METHOD(Dummy, "the physical pose blends with the animated one joint by joint") {
    tick();
    bend_knee(1);
    const std::size_t knee = rig.bodies()[index("left_shin")].joint;
    std::vector<float> weights(pose.size(), 1);
    weights[knee] = GENERATE(0.0F, 0.5F, 1.0F);
    ragdoll.read_pose(input.place, pose, 0.8F, weights);
    CHECK(angle_between(pose[knee].rotation, figure.pose[knee].rotation) ==
          within(1 - 0.8 * weights[knee], 2e-3));
}

TEST_CASE_METHOD(Dummy,
                 "a drive targets its twin's rotation and angular velocity, and the core pins nothing") {
    tick();
    const float angle = GENERATE(0.1F, 0.39F, 1.0F);
    bend_knee(angle);
    input.cut = GENERATE(false, true);
    CHECK(tick());
    const JointDrive& drive = order("left_shin").drive;
    CHECK(angle_between(drive.rotation, axis_angle(Vector3f::UnitX(), angle)) < 0.1F * degree);
    CHECK(distance(drive.angular_velocity, {input.cut ? 0 : angle / 0.02F, 0, 0}) < 1e-2F);
    CHECK(length(order("left_foot").drive.angular_velocity) < 1e-2F);
    for (const BodyOrder& given : bodies.orders) CHECK(given.pin.pull.limit + given.pin.turn.limit == 0);
}

TEST_CASE_METHOD(Dummy, "a ragdoll starts with the velocities of its pose") {
    Transform before = input.place;
    before.position.y() -= 0.06F;
    bend_knee(0.1F);
    REQUIRE(ragdoll.start({pose, input.place}, {figure.pose, before}, 0.02F));
    CHECK(distance(bodies.states[index("head")].velocity, {0, 3, 0}) < 1e-3F);
    CHECK(distance(bodies.states[index("left_foot")].angular_velocity,
                   rotate(input.place.rotation, {5, 0, 0})) < 1e-2F);
}

TEST_CASE_METHOD(Dummy, "strength scales a part's drives and keeps their damping ratio") {
    ragdoll.set_strength(rig.part("left_arm"), 0.5F);
    input.strength = 0.8F;
    tick();
    const auto ratio = [](const Spring& spring) { return spring.damping / std::sqrt(spring.stiffness); };
    for (const auto& [body, strength] : {std::pair{"left_hand", 0.4F}, std::pair{"right_hand", 0.8F}}) {
        const Spring& full = rig.bodies()[index(body)].drive;
        CHECK(ratio(order(body).drive.spring) == Approx(ratio(full)));
        CHECK(order(body).drive.spring.damping == Approx(full.damping * strength));
        CHECK(order(body).drive.spring.limit == Approx(full.limit * strength));
    }
}

TEST_CASE_METHOD(Dummy, "a ragdoll that is lost is put back in the pose, and says which body it was") {
    tick();
    BodyState& head = bodies.states[index("head")];
    const Vector3f before = head.pose.position;
    SECTION("not finite") {
        head.pose.position.x() = NAN;
        CHECK(is_finite(shown().back().position));
    }
    SECTION("spinning without end") {
        head.angular_velocity.x() = INFINITY;
    }
    SECTION("torn apart") {
        head.pose.position.x() += 1.5F;
    }
    std::array<Event, 2> storage;
    EventBuffer buffer(storage);
    CHECK_FALSE(ragdoll.sense(&buffer, 9, 7));
    CHECK(distance(head.pose.position, before) < 1e-5F);
    REQUIRE(buffer.events().size() == 1);
    CHECK(storage[0].type == events::ragdoll_reset);
    CHECK(storage[0].subject == index("head"));
    CHECK(storage[0].tick == 7);
    CHECK(storage[0].character == 9);
    CHECK(tick());
}

TEST_CASE_METHOD(Dummy, "input that is not usable changes nothing") {
    attach_all();
    tick();
    const StateBlock before = state;
    input.place.position.x() += 0.1F;
    float seconds = 0.02F;
    SECTION("the pose") {
        pose[4].rotation.x() = NAN;
    }
    SECTION("a rotation of no length") {
        pose[8].rotation = Quaternionf(0, 0, 0, 0);
    }
    SECTION("a short pose") {
        input.pose = input.pose.first(3);
    }
    SECTION("the place") {
        input.place.position.y() = INFINITY;
    }
    SECTION("the strength") {
        input.strength = NAN;
    }
    SECTION("the time") {
        seconds = 0;
    }
    CHECK_FALSE(ragdoll.drive(input, seconds));
    CHECK(rig.layout().first_difference(before, state).empty());
}

TEST_CASE_METHOD(Dummy, "no number in a module's settings can put a NaN into the physics") {
    for (const float bad : {NAN, INFINITY, -1.0F}) {
        for (const StateLayout::Section& section : rig.layout().sections().subspan(2)) {
            for (const Field& field : section.table->fields) {
                if (field.type != FieldType::real && field.type != FieldType::vector3) continue;
                for (const auto mode : {BalanceMode::upright, BalanceMode::manual, BalanceMode::stabiliser,
                                        BalanceMode::frozen}) {
                    attach_all();
                    ragdoll.find<BalanceModule>()->mode = mode;
                    state_at<float>(State(state), section.offset + field.offset) = bad;
                    pose = figure.pose;
                    const auto sound = [](const BodyOrder& given) {
                        const Pin& pin = given.pin;
                        return is_finite(pin.target.pose.position) &&
                               is_finite(pin.target.angular_velocity) &&
                               pin.pull.stiffness + pin.turn.stiffness >= 0 && pin.pull.limit >= 0 &&
                               pin.turn.limit >= 0 && given.drive.spring.stiffness >= 0;
                    };
                    if (!tick() || !std::all_of(bodies.orders.begin(), bodies.orders.end(), sound)) {
                        FAIL_CHECK(section.name << "." << field.name << " = " << bad);
                    }
                }
            }
        }
    }
}

TEST_CASE_METHOD(Dummy, "a game's own module attaches and detaches, and a snapshot holds which") {
    CHECK(ragdoll.find<Rocket>() == nullptr);
    ragdoll.attach(Rocket{.thrust = 50 * rig.bodies()[0].mass});
    tick();
    const StateBlock flying = state;
    ragdoll.detach<Rocket>();
    tick();
    CHECK(bodies.states[0].velocity.y() == within(1, 1e-5));
    state = flying;
    tick();
    CHECK(bodies.states[0].velocity.y() == within(2, 1e-5));
    CHECK(rig.layout().first_difference(flying, state) == "rocket.burns");
    CHECK(ragdoll.attach<JointLimits>() == nullptr);
}

TEST_CASE_METHOD(Dummy, "a hit weakens less with each joint that it passes, and wears off") {
    ragdoll.attach<PinModule>();
    ragdoll.attach(HitModule{.full_impulse = 10, .spread = 0.5F, .recover_time = 1, .min_drive = 0.2F});
    tick();
    const auto before = bodies.orders;
    const auto pin = [&](const char* body) {
        return order(body).pin.pull.limit / before[index(body)].pin.pull.limit;
    };
    hit_ragdoll(ragdoll, index("left_forearm"), {0, 8, 0},
                bodies.states[index("left_forearm")].pose.position);
    tick();
    CHECK(pin("left_forearm") == within(0.2, 1e-4));
    CHECK(pin("left_hand") == within(0.6, 1e-4));
    CHECK(pin("chest") == within(0.8, 1e-4));
    CHECK(pin("right_forearm") == within(0.95, 1e-4));
    CHECK(order("left_forearm").drive.spring.limit / before[index("left_forearm")].drive.spring.limit ==
          within(0.36, 1e-4));
    for (int i = 0; i < 20; ++i) tick();
    CHECK(pin("left_forearm") == within(0.6, 1e-4));
    CHECK(pin("chest") == 1);
    ragdoll.detach<PinModule>();
    tick();
    CHECK(pin("chest") == 0);
}

TEST_CASE_METHOD(Dummy, "a character's change of speed goes to every pinned body once") {
    ragdoll.attach<PinModule>();
    tick();
    for (int i = 0; i < 3; ++i) {
        input.place.position.x() += 0.1F;
        tick();
        CHECK(distance(bodies.states[index("head")].velocity, {5, 0, 0}) < 1e-3F);
        CHECK(distance(order("pelvis").pin.target.velocity, {5, 0, 0}) < 1e-3F);
    }
}

TEST_CASE_METHOD(Dummy, "a shift of the origin moves what is stored, and is no velocity") {
    attach_all();
    tick();
    const Vector3f offset(100, 0, 0);
    ragdoll.shift_origin(offset);
    input.place.position += offset;
    for (BodyState& body : bodies.states) body.pose.position += offset;
    tick();
    CHECK(length(order("pelvis").pin.target.velocity) < 0.01F);
    CHECK(ragdoll.find<LookModule>()->target == offset);
    CHECK(ragdoll.find<ReachModule>()->limbs[0].target == offset);
}

TEST_CASE_METHOD(Dummy, "a ragdoll's tick allocates nothing") {
    const std::size_t before = allocation_count();
    attach_all();
    for (int i = 0; i < 3; ++i) {
        input.strength = i == 0 ? 1 : 0;
        ragdoll.teleport({}, input.place);
        tick();
        ragdoll.read_pose(input.place, pose);
    }
    const std::size_t after = allocation_count();
    CHECK(after == before);
}
