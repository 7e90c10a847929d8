#include "controller/trial.hpp"

using namespace lope;
using namespace lope::test;

TEST_CASE("seams are not felt") {
    const Variant v = GENERATE(from_range(variants()));
    INFO(v);
    Trial trial(v);
    SECTION("between floor tiles that are a little uneven") {
        for (int i = -1; i < 9; ++i) {
            const float x = 0.5F * static_cast<float>(i);
            trial.block({x, -1, -20}, {x + 0.499F, i % 2 == 0 ? 0.003F : 0, 20});
        }
        trial.stand();
        trial.cross_freely(3.5F);
    }
    SECTION("between wall panels that it presses on") {
        trial.floor();
        for (int i = -1; i < 9; ++i) {
            const float x = 0.5F * static_cast<float>(i);
            trial.block({x, 0, 1}, {x + 0.5F, 3, 2});
        }
        trial.stand({0, 0, 0.989F - v.radius});
        trial.walk({v.speed, 0, 3});
        trial.input.jump = GENERATE(0.0F, 4.0F);
        const int ticks = trial.ticks_in(3 / v.speed);
        for (int i = 0; i < ticks; ++i) trial.step();
        CHECK(trial.feet().x() == within(v.speed * trial.dt * static_cast<float>(ticks), 0.01));
    }
    SECTION("on a dense mesh") {
        HeightField field{40, 40, 0.06F};
        Dice dice(2);
        for (int i = 0; i < 1600; ++i) field.heights.push_back(dice.between(0, 0.008F));
        trial.mesh(mesh_of(field), at({-0.6F, 0, -1.2F}));
        trial.stand();
        trial.cross_freely(0.5F);
    }
}

TEST_CASE("a slope just within the limit is walked at full speed, and stood on without creep") {
    const Variant v = GENERATE(from_range(variants()));
    INFO(v);
    Trial trial(v);
    const float rise = 2 * tan_of(v.slope_degrees - 1);
    trial.profile({{-9, 0}, {1, 0}, {3, rise}, {4, rise}, {6, 0}, {20, 0}});
    trial.stand();
    trial.cross_freely(2);
    trial.walk({0, 0, 0});
    CHECK(trial.drift() < 1e-4F);
    const Vector3f start = trial.feet();
    trial.input.jump = 3;
    trial.run(1);
    CHECK(distance(trial.feet(), start) < 0.01F);
    trial.cross_freely(5);
}

TEST_CASE("a steep slope is never climbed, and is slid down") {
    const Variant v = GENERATE(from_range(variants()));
    const float degrees = v.slope_degrees + GENERATE(2.0F, 20.0F);
    INFO(v << ", degrees " << degrees);
    Trial trial(v);
    trial.profile({{-30, 0}, {1, 0}, {1 + 9 / tan_of(degrees), 9}}, 60);
    SECTION("walking") {
        trial.stand();
        CHECK(trial.cross(2).airborne == 0);
        CHECK(trial.feet().y() < 0.04F);
        trial.walk({v.speed, 0, 0});
        CHECK(trial.drift() < 2e-3F);
    }
    SECTION("jumping") {
        trial.stand();
        trial.walk(trial.wish);
        float highest = 0;
        for (int i = 0; i < 3 * v.rate; ++i) {
            trial.input.jump = 4;
            trial.step();
            highest = std::max(highest, trial.feet().y());
        }
        CHECK(highest < 16 / (2 * 9.81F) + 0.05F);
    }
    SECTION("dropped on it, and pressing into it") {
        trial.spawn({1 + 2 / tan_of(degrees) - v.radius, 2.1F, 0});
        trial.walk(trial.wish);
        trial.run(2);
        CHECK(trial.state.grounded);
        CHECK(trial.feet().y() < 0.04F);
    }
}

TEST_CASE("stairs are taken at full speed, up and down") {
    const Variant v = GENERATE(from_range(variants()));
    const float tread = GENERATE(0.25F, 0.5F);
    const float riser = std::min(std::max(v.step, 0.02F) * GENERATE(0.5F, 0.97F), 0.9F * tread);
    const bool open = GENERATE(false, true);
    INFO(v << ", tread " << tread << ", riser " << riser << ", open " << open);
    Trial trial(v);
    trial.floor();
    for (int i = 0; i < 6; ++i) {
        const float x = 1 + tread * static_cast<float>(i);
        const float top = riser * static_cast<float>(i + 1);
        trial.block({x, open ? top - 0.04F : -1, -20}, {i == 5 ? 20 : x + tread + 0.02F, top, 20});
    }
    trial.stand();
    trial.cross_freely(1.6F);
    trial.walk({0, 0, 0});
    CHECK(trial.drift() < 1e-3F);
    trial.cross_freely(5 * tread);
    CHECK(trial.feet().y() == within(6 * riser + 0.01, 0.002));
    trial.cross_freely(-1.6F - 5 * tread);
}

