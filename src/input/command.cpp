#include <lope/input/accumulator.hpp>
#include <lope/input/command.hpp>

#include "input/finite.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

Vector2f within_unit_circle(const Vector2f& stick) {
    // In double, whose square of any float is finite.
    const double x = stick.x();
    const double y = stick.y();
    const double size = std::max(std::sqrt(x * x + y * y), 1.0);
    return {static_cast<float>(x / size), static_cast<float>(y / size)};
}

std::int16_t look_steps(double radians) {
    return static_cast<std::int16_t>(std::round(std::clamp(radians / Command::look_step, -32767.0, 32767.0)));
}

}  // namespace

const FieldTable& Command::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Command, move),     LOPE_FIELD(Command, look),
                                     LOPE_FIELD(Command, held),     LOPE_FIELD(Command, pressed),
                                     LOPE_FIELD(Command, released), LOPE_FIELD(Command, game)};
    static constexpr auto table = make_table<Command>(list);
    return table;
}

Vector2f get_move(const Command& command) {
    constexpr float full = Command::full_stick;
    // In whole steps, whose squares are exact. A motion graph asks several times in each tick.
    const Vector2f steps(command.move[0], command.move[1]);
    const float square = steps.x() * steps.x() + steps.y() * steps.y();
    return steps / (square > full * full ? std::sqrt(square) : full);
}

Vector2f get_look(const Command& command) {
    return {static_cast<float>(command.look[0]) * Command::look_step,
            static_cast<float>(command.look[1]) * Command::look_step};
}

void set_move(Command& command, const Vector2f& stick) {
    const Vector2f steps =
        within_unit_circle(finite_or_zero(stick)) * static_cast<float>(Command::full_stick);
    command.move = {static_cast<std::int8_t>(std::round(steps.x())),
                    static_cast<std::int8_t>(std::round(steps.y()))};
}

void set_look(Command& command, const Vector2f& radians) {
    const Vector2f angles = finite_or_zero(radians);
    command.look = {look_steps(angles.x()), look_steps(angles.y())};
}

void InputAccumulator::set_buttons(Buttons buttons, bool down) {
    const auto changed = static_cast<Buttons>(buttons & (down ? ~down_ : down_));
    down_ ^= changed;
    (down ? pressed_ : released_) |= changed;
    for (std::uint32_t i = 0; i < button_count; ++i) {
        if ((changed & (1U << i)) == 0) continue;
        // Changes alternate, so dropping a pair leaves the button's final position right.
        if (++waiting_changes_[i] > 2 * max_waiting_taps + 1) waiting_changes_[i] -= 2;
    }
}

void InputAccumulator::add_frame(const Frame& frame, const Vector2f& move, const Vector2f& look) {
    frame_ = frame;
    move_ = move;
    frame_look_ = finite_or_zero(look);
    pending_look_[0] += frame_look_.x();
    pending_look_[1] += frame_look_.y();

    this_frame_ = {.held = down_, .pressed = pressed_, .released = released_};
    set_move(this_frame_, move);
    set_look(this_frame_, look);
    pressed_ = released_ = 0;
}

Command InputAccumulator::take() {
    Command command;
    set_move(command, move_);

    double share_after_tick = 0;
    if (frame_.ticks > 0) {
        --frame_.ticks;
        const double time_after_tick = frame_.ticks + static_cast<double>(frame_.fraction);
        share_after_tick = time_after_tick < frame_.length ? time_after_tick / frame_.length : 1.0;
    }
    for (std::uint8_t axis = 0; axis < 2; ++axis) {
        command.look[axis] = look_steps(pending_look_[axis] - frame_look_[axis] * share_after_tick);
        pending_look_[axis] -= command.look[axis] * static_cast<double>(Command::look_step);
    }

    for (std::uint32_t i = 0; i < button_count; ++i) {
        const auto button = static_cast<Buttons>(1U << i);
        for (int taken = 0; taken < 2 && waiting_changes_[i] > 0; ++taken, --waiting_changes_[i]) {
            taken_ ^= button;
            ((taken_ & button) != 0 ? command.pressed : command.released) |= button;
        }
    }
    command.held = taken_;
    return command;
}

Command InputAccumulator::pending() const {
    InputAccumulator copy = *this;
    copy.frame_.ticks = 0;
    return copy.take();
}

Vector2f InputAccumulator::pending_look() const {
    return {static_cast<float>(pending_look_[0]), static_cast<float>(pending_look_[1])};
}

}  // namespace lope
