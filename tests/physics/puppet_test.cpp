#include <lope/collision/queries.hpp>
#include <lope/ragdoll/hits.hpp>

#include "physics/figure_stage.hpp"

namespace lope::test {
namespace {

constexpr Stage::Kind as_puppet = Stage::Kind::puppet;

/// Whether the chest's front is up: 1 on its back, and -1 on its face.
float belly_of(const Stage& stage) {
    const Vector3f left =
        stage.body("left_upper_arm").pose.position - stage.body("right_upper_arm").pose.position;
    const Vector3f spine = stage.body("chest").pose.position - stage.body("pelvis").pose.position;
    return normalized(cross(left, spine)).y();
}

/// Fells it and holds it down until it is still: on its back, with its head towards -Z, or on its face.
void lay_down(Stage& stage, bool face_up) {
    stage.run(0.2F);
    stage.hit("chest", {0, 0, face_up ? -110.0F : 110.0F});
    stage.puppet.set_limp(stage.actor(), true);
    stage.run(2.5F);
}

/// Moves the bodies as they lie, and leaves the capsule.
void slide(Stage& stage, const Vector3f& by) {
    Ragdoll(*stage.character.description().ragdoll, stage.actor().ragdoll, *stage.bodies).teleport({}, {by});
}

/// The furthest that any capsule reaches along a direction.
float extent_of(const Stage& stage, const Vector3f& way) {
    const std::span<const RigBody> bodies = stage.character.description().ragdoll->bodies();
    float extent = -1e9F;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        for (const float end : {-bodies[i].half_length, bodies[i].half_length}) {
            const Vector3f point = transform_point(stage.bodies->body(i).pose, {0, end, 0});
            extent = std::max(extent, dot(point, way) + bodies[i].radius);
        }
    }
    return extent;
}

/// A wall 0.15 m from the body, on the side that `way` points to.
void wall_beside(Stage& stage, const Vector3f& way) {
    const Vector3f centre = way * (extent_of(stage, way) + 0.15F + 0.5F) + Vector3f(0, 1.5F, 0);
    stage.add({.pose = {centre, rotation_between(Vector3f::UnitX(), way.cwiseAbs())},
               .half_size = {0.5F, 1.5F, 15}});
}

/// Lets it get up, and checks that it ends as a character that never fell.
void check_gets_up(Stage& stage, float longest_step = 0.1F) {
    stage.puppet.set_limp(stage.actor(), false);
    REQUIRE(stage.run_until(8, PuppetPhase::rising));
    stage.longest_step = 0;
    REQUIRE(stage.run_until(9, PuppetPhase::animated));
    stage.run(0.1F);
    CHECK(stage.longest_step < longest_step);
    const ControllerState& capsule = stage.capsule();
    CHECK(capsule.grounded);
    CHECK(up_direction(capsule).y() == within(1, 1e-6));
    CHECK(capsule.height == 1.8F);
    const Capsule shape{capsule.position + Vector3f(0, 0.3F, 0), capsule.position + Vector3f(0, 1.5F, 0),
                        0.3F};
    CHECK(overlap(stage.world, shape, {}, {stage.now}) == 0);
    CHECK(stage.body("head").pose.position.y() > capsule.position.y() + 1.6F);
    CHECK(stage.graph_state().starts_with("Grounded"));
    CHECK(stage.count(events::ragdoll_reset) == 0);
    CHECK(stage.allocations == 0);
}

void set_running(Stage& stage) {
    set_move(stage.command, {0, 1});
    stage.command.held = 2;
}

}  // namespace

TEST_CASE("An untouched puppet shows its animation exactly, and its bodies keep up") {
    Stage stage(as_puppet);
    stage.block({-2, 0, 3}, {2, 0.2F, 6});
    set_running(stage);
    stage.run(2);
    CHECK(stage.capsule().position.z() > 7);
    CHECK(stage.furthest == 0);
    CHECK(stage.count(events::puppet_phase) == 0);
    CHECK(stage.changes.empty());
    CHECK(distance(stage.body("pelvis").pose.position, stage.shown[0]) < 0.03F);
}

