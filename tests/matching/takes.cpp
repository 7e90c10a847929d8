#include "matching/takes.hpp"

#include "mannequin/mannequin.hpp"

#include <cmath>

namespace lope::test {
namespace {

Transform as_transform(const RootMotion& motion) {
    return {motion.translation, axis_angle(Vector3f::UnitY(), motion.yaw)};
}

}  // namespace

MatchingDescription no_takes() {
    const Model model = examples::make_mannequin();
    return {model.skeleton, model.reference_pose, {}};
}

RawClip mannequin_clip(std::string_view name) {
    return unpack(*examples::make_mannequin().find_clip(name));
}

RawClip captured(std::string_view name, float seconds, const Transform& start) {
    const Clip clip = *examples::make_mannequin().find_clip(name);
    const ClipTiming& timing = clip.timing();
    RawClip take{std::string(name), {}};
    for (long i = 0; i <= std::lround(seconds * 60); ++i) {
        RawKey key{static_cast<float>(i) / 60, std::vector<JointTransform>(clip.joint_count())};
        RootMotion root;
        float time = key.time;
        while (time >= timing.duration) {
            root = compose(root, sample(timing.tracks.root, timing.duration));
            time -= timing.duration;
        }
        clip.sample(time, key.pose);
        const Transform place = compose(start, as_transform(compose(root, sample(timing.tracks.root, time))));
        key.pose[0].position = transform_point(place, key.pose[0].position);
        key.pose[0].rotation = compose(place.rotation, key.pose[0].rotation);
        take.keys.push_back(std::move(key));
    }
    return take;
}

RawClip gliding(float seconds, float speed, float turn_rate) {
    const std::vector<JointTransform> pose = no_takes().reference_pose;
    RawClip take{"glide", {{0, pose}, {seconds, pose}}};
    constexpr int steps = 120;
    for (int i = 0; i <= steps; ++i) {
        const float time = i == steps ? seconds : seconds * static_cast<float>(i) / steps;
        const float yaw = turn_rate * time;
        const Vector3f place =
            turn_rate == 0 ? Vector3f(0, 0, speed * time)
                           : Vector3f(Vector3f(1 - std::cos(yaw), 0, std::sin(yaw)) * speed / turn_rate);
        take.tracks.root.push_back({time, {place, yaw}});
    }
    return take;
}

MatchingDescription scaled(MatchingDescription description, float factor) {
    std::vector<Joint> joints(description.skeleton.joints().begin(), description.skeleton.joints().end());
    for (Joint& joint : joints) joint.rest.position *= factor;
    description.skeleton = *Skeleton::create(joints);
    for (JointTransform& joint : description.reference_pose) joint.position *= factor;
    for (MatchingTake& take : description.takes) {
        take.clip.speed *= factor;
        for (RootKey& key : take.clip.tracks.root) key.motion.translation *= factor;
        for (RawKey& key : take.clip.keys) {
            for (JointTransform& joint : key.pose) joint.position *= factor;
        }
    }
    return description;
}

Trajectory going(const Vector3f& velocity) {
    Trajectory trajectory;
    for (const float time : {1.0F / 3, 2.0F / 3, 1.0F})
        trajectory.points[trajectory.size++] = {time, velocity * time};
    return trajectory;
}

Vector3f joint_at(const MatchingDatabase& database, std::size_t clip, float time, std::string_view joint) {
    const Clip& played = database.clips()[clip].clip;
    std::vector<JointTransform> pose(database.skeleton().size());
    played.sample(time, pose);
    local_to_model(database.skeleton(), pose, pose);
    const std::size_t index = database.skeleton().find(joint).value_or(0);
    return transform_point(as_transform(sample(played.timing().tracks.root, time)), pose[index].position);
}

}  // namespace lope::test
