#include <lope/character/view.hpp>
#include <lope/input/accumulator.hpp>
#include <lope/pose/ik.hpp>

#include "character/fixtures.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

namespace lope::test {
namespace {

constexpr ColliderId deck = 7;
/// m/s. The shooter's walk.
constexpr float shooter_pace = 4;

const Character& viewed_shooter() {
    static const Character character =
        must(load_character(source_path("examples/assets/shooter.json"), {examples::make_mannequin()}));
    return character;
}

/// A game's loop around one character.
struct Showing {
    const Character& hero = viewed_shooter();
    World world = yard_world();
    StateBlock state;
    CharacterView view = must(CharacterView::create(hero));
    Clock clock;
    InputAccumulator input;
    ViewInput asked;
    bool local;
    Tick tick = 0;
    Vector2f stick = Vector2f::Zero();
    std::vector<Change> changes;
    std::function<Transform(Tick)> deck_at;

    explicit Showing(bool predicted, const Vector3f& start = {0, 0, -7})
        : state(hero.spawn(start)), local(predicted) {}

    TickScene scene() const { return {world, clock.dt(), tick}; }
    const ControllerState& body() const { return hero.body(state); }
    const Appearance& shown() const { return view.appearance(); }
    Vector3f position() const { return shown().place.position; }

    const Appearance& frame(double seconds, const Vector2f& look = Vector2f::Zero()) {
        const Frame due = clock.advance(seconds);
        input.add_frame(due, stick, look);
        for (std::uint32_t i = 0; i < due.ticks; ++i) {
            ++tick;
            if (deck_at) world.move(deck, deck_at(tick), tick);
            hero.tick(state, input.take(), changes, scene());
            changes.clear();
        }
        asked.fraction = due.fraction;
        asked.pending = local ? std::optional(input.pending()) : std::nullopt;
        return view.update(state, scene(), asked);
    }
    void run(double seconds) {
        for (int i = 0; i < std::lround(seconds * 240); ++i) frame(1.0 / 240);
    }

    void add_deck(std::function<Transform(Tick)> path) {
        deck_at = std::move(path);
        must(world.add(Shape::box({6, 0.2F, 6}), {.id = deck, .pose = deck_at(0)}));
    }
    /// Where a host draws it: between its last two places.
    Transform drawn_deck() const {
        const Transform from = deck_at(tick - 1);
        const Transform to = deck_at(tick);
        return {from.position + (to.position - from.position) * asked.fraction,
                slerp(from.rotation, to.rotation, asked.fraction)};
    }

