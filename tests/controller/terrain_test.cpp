#include "controller/rig.hpp"

#include <cmath>

using namespace lope;
using namespace lope::test;

namespace {

/// One way to play a scene that runs along +X.
struct Variant {
    int rate;
    float radius;
    float step;
    float slope_degrees;
    float speed;
    /// Degrees between the walk and +X.
    float approach;
};

std::vector<Variant> variants() {
    std::vector<Variant> list{{60, 0.3F, 0.35F, 45, 4, 0},       {30, 0.2F, 0.5F, 50, 9, 25},
                              {144, 0.5F, 0.25F, 35, 1.5F, -40}, {50, 0.4F, 0, 60, 6, 10},
                              {120, 0.25F, 0.3F, 30, 0.8F, 0},   {30, 0.35F, 0.4F, 45, 2, 60}};
    Dice dice(1);
    for (int i = 0; i < extra_seeds(); ++i) {
        list.push_back({static_cast<int>(dice.between(30, 145)), dice.between(0.15F, 0.6F),
                        dice.between(0.1F, 0.6F), dice.between(30, 60), dice.between(0.7F, 10),
                        dice.between(-60, 60)});
    }
    return list;
}

std::ostream& operator<<(std::ostream& out, const Variant& v) {
    return out << v.rate << " Hz, radius " << v.radius << ", step " << v.step << ", slope " << v.slope_degrees
               << ", speed " << v.speed << ", approach " << v.approach;
}

/// Each variant has a heading and a place of its own.
struct Trial : Rig {
    explicit Trial(const Variant& variant)
        : Rig(variant.rate, {.radius = variant.radius,
                             .step_height = variant.step,
                             .max_slope = variant.slope_degrees * degree}),
          wish(rotate(axis_angle({0, 1, 0}, variant.approach * degree), {variant.speed, 0, 0})) {
        origin = {Vector3f(3, 0.5F, -2) * variant.approach, axis_angle({0, 1, 0}, variant.speed - 4)};
    }

    struct Crossing {
        int airborne = 0;
        /// The least share of the wished move made in a tick.
        float slowest = 1;
    };

    /// Walks for as long as `metres` along X would take on open ground.
    Crossing cross(float metres) {
        walk(metres > 0 ? wish : Vector3f(-wish));
        Crossing result;
        for (int left = ticks_in(std::abs(metres) / wish.x()); left > 0; --left) {
            step();
            result.airborne += state.grounded ? 0 : 1;
            result.slowest = std::min(result.slowest, dot(state.velocity, input.velocity) / dot(wish, wish));
        }
        return result;
    }

    void cross_freely(float metres) {
        const Crossing crossing = cross(metres);
        CAPTURE(metres);
        CHECK(crossing.airborne == 0);
        CHECK(crossing.slowest > 0.97F);
    }

    /// The farthest that it gets from where it is in half a second.
    float drift() {
        const Vector3f start = state.position;
        float most = 0;
        for (int left = rate / 2; left > 0; --left) {
            step();
            most = std::max(most, distance(state.position, start));
        }
        return most;
    }

    Vector3f wish;
};

float tan_of(float degrees) {
    return std::tan(degrees * degree);
}

}  // namespace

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