TEST_CASE("the step height is a true limit") {
    const Variant v = GENERATE(from_range(variants()));
    const float side = GENERATE(90.0F, 70.0F);
    const float width = GENERATE(0.02F, 0.3F, 9.0F);
    INFO(v << ", side " << side << ", width " << width);
    Trial trial(v);
    const auto ridge = [&](float height) {
        const float run = height / tan_of(side);
        trial.profile({{-9, 0},
                       {1, 0},
                       {1 + run, height},
                       {1 + run + width, height},
                       {1 + 2 * run + width, 0},
                       {20, 0}});
        trial.stand();
    };
    SECTION("just under") {
        ridge(std::max(v.step - 0.01F, 0.01F));
        const Trial::Crossing crossing = trial.cross(3);
        CHECK(crossing.slowest > 0.45F);
        CHECK(crossing.airborne == 0);
    }
    SECTION("just over") {
        ridge(std::max(v.step, 0.02F) + 0.02F);
        CHECK(trial.cross(2.5F).airborne == 0);
        CHECK(trial.feet().x() < 1.1F);
        CHECK(trial.feet().y() < 0.04F);
        trial.walk({v.speed, 0, 0});
        CHECK(trial.drift() < 2e-3F);
    }
}

TEST_CASE("a ledge holds it to the edge, and then lets it fall") {
    const Variant v = GENERATE(from_range(variants()));
    INFO(v);
    Trial trial(v);
    trial.block({-9, -9, -20}, {1, 0, 20});
    trial.block({-9, -9, -40}, {40, -v.step - 1, 40});
    SECTION("standing over the edge") {
        trial.stand({1 + 0.3F * v.radius, 0, 0});
        CHECK(trial.drift() < 1e-4F);
        trial.cross_freely(-1);
    }
    SECTION("walking off") {
        trial.stand();
        trial.walk(trial.wish);
        float fastest_fall = 0;
        for (int left = trial.ticks_in(1 + 2 / trial.wish.x()); left > 0; --left) {
            trial.step();
            fastest_fall = std::max(fastest_fall, -trial.state.velocity.y());
            if (trial.state.ground.collider == 1) break;
        }
        CHECK(trial.logged(events::land).size() == 1);
        CHECK(fastest_fall <
              std::max(std::sqrt(2 * 9.81F * (v.step + 1)) + 0.4F, v.speed * tan_of(v.slope_degrees)));
    }
    SECTION("jumping up it while pressing on it") {
        trial.stand({1.02F + v.radius, -v.step - 1, 0});
        trial.walk(-trial.wish);
        trial.input.jump = std::sqrt(2 * 9.81F * (v.step + 1.15F));
        trial.run(1.2F);
        CHECK(trial.state.ground.collider == 0);
    }
}

TEST_CASE("a trough of steep faces holds it, and can be walked along and jumped from") {
    const Variant v = GENERATE(from_range(variants()));
    const float left = GENERATE(65.0F, 80.0F);
    const float right = GENERATE(65.0F, 89.9F);
    INFO(v << ", sides " << left << " and " << right);
    Trial trial(v);
    trial.profile({{-9 / tan_of(left), 9}, {0, 0}, {9 / tan_of(right), 9}});
    trial.spawn({-v.radius - 0.02F, 2.2F * v.radius * tan_of(left), 0});
    trial.judged = false;
    trial.step();
    trial.judged = true;
    trial.run(1.5F);
    REQUIRE(trial.state.support == Support::wedge);
    CHECK(trial.drift() < 1e-3F);
    const Vector3f start = trial.feet();
    trial.walk({trial.wish.z(), 0, v.speed});
    trial.run(1);
    CHECK(distance(trial.feet(), start + Vector3f(0, 0, v.speed)) < 0.02F * v.speed);
    CHECK(trial.logged(events::land).size() == 1);
    trial.walk({0, 0, 0});
    trial.input.jump = 4;
    trial.run(0.4F);
    CHECK(trial.feet().y() - start.y() == within(0.81, 0.02));
}

