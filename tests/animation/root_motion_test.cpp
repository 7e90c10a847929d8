#include "animation/player.hpp"

namespace lope::test {
namespace {

Clip travelling(const char* name, float duration, const Vector3f& translation, float yaw = 0) {
    return keyless_clip(name, duration, true, {.root = steady(duration, translation, yaw)});
}

Model walk_and_run() {
    return model_of({travelling("walk", 1.2F, {0, 0, 1.68F}), travelling("run", 0.8F, {0, 0, 2.80F}),
                     keyless_clip("idle", 4, true)});
}

/// It waits 0.2 s, rises 1 m by 0.6 s, goes 0.5 m forward by 0.9 s, and waits again.
Model mantle_model() {
    const ClipTracks tracks = {.events = {{"over", 0.1F, 0.85F}},
                               .root = {{0, {}}, {0.2F, {}}, {0.6F, {{0, 1, 0}}}, {0.9F, {{0, 1, 0.5F}}}}};
    return model_of({travelling("walk", 1, {0, 0, 1.5F}), keyless_clip("mantle", 1, false, tracks)});
}

void aim_at(Player& player, const Transform& goal) {
    set_transform(player.machine.parameter_state(player.state), player.machine.parameters().find("goal"),
                  goal);
}

}  // namespace

TEST_CASE("A walk and a run, half and half, share a cycle of 1 s and cover 134.4 m in a minute") {
    Player player(layer_of({{"move", {}, BlendSpace{{"speed"}, {{"walk", 1}, {"run", 3}}}}}), walk_and_run());
    player.set("speed", 2);
    double covered = 0;
    for (int tick = 1; tick <= 3600; ++tick) {
        player.tick();
        covered += player.motion.translation.z();
        if (tick % 60 != 15) continue;
        CHECK(player.clip("walk").time / 1.2 == within(0.25, 1e-4));
        CHECK(player.clip("run").time / 0.8 == within(0.25, 1e-4));
    }
    CHECK(covered == within(134.4, 0.1344));
}

TEST_CASE("A loop moves the character evenly across its wraps at any tick rate, and backwards in one call") {
    const int rate = GENERATE(24, 60, 144);
    Player player(layer_of({{"a", {.rate_parameter = "speed"}}}),
                  model_of({travelling("a", 0.73F, {0, 0, 1.10F})}));
    player.set("speed", 1);
    double covered = 0;
    double worst = 0;
    for (int tick = 0; tick < 73 * rate; ++tick) {
        const double step =
            player.machine.advance(player.state, {.dt = 1 / static_cast<float>(rate)}).translation.z();
        covered += step;
        worst = std::max(worst, std::abs(step - 1.10 / 0.73 / rate));
    }
    CHECK(covered == within(110, 0.01));
    CHECK(worst < 1e-6);
    player.set("speed", -1);
    player.tick(1, 2.5F * 0.73F);
    CHECK(player.motion.translation.z() == within(-2.75, 1e-5));
}

TEST_CASE("A clip that goes 1 m and ends turned left walks round a square") {
    const std::vector<RootKey> root = {{0, {}}, {0.5F, {{0, 0, 1}}}, {1, {{0, 0, 1}, pi / 2}}};
    Player player(layer_of({{"a"}}), model_of({keyless_clip("a", 1, true, {.root = root})}));
    const int ticks = GENERATE(1, 7, 390);
    player.tick(ticks, 6.25F / static_cast<float>(ticks));
    CHECK(distance(player.placement.position, {1, 0, 0.5F}) < 1e-4F);
    CHECK(angle_between(player.placement.rotation, axis_angle(Vector3f::UnitY(), pi)) < 1e-3F);
}

TEST_CASE("A ping-pong comes back to where it began") {
    Player player(layer_of({{"walk", {.wrap = Wrap::ping_pong}}}), walk_and_run());
    player.tick(108);
    CHECK(player.placement.position.z() == within(0.84, 1e-4));
    CHECK(player.clip("walk").time == within(0.6, 1e-4));
}

TEST_CASE("Root motion follows a fade, and the layers that use it") {
    StateMachineDescription machine = layer_of({{"walk"}, {"run"}});
    machine.layer().transition("walk", "run").when({"b"}).over(1);
    AnimationLayer& upper = machine.layer("upper");
    upper.states = {{"run"}};
    upper.settings.weight = 0.5F;
    double speed = (1.4 + 3.5) / 2;
    SECTION("an override") {}
    SECTION("an empty state") {
        upper.states[0].empty = true;
        speed = 1.4;
    }
    SECTION("a mask") {
        upper.mask = {{"joint"}};
        upper.settings.root_motion = GENERATE(LayerRoot::automatic, LayerRoot::use);
        if (upper.settings.root_motion == LayerRoot::automatic) speed = 1.4;
    }
    SECTION("an additive layer") {
        upper.settings = {.blend = LayerBlend::additive, .weight = 0.5F, .root_motion = LayerRoot::use};
        speed = 1.4 + 3.5 / 2;
    }
    SECTION("halfway through a fade") {
        upper.settings.weight = 0;
        machine.parameters[1].initial = 1;
    }
    Player player(machine, walk_and_run());
    player.tick(31);
    CHECK(player.motion.translation.z() * 60 == within(speed, 1e-3));
}

TEST_CASE("A blend that matches speed covers that speed, with an idle that keeps its own time") {
    const BlendSpace space{{"side"}, {{.clip = "idle", .in_step = false}, {"walk", 1}, {"run", 2}}};
    Player player(layer_of({{"move", {.rate_parameter = "speed", .match_speed = true}, space}}),
                  walk_and_run());
    const float side = GENERATE(0.5F, 1.0F, 1.7F);
    player.set("side", side);
    player.set("speed", 2);
    player.tick(60);
    CHECK(player.placement.position.z() == within(2, 1e-3));
    if (side < 1) CHECK(player.clip("idle").time == within(1, 1e-4));
}

TEST_CASE("A blend of two directions that matches speed covers that speed along the diagonal") {
    const BlendSpace space{{"side"}, {{"ahead", 0}, {"left", 2}}};
    Player player(layer_of({{"move", {.rate_parameter = "speed", .match_speed = true}, space}}),
                  model_of({travelling("ahead", 1, {0, 0, 1.5F}), travelling("left", 1, {1.5F, 0, 0})}));
    player.set("side", 1);
    player.set("speed", 2);
    player.tick(60);
    CHECK(distance(player.placement.position, {std::sqrt(2.0F), 0, std::sqrt(2.0F)}) < 1e-3F);
}

TEST_CASE("A warp arrives at its target as its window ends, through a fade, whichever way is up") {
    const Warp warp = GENERATE(Warp{"goal", "over"}, Warp{.target = "goal", .from = 0.1F, .to = 0.95F});
    const int rate = GENERATE(7, 24, 60, 144);
    Player player(layer_of({{"walk"}, {.name = "mantle", .warps = {warp}}}), mantle_model());
    player.placement = {{5, 6, 7}, axis_angle(normalized(Vector3f(1, 2, 3)), GENERATE(0.0F, 2.0F))};
    const Transform goal = compose(player.placement, {{0.3F, 1.6F, 1}, axis_angle(Vector3f::UnitY(), 0.5F)});
    aim_at(player, goal);
    player.play("mantle");
    player.tick(rate, 1 / static_cast<float>(rate));
    CHECK(distance(player.placement.position, goal.position) < 1e-4F);
    CHECK(angle_between(player.placement.rotation, goal.rotation) < 1e-3F);
}

TEST_CASE("A warp stretches each part of the move, and leaves the waits still") {
    Player player(layer_of({{.name = "mantle", .warps = {{"goal", "over"}}}}), mantle_model());
    aim_at(player, {{0, 1.5F, 1}});
    player.tick(12);
    CHECK(length(player.placement.position) < 0.001F);
    player.tick(12);
    CHECK(distance(player.placement.position, {0, 0.75F, 0}) < 0.001F);
    player.tick(21);
    CHECK(distance(player.placement.position, {0, 1.5F, 0.5F}) < 0.001F);
}

TEST_CASE("A warp follows a target that moves, and only in the parts that count") {
    Player player(layer_of({{.name = "mantle",
                             .warps = {{.target = "goal", .to = 0.8F, .vertical = false, .yaw = false}}}}),
                  mantle_model());
    aim_at(player, {{0, 9, 1}});
    player.tick(40);
    aim_at(player, {{1, 9, 2}, axis_angle(Vector3f::UnitY(), 1)});
    player.tick(20);
    // After the window, a third of the clip's own 0.5 m is left.
    CHECK(distance(player.placement.position, {1, 1, 2 + 0.5F / 3}) < 1e-4F);
    CHECK(angle_between(player.placement.rotation, Quaternionf::Identity()) < 1e-3F);
}

TEST_CASE("A faulty warp is refused with its place and cause") {
    const auto refused = [](const Warp& warp, Wrap wrap = Wrap::as_clip) {
        return refusal(StateMachine::create(
            layer_of({{.name = "mantle", .playback = {.wrap = wrap}, .warps = {warp}}}), mantle_model()));
    };
    CHECK(refused({"goal", "ovre"}) ==
          R"(states.mantle.warps[0].event: unknown ranged event "ovre"; did you mean "over"?)");
    CHECK(contains(refused({"speed"}), "target: \"speed\" is not a transform"));
    CHECK(contains(refused({}), "target: is missing"));
    CHECK(contains(refused({"goal", "", 0.5F, 0.5F}), "from: is not before to"));
    CHECK(contains(refused({"goal"}, Wrap::ping_pong), "one clip, one way"));
}

TEST_CASE("A warp in a loop arrives in the tick that wraps") {
    Player player(layer_of({{.name = "a", .warps = {{"goal"}}}}), model_of({travelling("a", 1, {0, 0, 1})}));
    aim_at(player, {{1, 0, 2}});
    player.tick(4, 0.3F);
    // The next cycle has gone 0.2 m.
    CHECK(distance(player.placement.position, {1, 0, 2.2F}) < 1e-4F);
}

TEST_CASE("A warp ignores a target that is too far away to reckon with") {
    Player player(layer_of({{.name = "a", .warps = {{"goal"}}}}), model_of({travelling("a", 1, {0, 0, 1})}));
    aim_at(player, {{3e38F, 0, -3e38F}});
    player.tick(4, 0.3F);
    CHECK(distance(player.placement.position, {0, 0, 1.2F}) < 1e-4F);
}

}  // namespace lope::test
