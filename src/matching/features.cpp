#include "matching/features.hpp"

#include "matching/motion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

class FeatureList {
public:
    void add_joints(std::span<const JointFeature> joints, const Skeleton& skeleton) {
        for (std::size_t i = 0; i < joints.size(); ++i) {
            const JointFeature& wish = joints[i];
            const std::string place = fmt::format("joints[{}]", i);
            const Result<std::size_t> joint = find_joint(skeleton, wish.joint, "joint");
            if (!accept(joint.errors(), place) || !accept(check_fields(JointFeature::fields(), &wish), place))
                continue;
            const auto index = static_cast<std::uint32_t>(*joint);
            add({wish.joint + " position", FeatureKind::joint_position, index, 0, 0, 3}, wish.position,
                place);
            add({wish.joint + " velocity", FeatureKind::joint_velocity, index, 0, 0, 3}, wish.velocity,
                place);
        }
    }

    void add_times(std::span<const TrajectoryFeature> times) {
        if (times.size() > Trajectory::capacity) {
            errors_.push_back(
                {"", "trajectory",
                 fmt::format("has {} times, but the most is {}", times.size(), Trajectory::capacity)});
            return;
        }
        for (std::size_t i = 0; i < times.size(); ++i) {
            const TrajectoryFeature& wish = times[i];
            const std::string place = fmt::format("trajectory[{}]", i);
            if (!accept(check_fields(TrajectoryFeature::fields(), &wish), place)) continue;
            if (wish.time == 0 || (i > 0 && wish.time <= times[i - 1].time)) {
                errors_.push_back({"", place + ".time", "must be later than the one before, and not zero"});
                continue;
            }
            const std::string when = fmt::format(" at {:.3g} s", wish.time);
            add({"position" + when, FeatureKind::trajectory_position, 0, wish.time, 0, 2}, wish.position,
                place);
            add({"facing" + when, FeatureKind::trajectory_facing, 0, wish.time, 0, 2}, wish.facing, place);
        }
    }

    /// Shares the cost between the pose and the trajectory, and within each by the weights.
    Result<std::vector<MatchingFeature>> finish(float responsiveness) {
        if (!errors_.empty()) return errors_;
        if (features_.empty()) return Error{"", "joints", "every weight is zero, here and in the trajectory"};
        if (width_ > MatchingQuery::capacity) {
            return Error{"", "joints",
                         fmt::format("the features have {} values, but the most is {}", width_,
                                     MatchingQuery::capacity)};
        }
        float pose = 0;
        float path = 0;
        for (const MatchingFeature& feature : features_)
            (is_of_joint(feature) ? pose : path) += feature.scale;
        if (pose == 0 || path == 0) responsiveness = pose == 0 ? 1 : 0;
        for (MatchingFeature& feature : features_) {
            feature.scale = is_of_joint(feature) ? feature.scale / pose * (1 - responsiveness)
                                                 : feature.scale / path * responsiveness;
        }
        return features_;
    }

private:
    bool accept(const Errors& errors, const std::string& place) {
        for (Error& error : located(errors, "", place)) errors_.push_back(std::move(error));
        return errors.empty();
    }

    void add(MatchingFeature feature, float weight, const std::string& place) {
        if (weight == 0) return;
        if (is_of_joint(feature) && std::ranges::count(features_, feature.name, &MatchingFeature::name) > 0) {
            errors_.push_back({"", place, fmt::format("{} is matched twice", feature.name)});
        }
        feature.offset = width_;
        feature.scale = weight;
        width_ += feature.size;
        features_.push_back(std::move(feature));
    }

    std::vector<MatchingFeature> features_;
    std::uint32_t width_ = 0;
    Errors errors_;
};

/// A model-space pose, and where the root is then.
struct PlacedPose {
    std::vector<JointTransform> model;
    RootMotion root;
};

/// The means of a feature's values, and the sum of their variances.
std::pair<Vector3f, double> feature_spread(const MatchingData& data, const MatchingFeature& feature) {
    Vector3f means = Vector3f::Zero();
    double variance = 0;
    for (std::uint32_t axis = 0; axis < feature.size; ++axis) {
        const float* column = data.values.data() + feature.offset + axis;
        double count = 0;
        double sum = 0;
        double squares = 0;
        for (std::size_t frame = 0; frame < data.frames.size(); ++frame) {
            if (data.frames[frame].remaining < 0) continue;
            const double value = column[frame * data.width];
            count += 1;
            sum += value;
            squares += value * value;
        }
        const double mean = sum / count;
        means[axis] = static_cast<float>(mean);
        variance += std::max(squares / count - mean * mean, 0.0);
    }
    return {means, variance};
}

}  // namespace

