#include "animation/blend_mesh.hpp"
#include "animation/player.hpp"

#include <array>
#include <random>

namespace lope::test {
namespace {

/// The walk's left foot is down for 60% of its cycle. The run takes two strides, and starts on the right.
Model marked_gaits() {
    return model_of({keyless_clip("walk", 1, true, {.markers = {{"left", 0.1F}, {"right", 0.7F}}}),
                     keyless_clip("run", 1.2F, true,
                                  {.markers = {{"right", 0}, {"left", 0.4F}, {"right", 0.6F}, {"left", 1}}}),
                     keyless_clip("hop", 1, true, {.markers = {{"both", 0}}}),
                     keyless_clip("idle", 3, true)});
}

/// Steps since the left foot came down, from 0 to 2.
double walk_steps(double time) {
    const double since = std::fmod(time + 0.9, 1);
    return since < 0.6 ? since / 0.6 : 1 + (since - 0.6) / 0.4;
}

double run_steps(double time) {
    const double since = std::fmod(time + 0.2, 0.6);
    return since < 0.2 ? since / 0.2 : 1 + (since - 0.2) / 0.4;
}

double out_of_step(const Player& player) {
    return std::abs(
        std::remainder(walk_steps(player.clip("walk").time) - run_steps(player.clip("run").time), 2));
}

/// Hips, spine and head, in a chain. Each clip turns all three about Z.
Model three_joints(const std::vector<std::array<float, 2>>& angles) {
    Model model{must(Skeleton::create({{"hips"}, {"spine", 0}, {"head", 1}})), {3, {.position = {0, 1, 0}}}};
    for (const auto& [from, to] : angles) {
        const auto key = [](float time, float degrees) {
            return RawKey{time, {3, {axis_angle(Vector3f::UnitZ(), degrees * degree), {0, 1, 0}}}};
        };
        const std::string name(1, static_cast<char>('a' + model.clips.size()));
        model.clips.push_back(
            must(Clip::create({name, {key(0, from), key(1, to)}}, model.skeleton, {.tolerance = 0})));
    }
    return model;
}

}  // namespace

TEST_CASE("Inside a blend space the weights give back the position, and outside it the nearest edge") {
    std::vector<BlendPosition> points = {{0, 0}};
    for (int i = 0; i < 16; ++i) {
        const double radius = i < 8 ? 1.4 : 4;
        points.push_back({static_cast<float>(radius * std::cos(i * (pi / 4.0))),
                          static_cast<float>(radius * std::sin(i * (pi / 4.0)))});
    }
    if (GENERATE(false, true)) {
        points.clear();
        for (int i = 0; i < 25; ++i) points.push_back({i % 5 * 2.0 - 4, std::floor(i / 5.0) * 2 - 4});
    }
    const BlendMesh mesh(points);
    const auto mix = [&](BlendPosition at) {
        BlendMix result{};
        mesh.mix(at.x, at.y, result);
        return result;
    };
    const auto miss = [&](BlendPosition at, BlendPosition expected) {
        double total = 0;
        for (const auto& [point, weight] : mix(at)) {
            expected = {expected.x - points[point].x * weight, expected.y - points[point].y * weight};
            total += std::abs(weight);
        }
        return std::hypot(expected.x, expected.y) + std::abs(total - 1);
    };
    std::mt19937 random(5);
    double worst = 0;
    for (int i = 0; i < 2000; ++i) {
        const BlendPosition at = {static_cast<double>(random() % 101) / 20 - 2.5,
                                  static_cast<double>(random() % 101) / 20 - 2.5};
        worst = std::max(worst, miss(at, at));
    }
    CHECK(worst < 1e-5);
    for (const BlendPosition& point : points) CHECK(mix(point).count == 1);
    CHECK(miss({9, 0}, {4, 0}) < 1e-4);
}

TEST_CASE("A blend space of one dimension mixes neighbours, in any order, and holds at its ends") {
    const auto [speed, angle] =
        GENERATE(table<float, double>({{-5, -30}, {-1, -15}, {0, 0}, {3, 45}, {1e30F, 90}}));
    Player player(layer_of({{"mix", {}, BlendSpace{{"speed"}, {{"b", 6}, {"c", -2}, {"a", 0}}}}}),
                  abc_model());
    player.set("speed", speed);
    player.tick();
    CHECK(player.angle() == within(angle, 1e-3));
}

TEST_CASE("A blend space starts at its parameters, and then follows them by its half-life at any tick rate") {
    const int rate = GENERATE(30, 120);
    Player player(
        layer_of({{"mix", {}, BlendSpace{{"speed", "side", 0.1F}, {{"a"}, {"b", 1, 0}, {"c", 0, 50}}}}}),
        abc_model());
    player.set("side", 50);
    player.tick();
    CHECK(player.clip("c").weight == 1);
    player.set("side", 0);
    player.set("speed", 0.5F);
    player.tick(rate / 5, 1 / static_cast<float>(rate));
    CHECK(player.clip("c").weight == within(0.25, 1e-4));
    CHECK(player.clip("b").weight == within(0.375, 1e-4));
}

TEST_CASE("Clips that are blended on markers take each step together, in the mean of their times") {
    const BlendSpace space{{.x = "speed", .sync = Sync::markers}, {{"walk", 0}, {"run", 1}}};
    const float rate = GENERATE(1.0F, -1.0F);
    Player player(layer_of({{"move", {.rate = rate}, space}}), marked_gaits());
    player.set("speed", 0.5F);
    double worst = 0;
    for (int tick = 0; tick < 120; ++tick) {
        player.tick();
        worst = std::max(worst, out_of_step(player));
    }
    CHECK(worst < 1e-4);
    // Each step takes 0.4 s, so 2 s is five of them.
    CHECK(player.clip("walk").time == within(0.7, 1e-4));
    player.set("speed", 0);
    player.tick(1, 0.25F);
    CHECK(player.clip("walk").time == within(0.7 + 0.25 * rate, 1e-4));
}

TEST_CASE("A fade on markers starts on the same foot, and stays in step") {
    OneLayer machine = layer_of({{"walk"}, {"run"}});
    const float offset = GENERATE(0.0F, 0.5F);
    machine.transition("walk", "run").after(0.4F).over(3).starting_at(offset).synced(Sync::markers);
    Player player(machine, marked_gaits());
    player.tick(24);
    CHECK(player.clip("run").time == within(offset == 0 ? 0.5 : 1.1, 1e-4));
    double worst = 0;
    for (int tick = 0; tick < 170; ++tick) {
        player.tick();
        worst = std::max(worst, out_of_step(player));
    }
    CHECK(worst < 1e-4);
}

TEST_CASE("A faulty blend space or synchronisation is refused with its place and cause") {
    const auto refused = [](const BlendSpace& space) {
        return refusal(StateMachine::create(layer_of({{"m", {}, space}}), marked_gaits()));
    };
    CHECK(refused({{"speed"}}) == "states.m.blend.points: a blend space has 1 to 64, not 0");
    CHECK(refused({{}, {{"walk"}}}) == "states.m.blend.x: is missing");
    CHECK(contains(refused({{"goal"}, {{"walk"}}}), "not a float, an int or a switch"));
    CHECK(contains(refused({{"speed"}, {{"walk"}, {"run"}}}), "points[1]: is in the same place as point 0"));
    CHECK(contains(refused({{"speed"}, {{"walk", 0, 1}}}), "points[0].y: needs the blend to have a y"));
    CHECK(contains(refused({{"speed"}, {{"wakl"}}}), "did you mean \"walk\""));
    CHECK(contains(refused({{.x = "speed", .sync = Sync::markers}, {{"idle"}}}),
                   "none of its clips is a loop with markers"));
    CHECK(contains(refused({{.x = "speed", .sync = Sync::markers}, {{"walk"}, {"hop", 1}}}),
                   "the markers of \"hop\""));
    OneLayer machine = layer_of({{"walk"}, {"hop"}, {"idle"}});
    machine.transition("walk", "hop").when({"a"}).synced(Sync::markers);
    machine.transition("walk", "idle").when({"b"}).synced(Sync::markers);
    CHECK(refusal(StateMachine::create(machine, marked_gaits())) ==
          "transitions[0].sync: \"walk\" has a marker that \"hop\" lacks\ntransitions[1].sync: \"idle\" has "
          "no markers");
}

TEST_CASE("Rotations blend the short way, whatever their signs") {
    const auto about_z = [](float degrees, float sign) {
        return JointTransform{Quaternionf(axis_angle(Vector3f::UnitZ(), degrees * degree).coeffs() * sign)};
    };
    RawClip flipping{"c"};
    for (int i = 0; i <= 10; ++i) {
        flipping.keys.push_back(
            {static_cast<float>(i) / 10, {about_z(static_cast<float>(i) * 6, i % 2 == 0 ? 1.0F : -1.0F)}});
    }
    const auto halfway = [&](const JointTransform& from, const JointTransform& to) {
        Player player(abc_states(), model_of({one_joint_clip({"a", {{0, {from}}}}),
                                              one_joint_clip({"b", {{0, {to}}}}), one_joint_clip(flipping)}));
        player.play("b", {.duration = 1});
        player.tick(30);
        return player;
    };
    CHECK(std::abs(halfway(about_z(170, 1), about_z(-170, 1)).angle()) == within(180, 0.01));
    Player player = halfway(about_z(40, 1), about_z(40, -1));
    CHECK(player.angle() == within(40, 0.01));
    player.play("c", {.duration = 0});
    for (int tick = 1; tick <= 60; ++tick) {
        player.tick();
        CHECK(player.angle() == within(tick, 0.01));
    }
}

TEST_CASE("An override layer shows by its weight and its mask, and an empty state lets the lower through") {
    StateMachineDescription machine = layer_of({{"a"}});
    AnimationLayer& upper = machine.layer("upper");
    upper.settings.weight_parameter = "speed";
    upper.mask = {{"head", 0.5F}, {"spine", 1}};
    upper.states = {{"b"}, {.name = "none", .empty = true}};
    Player player(machine, three_joints({{10, 10}, {70, 70}}));
    const auto check = [&](double spine, double head) {
        const std::vector<JointTransform> pose = player.pose();
        CHECK(angle_of(pose[0]) == within(10, 1e-3));
        CHECK(angle_of(pose[1]) == within(spine, 1e-3));
        // Blends are exact at a half, and within a degree elsewhere.
        CHECK(angle_of(pose[2]) == within(head, 0.5));
    };
    check(10, 10);
    player.set("speed", 7);
    player.tick();
    check(70, 40);
    player.set("speed", 0.5F);
    player.tick();
    check(40, 25);
    player.set("speed", 1);
    player.play("none", {.duration = 1});
    player.tick(30);
    check(40, 25);
    player.tick(30);
    check(10, 10);
    CHECK(player.machine.current_state(player.state, 1) == "none");
}

TEST_CASE("An additive layer adds how a state differs from its reference") {
    StateMachineDescription machine = layer_of({{"a"}});
    AnimationLayer& look = machine.layer("look");
    look.settings = {.blend = LayerBlend::additive, .weight = 0.5F};
    look.states = {{"b"}};
    double angle = 10 + (60 - 20) / 2.0;
    SECTION("its own first pose") {}
    SECTION("another clip's") {
        look.states[0].playback.reference = "c";
        angle = 10 + (60 - 50) / 2.0;
    }
    SECTION("in a blend space, the first clip's") {
        look.states[0].blend = {{"speed"}, {{"a", -1}, {"c", 1}}};
        angle = 10 + (30 - 10) / 2.0;
    }
    Player player(machine, three_joints({{10, 10}, {20, 60}, {50, 50}}));
    player.tick(60);
    CHECK(player.angle() == within(angle, 1e-3));
    CHECK(distance(player.pose()[2].position, {0, 1, 0}) < 1e-6F);
}

TEST_CASE("A layer's weight follows a switch by its half-life") {
    OneLayer machine = layer_of({{"b"}});
    machine.settings = {.weight_parameter = "on", .weight_half_life = 0.1F};
    Player player(machine, abc_model());
    player.tick();
    player.set("on");
    player.tick(6);
    CHECK(player.angle() == within(45, 0.01));
    player.tick(120);
    CHECK(player.machine.layer_weight(player.state, 0) == 1);
}

TEST_CASE("Faults in layers are refused by their path, and unreachable states are warnings") {
    StateMachineDescription machine = layer_of({{"a"}});
    AnimationLayer& upper = machine.layer("upper");
    upper.states = {{"a"}, {"b"}};
    const Model model = three_joints({{0, 0}, {0, 0}});
    CHECK(to_string(StateMachine::create(machine, model).warnings()) ==
          "layers[1].states.b: is unreachable, unless it is played by force");
    upper.mask = {{"spien", 2}, {"head"}, {"head"}};
    upper.states[0].warps = {{"goal"}};
    upper.settings.weight_parameter = "goal";
    upper.states[0].playback.reference = "b";
    upper.states[1] = {.name = "b", .playback = {"b"}, .empty = true};
    const std::string all = refusal(StateMachine::create(machine, model));
    for (const char* part :
         {"layers[1].mask.spien: expected 0 to 1", "did you mean \"spine\"",
          "layers[1].weight_parameter: ", "mask.head: is listed twice", "states.a.warps: would do nothing",
          "layers[1].states.a.reference: is only for", "layers[1].states.b: can have only one"}) {
        CHECK(contains(all, part));
    }
    CHECK(refusal(StateMachine::check_description({})) == "layers: a machine has 1 to 32, not 0");
}

TEST_CASE("Curves blend through fades and layers, and a layer that lacks one leaves it alone") {
    const Model model =
        model_of({keyless_clip("a", 2, true, {.curves = {{"grip", {{0, 0}, {2, 8}}}, {"foot", {{0, 1}}}}}),
                  keyless_clip("b", 1, true), keyless_clip("c", 1, true, {.curves = {{"grip", {{0, 10}}}}})});
    StateMachineDescription machine = abc_states();
    machine.layer("upper") = {.name = "upper", .settings = {.weight = 0.25F}, .states = {{"c"}}};
    Player player(machine, model);
    player.play("b", {.duration = 1});
    player.tick(30);
    CHECK(player.machine.curve(player.state, "foot") == within(0.5, 1e-5));
    CHECK(player.machine.curve(player.state, "grip") == within(1 * 0.75 + 10 * 0.25, 1e-5));
    CHECK(player.machine.curve(player.state, "other") == 0);
}

TEST_CASE("Six layers take little more than half a KiB") {
    StateMachineDescription machine;
    for (const char* name : {"1", "2", "3", "4", "5", "6"}) machine.layer(name).states = {{"a"}, {"b"}};
    CHECK(must(StateMachine::create(machine, abc_model())).layout().size() <= 528);
}

}  // namespace lope::test