TEST_CASE("A puppet falls from the pose on screen, with that pose's velocities") {
    Stage stage(as_puppet, GENERATE(30, 60, 120));
    set_running(stage);
    stage.run(1.5F);
    const std::vector<Vector3f> before = stage.shown;
    stage.tick();
    const std::vector<Vector3f> last = stage.shown;
    const Vector3f velocity = stage.velocity();
    CHECK(velocity.z() == within(4.5, 0.3));
    stage.physics->set_gravity(Vector3f::Zero());
    stage.puppet.knock_down(stage.actor());
    stage.tick();
    CHECK(distance(stage.velocity(), velocity) < 0.3F);
    // Each joint carries on, but for what 15 g can do in a tick.
    for (const RigBody& body : stage.character.description().ragdoll->bodies()) {
        CAPTURE(body.name);
        const Vector3f expected = 2 * last[body.joint] - before[body.joint];
        CHECK(distance(stage.shown[body.joint], expected) < 0.005F + 150 * stage.dt * stage.dt);
    }
}

TEST_CASE("A puppet flinches from a light hit, and keeps its feet and its way") {
    Stage stage(as_puppet, GENERATE(30, 60, 120));
    const bool walks = GENERATE(false, true);
    const auto [body, impulse] = GENERATE(table<const char*, float>({{"chest", 30}, {"left_forearm", 5}}));
    CAPTURE(stage.dt, walks, body);
    set_move(stage.command, {0, walks ? 1.0F : 0.0F});
    stage.run(0.5F);
    const float start = stage.capsule().position.z();
    stage.hit(body, {0, 0, -impulse});
    CHECK_FALSE(stage.run_until(0.5F, [&] { return stage.body("left_foot").pose.position.y() < 0.01F; }));
    CHECK(stage.phase() == PuppetPhase::pinned);
    CHECK(stage.furthest > 0.05F);
    CHECK(stage.furthest < 0.6F);
    stage.run(0.9F);
    CHECK(stage.phase() == PuppetPhase::animated);
    CHECK(stage.count(events::puppet_phase) == 2);
    CHECK(stage.capsule().position.z() - start == within(walks ? 1.4 * 1.4 : 0, 0.02));
}

TEST_CASE("A heavy hit knocks a puppet down, and the player has no control until it is up") {
    const std::string name = GENERATE("sandbox", "third_person", "parkour");
    CAPTURE(name);
    Stage stage(as_puppet, 60, behaving_character(name));
    stage.run(0.2F);
    stage.hit("chest", {0, 0, -210});
    stage.tick();
    CHECK(stage.velocity().z() == within(-210.0 / 70, 0.3));
    set_move(stage.command, {1, 0});
    REQUIRE(stage.run_until(5, PuppetPhase::rising));
    CHECK(stage.graph_state() == "Fallen");
    CHECK(stage.body("head").pose.position.y() < 0.3F);
    CHECK(stage.body("pelvis").pose.position.z() < -1);
    CHECK(distance(stage.capsule().position, stage.body("pelvis").pose.position) < 0.25F);
    stage.tick();
    const Vector3f place = stage.capsule().position;
    REQUIRE(stage.run_until(3, PuppetPhase::pinned));
    CHECK(distance(stage.capsule().position, place) < 0.02F);
    CHECK(stage.capsule().look_yaw == 0);
    stage.run(1.5F);
    CHECK(stage.phase() == PuppetPhase::animated);
    CHECK(distance(stage.capsule().position, place) > 1);
}

