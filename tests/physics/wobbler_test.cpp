#include "physics/figure_stage.hpp"

namespace lope::test {
namespace {

constexpr Stage::Kind as_wobbler = Stage::Kind::wobbler;

Character wobbler_with(const WobblerSettings& settings) {
    CharacterDescription description = behaving_character().description();
    add_wobbler(description, settings);
    return must(Character::create(description));
}

float pelvis_height(const Stage& stage) {
    return stage.body("pelvis").pose.position.y();
}

/// Metres, seen from above, from the capsule to the pelvis.
float leash_of(const Stage& stage) {
    return length(flatten(stage.body("pelvis").pose.position - stage.capsule().position, Vector3f::UnitY()));
}

float mean_over(Stage& stage, float seconds, const std::function<float()>& value) {
    float sum = 0;
    stage.run_until(seconds, [&] {
        sum += value() * stage.dt;
        return false;
    });
    return sum / seconds;
}

/// Both hands go to points either side of `centre`.
void reach_both(Stage& stage, const Vector3f& centre, float half_width, bool grab) {
    stage.input.hands = {
        {{centre + Vector3f(half_width, 0, 0), grab}, {centre - Vector3f(half_width, 0, 0), grab}}};
}

bool both_hold(Stage& stage, ColliderId id) {
    const auto holds = [&](std::size_t side) {
        const GripHand hand = stage.wobbler.hand(stage.actor(), side);
        return hand.holding && hand.collider == id;
    };
    return holds(0) && holds(1);
}

/// It stands on a stool under a ledge whose top is 2.9 m up, takes hold, and loses the stool.
void hang_from_ledge(Stage& stage) {
    const ColliderId stool = stage.block({-0.5F, 0, -0.5F}, {0.5F, 1, 0.5F});
    const ColliderId ledge = stage.block({-2, 2.7F, 0.33F}, {2, 2.9F, 2});
    stage.queued = {Change::teleport({0, 1.01F, 0})};
    reach_both(stage, {0, 3, 0.1F}, 0.22F, false);
    stage.run(1);
    reach_both(stage, {0, 2.87F, 0.38F}, 0.22F, true);
    REQUIRE(stage.run_until(2, [&] { return both_hold(stage, ledge); }));
    stage.input.hands = {{{.grab = true}, {.grab = true}}};
    stage.physics->remove_box(stool);
    stage.world.remove(stool);
}

}  // namespace

TEST_CASE("A wobbler stands on its own legs, and recovers from a shove") {
    Stage stage(as_wobbler, GENERATE(30, 60, 120));
    CAPTURE(stage.dt);
    stage.run(2);
    CHECK(pelvis_height(stage) == within(0.98, 0.04));
    CHECK(distance(stage.capsule().position, {0, 0, 0}) < 0.05F);
    stage.bodies->add_velocity(stage.index("chest"), {0, 0, -5}, Vector3f::Zero());
    stage.furthest = 0;
    stage.run(2);
    CHECK(stage.furthest > 0.05F);
    CHECK(stage.body("head").pose.position.y() > 1.6F);
    CHECK(length(stage.velocity()) < 0.1F);
}

TEST_CASE("A wobbler walks where the stick points, turns and stops") {
    const int hertz = GENERATE(30, 60, 120);
    CAPTURE(hertz);
    Stage stage(as_wobbler, hertz);
    stage.run(0.3F);
    set_move(stage.command, {0, 1});
    stage.run(4);
    const Vector3f turned = stage.body("pelvis").pose.position;
    CHECK(turned.z() == within(4 * 1.4, 1));
    CHECK(turned.x() == within(0, 0.4));
    set_move(stage.command, {1, 0});
    stage.run(3);
    CHECK(stage.body("pelvis").pose.position.x() - turned.x() == within(-3 * 1.4, 1.1));
    CHECK(pelvis_height(stage) > 0.85F);
    CHECK(leash_of(stage) < 0.35F);
    stage.command = {};
    stage.run(1.5F);
    CHECK(length(stage.velocity()) < 0.15F);
    CHECK(stage.allocations == 0);
}

TEST_CASE("A wobbler stumbles up a flight of stairs") {
    Stage stage(as_wobbler);
    for (const float step : {0.0F, 1.0F, 2.0F, 3.0F, 4.0F, 5.0F}) {
        stage.block({-2, 0, 1 + 0.3F * step}, {2, 0.15F * (step + 1), 19});
    }
    set_move(stage.command, {0, 1});
    stage.run(6);
    CHECK(stage.body("pelvis").pose.position.z() > 4);
    CHECK(pelvis_height(stage) > 0.9F + 0.8F);
}

TEST_CASE("A wobbler that meets what its capsule cannot see is stopped, and so is the capsule") {
    Stage stage(as_wobbler);
    stage.add({.pose = {{0, 1, 2.5F}}, .half_size = {3, 1, 0.5F}, .mass = 3000});
    set_move(stage.command, {0, 1});
    stage.run(4);
    CHECK(stage.body("pelvis").pose.position.z() < 2);
    CHECK(leash_of(stage) < 0.4F);
}

TEST_CASE("A wobbler jumps as high as its capsule, and lands on its feet") {
    Stage stage(as_wobbler);
    stage.run(0.5F);
    const float standing = pelvis_height(stage);
    stage.command.pressed = 1;
    stage.tick();
    stage.command = {};
    stage.run(0.48F);
    CHECK(pelvis_height(stage) - standing == within(1.2, 0.25));
    stage.run(2);
    CHECK(pelvis_height(stage) == within(standing, 0.03));
}

TEST_CASE("A wobbler goes limp, and stands again where it lay") {
    Stage stage(as_wobbler);
    set_move(stage.command, {0, 1});
    stage.run(1);
    stage.input.strength = 0;
    stage.run(2.5F);
    CHECK(stage.body("head").pose.position.y() < 0.5F);
    CHECK(leash_of(stage) < 0.15F);
    stage.command = {};
    stage.input.strength = 1;
    stage.run(3);
    CHECK(stage.body("head").pose.position.y() > 1.55F);
    CHECK(leash_of(stage) < 0.25F);
}

TEST_CASE("A wobbler's hand reaches a point, and stops at an arm's length from one too far") {
    Stage stage(as_wobbler, GENERATE(30, 60, 120));
    const Vector3f near(0.3F, 1.3F, 0.4F);
    stage.input.hands = {{{near}, {Vector3f(-0.2F, 1.45F, 5)}}};
    stage.run(1.5F);
    CHECK(distance(stage.body("left_hand").pose.position, near) < 0.04F);
    // The upper arm, the forearm and half the hand.
    CHECK(distance(stage.body("right_hand").pose.position, {-0.2F, 1.45F, 0.29F + 0.26F + 0.085F}) < 0.08F);
    stage.input = {};
    stage.run(1.5F);
    CHECK(stage.body("left_hand").pose.position.y() < 0.95F);
}

TEST_CASE("A wobbler lifts a box off a table, carries it and drops it") {
    Stage stage(as_wobbler, GENERATE(30, 60, 120));
    CAPTURE(stage.dt);
    const ColliderId table = stage.block({-0.1F, 0, 0.35F}, {0.1F, 0.95F, 0.55F});
    const ColliderId box =
        stage.add({.pose = {{0, 1.1F, 0.45F}}, .half_size = {0.15F, 0.15F, 0.15F}, .mass = 8});
    reach_both(stage, {0, 1.12F, 0.4F}, 0.36F, false);
    stage.run(0.8F);
    reach_both(stage, {0, 1.12F, 0.42F}, 0.15F, true);
    REQUIRE(stage.run_until(1, [&] { return both_hold(stage, box); }));
    const auto carry = [&] {
        reach_both(stage, stage.body("pelvis").pose.position + Vector3f(0, 0.35F, 0.42F), 0.19F, true);
        return false;
    };
    stage.run_until(1, carry);
    CHECK(stage.physics->box(box).pose.position.y() > 1.2F);
    const auto lift = [&](std::size_t side) { return stage.wobbler.hand(stage.actor(), side).force.y(); };
    CHECK(-mean_over(stage, 1, [&] {
        carry();
        return lift(0) + lift(1);
    }) == within(8 * gravity, 12));

    stage.physics->remove_box(table);
    stage.world.remove(table);
    set_move(stage.command, {0, 1});
    stage.run_until(3, carry);
    CHECK(stage.physics->box(box).pose.position.z() > 3.5F);
    CHECK(stage.physics->box(box).pose.position.y() > 1.1F);
    stage.command = {};
    stage.run_until(0.7F, carry);
    reach_both(stage, stage.physics->box(box).pose.position, 0.5F, false);
    stage.run(2);
    CHECK(stage.physics->box(box).pose.position.y() < 0.3F);
    CHECK(stage.count(events::grip_released) == 2);
}

TEST_CASE("A wobbler hangs from a ledge with its weight on its hands, and falls when it lets go") {
    Stage stage(as_wobbler, GENERATE(30, 60, 120));
    CAPTURE(stage.dt);
    hang_from_ledge(stage);
    stage.run(4);
    CHECK(stage.wobbler.is_hanging(stage.actor()));
    CHECK(stage.body("left_foot").pose.position.y() > 0.6F);
    CHECK(stage.body("head").pose.position.y() < stage.body("left_hand").pose.position.y());
    const auto pull = [&](std::size_t side) { return stage.wobbler.hand(stage.actor(), side).force.y(); };
    CHECK(mean_over(stage, 1, [&] { return pull(0) + pull(1); }) == within(70 * gravity, 70));
    CHECK(stage.capsule().position.y() == within(pelvis_height(stage) - 1.05, 0.2));
    stage.input = {};
    stage.run(2.5F);
    CHECK_FALSE(stage.wobbler.is_hanging(stage.actor()));
    CHECK(pelvis_height(stage) == within(0.98, 0.04));
    CHECK(stage.capsule().grounded);
}

TEST_CASE("A wobbler whose grip cannot bear its weight falls") {
    Stage stage(as_wobbler, 60, wobbler_with({.break_force = 300}));
    hang_from_ledge(stage);
    stage.run(3);
    CHECK(stage.count(events::grip_broken) == 2);
    CHECK(pelvis_height(stage) < 1.05F);
}

TEST_CASE("A wobbler's walk replays from its changes alone, and a teleport takes it along") {
    Stage stage(as_wobbler);
    stage.add({.pose = {{0, 0.5F, 1.5F}}, .mass = 200});
    StateBlock replayed = stage.state;
    set_move(stage.command, {0, 1});
    std::size_t changes = 0;
    for (int tick = 0; tick < 180; ++tick) {
        if (tick == 170) stage.queued = {Change::teleport({10, 0.01F, 0})};
        stage.tick();
        changes += stage.changes.size();
        stage.character.tick(replayed, stage.command, stage.changes,
                             {.world = stage.world, .tick = stage.now});
    }
    CHECK(changes > 10);
    CHECK(stage.character.hash(replayed) == stage.character.hash(stage.state));
    CHECK(distance(stage.body("pelvis").pose.position, {10, 1, 0}) < 0.4F);
}

}  // namespace lope::test
