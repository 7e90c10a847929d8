#include "animation/layer_run.hpp"

#include <algorithm>
#include <cmath>

// Moving the clips on, and the root motion that this makes.
namespace lope {
namespace {

/// The most cycles, and the most stretches between markers, that one tick plays. They bound its work.
constexpr double most_cycles = 1024;
constexpr int most_stretches = 4096;
/// A paused state takes so long that its phase stays put, but periods can still be averaged.
constexpr double slowest_rate = 1e-30;
/// m. A warp ignores a target that is further, so that its sums stay finite.
constexpr float farthest_target = 1e9F;

/// The seconds that a cycle of the state would take at a rate of 1, if all of it went as this stretch does.
inline double period_in(const BoundState& state, const BlendMix& mix, const Stretch* stretch) {
    struct Sum {
        double seconds = 0;
        double total = 0;
    };
    Sum in_step;
    Sum others;
    for (const auto& [point, weight] : mix) {
        const Timeline& timeline = state.timelines[point];
        if (timeline.period == 0) continue;
        double laps = timeline.laps;
        if (const std::vector<double>& knots = timeline.knots; stretch != nullptr && !knots.empty()) {
            laps = (knots[stretch->index + 1] - knots[stretch->index]) / (stretch->end - stretch->start);
        }
        const double seconds = weight * timeline.period * laps;
        if (timeline.phase_at == Timeline::in_step) {
            in_step = {in_step.seconds + seconds, in_step.total + weight};
        } else {
            others = {others.seconds + seconds, others.total + weight};
        }
    }
    // Clips that are out of step give the period only if no other has weight.
    if (in_step.total > 0) return in_step.seconds / in_step.total;
    return others.total > 0 ? others.seconds / others.total : 0;
}

double ground_speed(const BoundState& state, const BlendMix& mix) {
    const double period = period_in(state, mix, nullptr);
    // Clips that go different ways partly cancel. One that does not say which way goes with the rest.
    double x = 0;
    double z = 0;
    double unheaded = 0;
    for (const auto& [point, weight] : mix) {
        const Timeline& timeline = state.timelines[point];
        if (timeline.period == 0) continue;
        const bool in_step = timeline.phase_at == Timeline::in_step;
        const double speed =
            weight * timeline.stride * (in_step ? timeline.laps / period : 1 / timeline.period);
        x += speed * timeline.heading_x;
        z += speed * timeline.heading_z;
        if (timeline.heading_x == 0 && timeline.heading_z == 0) unheaded += speed;
    }
    return std::sqrt(x * x + z * z) + unheaded;
}

/// How one fade of a group goes until its next marker. The group moves in shared units: cycles, or stretches.
struct Leg {
    double unit = 1;  ///< In its phase.
    double seconds = 0;
    double units_left = most_cycles;
    double end = 0;
};

Leg leg_of(const BoundState& state, const FadeStep& step, Sync sync, double direction) {
    Leg leg{.end = step.to + direction * most_cycles};
    Stretch stretch{};
    // A state from outside may claim to be in step on markers that it lacks.
    const bool has_stretches = !state.markers.empty() && (state.has_knots || sync == Sync::markers);
    if (has_stretches) {
        stretch = stretch_at(state.markers, step.to, direction < 0);
        if (sync == Sync::markers) leg.unit = stretch.end - stretch.start;
        leg.end = direction < 0 ? stretch.start : stretch.end;
        leg.units_left = std::abs(leg.end - step.to) / leg.unit;
    }
    leg.seconds = period_in(state, step.mix, has_stretches ? &stretch : nullptr) * leg.unit /
                  std::max(std::abs(step.rate), slowest_rate);
    return leg;
}

/// Fades that are in step share one clock, whose period is blended as their poses are. Strides blend the same
/// way, so clips that each match the ground speed still match it together.
void move_group(const BoundLayer& layer, std::span<const Fade> fades, std::span<FadeStep> steps, double dt) {
    const Sync sync = fades.back().sync;
    const double direction = plays_backwards(layer.states[fades.back().state], steps.back().rate) ? -1 : 1;
    for (int round = 0; dt > 0 && round < most_stretches; ++round) {
        double seconds = 0;
        double total = 0;
        double units = most_cycles;
        Leg leg;
        for (std::size_t i = 0; i < fades.size(); ++i) {
            leg = leg_of(layer.states[fades[i].state], steps[i], sync, direction);
            seconds += fades[i].weight * leg.seconds;
            total += fades[i].weight;
            units = std::min(units, leg.units_left);
        }
        seconds = total > 0 ? seconds / total : leg.seconds;
        // A clip of no length is at its end at once.
        if (seconds == 0) units = std::min(units, 1.0);
        const bool is_last = seconds == 0 || units == most_cycles || units * seconds >= dt;
        if (units * seconds > dt) units = dt / seconds;
        dt = is_last ? 0 : dt - units * seconds;
        for (std::size_t i = 0; i < fades.size(); ++i) {
            if (fades.size() > 1) leg = leg_of(layer.states[fades[i].state], steps[i], sync, direction);
            steps[i].to = units >= leg.units_left ? leg.end : steps[i].to + direction * leg.unit * units;
        }
    }
}

/// The usual group: one fade, with no markers to stop at.
void move_alone(const BoundState& state, FadeStep& step, double dt) {
    const double seconds = period_in(state, step.mix, nullptr) / std::max(std::abs(step.rate), slowest_rate);
    // A clip of no length is at its end at once.
    const double cycles = seconds == 0 ? 1 : std::min(dt / seconds, most_cycles);
    if (dt > 0) step.to += plays_backwards(state, step.rate) ? -cycles : cycles;
}

inline void add_weighted(RootMotion& sum, const RootMotion& motion, float weight) {
    sum.translation += motion.translation * weight;
    sum.yaw += motion.yaw * weight;
}

/// The share of what was left of a window that a tick has covered.
float share_covered(float from, float to, float end) {
    return to >= end ? 1.0F : (to - from) / (end - from);
}

}  // namespace

double play_rate(const BoundState& state, const BlendMix& mix, ConstState parameters) {
    const ClipPlayback& playback = state.playback;
    double rate = playback.rate;
    if (playback.rate_parameter.handle) {
        const double speed = playback.match_speed ? ground_speed(state, mix) : 1.0;
        // A blend that stands still has no speed to match.
        if (speed > 1e-6) rate *= get_float(parameters, playback.rate_parameter.handle) / speed;
    }
    return std::clamp<double>(rate, playback.min_rate, playback.max_rate);
}

bool plays_backwards(const BoundState& state, double rate) {
    return rate < 0 || (rate == 0 && state.playback.rate < 0 && state.playback.min_rate < 0);
}

double progress(const BoundState& state, float phase, double rate) {
    if (state.is_empty()) return 1;
    if (!plays_backwards(state, rate) || state.source != nullptr || (phase == 0 && state.is_cycle()))
        return phase;
    return 1.0 - phase;
}

void LayerRun::steer(const BoundState& state, float keep) {
    std::uint32_t offset = state.memory_at;
    for (const Parameter parameter : {state.control.x.handle, state.control.y.handle}) {
        float& value = state_at<StoredFloat>(state_, offset).value;
        const float wanted = std::clamp(get_float(parameters_, parameter), -1e9F, 1e9F);
        const float gap = (value - wanted) * keep;
        value = std::abs(gap) < 1e-6F ? wanted : wanted + gap;
        offset += sizeof(StoredFloat);
    }
}

void LayerRun::move_clocks(std::span<FadeStep> steps) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
        const Fade& fade = slots_[i];
        const BoundState& state = state_of(fade);
        if (state.is_blend && !is_among(fade.state, i)) {
            steer(state, machine_.started ? decay(state.control.half_life, context_.dt) : 0.0F);
        }
        FadeStep& step = steps[i];
        state.mix(state_, step.mix);
        step.rate = play_rate(state, step.mix, parameters_);
        step.from = step.to = fade.phase;
    }
    choose_voices(steps);
    for (std::size_t first = 0, end = 0; first < steps.size(); first = end) {
        end = group_end(first);
        const BoundState& state = state_of(slots_[first]);
        if (state.timelines.empty()) continue;
        const std::size_t count = end - first;
        if (count == 1 && !state.has_knots && slots_[first].sync != Sync::markers) {
            move_alone(state, steps[first], context_.dt);
        } else {
            move_group(layer_, fades().subspan(first, count), steps.subspan(first, count), context_.dt);
        }
    }
    for (std::size_t i = 0; i < steps.size(); ++i) {
        Fade& fade = slots_[i];
        FadeStep& step = steps[i];
        const BoundState& state = state_of(fade);
        const double moved = step.to - step.from;
        const Settled settled = settle(step.to, state.wrap, moved);
        step.reached =
            progress(state, fade.phase, moved != 0 ? moved : step.rate) + std::abs(settled.place - step.from);
        step.to = settled.place;
        fade.phase = settled.phase;
    }
}

