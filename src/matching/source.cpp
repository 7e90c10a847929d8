#include "core/suggest.hpp"
#include "matching/matcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

Transform as_transform(const RootMotion& place) {
    return {place.translation, axis_angle(Vector3f::UnitY(), place.yaw)};
}

/// The trajectory as a skeleton that is `offset` from the capsule sees it. One that is missing, or has a
/// number that is not finite, is empty, which asks to stand still.
Trajectory seen_from(const RootMotion& offset, const Trajectory* trajectory) {
    if (trajectory == nullptr || trajectory->size > Trajectory::capacity) return {};
    const Transform back = inverse(as_transform(offset));
    Trajectory seen = *trajectory;
    for (TrajectoryPoint& point : std::span(seen.points).first(seen.size)) {
        if (!std::isfinite(point.time) || !is_finite(point.position) || !is_finite(point.facing)) return {};
        point.position = transform_point(back, point.position);
        point.facing = rotate(back.rotation, point.facing);
    }
    return seen;
}

class MatchingSource final : public MotionSource {
public:
    using Memory = Matcher::Memory;

    MatchingSource(Matcher matcher, const Model& model)
        : matcher_(std::move(matcher)), reference_pose_(model.reference_pose) {
        const std::span<const Joint> joints = model.skeleton.joints();
        for (std::size_t i = 0; i < joints.size(); ++i) {
            if (joints[i].parent == Joint::no_parent) roots_.push_back(i);
        }
    }

    void enter(State state, SourceTick& tick) const override {
        auto& memory = state_at<Memory>(state, 0);
        memory = {};
        choose_frame(matcher_, memory, seen_from({}, tick.context.trajectory), tick);
        // A spawn has no trajectory yet, so the first tick chooses again.
        memory.fresh = tick.context.trajectory == nullptr;
    }

    void advance(State state, SourceTick& tick) const override {
        auto& memory = state_at<Memory>(state, 0);
        if (!(tick.dt > 1e-6F)) {
            memory.played = 0;
            memory.asked = {};
            return;
        }
        const bool has_moved = memory.since_search > 0;
        const Trajectory path = seen_from(memory.offset, tick.context.trajectory);
        const bool jumped = choose_frame(matcher_, memory, path, tick);
        if (jumped) tick.inertialise = matcher_.settings.transition;
        const RootMotion step = play_steered(matcher_, memory, path, tick, jumped && has_moved);
        memory.fresh = false;
        memory.since_search += tick.dt;

        // A capsule that makes this move leaves the offset as it is.
        RootMotion& offset = memory.offset;
        tick.root_motion = memory.asked = compose(compose(offset, step), inverse(offset));
        const float kept = decay(matcher_.settings.offset_half_life, tick.context.dt);
        offset = limited({offset.translation * kept, offset.yaw * kept});
    }

    void follow(State state, const RootMotion& moved) const override {
        auto& memory = state_at<Memory>(state, 0);
        // Until it has played, it has no move of its own to differ from the capsule's.
        if (memory.since_search == 0) return;
        memory.offset = limited(compose(compose(inverse(moved), memory.asked), memory.offset));
        memory.asked = {};
    }

    void pose(const Moment& moment, std::span<JointTransform> local) const override {
        const PlayingClip playing = clip(moment);
        if (playing.clip->joint_count() == 0) std::ranges::copy(reference_pose_, local.begin());
        playing.clip->sample(playing.time, local);

        const RootMotion& before = state_at<Memory>(moment.previous, 0).offset;
        const RootMotion& after = state_at<Memory>(moment.state, 0).offset;
        const Transform offset =
            as_transform({before.translation + (after.translation - before.translation) * moment.fraction,
                          before.yaw + wrap_angle(after.yaw - before.yaw) * moment.fraction});
        for (const std::size_t root : roots_) {
            local[root].position = transform_point(offset, local[root].position);
            local[root].rotation = compose(offset.rotation, local[root].rotation);
        }
    }

    PlayingClip clip(const Moment& moment) const override {
        const auto& now = state_at<Memory>(moment.state, 0);
        if (!(moment.fraction < 1)) return {&matcher_.clip(now), now.time};
        const auto& before = state_at<Memory>(moment.previous, 0);
        const Clip& clip = matcher_.clip(before);
        const float time = before.time + now.played * moment.fraction;
        const float end = clip.timing().duration;
        return {&clip, clip.timing().loop && time >= end ? time - end : std::min(time, end)};
    }

    std::string_view name_of(std::uint32_t subject) const override {
        for (const MatchingClip& each : matcher_.database.clips()) {
            for (const ClipEvent& event : each.clip.timing().tracks.events) {
                if (Key(event.name).hash == subject) return event.name;
            }
        }
        return {};
    }

private:
    RootMotion limited(const RootMotion& offset) const {
        const MotionMatching& settings = matcher_.settings;
        if (!is_finite(offset.translation) || !std::isfinite(offset.yaw)) return {};
        const Vector3f level = flatten(offset.translation, Vector3f::UnitY());
        const float yaw =
            std::clamp(wrap_angle(offset.yaw), -settings.max_offset_turn, settings.max_offset_turn);
        const bool is_none = length_squared(level) < 1e-14F;
        return {is_none ? Vector3f::Zero() : move_towards(Vector3f::Zero(), level, settings.max_offset),
                std::abs(yaw) < 1e-7F ? 0.0F : yaw};
    }

    Matcher matcher_;
    std::vector<JointTransform> reference_pose_;
    std::vector<std::size_t> roots_;
};

/// m. How high the figure's highest joint stands.
float figure_height(const Model& model) {
    std::vector<JointTransform> standing(model.skeleton.size());
    local_to_model(model.skeleton, model.reference_pose, standing);
    float height = 1e-6F;
    for (const JointTransform& joint : standing) height = std::max(height, joint.position.y());
    return height;
}

Errors bind_tag(Matcher& matcher, std::size_t index) {
    const TagFilter& filter = matcher.settings.tags[index];
    const std::string place = fmt::format("tags[{}]", index);
    if (filter.tag.empty())
        return filter.parameter.name.empty() ? Errors() : Errors{{"", place + ".tag", "is missing"}};
    Errors errors;
    matcher.tag_bits[index] = matcher.database.tag(filter.tag);
    if (matcher.tag_bits[index] == 0) {
        const std::span<const std::string> tags = matcher.database.tags();
        const std::vector<std::string> known(tags.begin(), tags.end());
        errors.push_back({"", place + ".tag", unknown_name("tag", filter.tag, known)});
    }
    if (filter.parameter.handle && filter.parameter.handle.type > ParameterType::trigger) {
        errors.push_back({"", place + ".parameter",
                          fmt::format("\"{}\" is not a switch or a number", filter.parameter.name)});
    }
    return errors;
}

}  // namespace

SourceResult MotionMatching::create(const Model& model) const {
    const Result<MatchingDatabase> found = find_database(model, database);
    if (!found) return found.errors();
    if (model.reference_pose.size() != model.skeleton.size())
        return Error{"", "", "the model's reference pose does not fit its skeleton"};
    Matcher matcher{.settings = *this, .database = *found, .least_reach = 0.25F * figure_height(model)};
    Errors errors;
    for (std::size_t i = 0; i < tags.size(); ++i) {
        for (Error& error : bind_tag(matcher, i)) errors.push_back(std::move(error));
    }
    if (!errors.empty()) return errors;
    return {std::make_shared<const MatchingSource>(std::move(matcher), model)};
}

}  // namespace lope
