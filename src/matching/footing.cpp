#include "matching/footing.hpp"

#include "matching/motion.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

constexpr float footing_step = 1.0F / 60;

/// An ankle or a toe at one moment, in hip heights.
struct FootPoint {
    /// Above where the reference pose has it.
    float height = 0;
    float speed = 0;
};

/// For each side, the ankle and then the toe.
using FeetSample = std::array<std::array<FootPoint, 2>, 2>;

std::vector<FeetSample> sample_feet(const MatchingBody& body, const RawClip& clip) {
    const float duration = clip.keys.back().time;
    std::vector<JointTransform> model(body.standing.size());
    const std::array joints{body.ankles[0], body.toes[0], body.ankles[1], body.toes[1]};
    const auto points_at = [&](float time) {
        model_pose_at(clip, *body.skeleton, time, model);
        const RootMotion root = root_beyond(clip.tracks.root, clip.loop, duration, time);
        std::array<Vector3f, 4> points;
        for (std::size_t i = 0; i < points.size(); ++i) points[i] = carried(root, model[joints[i]].position);
        return points;
    };
    std::vector<FeetSample> samples(static_cast<std::size_t>(duration / footing_step) + 1);
    for (std::size_t at = 0; at < samples.size(); ++at) {
        const float time = static_cast<float>(at) * footing_step;
        const float from = clip.loop ? time - footing_step : std::max(time - footing_step, 0.0F);
        const float to = clip.loop ? time + footing_step : std::min(time + footing_step, duration);
        const auto before = points_at(from);
        const auto after = points_at(to);
        const auto now = points_at(time);
        for (std::size_t i = 0; i < joints.size(); ++i) {
            const float travel = length(Vector3f(after[i] - before[i]));
            samples[at][i / 2][i % 2] = {(now[i].y() - body.standing[joints[i]].position.y()) / body.size,
                                         to > from ? travel / ((to - from) * body.size) : 0};
        }
    }
    return samples;
}

/// The floor's height at one moment, and how far to believe it.
struct FloorSighting {
    float time = 0;
    float height = 0;
    float weight = 0;
};

/// A foot that is still, and the lower of the two, is on the floor. Captured toes often dip through it, so an
/// ankle that is nearly as low is the better witness.
std::vector<FloorSighting> sight_floor(std::span<const FeetSample> samples,
                                       const MatchingSettings& settings) {
    std::vector<FloorSighting> sightings;
    for (std::size_t at = 0; at < samples.size(); ++at) {
        const auto sole = [&](std::size_t side) {
            return std::min(samples[at][side][0].height,
                            samples[at][side][1].height + settings.contact_height);
        };
        const std::size_t side = sole(0) <= sole(1) ? 0 : 1;
        const auto& [ankle, toe] = samples[at][side];
        const float speed = std::min(ankle.speed, toe.speed);
        if (speed >= 2 * settings.contact_speed) continue;
        const float stillness = 1 / (1 + 10 * std::max(ankle.speed, toe.speed) / settings.contact_speed);
        sightings.push_back({static_cast<float>(at) * footing_step, sole(side), stillness * stillness});
    }
    return sightings;
}

/// A mean over about a stride. The kernel has long tails, so it bridges a leap.
float floor_at(std::span<const FloorSighting> sightings, float time) {
    constexpr std::ptrdiff_t reach = 180;
    constexpr float width = 0.4F;
    const std::ptrdiff_t middle =
        std::ranges::lower_bound(sightings, time, {}, &FloorSighting::time) - sightings.begin();
    float sum = 0;
    float total = 0;
    for (std::ptrdiff_t i = std::max<std::ptrdiff_t>(middle - reach, 0);
         i < std::min(middle + reach, std::ssize(sightings)); ++i) {
        const FloorSighting& sighting = sightings[static_cast<std::size_t>(i)];
        const float away = (sighting.time - time) / width;
        const float spread = 1 + away * away;
        const float weight = sighting.weight / (spread * spread * spread);
        sum += sighting.height * weight;
        total += weight;
    }
    return total > 0 ? sum / total : 0;
}

