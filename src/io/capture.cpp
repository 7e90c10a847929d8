#include "io/capture.hpp"

#include "io/clip_edits.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lope {
namespace {

/// In m/s. A take that is slower is standing, and its drift has no direction worth keeping.
constexpr float least_capture_speed = 0.1F;
/// A take that travels within this of where its hips face is going straight ahead.
constexpr float straight_ahead = 30 * degree;
/// A loop that climbs less steeply than this was captured on a floor that is meant to be level.
constexpr float steepest_studio_floor = 5 * degree;

/// Measures and moves the poses of one skeleton.
class Figure {
public:
    Figure(const Skeleton& skeleton, const CaptureJoints& joints)
        : skeleton_(skeleton), joints_(joints), model_(skeleton.size()) {}

    /// The measures below are of the pose that was given here last.
    const Figure& in(std::span<const JointTransform> local) {
        local_to_model(skeleton_, local, model_);
        return *this;
    }

    /// Midway between the hip joints.
    Vector3f centre() const { return (at(joints_.hips[0]) + at(joints_.hips[1])) * 0.5F; }
    /// Level, and not of unit length. A capture's root may have any axes, so this comes from positions.
    Vector3f facing() const { return cross(at(joints_.hips[0]) - at(joints_.hips[1]), Vector3f::UnitY()); }
    float ankle_height(std::size_t side) const { return at(joints_.ankles[side]).y(); }
    float toe_height(std::size_t side) const { return at(joints_.toes[side]).y(); }

    void move(std::span<JointTransform> local, const Transform& by) const {
        for (std::size_t i = 0; i < local.size(); ++i) {
            if (skeleton_.joints()[i].parent != Joint::no_parent) continue;
            local[i].position = transform_point(by, local[i].position);
            local[i].rotation = compose(by.rotation, local[i].rotation);
        }
    }

    /// Turns an ankle just enough that its toe is no lower than `least`.
    void lift_toe(std::span<JointTransform> local, std::size_t side, float least) {
        if (in(local).toe_height(side) >= least) return;
        const std::size_t ankle = joints_.ankles[side];
        const Vector3f foot = at(joints_.toes[side]) - at(ankle);
        const float size = length(foot);
        if (size == 0) return;
        const float rise = std::min((least - ankle_height(side)) / size, 0.0F);
        const Vector3f heading = normalized(flatten(foot, Vector3f::UnitY()), Vector3f::UnitZ());
        const Vector3f lifted = heading * std::sqrt(std::max(1 - rise * rise, 0.0F)) + Vector3f(0, rise, 0);
        const Quaternionf& now = model_[ankle].rotation;
        const Quaternionf wanted = compose(rotation_between(foot / size, lifted), now);
        local[ankle].rotation = compose(local[ankle].rotation, compose(inverse(now), wanted));
    }

private:
    const Vector3f& at(std::size_t joint) const { return model_[joint].position; }

    const Skeleton& skeleton_;
    const CaptureJoints& joints_;
    std::vector<JointTransform> model_;
};

float heading_of(const Vector3f& direction) {
    return lope::atan2(direction.x(), direction.z());
}

float fraction_through(const RawClip& take, const RawKey& key) {
    return key.time > 0 ? key.time / take.keys.back().time : 0.0F;
}

Vector3f travel_of(Figure& figure, const RawClip& take) {
    const Vector3f start = figure.in(take.keys.front().pose).centre();
    return figure.in(take.keys.back().pose).centre() - start;
}

/// The two ends meet halfway. The difference is spread over the whole take, which disturbs velocities least.
void close_seam(RawClip& take) {
    const std::vector<JointTransform> first = take.keys.front().pose;
    const std::vector<JointTransform> last = take.keys.back().pose;
    for (std::size_t i = 0; i < first.size(); ++i) {
        const Vector3f turn = to_rotation_vector(compose(first[i].rotation, inverse(last[i].rotation)));
        for (RawKey& key : take.keys) {
            const float amount = fraction_through(take, key) - 0.5F;
            JointTransform& joint = key.pose[i];
            joint.rotation = compose(from_rotation_vector(turn * amount), joint.rotation);
            joint.position += (first[i].position - last[i].position) * amount;
            joint.scale += (first[i].scale - last[i].scale) * amount;
        }
    }
    take.keys.back().pose = take.keys.front().pose;
}

/// The floor is found from the ankles, since captured toes often dip through it. Those are then lifted.
void set_on_floor(Figure& figure, std::span<const JointTransform> reference, RawClip& take) {
    std::array<float, 2> gaps{};
    for (std::size_t side = 0; side < 2; ++side) {
        float lowest = std::numeric_limits<float>::max();
        for (const RawKey& key : take.keys) lowest = std::min(lowest, figure.in(key.pose).ankle_height(side));
        gaps[side] = figure.in(reference).ankle_height(side) - lowest;
    }
    // In a loop both feet come down, so each measures the floor. Otherwise only the lower is known to.
    const float lift = take.loop ? (gaps[0] + gaps[1]) / 2 : std::max(gaps[0], gaps[1]);
    for (RawKey& key : take.keys) figure.move(key.pose, {{0, lift, 0}});
    for (std::size_t side = 0; side < 2; ++side) {
        const float standing = figure.in(reference).toe_height(side);
        for (RawKey& key : take.keys) figure.lift_toe(key.pose, side, standing);
    }
}

}  // namespace