TEST_CASE("a wall beside stairs or a slope is slid along") {
    const Variant v = GENERATE(from_range(variants()));
    const bool stairs = GENERATE(false, true);
    const float lean = GENERATE(0.0F, 3.0F, 10.0F, 20.0F, -10.0F);
    const float skew = stairs ? GENERATE(0.0F, 20.0F, -20.0F) : 0;
    INFO(v << ", stairs " << stairs << ", lean " << lean << ", skew " << skew);
    const Quaternionf turn = axis_angle({0, 1, 0}, skew * degree);
    Trial trial(v);
    const float riser =
        stairs ? std::min(0.9F * std::max(v.step, 0.02F), 0.25F) : 0.3F * tan_of(v.slope_degrees - 8);
    std::vector<Vector2f> line{{-9, 0}, {1, 0}};
    for (int i = 1; i <= 5; ++i) {
        const Vector2f last = line.back();
        if (stairs) line.emplace_back(last.x(), last.y() + riser);
        line.emplace_back(last.x() + 0.3F, last.y() + riser);
    }
    line.emplace_back(20, 5 * riser);
    trial.profile(line);
    const float room = 0.6F + v.radius + (lean < 0 ? 0.4F : 0);
    trial.box({40, 12, 1},
              at(rotate(turn, {0, 0, room}), compose(turn, axis_angle({1, 0, 0}, lean * degree))));
    trial.stand();
    for (const float sense : {1.0F, -1.0F}) {
        trial.walk(rotate(turn, {sense * v.speed, 0, 0.7F * v.speed}));
        // Along a leaning wall the way down turns away from the wish, which rightly costs speed.
        for (int left = trial.ticks_in(12 / v.speed); left > 0 && sense * (trial.feet().x() - 1.75F) < 1.75F;
             --left) {
            trial.step();
            if (!trial.state.grounded) trial.fail("lost the ground");
            if (lean == 0 && skew == 0 &&
                rotate(inverse(trial.origin.rotation), trial.state.velocity).x() * sense < 0.45F * v.speed)
                trial.fail("held up");
        }
        if (sense * (trial.feet().x() - 1.75F) < 1.75F) trial.fail("never got there");
    }
    CHECK(trial.feet().y() == within(0.01, 0.002));
}

TEST_CASE("a step under a wall that overhangs from behind is climbed if there is room, and never traps") {
    const float room = GENERATE(0.005F, 0.02F, 0.07F);
    const float speed = GENERATE(1.0F, 4.0F);
    CAPTURE(room, speed);
    Rig rig;
    rig.profile({{-9, 0}, {1, 0}, {1, 0.3F}, {20, 0.3F}});
    const Quaternionf lean = axis_angle({0, 0, 1}, -30 * degree);
    const Vector3f head(0.69F, 1.51F, 0);
    rig.box({1, 1, 40}, at(head - rotate(lean, {0.81F + room, 0, 0}), lean));
    rig.stand({0.688F, 0, 0});
    rig.walk({speed, 0, 0});
    rig.run(1);
    // Rolling over the edge takes the head 0.31 (1 - cos 30°) = 4 cm nearer to the wall.
    if (room > 0.042F) {
        CHECK(rig.feet().y() == within(0.31, 0.002));
    } else {
        CHECK(rig.feet().x() < 0.75F);
    }
    rig.walk({0, 0, speed});
    rig.run(1);
    CHECK(rig.feet().z() == within(speed, 0.05 * speed));
}

TEST_CASE("a step is climbed while pressing on a wall of bricks beside it") {
    const Variant v = GENERATE(from_range(variants()));
    INFO(v);
    Trial trial(v);
    const float riser = 0.7F * std::max(v.step, 0.02F);
    trial.profile({{-9, 0}, {1, 0}, {1, riser}, {20, riser}});
    for (int row = 0; row < 8; ++row) {
        const float low = 0.1F * static_cast<float>(row);
        trial.block({-9, low, v.radius + 0.1F}, {20, row == 7 ? 3 : low + 0.1F, 2});
    }
    trial.stand();
    trial.walk({v.speed, 0, GENERATE(0.3F, 0.9F) * v.speed});
    const int ticks = trial.ticks_in(3 / v.speed);
    for (int i = 0; i < ticks; ++i) {
        const float start = trial.feet().x();
        trial.step();
        if (trial.feet().x() - start < 0.45F * v.speed * trial.dt) trial.fail("held up");
    }
    CHECK(trial.feet().y() == within(riser + 0.01, 0.002));
}
