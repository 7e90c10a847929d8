#include <lope/input/accumulator.hpp>
#include <lope/input/command_bytes.hpp>
#include <lope/input/smoothing.hpp>

#include "support/test.hpp"

#include <cmath>
#include <random>

namespace lope::test {
namespace {

const Vector2f still(0, 0);

/// A mouse that moves steadily, and reports 125 times a second: the angle reported by `time`.
double reported_angle(double time, double rate) {
    return std::floor(time * 125) / 125 * rate;
}

}  // namespace

TEST_CASE("the input tables cover their structs") {
    CHECK(check_table(Command::fields()).empty());
    CHECK(check_table(ClockSettings::fields()).empty());
}

TEST_CASE("a hundred 3 ms taps all reach the ticks, at any frame rate") {
    const int frame_rate = GENERATE(24, 60, 144, 500);
    Clock clock;
    InputAccumulator input;
    int edges = 0;
    int presses = 0;
    int releases = 0;
    const auto time_of = [](int edge) { return 0.1 + 0.25 * std::floor(edge / 2.0) + 0.003 * (edge % 2); };
    for (int i = 1; i <= 26 * frame_rate; ++i) {
        for (; edges < 200 && time_of(edges) * frame_rate <= i; ++edges) input.set_buttons(4, edges % 2 == 0);
        const Frame frame = clock.advance(1.0 / frame_rate);
        input.add_frame(frame, still, still);
        for (std::uint32_t tick = 0; tick < frame.ticks; ++tick) {
            const Command command = input.take();
            presses += command.pressed == 4 ? 1 : 0;
            releases += command.released == 4 ? 1 : 0;
        }
    }
    CHECK(presses == 100);
    CHECK(releases == 100);
    CHECK(input.take().held == 0);
}

TEST_CASE("taps that come faster than ticks wait their turn, up to a limit") {
    const int taps = GENERATE(3, 1000);
    InputAccumulator input;
    for (int i = 0; i < taps; ++i) {
        input.set_buttons(1, true);
        input.set_buttons(1, true);
        input.set_buttons(1, false);
    }
    input.set_buttons(3, true);
    int presses = 0;
    for (int i = 0; i < 10; ++i) presses += input.take().pressed & 1;
    CHECK(presses == std::min<int>(taps, InputAccumulator::max_waiting_taps) + 1);
    CHECK(input.take().held == 3);
}

TEST_CASE("a 10 s frame runs 8 ticks and drops 592, and bad frame times do nothing") {
    Clock clock;
    CHECK(clock.advance(0.25 / 60).ticks == 0);
    const Frame hitch = clock.advance(10);
    CHECK(hitch.ticks == 8);
    CHECK(hitch.dropped == 592);
    for (const double seconds : {0.0, -1.0, double{NAN}, double{INFINITY}}) {
        const Frame frame = clock.advance(seconds);
        CHECK(frame.ticks + frame.dropped == 0);
        CHECK(frame.fraction == within(0.25, 1e-6));
    }
    CHECK(clock.advance(0.75 / 60).ticks == 1);
    CHECK(clock.advance(1e300).ticks == 8);
    CHECK(contains(refusal(Clock::create({.tick_rate = 0})), "rate: 0 is below"));
}

TEST_CASE("an hour at 144 frames a second is 216,000 ticks") {
    Clock clock;
    std::uint32_t ticks = 0;
    for (int i = 0; i < 144 * 3600; ++i) ticks += clock.advance(1.0F / 144).ticks;
    CHECK(ticks == within(216000, 1));
}

TEST_CASE("frames as long as a tick run one each") {
    const float rate = GENERATE(30.0F, 49.0F, 60.0F, 144.0F);
    Clock clock = must(Clock::create({.tick_rate = rate}));
    int uneven = 0;
    for (int i = 0; i < 10000; ++i) uneven += clock.advance(1.0 / rate).ticks == 1 ? 0 : 1;
    CHECK(uneven == 0);
    CHECK(clock.dt() * rate == within(1, 1e-6));
}

TEST_CASE("a time scale changes how often ticks come, and not their length") {
    const double scale = GENERATE(0.0, 0.25, 3.0);
    Clock clock;
    CHECK(clock.set_time_scale(scale));
    for (const double bad : {-1.0, double{NAN}, double{INFINITY}}) CHECK_FALSE(clock.set_time_scale(bad));
    std::uint32_t ticks = 0;
    for (int i = 0; i < 1440; ++i) ticks += clock.advance(1.0 / 144).ticks;
    CHECK(ticks == within(600 * scale, 0));
    CHECK(clock.dt() == 1.0F / 60);
}

TEST_CASE("a paused clock runs only the ticks that are stepped, and goes on from where it stood") {
    Clock clock;
    clock.advance(0.25 / 60);
    clock.set_paused(true);
    const Frame idle = clock.advance(100);
    CHECK(idle.ticks + idle.dropped == 0);
    CHECK(idle.fraction == within(0.25, 1e-6));
    clock.set_paused(false);
    clock.step();
    CHECK(clock.is_paused());
    CHECK(clock.advance(1).ticks == 1);
    CHECK(clock.advance(1).ticks == 0);
    for (int i = 0; i < 20; ++i) clock.step();
    CHECK(clock.advance(0).ticks == 8);
    CHECK(clock.advance(0).ticks == 8);
    clock.set_paused(false);
    CHECK(clock.advance(0.5 / 60).fraction == within(0.75, 1e-6));
    clock.set_paused(true);
    CHECK(clock.advance(1).ticks == 0);
}

TEST_CASE("input has three forms: the frame's, what is pending, and the tick's") {
    Clock clock;
    InputAccumulator input;
    input.set_buttons(1, true);
    input.add_frame(clock.advance(0.25 / 60), {1, 0}, {0.1F, 0});
    CHECK(input.this_frame().pressed == 1);
    input.set_buttons(1, false);
    input.add_frame(clock.advance(0.25 / 60), {0, 1}, {0.2F, 0});
    CHECK(input.this_frame().pressed == 0);
    CHECK(input.this_frame().released == 1);
    CHECK(get_look(input.this_frame()).x() == within(0.2, Command::look_step));
    const Command pending = input.pending();
    CHECK((pending.pressed & pending.released) == 1);
    CHECK(get_move(pending) == Vector2f(0, 1));
    CHECK(get_look(pending).x() == within(0.3, Command::look_step));
    input.add_frame(clock.advance(0.5 / 60), {0, 1}, still);
    CHECK(input.take() == pending);
    CHECK(input.pending() == Command{.move = {0, Command::full_stick}});
}

TEST_CASE("commands come back from their bytes, and bytes that are cut short are refused") {
    std::mt19937 random(2);
    const auto word = [&](auto& value) {
        if (random() % 2 == 0) value = static_cast<std::remove_reference_t<decltype(value)>>(random());
    };
    Command previous;
    for (int i = 0; i < 500; ++i) {
        Command command = previous;
        for (std::int8_t& axis : command.move) word(axis);
        for (std::int16_t& axis : command.look) word(axis);
        for (Buttons* buttons : {&command.held, &command.pressed, &command.released}) word(*buttons);
        for (std::int16_t& value : command.game) word(value);
        std::array<std::byte, max_command_bytes> bytes{};
        const std::size_t size = write_command(command, previous, bytes);
        Command read;
        REQUIRE(read_command(std::span(bytes).first(size - 1), previous, read) == 0);
        REQUIRE(read == Command{});
        REQUIRE(read_command(bytes, previous, read) == size);
        REQUIRE(read == command);
        REQUIRE(write_command(command, previous, std::span(bytes).first(size - 1)) == 0);
        previous = command;
    }
}

TEST_CASE("a repeated command is one byte, and a small turn of the mouse is three") {
    std::array<std::byte, max_command_bytes> bytes{};
    const Command run{.move = {0, 127}, .look = {100, -20}, .held = 2};
    CHECK(write_command(run, run, bytes) == 1);
    CHECK(write_command({.move = run.move, .look = {150, 10}, .held = 2}, run, bytes) == 3);
    bytes.fill(std::byte{0xFF});
    Command read;
    CHECK(read_command(bytes, run, read) == 0);
}

TEST_CASE("a curve changes a stick's length and keeps its direction") {
    const Vector2f half(0.3F, -0.4F);
    CHECK(length(Vector2f(apply_curve(half, 2) - half / 2)) < 1e-6F);
    CHECK(length(apply_curve({3, 4}, 3)) == within(1, 1e-6));
    CHECK(length(Vector2f(apply_curve(half, NAN) - half)) < 1e-6F);
    CHECK(apply_curve(still, 0.5F) == still);
    CHECK(apply_curve({NAN, 0}, 2) == still);
    const float lengths[] = {0, 0.1F, 0.3F, 1};
    CHECK(length(Vector2f(apply_curve(half, lengths) - half * 0.4F)) < 1e-6F);
    CHECK(length(apply_curve({0, 2}, lengths)) == within(1, 1e-6));
    CHECK(length(Vector2f(apply_curve(half, std::span(lengths).first(1)) - half)) < 1e-6F);
}

TEST_CASE("a tick takes only the look that lies before its end") {
    Clock clock;
    InputAccumulator input;
    input.add_frame(clock.advance(0.5 / 60), still, {0.01F, 0});
    input.add_frame(clock.advance(2.0 / 60), still, {0.4F, -0.2F});
    const Vector2f first = get_look(input.take());
    const Vector2f second = get_look(input.take());
    CHECK(first.x() == within(0.11, Command::look_step));
    CHECK(first.y() == within(-0.05, Command::look_step));
    CHECK(second.x() == within(0.2, Command::look_step));
    CHECK(input.pending_look().x() == within(0.1, Command::look_step));
}

TEST_CASE("a look of several turns in one frame arrives over several ticks") {
    InputAccumulator input;
    input.add_frame({}, still, {10, 0});
    input.add_frame({}, {NAN, 0}, {INFINITY, 0});
    double total = 0;
    for (int i = 0; i < 5; ++i) total += get_look(input.take()).x();
    CHECK(total == within(10, Command::look_step));
}

TEST_CASE("no command moves faster than a full stick") {
    Command command{.move = {-128, 127}};
    CHECK(length(get_move(command)) == within(1, 1e-6));
    set_move(command, {3e38F, 0});
    CHECK(get_move(command).x() == 1);
    set_move(command, {0.3F, -0.5F});
    CHECK(length(Vector2f(get_move(command) - Vector2f(0.3F, -0.5F))) < 0.006F);
    set_move(command, {NAN, 1});
    CHECK(length(get_move(command)) == 0);
    set_look(command, {0.5F, -100});
    CHECK(get_look(command).x() == within(0.5, Command::look_step));
    CHECK(get_look(command).y() == within(-pi, 2 * Command::look_step));
}

TEST_CASE("a 125 Hz mouse looks steady at 240 frames a second, half a window late") {
    constexpr double rate = 2;
    constexpr double frame = 1.0 / 240;
    LookSmoother smoother;
    double behind = 0;
    double lag = 0;
    double worst = 0;
    int empty_frames = 0;
    for (int i = 1; i <= 500; ++i) {
        const auto raw =
            static_cast<float>(reported_angle(i * frame, rate) - reported_angle((i - 1) * frame, rate));
        const float smooth = smoother.smooth({raw, 0}, frame).x();
        behind += raw - smooth;
        if (i <= 20) continue;
        empty_frames += raw == 0 ? 1 : 0;
        worst = std::max(worst, std::abs(smooth / frame / rate - 1));
        lag += behind / rate / 480;
    }
    CHECK(empty_frames == within(230, 5));
    CHECK(worst < 0.15);
    CHECK(lag == within(0.0125, frame));
}

TEST_CASE("jitter and hitches neither add rotation nor lose any") {
    const double frame_rate = GENERATE(240.0, 8000.0);
    std::mt19937 random(1);
    Clock clock;
    LookSmoother smoother;
    InputAccumulator input;
    double time = 0;
    double raw_total = 0;
    double smooth_total = 0;
    double tick_total = 0;
    for (int i = 0; i < 3000; ++i) {
        const double seconds =
            i % 100 == 99 ? 0.03 : (0.5 + static_cast<double>(random() % 1001) / 1000) / frame_rate;
        const auto raw =
            static_cast<float>(i < 2500 ? reported_angle(time + seconds, 2) - reported_angle(time, 2) : 0);
        time += seconds;
        const Vector2f smooth = smoother.smooth({raw, 0}, seconds);
        const Frame frame = clock.advance(seconds);
        input.add_frame(frame, still, smooth);
        raw_total += raw;
        smooth_total += smooth.x();
        for (std::uint32_t tick = 0; tick < frame.ticks; ++tick) tick_total += get_look(input.take()).x();
    }
    CHECK(raw_total > 2);
    CHECK(smooth_total == within(raw_total, 1e-5));
    CHECK(tick_total == within(raw_total, Command::look_step));
}

TEST_CASE("look smoothing can be off, and survives frames of no time") {
    CHECK(LookSmoother(0).smooth({1, 2}, 0.01) == Vector2f(1, 2));
    LookSmoother smoother;
    float total = smoother.smooth({NAN, 0}, NAN).x();
    for (int i = 0; i < 100; ++i) total += smoother.smooth({0.01F, 0}, i % 2 == 0 ? 0 : -1).x();
    CHECK(total == within(0, 1e-6));
    CHECK(smoother.smooth(still, 1).x() == within(1, 1e-5));
}

TEST_CASE("a radial dead zone keeps the direction and rescales the rest") {
    const Vector2f corner = apply_dead_zone({1, 1}, 0.2F);
    CHECK(length(corner) == within(1, 1e-6));
    CHECK(corner.x() == corner.y());
    const Vector2f part = apply_dead_zone({0.6F, 0.1F}, 0.2F);
    CHECK(length(part) == within(0.5103, 1e-4));
    CHECK(std::atan2(part.y(), part.x()) / degree == within(9.46, 0.005));
    CHECK(apply_dead_zone({0.1F, 0.1F}, 0.2F) == still);
    CHECK(apply_dead_zone(still, 0) == still);
    CHECK(apply_dead_zone({2, 0}, 1) == still);
    CHECK(apply_dead_zone({NAN, 1}, 0.2F) == still);
}

TEST_CASE("a step through a 0.1 s half-life is at 0.875 after 0.3 s, at any rate") {
    const int rate = GENERATE(30, 60, 120);
    const float dt = 1.0F / static_cast<float>(rate);
    Vector2f value = still;
    for (int i = 0; i < rate * 3 / 10; ++i) value = smooth_towards(value, {1, 0}, 0.1F, dt);
    CHECK(value.x() == within(0.875, 1e-4));
    CHECK(smooth_towards(value, {NAN, 0}, 0.1F, dt) == value);
    for (int i = 0; i < rate * 3; ++i) value = smooth_towards(value, still, 0.1F, dt);
    CHECK(value == still);
}

}  // namespace lope::test