TEST_CASE("it comes to rest in a corner of any angle, and walks out") {
    const Variant v = GENERATE(from_range(variants()));
    const float half = GENERATE(10.0F, 45.0F, 70.0F);
    const float lean = GENERATE(-15.0F, 0.0F, 15.0F);
    INFO(v << ", half angle " << half << ", lean " << lean);
    Trial trial(v);
    trial.floor();
    for (const float side : {-1.0F, 1.0F}) {
        const Quaternionf turn =
            compose(axis_angle({0, 1, 0}, side * half * degree), axis_angle({1, 0, 0}, side * lean * degree));
        trial.box({40, 8, 1}, at(rotate(turn, {0, 0, side * 0.5F}), turn));
    }
    const float start = -(v.radius + (lean < 0 ? 0.55F : 0.1F)) / std::sin(half * degree);
    trial.stand({start, 0, 0.03F});
    trial.walk({v.speed, 0, 0.05F * v.speed});
    trial.run(0.5F + 2.5F / v.speed);
    CHECK(trial.drift() < 1e-3F);
    CHECK(trial.state.grounded);
    CHECK(trial.feet().y() < 0.04F);
    if (lean == 0) CHECK(trial.feet().x() == within(-(v.radius + 0.01) / std::sin(half * degree), 0.005));
    trial.wish = {v.speed, 0, 0};
    trial.cross_freely(-0.5F);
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

TEST_CASE("ceilings stop it without pressing it into the floor or holding it") {
    const Variant v = GENERATE(from_range(variants()));
    INFO(v);
    Trial trial(v);
    trial.floor();
    SECTION("a doorway that just fits") {
        trial.block({1, 1.83F, -20}, {2, 3, 20});
        trial.stand();
        trial.cross_freely(3);
    }
    SECTION("one that slopes down, or a step with no room above it") {
        const float fall = GENERATE(0.1F, 0.6F, 0.0F);
        CAPTURE(fall);
        trial.profile({{-5, 1.85F + 6 * fall}, {9, 1.85F - 8 * fall}});
        if (fall == 0) trial.block({1, 0, -20}, {9, 0.15F, 20});
        trial.stand();
        CHECK(trial.cross(3).airborne == 0);
        trial.walk({v.speed, 0, 0});
        trial.run(0.5F);
        CHECK(trial.drift() < 2e-3F);
        CHECK(trial.feet().x() < 1.5F);
        CHECK(trial.feet().y() > 0);
        trial.cross_freely(-1);
    }
    SECTION("sliding along one that slopes down") {
        trial.profile({{-5, 3.6F}, {9, -0.6F}});
        trial.stand();
        trial.walk({4, 0, v.speed});
        trial.run(1);
        CHECK(trial.feet().z() == within(v.speed, 0.02 * v.speed));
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

TEST_CASE("a rider sticks to its platform, and leaves it with its velocity") {
    const Variant v = GENERATE(from_range(variants()));
    INFO(v);
    Trial trial(v);
    const ColliderId deck = trial.block({-3, -0.2F, -3}, {3, 0, 3});
    trial.stand({1, 0, 0});
    const Vector3f velocity = trial.wish + Vector3f(0, v.speed, 0);
    SECTION("one that reverses at once") {
        for (const float sense : {1.0F, -1.0F, -1.0F, 1.0F}) {
            trial.set_motion(deck, velocity * sense);
            trial.run(0.3F);
        }
        CHECK(distance(trial.feet(), {1, 0.01F, 0}) < 2e-3F);
        CHECK(trial.logged(events::contact_exit).empty());
    }
    SECTION("a jump lands where it began") {
        const Vector3f chosen = velocity * GENERATE(1.0F, -1.0F);
        trial.set_motion(deck, chosen);
        trial.run(0.2F);
        trial.input.jump = 4;
        trial.run(1.5F);
        const auto time = static_cast<float>(trial.bodies[deck].time);
        CHECK(distance(trial.feet(), Vector3f(1, 0.01F, 0) + chosen * time) < 0.02F);
    }
    SECTION("carried into a wall, it is held back") {
        trial.block({2, -5, -20}, {2.05F, 5, 20});
        trial.set_motion(deck, {v.speed, 0, 0});
        trial.run(3 / v.speed);
        CHECK(distance(trial.feet(), {1.99F - v.radius, 0.01F, 0}) < 3e-3F);
    }
    SECTION("one that sinks through the floor leaves it there") {
        trial.block({-9, -2, -9}, {9, -1, 9});
        trial.set_motion(deck, {0, -v.speed, 0});
        trial.run(0.2F + 2 / v.speed);
        CHECK(distance(trial.feet(), {1, -0.99F, 0}) < 3e-3F);
    }
    SECTION("one that tips over slides it off") {
        trial.set_motion(deck, {0, 0, 0}, {0, 0, -0.6F});
        trial.run(3.5F);
        CHECK(trial.feet().y() < -3);
    }
}

TEST_CASE("spawned inside something, it comes out with no velocity") {
    const Variant v = GENERATE(from_range(variants()));
    const int kind = GENERATE(range(0, 6));
    INFO(v << ", kind " << kind);
    Trial trial(v);
    trial.profile({{-30, 0}, {30, 0}});
    if (kind == 1) trial.block({-0.5F, 0, -3}, {3, 4, 3});
    if (kind == 2) trial.sphere(1.5F, at({0.2F, 0.9F, 0}));
    if (kind == 3) trial.profile({{0.05F, 0}, {0.05F, 4}});
    if (kind == 4) trial.block({-2, 0, -2}, {2, 0.6F, 2});
    if (kind == 5) trial.diamond({1, 3, 1}, at({0, 0.9F, 0}));
    trial.spawn({0, kind == 0 ? -0.4F : 0.01F, 0});
    trial.judged = false;
    trial.step();
    CHECK(length(trial.state.velocity) < 9.81F * trial.dt);
    CHECK(length(trial.state.dynamic_velocity) < 1.01F * 9.81F * trial.dt);
    trial.judged = true;
    trial.run(1);
    CHECK(trial.state.grounded);
    CHECK(trial.feet().y() > 0);
    CHECK(length(trial.feet()) < 2.5F);
}

TEST_CASE("spawned through the seam of a floor, it comes up") {
    const int heading = GENERATE(range(0, 40));
    CAPTURE(heading);
    Rig rig(60, {.radius = 0.2F});
    rig.origin = {{-150, -25, 100}, axis_angle({0, 1, 0}, static_cast<float>(heading))};
    rig.profile({{-30, 0}, {30, 0}});
    rig.spawn({0, -0.4F, 0});
    rig.run(0.1F);
    CHECK(rig.feet().y() == within(0.01, 0.001));
}

TEST_CASE("a wall beside stairs or a slope is slid along at full speed") {
    const Variant v = GENERATE(from_range(variants()));
    const bool stairs = GENERATE(false, true);
    const float lean = GENERATE(0.0F, 10.0F);
    INFO(v << ", stairs " << stairs << ", lean " << lean);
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
    trial.box({40, 12, 1}, at({0, 0, 0.6F + v.radius}, axis_angle({1, 0, 0}, lean * degree)));
    trial.stand();
    for (const float sense : {1.0F, -1.0F}) {
        trial.walk({sense * v.speed, 0, 0.7F * v.speed});
        for (int left = trial.ticks_in(3.5F / v.speed); left > 0; --left) {
            trial.step();
            const float speed = rotate(inverse(trial.origin.rotation), trial.state.velocity).x() * sense;
            if (!trial.state.grounded || speed < 0.45F * v.speed) trial.fail("held up");
        }
    }
    if (lean == 0) CHECK(trial.feet().x() == within(0, 0.02));
}

TEST_CASE("round things are slid round, stepped over and rested between") {
    const Variant v = GENERATE(from_range(variants()));
    INFO(v);
    Trial trial(v);
    trial.floor();
    SECTION("a boulder") {
        trial.sphere(1.5F, at({3, GENERATE(0.0F, 1.0F, 2.2F), 0.6F}));
        trial.stand();
        trial.walk({v.speed, 0, 0});
        trial.run(9 / v.speed);
        CHECK(trial.feet().x() > 5);
    }
    SECTION("a cobble") {
        const float height = 0.9F * std::max(v.step, 0.02F);
        trial.sphere(0.4F, at({1.5F, height - 0.4F, 0}));
        trial.stand();
        trial.wish = {v.speed, 0, 0};
        CHECK(trial.cross(3).slowest > 0.45F);
    }
    SECTION("two with too narrow a gap") {
        for (const float side : {-1.0F, 1.0F}) trial.sphere(1, at({2, 1, side * (1 + 0.9F * v.radius)}));
        trial.stand({0, 0, 0.2F});
        trial.walk({v.speed, 0, 0});
        trial.run(0.5F + 3 / v.speed);
        CHECK(trial.drift() < 1e-3F);
        CHECK(trial.feet().x() < 2);
    }
}

TEST_CASE("narrow things are crossed and stood on") {
    const Variant v = GENERATE(from_range(variants()));
    INFO(v);
    Trial trial(v);
    SECTION("a grating over a pit") {
        for (int i = -3; i < 22; ++i) {
            const float x = 0.6F * v.radius * static_cast<float>(i);
            trial.block({x, -0.1F, -20}, {x + 0.02F, 0, 20});
        }
        trial.stand();
        trial.cross_freely(10 * v.radius);
    }
    SECTION("the ridge of a steep roof") {
        trial.profile({{-1, -4}, {0, 0}, {1, -4}});
        trial.stand({0.02F, 0, 0});
        CHECK(trial.drift() < 1e-4F);
        trial.wish = {1e-3F, 0, v.speed};
        trial.cross_freely(1e-3F);
    }
    SECTION("a corridor that just fits") {
        trial.floor();
        for (const float side : {-1.0F, 1.0F}) trial.box({20, 4, 1}, at({0, 2, side * (0.512F + v.radius)}));
        trial.stand();
        trial.walk({v.speed, 0, 1});
        trial.input.jump = 3;
        trial.run(1);
        CHECK(trial.feet().x() == within(v.speed, 0.01));
    }
    SECTION("a funnel") {
        trial.mesh({{{0, 0, 0}, {2, 7, 0}, {-1, 7, 2}, {-1, 7, -2}}, {{0, 1, 2}, {0, 2, 3}, {0, 3, 1}}});
        trial.spawn({0.1F, 5.5F, 0});
        trial.run(2);
        trial.walk(trial.wish);
        trial.run(0.3F);
        CHECK(trial.drift() < 1e-3F);
        CHECK(trial.state.grounded);
    }
}
