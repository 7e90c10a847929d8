#include "motion/scene.hpp"

#include <algorithm>
#include <random>
#include <set>

namespace lope::test {
namespace {

constexpr Buttons jump_key = 1;
constexpr Buttons run_key = 2;
constexpr Buttons crouch_key = 4;
constexpr Buttons grapple_key = 32;
constexpr Buttons jet_key = 64;
constexpr Buttons ski_key = 128;
constexpr Buttons fly_key = 256;
constexpr Buttons recall_key = 512;

MotionGraph shipped(const std::string& name) {
    const Result<MotionGraph> graph = load_graph(source_path("examples/assets/" + name + ".graph.json"));
    CHECK(to_string(graph.warnings()).empty());
    return must(graph);
}

Command ahead_with(Buttons held) {
    return {.move = ahead.move, .held = held};
}

/// Presses jump, holds it, and says how many jumps from the ground begin in that time.
int count_jumps(Scene& scene, float seconds) {
    scene.visited.clear();
    scene.step({.held = jump_key, .pressed = jump_key});
    scene.play(seconds, {.held = jump_key});
    int count = 0;
    for (auto at = scene.visited.find("/Jump "); at != std::string::npos;
         at = scene.visited.find("/Jump ", at + 1))
        ++count;
    return count;
}

/// Presses the buttons ten times a second.
void mash(Scene& scene, float seconds, Buttons buttons, Command command = {}) {
    for (long i = std::lround(seconds * 10); i > 0; --i) {
        scene.step({.move = command.move, .pressed = buttons});
        scene.play(0.1F - scene.dt, command);
    }
}

/// A wall at z = 3, with a ladder 9 m high.
void add_tall_ladder(Scene& scene, bool trigger) {
    scene.floor();
    scene.block({-9, 0, 3}, {9, 9, 9});
    scene.block(
        {-0.4F, 0, 2.7F}, {0.4F, 9, trigger ? 3.3F : 2.8F},
        {.surface = ladder_surface, .pose = {.rotation = axis_angle({0, 1, 0}, pi)}, .trigger = trigger});
}

using TypeNames = std::set<std::pair<std::string, std::string>>;

void collect_types(const MotionCondition& condition, TypeNames& names) {
    names.emplace("condition", condition.test.type);
    for (const auto* group : {&condition.all, &condition.any}) {
        for (const MotionCondition& member : *group) collect_types(member, names);
    }
}

void collect_types(const MotionNode& node, TypeNames& names) {
    names.emplace("state", node.state.type);
    for (const auto& behaviour : node.behaviours) names.emplace("behaviour", behaviour.type);
    for (const auto* list : {&node.connections, &node.entries}) {
        for (const MotionConnection& connection : *list) {
            for (const auto* group : {&connection.all, &connection.any}) {
                for (const MotionCondition& member : *group) collect_types(member, names);
            }
        }
    }
    for (const MotionNode& child : node.states) collect_types(child, names);
}

}  // namespace

TEST_CASE("the parkour graph uses every type in the library") {
    TypeNames used;
    collect_types(shipped("parkour").description().root, used);
    const Registry registry = motion_library();
    REQUIRE_FALSE(registry.types().empty());
    for (const TypeInfo* type : registry.types()) {
        INFO(type->kind << " " << type->name);
        CHECK(used.contains({std::string(type->kind), std::string(type->name)}));
        CHECK(to_string(check_table(type->settings())).empty());
        if (type->memory) CHECK(to_string(check_table(type->memory())).empty());
    }
}

TEST_CASE("in the shipped graphs a jump is 1.2 m high, and has 100 ms of grace after a ledge") {
    Scene scene(GENERATE(0, 1, 2), shipped(GENERATE("shooter", "parkour")));
    scene.block({-5, -1, -5}, {5, 0, 2});
    scene.stand();
    CHECK(count_jumps(scene, 1.5F) == 1);
    CHECK(scene.highest - 0.01 == within(1.2, 0.01));

    const float late = GENERATE(0.08F, 0.2F);
    while (scene.body.grounded && scene.time < 5) scene.step(ahead);
    scene.play(late - scene.dt, ahead);
    CHECK(count_jumps(scene, 1) == (late < 0.1F ? 1 : 0));
}

TEST_CASE("in the shooter, a jump pressed 80 ms before landing happens, and one 200 ms before does not") {
    Scene scene(GENERATE(0, 1, 2), shipped("shooter"));
    scene.floor();
    scene.stand();
    const float early = GENERATE(0.08F, 0.2F);
    count_jumps(scene, 2 * std::sqrt(2 * 1.2F / gravity) - early - scene.dt);
    CHECK(count_jumps(scene, 3) == (early < 0.1F ? 1 : 0));
}

TEST_CASE("the shooter sprints until it is winded, and again once it has rested") {
    Scene scene(GENERATE(0, 1, 2), shipped("shooter"));
    scene.floor();
    scene.stand();
    CHECK(scene.finish(ahead_with(run_key)) == within(1 / 0.2, 3 * scene.dt));
    CHECK(scene.finish(ahead_with(run_key)) == within(1 + 0.3 / 0.3, 3 * scene.dt));
    CHECK(scene.current() == "Grounded/Upright/Sprint");
}

TEST_CASE("the shooter slides into a tunnel, stays low in it, and stands up beyond it") {
    Scene scene(GENERATE(0, 1, 2), shipped("shooter"));
    scene.floor();
    scene.block({-5, 1.2F, 7}, {5, 2, 14});
    scene.stand();
    scene.play(1, ahead_with(run_key));
    scene.play(0.5F, ahead_with(run_key | crouch_key));
    CHECK(scene.current() == "Grounded/Low/Slide");
    scene.play(1.2F, ahead);
    CHECK(scene.current() == "Grounded/Low/Crouch");
    scene.play(2, ahead);
    CHECK(scene.current() == "Grounded/Upright/Walk");
    CHECK(scene.body.height == 1.8F);
}

TEST_CASE("the shooter's jetpack runs dry, and refuels on the ground") {
    Scene scene(GENERATE(0, 1, 2), shipped("shooter"));
    scene.floor();
    scene.stand();
    CHECK(scene.finish({.held = jet_key}) == within(1 / 0.5, 1.1 * scene.dt));
    scene.finish();
    scene.play(1);
    CHECK(scene.number("fuel") == within(0.5, 0.05));
}

TEST_CASE("the shooter swims to a ladder, climbs out, and jumps off it again") {
    Scene scene(GENERATE(0, 1, 2), shipped("shooter"));
    scene.block({-9, -6, 3}, {9, 0.5F, 9});
    scene.water({-9, -6, -9}, {9, 0, 3});
    scene.block(
        {-0.4F, -2, 2.7F}, {0.4F, 0.5F, 3.3F},
        {.surface = ladder_surface, .pose = {.rotation = axis_angle({0, 1, 0}, pi)}, .trigger = true});
    scene.put({0, 3, 0});
    scene.play(6);
    CHECK(scene.visited == "Airborne/Grace Airborne/Fall Swim/Surface ");
    CHECK(scene.feet().y() == within(-1.35, 0.01));
    while (scene.current() != "Ladder" && scene.time < 9) scene.step(ahead);
    scene.play(0.6F, ahead);
    if (GENERATE(false, true)) {
        scene.play(0.8F, ahead);
        CHECK(scene.current() == "Grounded/Upright/Walk");
        CHECK(scene.feet().y() == within(0.51, 1e-3));
    } else {
        scene.step({.move = ahead.move, .pressed = jump_key});
        scene.play(3);
        CHECK(scene.current() == "Swim/Surface");
    }
}

TEST_CASE("the shipped graphs climb a solid ladder, and mashing jump with the back to one does not") {
    Scene scene(GENERATE(0, 1, 2), shipped(GENERATE("shooter", "parkour")));
    const bool climbs = GENERATE(false, true);
    add_tall_ladder(scene, !climbs);
    scene.stand({0, 0, 1});
    if (climbs) {
        scene.play(2, ahead);
        CHECK(scene.current() == "Ladder");
    } else {
        scene.body.position += rotate(scene.tilt, {0, 0, 1.6F});
        scene.body.look_yaw = scene.body.facing = pi;
        scene.play(0.2F);
        mash(scene, 4, jump_key);
        // A jump, a push-off and a jump in the air.
        CHECK(scene.highest < 1.2 + 1 + 1);
    }
}

TEST_CASE("a shooter that hops on from a push is steered by the stick") {
    Scene scene(GENERATE(0, 1, 2), shipped("shooter"));
    scene.floor();
    scene.put({0, 1, 0});
    scene.outside.add_velocity = rotate(scene.tilt, {0, 0, -4});
    mash(scene, 3, jump_key, ahead);
    CHECK(scene.velocity().z() == within(3, 0.01));
}

TEST_CASE("a character whose motion data has it swim in shallow water meets no cycle") {
    const MotionGraph graph = shipped(GENERATE("shooter", "parkour"));
    Scene scene(0, graph);
    scene.data = must(graph.make_data(std::vector<MotionValue>{{"swim_depth", 1}}));
    scene.floor();
    scene.water({-9, 0, -9}, {9, 1.05F, 9});
    scene.stand();
    CHECK(scene.current() == "Swim/Surface");
}

TEST_CASE("the parkour runner keeps its rules, whatever is pressed") {
    Scene scene(GENERATE(0, 1, 2), shipped("parkour"));
    scene.floor();
    SECTION("it does not fly out of being down") {
        scene.stand();
        scene.body.crushed = true;
        mash(scene, 0.3F, fly_key);
        CHECK(scene.current() == "Down");
    }
    SECTION("tapping the grapple does not suspend gravity") {
        scene.block({-9, 0, 15}, {9, 99, 16});
        scene.stand();
        scene.step({.held = jump_key, .pressed = jump_key});
        mash(scene, 2, grapple_key);
        CHECK(contains(scene.visited, "Grapple"));
        CHECK(scene.highest < 1.3F);
    }
    SECTION("a jump in the tick of a landing gives back the jump in the air") {
        scene.stand();
        scene.visited.clear();
        mash(scene, 2, jump_key);
        CHECK_FALSE(contains(scene.visited, "Grounded"));
        CHECK(scene.visited.rfind("AirJump") > scene.visited.find("AirJump"));
    }
    SECTION("a hard landing staggers it at once, or never") {
        const bool skis = GENERATE(false, true);
        scene.stand();
        const Command command{.held = skis ? ski_key : Buttons{}};
        scene.step(command);
        scene.put({0, 15, 0});
        scene.play(2.5F, command);
        scene.play(0.2F);
        CHECK(contains(scene.visited, "Stagger") == !skis);
    }
    SECTION("a recall goes back onto the ledge that it walked off") {
        scene.block({-9, 0, -9}, {9, 9, 1});
        scene.stand({0, 9, -1});
        scene.play(0.9F, ahead);
        scene.play(0.2F);
        scene.step({.pressed = recall_key});
        scene.play(2);
        CHECK(scene.feet().y() == within(9, 0.1));
    }
    SECTION("a recall before it has stood goes to where it began") {
        scene.put({50, 9, 50});
        scene.play(0.5F);
        scene.step({.pressed = recall_key});
        CHECK(scene.finish() < 1);
        CHECK(distance(scene.feet(), {50, 9, 50}) < 0.05F);
    }
}

TEST_CASE("random play in the shipped graphs meets no cycle and no refusal, and allocates nothing") {
    const int variant = GENERATE(0, 1, 2);
    Scene scene(variant, shipped(GENERATE("shooter", "parkour")));
    scene.block({-8, -4, -8}, {8, 0, 3});
    scene.block({-8, -4, 3}, {8, -3, 8});
    scene.water({-8, -3, 3}, {8, -0.3F, 8});
    for (const float edge : {-9.0F, 8.0F}) {
        scene.block({edge, -4, -9}, {edge + 1, 12, 9});
        scene.block({-9, -4, edge}, {9, 12, edge + 1});
    }
    scene.block({-9, 12, -9}, {9, 13, 9});
    scene.block({-3, 0, -3}, {-1, 1.5F, -1});
    scene.block({2, 0, -2}, {3, 0.2F, -1}, {.surface = pad_surface, .trigger = true});
    scene.block({-1, 0, -8.3F}, {0, 6, -7.7F}, {.surface = ladder_surface, .trigger = true});
    scene.slope(55 * degree, -4, -1);
    scene.stand({4, 0, -4});

    std::mt19937 random(static_cast<std::uint32_t>(variant));
    Command command;
    float fastest = 0;
    float furthest = 0;
    while (scene.time < 60) {
        // The first three buttons are down a quarter of the time, and the others an eighth.
        auto chances = random();
        chances &= random();
        const auto held = static_cast<Buttons>(chances & (random() | 7U));
        command = {.move = {static_cast<std::int8_t>(random() % 128 - 64), 110},
                   .held = held,
                   .pressed = static_cast<Buttons>(held & ~command.held)};
        set_look(command, {static_cast<float>(random() % 200) / 100 - 1,
                           static_cast<float>(random() % 100) / 100 - 0.5F});
        scene.step(command);
        command.look = {};
        command.pressed = 0;
        scene.play(0.3F, command);
        fastest = std::max(fastest, length(scene.body.velocity));
        furthest = std::max(furthest, std::max(std::abs(scene.feet().x()), std::abs(scene.feet().z())));
    }
    CHECK(fastest < 30);
    CHECK(furthest < 8);
    CHECK(scene.allocations == 0);
}

}  // namespace lope::test