std::vector<JointTransform> stand_at_origin(const Skeleton& skeleton, const CaptureJoints& joints,
                                            std::vector<JointTransform> pose, float ankle_height) {
    Figure figure(skeleton, joints);
    figure.move(pose, {.rotation = axis_angle(Vector3f::UnitY(), -heading_of(figure.in(pose).facing()))});
    Vector3f base = figure.in(pose).centre();
    base.y() = (figure.ankle_height(0) + figure.ankle_height(1)) / 2 - ankle_height;
    figure.move(pose, {-base});
    return pose;
}

void straighten_take(const Skeleton& skeleton, const CaptureJoints& joints, RawClip& take) {
    Figure figure(skeleton, joints);
    Vector3f facing = Vector3f::Zero();
    for (const RawKey& key : take.keys) facing += figure.in(key.pose).facing();
    float heading = heading_of(facing);
    Quaternionf level = Quaternionf::Identity();

    const Vector3f travel = travel_of(figure, take);
    const Vector3f along = flatten(travel, Vector3f::UnitY());
    const float duration = take.keys.back().time;
    take.speed = 0;
    if (duration > 0 && length(along) >= least_capture_speed * duration) {
        take.speed = length(along) / duration;
        // Hips are seldom square to the path, and it is the path that planted feet must follow.
        if (std::abs(wrap_angle(heading_of(along) - heading)) < straight_ahead) heading = heading_of(along);
        // A loop ends in the pose that it began with, so whatever height it gains is the floor's.
        if (take.loop && std::abs(travel.y()) < length(along) * lope::tan(steepest_studio_floor)) {
            level = rotation_between(normalized(travel), normalized(along));
        }
    }
    const Transform turn{.rotation = compose(axis_angle(Vector3f::UnitY(), -heading), level)};
    for (RawKey& key : take.keys) figure.move(key.pose, turn);
}

void remove_steady_travel(const Skeleton& skeleton, const CaptureJoints& joints, RawClip& take) {
    Figure figure(skeleton, joints);
    const Vector3f travel = travel_of(figure, take);
    Vector3f sum = Vector3f::Zero();
    for (const RawKey& key : take.keys)
        sum += figure.in(key.pose).centre() - travel * fraction_through(take, key);
    const Vector3f start = sum / static_cast<float>(take.keys.size());
    for (RawKey& key : take.keys) {
        figure.move(key.pose, {-flatten(start + travel * fraction_through(take, key), Vector3f::UnitY())});
    }
}

void settle_take(const Skeleton& skeleton, const CaptureJoints& joints,
                 std::span<const JointTransform> reference, bool airborne, RawClip& take) {
    Figure figure(skeleton, joints);
    if (take.loop) close_seam(take);
    if (!airborne) {
        set_on_floor(figure, reference, take);
        return;
    }
    const Vector3f standing = figure.in(reference).centre();
    for (RawKey& key : take.keys) figure.move(key.pose, {standing - figure.in(key.pose).centre()});
}

float planted_speed(const Skeleton& skeleton, const CaptureJoints& joints, const RawClip& clip) {
    // Keys may be far apart, or uneven, and each moment should count alike.
    constexpr std::size_t steps = 240;
    const float step = clip.keys.back().time / steps;
    if (!(step > 0)) return 0;
    std::vector<std::vector<JointTransform>> poses;
    for (std::size_t i = 0; i <= steps; ++i) {
        poses.push_back(raw_pose_at(clip, step * static_cast<float>(i)));
        local_to_model(skeleton, poses.back(), poses.back());
    }
    const float leg =
        length(Vector3f(poses[0][joints.hips[0]].position - poses[0][joints.ankles[0]].position));
    std::vector<float> speeds;
    for (const std::size_t joint : {joints.ankles[0], joints.ankles[1], joints.toes[0], joints.toes[1]}) {
        float lowest = std::numeric_limits<float>::max();
        for (const auto& pose : poses) lowest = std::min(lowest, pose[joint].position.y());
        for (std::size_t i = 1; i <= steps; ++i) {
            const Vector3f& from = poses[i - 1][joint].position;
            const Vector3f& to = poses[i][joint].position;
            if (std::max(from.y(), to.y()) > lowest + 0.02F * leg) continue;
            speeds.push_back(length(flatten(to - from, Vector3f::UnitY())) / step);
        }
    }
    std::sort(speeds.begin(), speeds.end());
    return speeds.empty() ? 0 : speeds[speeds.size() / 2];
}

}  // namespace lope