TEST_CASE("A thrown box wakes a puppet: a light one makes it flinch, and a heavy one fells it") {
    const auto [mass, speed, falls] =
        GENERATE(table<float, float, bool>({{2, 6, false}, {40, 6, true}, {500, 3, true}}));
    CAPTURE(mass);
    Stage stage(as_puppet);
    stage.run(0.2F);
    stage.add({.pose = {{0, 1.4F, 0.6F}},
               .half_size = {0.12F, 0.12F, 0.12F},
               .mass = mass,
               .velocity = {0, 0, -speed}});
    REQUIRE(stage.run_until(0.3F, [&] { return stage.phase() != PuppetPhase::animated; }));
    CHECK(stage.count(events::ragdoll_struck) == 1);
    CHECK(stage.phase() == (falls ? PuppetPhase::fallen : PuppetPhase::pinned));
    stage.tick();
    // As in any collision without a bounce.
    if (falls) CHECK(-stage.velocity().z() == within(speed * mass / (mass + 70), 0.5));
}

TEST_CASE("A puppet that lies 4 m from where it fell, 0.15 m from a wall, gets up") {
    const int hertz = GENERATE(30, 60, 120);
    const bool face_up = GENERATE(true, false);
    const int side = GENERATE(0, 1, 2, 3);
    CAPTURE(hertz, face_up, side);
    Stage stage(as_puppet, hertz);
    lay_down(stage, face_up);
    const Vector3f lies = stage.body("pelvis").pose.position;
    slide(stage, Vector3f(4, lies.y(), 0) - lies);
    wall_beside(stage,
                std::array{Vector3f(1, 0, 0), Vector3f(-1, 0, 0), Vector3f(0, 0, 1), Vector3f(0, 0, -1)}.at(
                    static_cast<std::size_t>(side)));
    stage.run(0.2F);
    REQUIRE(belly_of(stage) * (face_up ? 1.0F : -1.0F) > 0.5F);
    check_gets_up(stage);
    CHECK(distance(stage.capsule().position, {4, 0, 0}) < 0.8F);
    const Key clip = face_up ? "get_up_face_up" : "get_up_face_down";
    CHECK(std::ranges::count(stage.events, clip.hash, &Event::subject) == 1);
}

TEST_CASE("A puppet that was struck from the side gets up, with an arm under it") {
    const float yaw = GENERATE(1.38F, 1.61F, -1.61F);
    CAPTURE(yaw);
    Stage stage(as_puppet);
    stage.run(0.5F);
    stage.hit("chest", rotate(axis_angle(Vector3f::UnitY(), yaw), {0, 0, -100}));
    check_gets_up(stage);
}

TEST_CASE("A puppet gets up in a corner") {
    const bool face_up = GENERATE(true, false);
    const float end = GENERATE(1.0F, -1.0F);
    CAPTURE(face_up, end);
    Stage stage(as_puppet);
    lay_down(stage, face_up);
    wall_beside(stage, {-1, 0, 0});
    wall_beside(stage, {0, 0, end});
    check_gets_up(stage);
}

TEST_CASE("A puppet gets up on a slope and on stairs, whichever way it fell") {
    const bool stairs = GENERATE(false, true);
    const float yaw = GENERATE(0.0F, 90.0F, 180.0F);
    const bool face_up = GENERATE(true, false);
    CAPTURE(stairs, yaw, face_up);
    Stage stage(as_puppet);
    constexpr float slope = 25 * degree;
    for (int i = 0; stairs && i < 24; ++i) {
        const auto step = static_cast<float>(i);
        stage.block({-4, 0, 1 + 0.3F * step}, {4, 0.14F * (step + 1), 9});
    }
    const Quaternionf tilt = axis_angle(Vector3f::UnitX(), -slope);
    if (!stairs)
        stage.add(
            {.pose = {Vector3f(0, 0, 1) + rotate(tilt, {0, -0.5F, 4}), tilt}, .half_size = {4, 0.5F, 5}});
    stage.queued = {Change::teleport({0, 6 * std::tan(slope) + 0.2F, 7}), Change::face(yaw * degree)};
    stage.run(0.5F);
    stage.hit("chest", rotate(axis_angle(Vector3f::UnitY(), yaw * degree), {0, 0, face_up ? -90.0F : 90.0F}));
    check_gets_up(stage);
}