inline Pass LayerRun::pass_of(const Timeline& timeline, const FadeStep& step) const {
    if (timeline.phase_at == Timeline::in_step) return {timeline.place(step.from), timeline.place(step.to)};
    const double from = state_at<StoredFloat>(state_, timeline.phase_at).value;
    if (timeline.period == 0) return {from, from};
    return {from, settle(from + std::min(context_.dt / timeline.period, most_cycles), Wrap::loop).place};
}

inline RootMotion LayerRun::play_fade(std::size_t index, FadeStep& step) {
    Fade& fade = slots_[index];
    const BoundState& state = state_of(fade);
    if (fade.voice != Fade::silent) fire(fade, pass_of(state.timelines[fade.voice], step));
    RootMotion motion;
    for (const auto& [point, weight] : step.mix) {
        const Timeline& timeline = state.timelines[point];
        if (!layer_.moves_root || timeline.clip.timing().tracks.root.empty()) continue;
        add_weighted(motion, timeline.root_motion(pass_of(timeline, step)), weight * fade.weight);
    }
    if (!state.is_blend && !state.source) return motion;

    // What a state keeps for itself is moved on once, by the last of its fades.
    const auto is_twin = [&](const Fade& other) { return other.state == fade.state; };
    if (std::ranges::any_of(fades().subspan(index + 1), is_twin)) return motion;
    for (const Timeline& timeline : state.timelines) {
        if (timeline.phase_at == Timeline::in_step) continue;
        state_at<StoredFloat>(state_, timeline.phase_at).value =
            timeline.fraction(pass_of(timeline, step).to);
    }
    if (!state.source) return motion;
    float weight = 0;
    for (const Fade& other : fades()) weight += is_twin(other) ? other.weight : 0.0F;
    SourceTick tick = source_tick(fade, static_cast<float>(context_.dt * step.rate));
    tick.weight = weight * head_.weight;
    tick.muted = tick.muted || (weight == 0 && &fade != &top());
    state.source->advance(state_.subspan(state.memory_at, state.memory_size), tick);
    keep_answer(tick, fade);
    // A phase that has fallen has gone through its end.
    step.reached = fade.phase < step.from && tick.dt > 0 ? 1.0 : fade.phase;
    if (is_finite(tick.root_motion.translation) && std::isfinite(tick.root_motion.yaw)) {
        add_weighted(motion, tick.root_motion, weight);
    }
    return motion;
}