    Vector3f in_model(const char* joint) const {
        const Skeleton& skeleton = hero.description().model->skeleton;
        return joint_to_model(skeleton, shown().pose, skeleton.find(joint).value()).position;
    }
    /// The underside of a foot's ball, in the world.
    Vector3f ball(const char* joint = "LeftToeBase") const {
        return transform_point(shown().place, in_model(joint)) - Vector3f(0, 0.02F, 0);
    }
    /// The least and the most that the left hand moves in a frame, over a second at 240 frames a second.
    std::pair<float, float> hand_steps() {
        std::pair<float, float> range(1, 0);
        for (int i = 0; i < 240; ++i) {
            const Vector3f was = in_model("LeftHand");
            frame(1.0 / 240);
            const float step = distance(was, in_model("LeftHand"));
            range = {std::min(range.first, step), std::max(range.second, step)};
        }
        return range;
    }
};

}  // namespace

TEST_CASE("A steady walk is drawn at a steady speed, at any frame rate and with jitter") {
    const bool local = GENERATE(true, false);
    const double rate = GENERATE(24.0, 60.0, 144.0, 500.0);
    CAPTURE(local, rate);
    Showing game(local);
    game.stick = {0, 1};
    game.run(1);
    // Only the local character is drawn at the present; others are a tick behind it.
    CHECK(game.body().position.z() - game.position().z() == within(local ? 0 : shooter_pace / 60, 1e-4));
    std::mt19937 random(1);
    const float start = game.position().z();
    double worst = 0;
    for (double time = 0; time < 2;) {
        const double seconds = (0.5 + static_cast<double>(random() % 1001) / 1000) / rate;
        time += seconds;
        worst =
            std::max(worst, std::abs(game.frame(seconds).place.position.z() - start - shooter_pace * time));
    }
    CHECK(worst < 2e-4);
}

TEST_CASE("The local look and body turn in the very frame that the mouse moves") {
    Showing game(true);
    game.run(0.5);
    double worst = 0;
    for (int i = 1; i <= 500; ++i) {
        const Appearance& shown = game.frame(1.0 / 333, {0.02F, 0.005F});
        const Quaternionf yaw = axis_angle(Vector3f::UnitY(), 0.02F * static_cast<float>(i));
        const float pitch = std::min(0.005F * static_cast<float>(i), 89 * degree);
        worst = std::max<double>({worst, angle_between(shown.place.rotation, yaw),
                                  std::abs(rotate(shown.look, Vector3f::UnitZ()).y() - std::sin(pitch))});
    }
    CHECK(worst < 2e-4);
    CHECK(game.shown().look_pitch == 89 * degree);
}

TEST_CASE("The local character jumps before any tick has, and the fixed state is untouched") {
    Showing game(true);
    game.run(0.5);
    const Tick tick = game.tick;
    const std::uint64_t hash = game.hero.hash(game.state);
    const float floor = game.position().y();
    game.input.set_buttons(game.hero.description().graph.button_mask("jump"), true);
    const std::size_t allocations = allocation_count();
    const float height = game.frame(0.5 / 60).place.position.y() - floor;
    const std::size_t after = allocation_count();
    CHECK(after == allocations);
    CHECK(height == within(std::sqrt(2 * 9.81 * 1.2) * 0.5 / 60, 0.001));
    CHECK(game.tick == tick);
    CHECK(game.hero.hash(game.state) == hash);
}

TEST_CASE("A change of mind late in a tick does not jolt the local character") {
    Showing game(true);
    game.run(0.5);
    game.frame(0.9 / 60);
    const Vector3f was = game.position();
    game.input.set_buttons(game.hero.description().graph.button_mask("jump"), true);
    game.frame(GENERATE(0.05, 0.15) / 60);
    CHECK(game.position().y() > was.y());
    CHECK(distance(game.position(), was) < 0.02F);
}

TEST_CASE("A prediction stops at a wall") {
    Showing game(true, {0, 0, 6});
    game.stick = {0, 1};
    float furthest = 0;
    for (int i = 0; i < 500; ++i) furthest = std::max(furthest, game.frame(0.002).place.position.z());
    CHECK(furthest == within(8 - 0.31, 0.001));
}

TEST_CASE("On stairs, a prediction is the path that the ticks then take") {
    Showing local(true, {-2.5F, 0, 0});
    Showing other(false, {-2.5F, 0, 0});
    for (Showing* game : {&local, &other}) {
        game->stick = {0, 0.5F};
        game->run(0.5);
    }
    other.run(1.0 / 60);
    float worst = 0;
    float deepest = 0;
    while (local.position().z() < 4.7F) {
        worst = std::max(
            worst, distance(local.frame(1.0 / 240).place.position, other.frame(1.0 / 240).place.position));
        const Vector3f ball = local.ball();
        const float tread = std::clamp(std::floor((ball.z() - 1.55F) * 2), 0.0F, 6.0F) * 0.1875F;
        if (local.view.feet().feet[0].locked && ball.z() < 5) deepest = std::max(deepest, tread - ball.y());
    }
    CHECK(local.position().y() > 1);
    CHECK(worst < 1e-4F);
    CHECK(deepest < 0.03F);
}

TEST_CASE("A rider and its feet stay on a lift as that is drawn, through reversals and turns") {
    const bool local = GENERATE(true, false);
    const float spin = GENERATE(0.0F, 0.02F);
    CAPTURE(local, spin);
    Showing game(local, {1.5F, 1.1F, -4});
    game.add_deck([&](Tick tick) {
        const float along =
            0.05F * static_cast<float>(tick < 30 ? 0 : 20 - std::abs(static_cast<int>(tick - 30) % 40 - 20));
        return Transform{{along, 1 + along, -4},
                         axis_angle(Vector3f::UnitY(), spin * static_cast<float>(tick))};
    });
    game.run(0.4);
    const Transform seat = compose(inverse(game.drawn_deck()), game.shown().place);
    float slip = 0;
    float twist = 0;
    float hover = 0;
    for (int i = 0; i < 300; ++i) {
        game.frame(1.0 / 144);
        const Transform now = compose(inverse(game.drawn_deck()), game.shown().place);
        slip = std::max(slip, distance(now.position, seat.position));
        twist = std::max(twist, angle_between(now.rotation, seat.rotation));
        for (const char* ball : {"LeftToeBase", "RightToeBase"})
            hover = std::max(hover, std::abs(game.ball(ball).y() - game.drawn_deck().position.y() - 0.1F));
    }
    CHECK(slip < 0.002F);
    CHECK(twist < 0.001F);
    CHECK(hover < 0.005F);
}

TEST_CASE("A turntable's turn is not fed to the animation, from its first tick to its last") {
    const float own_turn = GENERATE(0.0F, -0.01F);
    Showing game(true, {GENERATE(0.0F, 1.5F), 1.1F, -4});
    game.add_deck([](Tick tick) {
        const float yaw = 0.02F * static_cast<float>(std::clamp<Tick>(tick, 40, 70) - 40);
        return Transform{{0, 1, -4}, axis_angle(Vector3f::UnitY(), yaw)};
    });
    const Parameter turn_rate = game.hero.description().graph.parameters().find("turn_rate");
    for (int i = 0; i < 100; ++i) {
        game.frame(1.0 / 60, {own_turn, 0});
        CAPTURE(own_turn, i);
        const float fed = get_float(game.hero.parameter_state(game.state), turn_rate);
        if (i > 0) REQUIRE(fed == within(own_turn * 60 / degree, 0.5));
    }
    CHECK(game.body().facing == within(0.6 + 100 * own_turn, 1e-3));
}

TEST_CASE("Jumping on a moving deck, and landing on it, is drawn with no jolt") {
    Showing game(true, {-4, 1.1F, -4});
    game.add_deck([](Tick tick) { return Transform{{0.05F * static_cast<float>(tick) - 4, 1, -4}}; });
    game.run(0.5);
    game.input.set_buttons(game.hero.description().graph.button_mask("jump"), true);
    float worst = 0;
    int frames_in_air = 0;
    for (int i = 0; i < 700; ++i) {
        const float was = game.position().x();
        worst = std::max(worst, std::abs(game.frame(0.002).place.position.x() - was - 3 * 0.002F));
        frames_in_air += game.body().grounded ? 0 : 1;
    }
    CHECK(frames_in_air > 200);
    CHECK(game.body().ground.collider == deck);
    CHECK(worst < 0.002F);
}

TEST_CASE("A teleport or a spawn never streaks, however short") {
    const bool local = GENERATE(true, false);
    const bool spawns = GENERATE(true, false);
    const double rate = GENERATE(24.0, 500.0);
    Showing game(local);
    CHECK(game.frame(0).cut);
    game.run(GENERATE(0.1, 5));
    const Vector3f goal(0.05F, 0, -7);
    if (spawns) game.hero.spawn(game.state, goal);
    if (!spawns) game.changes.push_back(Change::teleport(goal));
    int cuts = 0;
    int between = 0;
    for (int i = 0; i < 30; ++i) {
        cuts += game.frame(1 / rate).cut ? 1 : 0;
        between += game.position().x() == (cuts == 0 ? 0 : goal.x()) ? 0 : 1;
    }
    CHECK(cuts == 1);
    CHECK(between == 0);
}

TEST_CASE("A correction fades out by its half-life, in place, look and pose") {
    const bool local = GENERATE(true, false);
    Showing game(local);
    Showing truth(local, {0.5F, 0, -7});
    truth.changes = {Change::face(0.4F), Change::set_bool("crouch", true)};
    truth.input.set_buttons(game.hero.description().graph.button_mask("crouch"), true);
    for (Showing* each : {&game, &truth}) each->run(1.0 + 1.0 / 120);
    const Vector3f head = game.in_model("Head");
    REQUIRE(distance(head, truth.in_model("Head")) > 0.3F);

    game.state = truth.state;
    game.input = truth.input;
    game.view.correct(game.state, game.scene());
    CHECK_FALSE(game.frame(0).cut);
    CHECK(game.position().x() == within(0, 1e-4));
    CHECK(distance(game.in_model("Head"), head) < 0.03F);
    game.frame(0.05);
    CHECK(game.position().x() == within(0.25, 1e-3));
    CHECK(game.shown().look_yaw == within(0.2, 1e-3));
    game.run(1);
    truth.run(1.05);
    CHECK(game.position().x() == game.body().position.x());
    CHECK(distance(game.in_model("Head"), truth.in_model("Head")) < 0.005F);
}

TEST_CASE("A correction that is large is a cut, and one through a wall is not drawn inside it") {
    const float x = GENERATE(1.5F, 3.0F);
    Showing game(true);
    Showing truth(true, {x, 0, -7});
    must(game.world.add(Shape::box({0.5F, 6, 6}), {.id = deck, .pose = {{0.75F, 0, -7}}}));
    for (Showing* each : {&game, &truth}) each->run(0.5);
    game.state = truth.state;
    CHECK(game.frame(0.001).cut == (x > 2));
    CHECK(game.position().x() > 1.1F);
}

TEST_CASE("States that come every third tick are drawn at a steady speed") {
    Showing game(false);
    game.stick = {0, 1};
    game.run(1);
    CharacterView view = must(CharacterView::create(game.hero));
    const float start = game.body().position.z();
    view.update(game.state, game.scene());
    float worst = 0;
    for (int i = 0; i < 240; ++i) {
        if (i % 12 == 0) game.frame(3.0 / 60);
        const float fraction = static_cast<float>(i % 12) / 4 - 2;
        const float z = view.update(game.state, game.scene(), {fraction}).place.position.z();
        worst = std::max(worst, std::abs(z - start - shooter_pace * static_cast<float>(i) / 240));
    }
    CHECK(worst < 1e-4F);
}

TEST_CASE("The pose moves in every frame, though clips be sampled every nth tick") {
    Showing game(GENERATE(true, false));
    game.asked.pose_interval = GENERATE(1U, 2U, 6U);
    game.stick = {0, 1};
    game.run(1);
    const auto [least, most] = game.hand_steps();
    CHECK(least > 0);
    // Under 5 m/s. A pose that changed once a tick would go four times as far.
    CHECK(most < 5.0F / 240);

    float skid = 0;
    int frames_locked = 0;
    for (int i = 0; i < 240; ++i) {
        const Vector3f was = game.ball();
        const bool locked = game.view.feet().feet[0].locked && was.y() < 0.002F;
        game.frame(1.0 / 240);
        if (!locked || !game.view.feet().feet[0].locked) continue;
        ++frames_locked;
        skid += length(flatten(game.ball() - was, Vector3f::UnitY()));
    }
    CHECK(frames_locked > 20);
    CHECK(skid < 0.05F * shooter_pace * static_cast<float>(frames_locked) / 240);
}

TEST_CASE("A view smooths an inertial transition, and shows a plain cut") {
    const bool inertial = GENERATE(true, false);
    Showing game(GENERATE(true, false));
    game.run(1);
    game.changes.push_back(Change::play("fall", {}, inertial ? 0.3F : 0.0F, 0, inertial));
    CHECK((game.hand_steps().second < 0.04F) == inertial);
}

TEST_CASE(
    "Through restless play at uneven frames, a view keeps close, keeps out of walls and allocates nothing") {
    const bool local = GENERATE(true, false);
    Showing game(local, {0, 0, 0});
    std::mt19937 random(3);
    const auto roll = [&] { return static_cast<float>(random() % 2001) / 1000 - 1; };
    game.run(0.1);
    float furthest = 0;
    float outermost = 0;
    int cuts = 0;
    const std::size_t allocations = allocation_count();
    for (int i = 0; i < 6000; ++i) {
        if (random() % 150 == 0) game.stick = {roll(), 1};
        if (random() % 20 == 0)
            game.input.set_buttons(static_cast<Buttons>(1U << (random() % 3)), roll() > 0);
        if (random() % 200 == 0) game.asked.pose_interval = random() % 4;
        const float seconds = random() % 100 == 0 ? 0.06F : 0.006F + 0.005F * roll();
        cuts += game.frame(seconds, {0.03F * roll(), 0.01F * roll()}).cut ? 1 : 0;
        furthest = std::max(furthest, distance(game.position(), visual_position(game.body())));
        outermost = std::max({outermost, std::abs(game.position().x()), std::abs(game.position().z())});
    }
    const std::size_t after = allocation_count();
    CHECK(after == allocations);
    CHECK(cuts == 0);
    // A tick of a sprinting jump is 0.14 m.
    CHECK(furthest < 0.25F);
    CHECK(outermost == within(8 - 0.31, 0.02));
}

TEST_CASE("A paused view stands still, and bad input changes nothing") {
    Showing game(true);
    game.stick = {0, 1};
    game.run(1.005);
    const Vector3f ball = game.ball();
    game.clock.set_paused(true);
    game.run(0.1);
    CHECK(distance(game.ball(), ball) < 1e-4F);
    const Vector3f position = game.position();
    CHECK(game.view.update({}, game.scene()).place.position == position);
    CHECK(is_finite(game.view.update(game.state, game.scene(), {NAN}).place.position));
    CHECK(game.view.update(game.state, game.scene(), {.pose_interval = 0}).pose.empty());
    CHECK(contains(refusal(CharacterView::create(game.hero, {.correction_half_life = -1})),
                   "correction_half_life"));
    CHECK(check_table(ViewSettings::fields()).empty());

    const Character bare = must(Character::create({game.hero.description().graph}));
    CharacterView view = must(CharacterView::create(bare));
    CHECK(view.update(bare.spawn({1, 0, 0}), game.scene(), {0.5F, Command{}}).pose.empty());
    CHECK(view.appearance().place.position.x() == 1);
}

}  // namespace lope::test