TEST_CASE("A puppet that is knocked off a ledge gets up below, and one that lies at its edge gets up on it") {
    const float level = GENERATE(0.0F, 2.5F);
    CAPTURE(level);
    Stage stage(as_puppet);
    stage.block({-3, 0, level == 0 ? -0.2F : -5}, {3, 2.5F, 3});
    stage.queued = {Change::teleport({0, 2.51F, 0})};
    lay_down(stage, true);
    if (level > 0) {
        // Its shins hang over, and the clip would stand it on thin air.
        slide(stage, {0, 0, 2.6F - stage.body("pelvis").pose.position.z()});
        stage.run(1);
    }
    CHECK(stage.capsule().position.y() == within(level, 0.05));
    check_gets_up(stage);
    CHECK(stage.capsule().position.y() == within(level, 0.05));
}

TEST_CASE("A puppet drags itself from under a low roof, and stays down where there is no way out") {
    const float half = GENERATE(1.1F, 6.0F);
    const bool face_up = GENERATE(true, false);
    CAPTURE(half, face_up);
    Stage stage(as_puppet);
    lay_down(stage, face_up);
    slide(stage, {8, 0, 0});
    const Vector3f lies = flatten(stage.body("pelvis").pose.position, Vector3f::UnitY());
    stage.block(lies + Vector3f(-half, 0.7F, -half), lies + Vector3f(half, 0.9F, half));
    if (half < 2) {
        check_gets_up(stage);
        CHECK(stage.capsule().position.y() < 0.05F);
    } else {
        stage.puppet.set_limp(stage.actor(), false);
        CHECK_FALSE(stage.run_until(3, PuppetPhase::rising));
        CHECK(stage.body("head").pose.position.y() < 0.3F);
    }
}

TEST_CASE("A puppet falls and gets up on a moving platform, and is carried all the while") {
    const Vector3f velocity = GENERATE(Vector3f(1.5F, 0, 0), Vector3f(0, 0.8F, 0.5F));
    CAPTURE(velocity);
    Stage stage(as_puppet);
    const ColliderId deck =
        stage.add({.pose = {{0, 0.5F, 0}}, .half_size = {3, 0.2F, 3}, .velocity = velocity});
    stage.queued = {Change::teleport({0, 0.73F, 0})};
    lay_down(stage, true);
    const Vector3f lay = stage.body("pelvis").pose.position - stage.physics->box(deck).pose.position;
    check_gets_up(stage, 0.1F + length(velocity) * stage.dt);
    CHECK(stage.capsule().ground.collider == deck);
    CHECK(distance(stage.capsule().position - stage.physics->box(deck).pose.position, lay) < 0.65F);
}

TEST_CASE("A puppet that is hit as it gets up shrugs off a tap, and falls again from a blow") {
    const float impulse = GENERATE(10.0F, 60.0F);
    Stage stage(as_puppet);
    stage.run(0.2F);
    stage.hit("chest", {0, 0, -110});
    REQUIRE(stage.run_until(5, PuppetPhase::rising));
    stage.run(1.6F);
    stage.hit("chest", {impulse, 0, 0});
    stage.run(1.1F);
    CHECK((stage.body("head").pose.position.y() > 1.5F) == (impulse < 20));
    if (impulse > 20) check_gets_up(stage);
}

