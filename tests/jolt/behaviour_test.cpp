#include "jolt/scene.hpp"
#include "physics/figure_stage.hpp"

namespace lope::test {
namespace {

/// Plays a script of the tick alone, then again from several ticks, out of order.
void check_rolls_back(Stage& stage, int length, const std::function<void(int)>& script) {
    struct Frame {
        std::string physics;
        StateBlock state;
        std::vector<Vector3f> shown;
    };
    const auto step = [&](int tick) {
        stage.now = static_cast<Tick>(tick);
        script(tick);
        stage.tick();
    };
    std::vector<Frame> frames;
    for (int tick = 0; tick < length; ++tick) {
        frames.push_back({save_scene(*stage.physics), stage.state, {}});
        step(tick);
        frames.back().shown = stage.shown;
    }
    const std::size_t first_events = stage.events.size();
    for (const int tenth : {0, 7, 2, 9, 4, 1, 6, 3, 8, 5}) {
        const int from = length * tenth / 10;
        const Frame& frame = frames[static_cast<std::size_t>(from)];
        REQUIRE(restore_scene(*stage.physics, frame.physics));
        stage.state = frame.state;
        for (int tick = from; tick < std::min(from + length / 8, length); ++tick) {
            step(tick);
            if (stage.shown != frames[static_cast<std::size_t>(tick)].shown)
                FAIL("from tick " << from << ", the pose differs at " << tick);
        }
    }
    stage.events.resize(first_events);
}

}  // namespace

TEST_CASE("with Jolt's saved state, a puppet's flinch, fall and rise roll back to the same bits") {
    Stage stage(Stage::Kind::puppet);
    check_rolls_back(stage, 480, [&](int tick) {
        set_move(stage.command, {0, 1});
        if (tick == 30) stage.hit("left_forearm", {0, 0, -5});
        if (tick == 70) stage.hit("chest", {110, 0, 0});
    });
    // Pinned, fallen, rising, pinned and animated.
    CHECK(stage.count(events::puppet_phase) == 5);
}

TEST_CASE("with Jolt's saved state, a wobbler that takes a box and falls rolls back to the same bits") {
    Stage stage(Stage::Kind::wobbler);
    stage.block({-0.1F, 0, 0.35F}, {0.1F, 0.95F, 0.55F});
    stage.add({.pose = {{0, 1.1F, 0.45F}}, .half_size = {0.15F, 0.15F, 0.15F}, .mass = 8});
    check_rolls_back(stage, 300, [&](int tick) {
        const bool grabs = tick >= 50 && tick < 200;
        const float half = grabs ? 0.15F : 0.36F;
        stage.input.hands = {{{Vector3f(half, 1.12F, 0.42F), grabs}, {Vector3f(-half, 1.12F, 0.42F), grabs}}};
        stage.input.strength = tick < 220 ? 1.0F : 0.0F;
        set_move(stage.command, {tick < 120 ? 0.0F : 1.0F, 0});
    });
    CHECK(stage.count(events::grip_taken) == 2);
    CHECK(stage.count(events::grip_released) == 2);
}

}  // namespace lope::test
