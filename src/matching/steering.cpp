#include "matching/matcher.hpp"

#include <algorithm>
#include <cmath>

// No clip goes exactly where the trajectory does. Steering compares the two a little way ahead, and closes
// the gap by turning, by playing faster or slower, and by stretching the root's move.
namespace lope {
namespace {

/// s. The play rate follows its goal this quickly, so that a jump does not jerk the limbs.
constexpr float rate_half_life = 0.08F;

/// How far the root goes in `seconds` from `time`. A loop comes round once at most.
RootMotion clip_travel(const ClipTiming& timing, float time, float seconds) {
    const std::span<const RootKey> root = timing.tracks.root;
    const RootMotion back = inverse(sample(root, time));
    const float end = time + seconds;
    if (!timing.loop || end <= timing.duration) return compose(back, sample(root, end));
    return compose(compose(back, sample(root, timing.duration)), sample(root, end - timing.duration));
}

/// Where a trajectory is at a time ahead. Past its end, it keeps its mean velocity and its last facing.
RootMotion wished_travel(const Trajectory& path, float time) {
    RootMotion before;
    float since = 0;
    for (const TrajectoryPoint& point : path) {
        if (point.time <= since) continue;
        const float turn = wrap_angle(atan2(point.facing.x(), point.facing.z()) - before.yaw);
        const float share = std::min((time - since) / (point.time - since), 1.0F);
        before = {before.translation + (point.position - before.translation) * share,
                  before.yaw + turn * share};
        if (point.time >= time) return before;
        since = point.time;
    }
    if (since > 0) before.translation *= time / since;
    return before;
}

Vector3f over_ground(const RootMotion& move) {
    return {move.translation.x(), 0, move.translation.z()};
}

/// A velocity to add to the clip's, and a share by which to change its length and direction.
struct Steering {
    float rate = 1;
    float turn = 0;  ///< rad/s.
    /// The root's velocity gains this much of itself, ahead and to its left.
    float ahead = 0;
    float aside = 0;
};

Steering steer(const Matcher& matcher, const Matcher::Memory& memory, const Trajectory& path) {
    const MotionMatching& settings = matcher.settings;
    const ClipTiming& timing = matcher.clip(memory).timing();
    const float left = timing.loop ? timing.duration : timing.duration - memory.time;
    const float time = std::min(settings.steer_time, left / memory.rate);
    if (path.size == 0 || !(time > 0.01F)) return {.rate = memory.rate};
    const RootMotion wish = wished_travel(path, time);
    const RootMotion own = clip_travel(timing, memory.time, time * memory.rate);

    Steering steering;
    // Near a clip's end the look ahead is short, which is no reason to hurry.
    steering.turn = std::clamp(wrap_angle(wish.yaw - own.yaw) / settings.steer_time, -settings.max_steer,
                               settings.max_steer);
    // An even turn swings the whole move by half as much.
    const Vector3f way = rotate(axis_angle(Vector3f::UnitY(), steering.turn * time / 2), over_ground(own));
    // The floor fades all this out for a clip that stands still, whose direction means nothing.
    const float slowest = 0.5F * matcher.least_reach * time;
    const float size = std::max(length_squared(way), slowest * slowest);
    const Vector3f gap = over_ground(wish) - way;
    steering.ahead = dot(gap, way) / size;
    steering.aside = cross(way, gap).y() / size;
    const float most = settings.max_rate_change;
    steering.rate = std::clamp(memory.rate * (1 + steering.ahead), 1 - most, 1 + most);
    if (length_squared(way) < size) steering.rate = 1 + (steering.rate - 1) * length_squared(way) / size;

    const float stretch = length(Vector2f(steering.ahead, steering.aside));
    if (stretch > settings.max_stretch) {
        steering.ahead *= settings.max_stretch / stretch;
        steering.aside *= settings.max_stretch / stretch;
    }
    return steering;
}

/// The share of the root's move that is kept. Data with no idle stands by replaying the end of a stop, whose
/// last creep would add up for ever.
float share_kept(const Matcher& matcher, const Trajectory& path, float speed) {
    const float reach = matcher.least_reach;
    if (matcher.settings.max_stretch == 0 || length(over_ground(wished_travel(path, 1))) > 0.1F * reach)
        return 1;
    return std::clamp(4 * speed / reach - 1, 0.0F, 1.0F);
}

void raise_events(const ClipTiming& timing, float from, float seconds, const SourceTick& tick) {
    const float to = from + seconds;
    for (const ClipEvent& event : timing.tracks.events) {
        const bool passed = event.time >= from && event.time < to;
        const bool came_round = timing.loop && event.time < to - timing.duration;
        if (event.duration == 0 && (passed || came_round)) tick.raise(event.name, event.value);
    }
}

/// Moves the clock on, never past what may be played, and returns the clip's own move.
RootMotion play_clip(const Matcher& matcher, Matcher::Memory& memory, const SourceTick& tick) {
    const ClipTiming& timing = matcher.clip(memory).timing();
    const float room = std::clamp(matcher.remaining(memory), 0.0F, timing.duration);
    memory.played = std::min(tick.dt * memory.rate, room);
    if (memory.played < 1e-6F) memory.played = 0;
    raise_events(timing, memory.time, memory.played, tick);
    const RootMotion move = clip_travel(timing, memory.time, memory.played);
    memory.time += memory.played;
    if (timing.loop && memory.time >= timing.duration) memory.time -= timing.duration;
    return move;
}

}  // namespace

RootMotion play_steered(const Matcher& matcher, Matcher::Memory& memory, const Trajectory& path,
                        const SourceTick& tick, bool jumped) {
    const float dt = tick.dt;
    const Steering steering = steer(matcher, memory, path);
    const float lag = (memory.rate - steering.rate) * decay(rate_half_life, dt);
    memory.rate = steering.rate + lag;

    const RootMotion move = play_clip(matcher, memory, tick);
    const Vector3f level = over_ground(move);
    const Vector3f stretch = level * steering.ahead + cross(Vector3f::UnitY(), level) * steering.aside;
    const Vector3f creep = (level + stretch) * (1 - share_kept(matcher, path, length(level) / dt));
    const RootMotion velocity{(move.translation + stretch - creep) / dt, move.yaw / dt + steering.turn};

    // The root is inertialised here, and not with the joints, since the character may move by it.
    RootMotion& inertia = memory.inertia;
    if (jumped)
        inertia = {memory.velocity.translation - velocity.translation, memory.velocity.yaw - velocity.yaw};
    const float kept = decay(matcher.settings.transition / 4, dt);
    inertia = {inertia.translation * kept, inertia.yaw * kept};
    if (length_squared(inertia.translation) + inertia.yaw * inertia.yaw < 1e-12F) inertia = {};
    memory.velocity = {velocity.translation + inertia.translation, velocity.yaw + inertia.yaw};
    return {memory.velocity.translation * dt, memory.velocity.yaw * dt};
}

}  // namespace lope