void LayerRun::play_fades(std::span<FadeStep> steps, RootMotion& motion) {
    RootMotion own;
    float covered = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        add_weighted(own, play_fade(i, steps[i]), 1);
        if (!state_of(slots_[i]).is_empty()) covered += slots_[i].weight;
    }
    if (!layer_.moves_root || head_.weight == 0) return;
    if (layer_.settings.blend == LayerBlend::override) {
        const float keep = std::max(1 - covered * head_.weight, 0.0F);
        motion = {motion.translation * keep, motion.yaw * keep};
    }
    add_weighted(motion, own, head_.weight);
    for (const BoundWarp& each : state_of(top()).warps) warp(each, steps.back(), motion);
}

// Each tick asks afresh where the rest of the clip would end, and takes its share of the miss. That makes up
// for a fade, a moving target and whatever held the character back, and the window's last tick takes all that
// is left.
void LayerRun::warp(const BoundWarp& warp, const FadeStep& step, RootMotion& motion) const {
    const Warp& settings = warp.settings;
    const Timeline& timeline = state_of(top()).timelines[0];
    // In a loop, it is the first window that had not ended as the tick began.
    const double cycle = timeline.wrap == Wrap::loop ? std::floor(step.from - settings.to) + 1 : 0.0;
    const double start = std::max<double>(step.from - cycle, settings.from);
    const double stop = std::min<double>(step.to - cycle, settings.to);
    if (stop <= start) return;

    const float duration = timeline.clip.timing().duration;
    const float from = static_cast<float>(start) * duration;
    const float to = static_cast<float>(stop) * duration;
    const float end = settings.to * duration;
    const auto share_of = [&](const ClipCurve& travel) {
        const float left = sample(travel, end) - sample(travel, from);
        return to < end && left > 0 ? (sample(travel, to) - sample(travel, from)) / left
                                    : share_covered(from, to, end);
    };
    const RootMotion rest = timeline.root_motion({step.to, cycle + settings.to});
    const Transform target =
        compose(inverse(context_.place), get_transform(parameters_, settings.target.handle));
    if (!(length_squared(target.position) <= farthest_target * farthest_target) ||
        !is_finite(target.rotation))
        return;

    RootMotion turned = motion;
    if (settings.yaw) {
        const Vector3f facing = rotate(target.rotation, Vector3f(0, 0, 1));
        const float miss = wrap_angle(atan2(facing.x(), facing.z()) - motion.yaw - rest.yaw);
        motion.yaw += miss * share_covered(from, to, end);
        // On average, the rest is walked with half of the turn that is still to come.
        turned.yaw = motion.yaw + miss * (1 - share_covered(from, to, end)) / 2;
    }
    const Vector3f miss = target.position - compose(turned, rest).translation;
    const float across = settings.horizontal ? share_of(warp.across) : 0.0F;
    const float up = settings.vertical ? share_of(warp.up) : 0.0F;
    motion.translation += Vector3f(miss.x() * across, miss.y() * up, miss.z() * across);
}

}  // namespace lope
