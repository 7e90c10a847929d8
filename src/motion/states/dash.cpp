#include <lope/motion/states/dash.hpp>

#include "motion/states/steering.hpp"
#include "motion/states/tables.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

/// A SpeedCurve over a time of 1, scaled to cover a distance of 1. Past its end it keeps its last speed.
class DashProfile {
public:
    DashProfile(const MotionTick& tick, const SpeedCurve& curve)
        : start_(tick.value(curve.start)),
          peak_(tick.value(curve.peak)),
          end_(tick.value(curve.end)),
          knee_(tick.value(curve.peak_at)),
          area_(((start_ + peak_) * knee_ + (peak_ + end_) * (1 - knee_)) / 2) {}

    float speed(float time) const {
        if (time >= 1) return end_ / area_;
        if (time < knee_) return (start_ + (peak_ - start_) * time / knee_) / area_;
        return (peak_ + (end_ - peak_) * (time - knee_) / (1 - knee_)) / area_;
    }

    float distance(float time) const {
        if (time >= 1) return 1 + speed(time) * (time - 1);
        if (time < knee_) return (start_ / area_ + speed(time)) * time / 2;
        return ((start_ + peak_) / area_ * knee_ + (peak_ / area_ + speed(time)) * (time - knee_)) / 2;
    }

private:
    float start_;
    float peak_;
    float end_;
    float knee_;
    float area_;
};

}  // namespace

const FieldTable& SpeedCurve::fields() {
    static constexpr Field list[] = {
        LOPE_AMOUNT(SpeedCurve, start, "", "The speed at first"),
        LOPE_DIVISOR(SpeedCurve, peak, "", "The speed on the way"),
        LOPE_AMOUNT(SpeedCurve, end, "", "The speed at the end"),
        LOPE_SHARE(SpeedCurve, peak_at, "The share of the time at which the speed is `peak`"),
    };
    static constexpr auto table = make_table<SpeedCurve>(list);
    return table;
}

const FieldTable& DashState::Memory::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Memory, direction)};
    static constexpr auto table = make_table<Memory>(list);
    return table;
}

const FieldTable& DashState::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(DashState, aim, .help = "Which way it goes"),
        LOPE_AMOUNT(DashState, distance, "m", "How far it goes"),
        LOPE_DIVISOR(DashState, duration, "s", "How long it takes"),
        LOPE_FIELD(DashState, curve,
                   .help = "How its speed changes on the way. Only the ratios of the three speeds matter"),
    };
    return LOPE_FLAT_TABLE(DashState, list, handling);
}

Errors DashState::prepare(const Parameters& /*parameters*/) const {
    Errors errors = handling.check_settings();
    for (Error& error : aim.check_settings()) errors.push_back(std::move(error));
    return errors;
}

void DashState::enter(MotionTick& tick, Memory& memory) const {
    memory.direction = aim.in_world(tick);
    set_dynamic(tick, Vector3f::Zero());
}

void DashState::steer(MotionTick& tick, const Memory& memory) const {
    handling.apply(tick);
    const DashProfile profile(tick, curve);
    const float whole = tick.value(duration);
    const float from = tick.elapsed() / whole;
    const float to = (tick.elapsed() + tick.dt()) / whole;
    const Vector3f line = memory.direction * tick.value(distance);
    const Vector3f end = line * (profile.speed(to) / whole);
    glide(tick, start_for(tick, line * (profile.distance(to) - profile.distance(from)), end), end);
    face_travel_as(tick, memory.direction);
    if (to > 0.9999F) tick.complete();
}

const FieldTable& DodgeState::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(DodgeState, four_ways, .help = "Whether the stick is rounded to one of four ways"),
    };
    return LOPE_FLAT_TABLE(DodgeState, list, dash);
}

Errors DodgeState::prepare(const Parameters& parameters) const {
    return dash.prepare(parameters);
}

void DodgeState::enter(MotionTick& tick, Memory& memory) const {
    const Vector3f up = up_direction(tick.body());
    stop_flying(tick);
    set_dynamic(tick, up * dot(dynamic_of(tick), up));
    const Vector2f stick = get_move(tick.command());
    if (length(stick) < 0.1F) {
        memory.direction = dash.aim.in_world(tick);
    } else if (!four_ways) {
        memory.direction = normalized(tick.stick());
    } else if (std::abs(stick.y()) > std::abs(stick.x())) {
        memory.direction = heading_of(tick) * std::copysign(1.0F, stick.y());
    } else {
        memory.direction = cross(heading_of(tick), up) * std::copysign(1.0F, stick.x());
    }
}

void DodgeState::steer(MotionTick& tick, const Memory& memory) const {
    dash.steer(tick, memory);
}

}  // namespace lope