/// Pitches a foot about its ankle until the toe is no lower than it stands.
void raise_toe(const MatchingBody& body, std::size_t side, std::span<const JointTransform> model,
               std::span<JointTransform> local) {
    const JointTransform& ankle = model[body.ankles[side]];
    const Vector3f foot = model[body.toes[side]].position - ankle.position;
    const float drop = std::max(ankle.position.y(), body.standing[body.ankles[side]].position.y()) -
                       body.standing[body.toes[side]].position.y();
    const Vector3f heading = normalized(flatten(foot, Vector3f::UnitY()));
    if (-foot.y() <= drop || drop < 0 || length_squared(heading) == 0) return;
    const Vector3f wanted =
        heading * std::sqrt(std::max(length_squared(foot) - drop * drop, 0.0F)) - Vector3f(0, drop, 0);
    const Quaternionf turn = rotation_between(normalized(foot), normalized(wanted));
    Quaternionf& rotation = local[body.ankles[side]].rotation;
    rotation = normalized(compose(rotation, compose(inverse(ankle.rotation), compose(turn, ankle.rotation))));
}

/// Flips the runs of `value` that are shorter than `least`, but for those that the clip's ends cut short.
void drop_flickers(std::vector<bool>& planted, bool value, std::size_t least) {
    for (std::size_t start = 0, end = 0; start < planted.size(); start = end) {
        while (end < planted.size() && planted[end] == planted[start]) ++end;
        if (planted[start] != value || end - start >= least || start == 0 || end == planted.size()) continue;
        for (std::size_t i = start; i < end; ++i) planted[i] = !value;
    }
}

}  // namespace

void level_floor(const MatchingBody& body, const MatchingSettings& settings, RawClip& clip) {
    const std::vector<FloorSighting> sightings = sight_floor(sample_feet(body, clip), settings);
    std::vector<JointTransform> model(body.standing.size());
    for (RawKey& key : clip.keys) {
        // A loop's ends must stay alike.
        const float floor = floor_at(sightings, clip.loop ? clip.keys.back().time / 2 : key.time) * body.size;
        for (std::size_t i = 0; i < key.pose.size(); ++i) {
            if (body.skeleton->joints()[i].parent == Joint::no_parent) key.pose[i].position.y() -= floor;
        }
        local_to_model(*body.skeleton, key.pose, model);
        for (std::size_t side = 0; side < 2; ++side) raise_toe(body, side, model, key.pose);
    }
}

void mark_contacts(const MatchingBody& body, const MatchingSettings& settings, RawClip& clip) {
    const std::vector<FeetSample> samples = sample_feet(body, clip);
    const auto is_down = [&](const FootPoint& point) {
        return point.height < settings.contact_height && point.speed < settings.contact_speed;
    };
    for (std::size_t side = 0; side < 2; ++side) {
        ClipCurve curve{side == 0 ? "left_contact" : "right_contact", {}};
        if (std::ranges::count(clip.tracks.curves, curve.name, &ClipCurve::name) > 0) continue;
        std::vector<bool> planted;
        planted.reserve(samples.size());
        for (const FeetSample& sample : samples)
            planted.push_back(std::ranges::any_of(sample[side], is_down));
        drop_flickers(planted, false, 6);
        drop_flickers(planted, true, 2);
        for (std::size_t i = 0; i < planted.size(); ++i) {
            if (i > 0 && planted[i - 1] == planted[i] &&
                (i + 1 == planted.size() || planted[i + 1] == planted[i]))
                continue;
            const float time = std::min(static_cast<float>(i) * footing_step, clip.keys.back().time);
            curve.keys.push_back({time, planted[i] ? 1.0F : 0.0F});
        }
        clip.tracks.curves.push_back(std::move(curve));
    }
}

}  // namespace lope
