// Chooses how each track is kept: as a constant, in 16 bits or as floats.
//
// The error is bounded, not sampled, so the bound holds between keys too. A track's cost is the furthest that
// its error can move any joint in model space. A joint is off by at most the sum of the costs of its own
// tracks and its ancestors'. While the largest such sum is over the tolerance, its dearest track is refined.
#include "pose/packed_keys.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lope {
namespace {

enum class Form : std::uint8_t { constant, coarse, exact };

struct PackingTrack {
    std::size_t joint = 0;
    /// The first of its floats in the joint. Zero for the rotation.
    std::size_t field = 0;
    float origin = 0;
    float step = 0;
    /// For each form, in radians or the channel's own unit.
    std::array<float, 3> errors{};
    /// Model-space distance for each unit of error.
    float lever = 0;
    Form form = Form::constant;

    float cost() const {
        const float error = errors[static_cast<std::size_t>(form)];
        return error == 0 ? 0 : error * lever;
    }
};

constexpr std::array<std::size_t, 7> track_fields = {0, 4, 5, 6, 8, 9, 10};

float channel_of(const JointTransform& joint, std::size_t field) {
    const auto axis = static_cast<Eigen::Index>(field % 4);
    return field < scale_float ? joint.position[axis] : joint.scale[axis];
}

float nearest_step(float value) {
    return std::clamp(std::floor(value + 0.5F), -full_scale, full_scale);
}

Quaternionf in_steps(const Quaternionf& q) {
    return {nearest_step(q.w() * full_scale), nearest_step(q.x() * full_scale),
            nearest_step(q.y() * full_scale), nearest_step(q.z() * full_scale)};
}

float in_steps(float value, const PackingTrack& track) {
    return track.step == 0 ? 0 : nearest_step((value - track.origin) / track.step);
}

/// Of `a` from `b` times `factor`, as 4-vectors. For near rotations it is half the angle between them.
float chord(const Quaternionf& a, const Quaternionf& b, float factor = 1) {
    const Quaternionf gap(a.w() - b.w() * factor, a.x() - b.x() * factor, a.y() - b.y() * factor,
                          a.z() - b.z() * factor);
    return std::sqrt(dot(gap, gap));
}

/// One joint's rotations, each of unit length and with the sign that is nearer the one before.
std::vector<Quaternionf> steady_rotations(std::span<const RawKey> keys, std::size_t joint) {
    std::vector<Quaternionf> rotations;
    rotations.reserve(keys.size());
    for (const RawKey& key : keys) {
        const Quaternionf q = made_unit(key.pose[joint].rotation);
        const bool flip = !rotations.empty() && dot(q, rotations.back()) < 0;
        rotations.push_back(flip ? Quaternionf(-q.w(), -q.x(), -q.y(), -q.z()) : q);
    }
    return rotations;
}

PackingTrack measure_rotation(std::span<const RawKey> keys, std::size_t joint) {
    const std::vector<Quaternionf> rotations = steady_rotations(keys, joint);
    float wander = 0;
    float rounding = 0;
    float least_dot = 1;
    for (std::size_t i = 0; i < rotations.size(); ++i) {
        wander = std::max(wander, chord(rotations[i], rotations[0]));
        rounding = std::max(rounding, chord(rotations[i], in_steps(rotations[i]), 1 / full_scale));
        if (i > 0) least_dot = std::min(least_dot, dot(rotations[i], rotations[i - 1]));
    }
    // Between two keys the quaternion is short, and normalising it enlarges its error.
    const float shortest = std::sqrt((1 + least_dot) / 2);
    // The fraction of the way from one 16-bit key to the next is rounded too.
    rounding += std::sqrt(2 - 2 * least_dot) / full_scale / 2;
    return {.joint = joint,
            .errors = {2 * wander, 2 * rounding / shortest, 0},
            .form = wander <= 1 / full_scale ? Form::constant : Form::coarse};
}

/// A channel that strays no further than `noise` from its first key starts as a constant.
PackingTrack measure_channel(std::span<const RawKey> keys, std::size_t joint, std::size_t field,
                             float noise) {
    const float first = channel_of(keys[0].pose[joint], field);
    float low = first;
    float high = first;
    for (const RawKey& key : keys) {
        low = std::min(low, channel_of(key.pose[joint], field));
        high = std::max(high, channel_of(key.pose[joint], field));
    }
    PackingTrack track{joint, field, (low + high) / 2, (high - low) / (2 * full_scale)};
    // A denormal step would be lost on a host that flushes them.
    if (track.step < 1e-30F) track.step = 0;
    track.errors[0] = std::max(high - first, first - low);
    track.form = track.errors[0] <= noise ? Form::constant : Form::coarse;
    if (track.errors[0] == 0) return track;
    for (const RawKey& key : keys) {
        const float value = channel_of(key.pose[joint], field);
        const float rounding = std::abs(track.origin + track.step * in_steps(value, track) - value);
        track.errors[1] = std::max(track.errors[1], rounding);
    }
    return track;
}

/// The most that a joint has in any key. The rest pose counts too, since a blend can bring it back.
struct JointExtent {
    float offset = 0;
    float scale = 0;
    /// How much its ancestors enlarge it.
    float outer_scale = 1;
    /// From it to the furthest of its descendants, in model space.
    float reach = 0;
};

std::vector<JointExtent> measure_extents(std::span<const RawKey> keys, const Skeleton& skeleton) {
    std::vector<JointExtent> extents(skeleton.size());
    for (std::size_t i = 0; i < extents.size(); ++i) {
        const Joint& joint = skeleton.joints()[i];
        JointExtent& extent = extents[i];
        const auto widen = [&](const JointTransform& local) {
            extent.offset = std::max(extent.offset, length(local.position));
            for (int axis = 0; axis < 3; ++axis)
                extent.scale = std::max(extent.scale, std::abs(local.scale[axis]));
        };
        widen(joint.rest);
        for (const RawKey& key : keys) widen(key.pose[i]);
        extent.scale = std::max(extent.scale, 1e-9F);
        if (joint.parent == Joint::no_parent) continue;
        const JointExtent& outer = extents[static_cast<std::size_t>(joint.parent)];
        extent.outer_scale = std::clamp(outer.outer_scale * outer.scale, 1e-12F, 1e12F);
    }
    for (std::size_t i = extents.size(); i-- > 0;) {
        const int parent = skeleton.joints()[i].parent;
        if (parent == Joint::no_parent) continue;
        float& reach = extents[static_cast<std::size_t>(parent)].reach;
        reach = std::max(reach, extents[i].outer_scale * extents[i].offset + extents[i].reach);
    }
    return extents;
}

/// Seven for each joint, in the order of `track_fields`.
std::vector<PackingTrack> measure_tracks(std::span<const RawKey> keys, const Skeleton& skeleton,
                                         float tolerance) {
    const std::vector<JointExtent> extents = measure_extents(keys, skeleton);
    std::vector<PackingTrack> tracks;
    for (std::size_t joint = 0; joint < extents.size(); ++joint) {
        const JointExtent& extent = extents[joint];
        tracks.push_back(measure_rotation(keys, joint));
        tracks.back().lever = extent.reach;
        for (const std::size_t field : std::span(track_fields).subspan(1)) {
            const bool position = field < scale_float;
            const float noise = position ? tolerance / 100 / extent.outer_scale : extent.scale / full_scale;
            tracks.push_back(measure_channel(keys, joint, field, noise));
            tracks.back().lever = position ? extent.outer_scale : extent.reach / extent.scale;
        }
    }
    return tracks;
}

std::span<PackingTrack> tracks_of(std::span<PackingTrack> tracks, std::size_t joint) {
    return tracks.subspan(joint * track_fields.size(), track_fields.size());
}

/// Refines the tracks of a joint and its ancestors until their costs fit the budget, and returns their sum.
float refine_chain(std::span<PackingTrack> tracks, const Skeleton& skeleton, std::size_t joint,
                   float budget) {
    for (;;) {
        PackingTrack* dearest = tracks_of(tracks, joint).data();
        float sum = 0;
        for (auto link = static_cast<int>(joint); link != Joint::no_parent;) {
            const auto index = static_cast<std::size_t>(link);
            for (PackingTrack& track : tracks_of(tracks, index)) {
                sum += track.cost();
                if (track.cost() > dearest->cost()) dearest = &track;
            }
            link = skeleton.joints()[index].parent;
        }
        if (!(sum > budget)) return sum;
        const bool coarse_helps = dearest->form == Form::constant && dearest->errors[1] < dearest->errors[0];
        dearest->form = coarse_helps ? Form::coarse : Form::exact;
    }
}

void meet_tolerance(std::span<PackingTrack> tracks, const Skeleton& skeleton, float tolerance) {
    if (tolerance == 0) {
        for (PackingTrack& track : tracks) track.form = track.errors[0] == 0 ? Form::constant : Form::exact;
        return;
    }
    // The rest is left for rounding, and for products of errors.
    const float budget = 0.9F * tolerance;
    std::vector<float> sums(skeleton.size());
    for (std::size_t joint = 0; joint < sums.size(); ++joint) {
        const int parent = skeleton.joints()[joint].parent;
        float sum = parent == Joint::no_parent ? 0 : sums[static_cast<std::size_t>(parent)];
        for (const PackingTrack& track : tracks_of(tracks, joint)) sum += track.cost();
        // A sum from before some refinement is too large, if anything, so this never skips a joint wrongly.
        sums[joint] = sum > budget ? refine_chain(tracks, skeleton, joint, budget) : sum;
    }
}

template <typename Number>
KeyTable<Number> fill_table(std::span<const RawKey> keys, std::span<const PackingTrack> tracks, Form form) {
    const bool coarse = form == Form::coarse;
    KeyTable<Number> table;
    std::vector<const PackingTrack*> channels;
    for (const PackingTrack& track : tracks) {
        if (track.form != form) continue;
        const auto target = static_cast<std::uint16_t>(track.joint * joint_floats + track.field);
        if (track.field == 0) {
            table.rotations.push_back(target);
            continue;
        }
        table.channels.push_back(target);
        channels.push_back(&track);
        table.origins.push_back(coarse ? track.origin : 0);
        table.steps.push_back(coarse ? track.step : 1);
    }
    const std::size_t count = table.rotations.size();
    const std::size_t row_size = 4 * count + channels.size();
    table.rows.resize(row_size * keys.size());
    for (std::size_t i = 0; i < count; ++i) {
        std::size_t at = 4 * i;
        for (const Quaternionf& rotation : steady_rotations(keys, table.rotations[i] / joint_floats)) {
            const Quaternionf q = coarse ? in_steps(rotation) : rotation;
            for (std::size_t part = 0; part < 4; ++part)
                table.rows[at + part] = static_cast<Number>(q.coeffs()[static_cast<Eigen::Index>(part)]);
            at += row_size;
        }
    }
    for (std::size_t key = 0; key < keys.size(); ++key) {
        std::size_t at = key * row_size + 4 * count;
        for (const PackingTrack* track : channels) {
            const float value = channel_of(keys[key].pose[track->joint], track->field);
            table.rows[at++] = static_cast<Number>(coarse ? in_steps(value, *track) : value);
        }
    }
    return table;
}

}  // namespace

PackedKeys pack_keys(std::span<const RawKey> keys, const Skeleton& skeleton, float tolerance) {
    std::vector<PackingTrack> tracks = measure_tracks(keys, skeleton, tolerance);
    meet_tolerance(tracks, skeleton, tolerance);

    PackedKeys packed;
    packed.coarse = fill_table<std::int16_t>(keys, tracks, Form::coarse);
    packed.exact = fill_table<float>(keys, tracks, Form::exact);
    const bool still = packed.coarse.rows.empty() && packed.exact.rows.empty();
    packed.times.resize(still ? 1 : keys.size());
    for (std::size_t i = 0; i < packed.times.size(); ++i) packed.times[i] = keys[i].time;
    packed.finish(keys[0].pose);
    return packed;
}

}  // namespace lope