TEST_CASE("A teleport takes a puppet's bodies along, whatever it is doing") {
    const auto phase =
        GENERATE(PuppetPhase::animated, PuppetPhase::pinned, PuppetPhase::fallen, PuppetPhase::rising);
    const float wait = GENERATE(0.0F, 0.4F);
    CAPTURE(phase, wait);
    Stage stage(as_puppet);
    stage.run(0.2F);
    if (phase != PuppetPhase::animated)
        stage.hit("chest", {0, 0, phase == PuppetPhase::pinned ? -20.0F : -110.0F});
    REQUIRE(stage.run_until(5, phase));
    stage.run(wait);
    stage.queued = {Change::teleport({10, 0.01F, 10})};
    stage.tick();
    CHECK(distance(stage.body("pelvis").pose.position, {10, 0.5F, 10}) < 0.8F);
    CHECK(length(stage.velocity()) < 4.5F);
    REQUIRE(stage.run_until(8, PuppetPhase::animated));
    CHECK(distance(stage.capsule().position, {10, 0, 10}) < 1.2F);
}

TEST_CASE("A reset stands a fallen puppet up at once") {
    Stage stage(as_puppet);
    lay_down(stage, false);
    stage.puppet.reset(stage.actor());
    stage.queued = {Change::teleport({5, 0.01F, 0})};
    stage.tick();
    CHECK(stage.graph_state().starts_with("Grounded"));
    CHECK(distance(stage.body("pelvis").pose.position, {5, 1, 0}) < 0.1F);
    CHECK(length(stage.velocity()) < 0.1F);
}

TEST_CASE("A puppet with no get-up clips is pulled to its feet") {
    const bool face_up = GENERATE(true, false);
    Stage stage(as_puppet, 60, behaving_character("mannequin"));
    lay_down(stage, face_up);
    check_gets_up(stage);
}

TEST_CASE("A fall and a rise replay from their changes alone, with no physics") {
    Stage stage(as_puppet);
    StateBlock replayed = stage.state;
    set_running(stage);
    for (int tick = 0; tick < 420; ++tick) {
        if (tick == 40) stage.hit("chest", {100, 0, 0});
        stage.tick();
        stage.character.tick(replayed, stage.command, stage.changes,
                             {.world = stage.world, .tick = stage.now});
        if (stage.character.hash(replayed) != stage.character.hash(stage.state))
            FAIL("they differ at " << tick);
    }
    CHECK(stage.count(events::puppet_phase) == 4);
}

TEST_CASE("A puppet's phase and its changes roll back with the character's block") {
    Stage stage(as_puppet);
    stage.run(0.2F);
    stage.hit("chest", {0, 0, -110});
    REQUIRE(stage.run_until(5, PuppetPhase::rising));
    const StateBlock saved = stage.state;
    const ChangeList asked = stage.puppet.changes(stage.actor());
    REQUIRE(stage.run_until(5, PuppetPhase::animated));
    stage.state = saved;
    CHECK(stage.phase() == PuppetPhase::rising);
    const ChangeList again = stage.puppet.changes(stage.actor());
    REQUIRE(asked.size == 3);
    REQUIRE(again.size == 3);
    for (std::size_t i = 0; i < asked.size; ++i) {
        CHECK(hash_fields(Change::fields(), &again.changes[i]) ==
              hash_fields(Change::fields(), &asked.changes[i]));
    }
}

TEST_CASE("A puppet ignores hits that are not finite or name no body, and survives absurd ones") {
    Stage stage(as_puppet);
    stage.run(0.1F);
    const float nan = std::numeric_limits<float>::quiet_NaN();
    stage.puppet.hit(stage.actor(), 0, {nan, 0, 0}, {0, 1, 0});
    stage.puppet.hit(stage.actor(), 0, {100, 0, 0}, {nan, 1, 0});
    stage.puppet.hit(stage.actor(), 99, {100, 0, 0}, {0, 1, 0});
    CHECK(stage.phase() == PuppetPhase::animated);
    stage.puppet.hit(stage.actor(), stage.index("left_hand"), {500, 0, 0}, {0, 1000, 0});
    check_gets_up(stage);
}

}  // namespace lope::test