Result<std::vector<MatchingFeature>> lay_out_features(const MatchingDescription& description,
                                                      const MatchingBody& body) {
    const std::span<const Joint> joints = description.skeleton.joints();
    const JointFeature usual_joints[] = {
        {joints[body.ankles[0]].name}, {joints[body.ankles[1]].name}, {joints[body.hips].name, 0, 1}};
    constexpr TrajectoryFeature usual_times[] = {{1.0F / 3}, {2.0F / 3}, {1}};
    FeatureList list;
    list.add_joints(
        description.joints.empty() ? std::span<const JointFeature>(usual_joints) : description.joints,
        description.skeleton);
    list.add_times(description.trajectory.empty() ? std::span<const TrajectoryFeature>(usual_times)
                                                  : description.trajectory);
    return list.finish(description.settings.responsiveness);
}

TrajectoryPoint root_seen_from(std::span<const RootKey> root, bool loop, float duration, float time,
                               float ahead) {
    const RootMotion here = root_beyond(root, loop, duration, time);
    const RootMotion there = root_beyond(root, loop, duration, time + ahead);
    const float turn = there.yaw - here.yaw;
    return {ahead,
            carried({Vector3f::Zero(), -here.yaw}, there.translation - here.translation),
            {lope::sin(turn), 0, lope::cos(turn)}};
}

void measure_frames(const RawClip& clip, std::uint32_t frame_count, MatchingData& data) {
    const float duration = clip.keys.back().time;
    constexpr float reach = 1.0F / 60;
    std::array<PlacedPose, 3> poses;
    const auto& [before, now, after] = poses;
    for (std::uint32_t frame = 0; frame < frame_count; ++frame) {
        const float time = static_cast<float>(frame) / data.frame_rate;
        const std::array times{clip.loop ? time - reach : std::max(time - reach, 0.0F), time,
                               clip.loop ? time + reach : std::min(time + reach, duration)};
        for (std::size_t i = 0; i < poses.size(); ++i) {
            poses[i].model.resize(data.skeleton.size());
            model_pose_at(clip, data.skeleton, times[i], poses[i].model);
            const TrajectoryPoint place =
                root_seen_from(clip.tracks.root, clip.loop, duration, time, times[i] - time);
            poses[i].root = {place.position, lope::atan2(place.facing.x(), place.facing.z())};
        }
        const float per_second = times[2] > times[0] ? 1 / (times[2] - times[0]) : 0;
        for (const MatchingFeature& feature : data.features) {
            Vector3f value = now.model[feature.joint].position;
            if (feature.kind == FeatureKind::joint_velocity) {
                value = (carried(after.root, after.model[feature.joint].position) -
                         carried(before.root, before.model[feature.joint].position)) *
                        per_second;
            } else if (!is_of_joint(feature)) {
                const TrajectoryPoint point =
                    root_seen_from(clip.tracks.root, clip.loop, duration, time, feature.time);
                const Vector3f& level =
                    feature.kind == FeatureKind::trajectory_position ? point.position : point.facing;
                value = {level.x(), level.z(), 0};
            }
            data.values.insert(data.values.end(), value.data(), value.data() + feature.size);
        }
    }
}

void normalise_features(float body_size, MatchingData& data) {
    for (MatchingFeature& feature : data.features) {
        const auto [mean, variance] = feature_spread(data, feature);
        // What hardly varies would otherwise have its noise, and any wish that differs, outweigh all else.
        const float least = 0.05F * (feature.kind == FeatureKind::trajectory_facing ? 1 : body_size);
        feature.mean = mean;
        feature.scale = std::sqrt(feature.scale) / std::max(static_cast<float>(std::sqrt(variance)), least);
        for (std::size_t frame = 0; frame < data.frames.size(); ++frame) {
            float* values = data.values.data() + frame * data.width + feature.offset;
            for (std::uint32_t axis = 0; axis < feature.size; ++axis)
                values[axis] = (values[axis] - feature.mean[axis]) * feature.scale;
        }
    }
}

}  // namespace lope
