#include "core/suggest.hpp"
#include "matching/features.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

constexpr std::string_view database_kind = "matching database";

/// Straight between the points and the origin at time zero, and at a steady velocity beyond them.
TrajectoryPoint trajectory_point_at(const Trajectory& trajectory, float time) {
    std::array<TrajectoryPoint, Trajectory::capacity + 1> points;
    const std::span<const TrajectoryPoint> given(trajectory.points.data(),
                                                 std::min(trajectory.size, Trajectory::capacity));
    std::size_t count = 0;
    for (const TrajectoryPoint& point : given) {
        if (point.time == time) return point;
        if (point.time < 0) points[count++] = point;
    }
    if (std::ranges::count(given, 0.0F, &TrajectoryPoint::time) == 0) points[count++] = {};
    for (const TrajectoryPoint& point : given) {
        if (!(point.time < 0)) points[count++] = point;
    }
    if (count == 1) return points[0];
    std::size_t next = 1;
    while (next + 1 < count && points[next].time < time) ++next;
    const TrajectoryPoint& from = points[next - 1];
    const TrajectoryPoint& to = points[next];
    if (to.time == from.time) return to;
    const float share = (time - from.time) / (to.time - from.time);
    const float heading = lope::atan2(from.facing.x(), from.facing.z());
    const float turn = wrap_angle(lope::atan2(to.facing.x(), to.facing.z()) - heading);
    const float yaw = heading + turn * std::clamp(share, 0.0F, 1.0F);
    return {time, from.position + (to.position - from.position) * share, {lope::sin(yaw), 0, lope::cos(yaw)}};
}

bool same_joints(const Skeleton& a, const Skeleton& b) {
    return std::ranges::equal(a.joints(), b.joints(), [](const Joint& one, const Joint& other) {
        return one.name == other.name && one.parent == other.parent;
    });
}

}  // namespace

MatchingDatabase MatchingDatabase::without_keys() const {
    auto data = std::make_shared<MatchingData>(*data_);
    for (MatchingClip& each : data->clips) each.clip = each.clip.without_keys();
    MatchingDatabase database;
    database.data_ = std::move(data);
    return database;
}

std::span<const JointTransform> MatchingDatabase::reference_pose() const {
    return data_->reference_pose;
}

const Skeleton& MatchingDatabase::skeleton() const {
    return data_->skeleton;
}

std::span<const MatchingClip> MatchingDatabase::clips() const {
    return data_->clips;
}

std::span<const MatchingFrame> MatchingDatabase::frames() const {
    return data_->frames;
}

float MatchingDatabase::frame_rate() const {
    return data_->frame_rate;
}

std::uint32_t MatchingDatabase::frame_at(std::uint32_t clip, float time) const {
    if (clip >= data_->clips.size()) return Match::none;
    const MatchingClip& found = data_->clips[clip];
    const ClipTiming& timing = found.clip.timing();
    const auto last = static_cast<float>(found.frame_count - 1);
    if (timing.loop && timing.duration > 0) {
        time -= std::floor(time / timing.duration) * timing.duration;
        if (timing.duration - time < time - last / data_->frame_rate) time = 0;
    }
    const float nearest = std::floor(time * data_->frame_rate + 0.5F);
    return found.first_frame + (nearest > 0 ? static_cast<std::uint32_t>(std::min(nearest, last)) : 0);
}

std::span<const std::string> MatchingDatabase::tags() const {
    return data_->tags;
}

std::uint32_t MatchingDatabase::tag(Key name) const {
    for (std::size_t i = 0; i < data_->tags.size(); ++i) {
        if (Key(data_->tags[i]) == name) return 1U << i;
    }
    return 0;
}

std::span<const MatchingFeature> MatchingDatabase::features() const {
    return data_->features;
}

std::span<const float> MatchingDatabase::values(std::uint32_t frame) const {
    if (frame >= data_->frames.size()) return {};
    return {data_->values.data() + std::size_t{frame} * data_->width, data_->width};
}

Trajectory MatchingDatabase::trajectory(std::uint32_t frame) const {
    Trajectory result;
    if (frame >= data_->frames.size()) return result;
    const MatchingFrame& place = data_->frames[frame];
    const ClipTiming& timing = data_->clips[place.clip].clip.timing();
    for (const MatchingFeature& feature : data_->features) {
        if (is_of_joint(feature) || result.size == Trajectory::capacity) continue;
        if (result.size > 0 && result.points[result.size - 1].time == feature.time) continue;
        result.points[result.size++] =
            root_seen_from(timing.tracks.root, timing.loop, timing.duration, place.time, feature.time);
    }
    return result;
}

MatchingQuery MatchingDatabase::query(std::uint32_t frame, const Trajectory& trajectory) const {
    MatchingQuery result;
    std::ranges::copy(values(frame), result.values.begin());
    TrajectoryPoint point;
    for (const MatchingFeature& feature : data_->features) {
        if (is_of_joint(feature)) continue;
        if (point.time != feature.time) point = trajectory_point_at(trajectory, feature.time);
        point.time = feature.time;
        const Vector3f& wish =
            feature.kind == FeatureKind::trajectory_position ? point.position : point.facing;
        result.values[feature.offset] = (wish.x() - feature.mean.x()) * feature.scale;
        result.values[feature.offset + 1] = (wish.z() - feature.mean.y()) * feature.scale;
    }
    return result;
}

float MatchingDatabase::cost(const MatchingQuery& query, std::uint32_t frame) const {
    if (frame >= data_->frames.size()) return Match().cost;
    return data_->cost(query, frame);
}

void MatchingDatabase::feature_costs(const MatchingQuery& query, std::uint32_t frame,
                                     std::span<float> costs) const {
    const std::span<const float> own = values(frame);
    for (std::size_t i = 0; i < std::min(costs.size(), data_->features.size()); ++i) {
        const MatchingFeature& feature = data_->features[i];
        costs[i] = own.empty() ? Match().cost
                               : squared_distance(&query.values[feature.offset],
                                                  own.subspan(feature.offset, feature.size));
    }
}

Status attach(Model& model, std::string name, const MatchingDatabase& database) {
    const std::string place = fmt::format(R"(database "{}")", name);
    if (name.empty()) return Error{"", place, "has no name"};
    if (find_database(model, name)) return Error{"", place, "the model has one of that name"};
    if (!same_joints(model.skeleton, database.skeleton()))
        return Error{"", place, "its skeleton is not the model's"};
    model.attachments.push_back(
        {std::string(database_kind), std::move(name), std::make_shared<const MatchingDatabase>(database)});
    return success;
}

Result<MatchingDatabase> find_database(const Model& model, std::string_view name) {
    std::vector<std::string> known;
    const MatchingDatabase* found = nullptr;
    for (const ModelAttachment& attachment : model.attachments) {
        if (attachment.kind != database_kind) continue;
        known.push_back(attachment.name);
        if (name.empty() || attachment.name == name)
            found = static_cast<const MatchingDatabase*>(attachment.data.get());
    }
    if (known.empty()) return Error{"", "database", "the model has no matching database"};
    if (!found) return Error{"", "database", unknown_name("database", name, known)};
    if (name.empty() && known.size() > 1) return Error{"", "database", "the model has several, so name one"};
    return *found;
}

}  // namespace lope
