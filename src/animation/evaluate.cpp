#include "animation/definition.hpp"
#include "core/prefetch.hpp"
#include "pose/kernels.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>

// What a state shows: poses, curves and the list of clips. All are pure functions of a Moment.
namespace lope {
namespace {

/// A clip or a source, with its share of a layer.
struct ShownPart {
    const BoundState& state;
    /// Null for a source.
    const Timeline* timeline;
    float time;
    float weight;
    /// A source's.
    const Moment* memory;

    bool has_pose() const { return timeline == nullptr || timeline->keys != nullptr; }
    void pose(std::span<JointTransform> out) const {
        timeline ? timeline->clip.sample(time, out) : state.source->pose(*memory, out);
    }
    PlayingClip clip() const {
        return timeline ? PlayingClip{&timeline->clip, time} : state.source->clip(*memory);
    }
};

/// One at either end of its tick is that state alone, to the bit.
Moment simplified(const Moment& moment) {
    if (!(moment.fraction < 1)) return moment.state;
    return moment.fraction > 0 ? moment : Moment(moment.previous);
}

double place_between(float from, float to, float fraction, bool is_cycle) {
    double gap = static_cast<double>(to) - from;
    if (is_cycle) gap -= std::floor(gap + 0.5);
    return from + gap * fraction;
}

float weight_of(const BoundLayer& layer, const Moment& moment) {
    const float before = layer.head(moment.previous).weight;
    return before + (layer.head(moment.state).weight - before) * moment.fraction;
}

/// A crowd plays more keys than the cache holds. `time` is within the clip.
void prefetch_keys(const PackedKeys& keys, float time) {
    const std::size_t row = keys.coarse.row_size();
    if (row == 0 || !keys.keys_before.empty()) return;
    const std::span<const std::int16_t> rest = std::span(keys.coarse.rows).subspan(keys.span_at(time) * row);
    prefetch(rest.data(), std::min(rest.size(), 2 * row) * sizeof(std::int16_t));
}

/// `span` is the moment, or only its end for a fade that began then.
template <bool Samples, typename Visit>
void for_each_part_of(const BoundState& state, const Moment& span, double place, float weight,
                      const Visit& visit) {
    if (state.source) {
        const auto memory = [&](ConstState block) {
            return block.subspan(state.memory_at, state.memory_size);
        };
        const Moment own(memory(span.previous), memory(span.state), span.fraction);
        visit(ShownPart{state, nullptr, 0, weight, &own});
        return;
    }
    BlendPosition position;
    if (state.is_blend) {
        const BlendPosition from = state.position(span.previous);
        const BlendPosition to = state.position(span.state);
        position = {from.x + (to.x - from.x) * span.fraction, from.y + (to.y - from.y) * span.fraction};
    }
    BlendMix mix;
    state.mix_at(position, mix);
    std::array<float, 3> times{};
    for (std::size_t i = 0; i < mix.count; ++i) {
        const Timeline& timeline = state.timelines[mix.shares[i].point];
        const double own = timeline.phase_at == Timeline::in_step
                               ? timeline.place(place)
                               : place_between(state_at<StoredFloat>(span.previous, timeline.phase_at).value,
                                               state_at<StoredFloat>(span.state, timeline.phase_at).value,
                                               span.fraction, true);
        times[i] = timeline.time(own);
        if (Samples && timeline.keys != nullptr && timeline.only_pose == nullptr && times[i] >= 0)
            prefetch_keys(*timeline.keys, times[i]);
    }
    for (std::size_t i = 0; i < mix.count; ++i) {
        const auto& [point, share] = mix.shares[i];
        visit(ShownPart{state, &state.timelines[point], times[i], weight * share, nullptr});
    }
}

/// Visits what has weight in a layer. Empty states are left out, so the weights may sum to less than 1.
/// `Samples` says that the visitor reads their keys.
template <bool Samples = false, typename Visit>
void for_each_part(const BoundLayer& layer, const Moment& moment, const Visit& visit) {
    const std::span<const Fade> fades = layer.fades(moment.state);
    if (moment.fraction == 1) {
        for (const Fade& fade : fades) {
            if (fade.weight > 0)
                for_each_part_of<Samples>(layer.states[fade.state], moment, fade.phase, fade.weight, visit);
        }
        return;
    }
    // A cut comes as its tick ends, and is not smeared over it.
    const float mix =
        layer.head(moment.previous).cuts == layer.head(moment.state).cuts ? moment.fraction : 0.0F;
    const auto twin_in = [](std::span<const Fade> others, const Fade& fade) -> const Fade* {
        const auto found = std::ranges::find(others, fade.serial, &Fade::serial);
        return found != others.end() && found->state == fade.state ? &*found : nullptr;
    };
    const std::span<const Fade> earlier = layer.fades(moment.previous);
    for (const Fade& fade : earlier) {
        const BoundState& state = layer.states[fade.state];
        const Fade* later = twin_in(fades, fade);
        const float weight = fade.weight + ((later ? later->weight : 0.0F) - fade.weight) * mix;
        if (weight <= 0) continue;
        const double place =
            place_between(fade.phase, later ? later->phase : fade.phase, moment.fraction, state.is_cycle());
        for_each_part_of<Samples>(state, later ? moment : Moment(moment.previous), place, weight, visit);
    }
    for (const Fade& fade : fades) {
        if (fade.weight * mix <= 0 || twin_in(earlier, fade) != nullptr) continue;
        for_each_part_of<Samples>(layer.states[fade.state], moment.state, fade.phase, fade.weight * mix,
                                  visit);
    }
}

/// Weights that sum to 1 but for rounding cover all.
float whole_if_nearly(float weight) {
    return weight > 0.99999F ? 1.0F : weight;
}

/// Whether nothing below the layer shows.
bool hides_all(const BoundLayer& layer, const Moment& moment) {
    if (layer.settings.blend != LayerBlend::override || !layer.mask.empty() || weight_of(layer, moment) < 1)
        return false;
    const auto is_solid = [&](ConstState state) {
        bool all = true;
        for (const Fade& fade : layer.fades(state))
            all = all && (fade.weight == 0 || layer.states[fade.state].is_solid);
        return all;
    };
    return is_solid(moment.state) && (moment.fraction == 1 || is_solid(moment.previous));
}

/// The mean of what a layer plays.
struct LayerPose {
    /// Null if nothing plays. Only the layer's parts are set.
    const JointTransform* joints = nullptr;
    /// How much of the layer that is.
    float covered = 0;
};

/// The result is in `out`, or in a clip that holds one pose. If it is to be `whole`, it is all of `out`.
LayerPose pose_layer(const BoundLayer& layer, const Moment& moment, bool whole, std::span<JointTransform> out,
                     std::span<JointTransform> spare) {
    const bool is_additive = layer.settings.blend == LayerBlend::additive;
    // The clips of one state share a reference, and the mean of their differences is that of their mean.
    const std::span<const Fade> fades = layer.fades(moment.state);
    const bool is_one_state = fades.size() == 1 && moment.fraction == 1;
    const auto difference = [&](const BoundState& state, const JointTransform* pose,
                                std::span<JointTransform> room) {
        subtract_poses({state.reference.data(), pose, room.data(), 1, &layer.parts});
        return room.data();
    };
    LayerPose mean;
    bool is_mixed = false;
    for_each_part<true>(layer, moment, [&](const ShownPart& part) {
        if (!part.has_pose()) return;
        const bool is_first = mean.joints == nullptr;
        const std::span<JointTransform> room = is_first ? out : spare;
        const JointTransform* pose = part.timeline ? part.timeline->only_pose : nullptr;
        if (pose == nullptr || (whole && is_first)) {
            part.pose(room);
            pose = room.data();
        }
        if (is_additive && !is_one_state) pose = difference(part.state, pose, room);
        mean.covered += part.weight;
        if (is_first) {
            mean.joints = pose;
        } else if (part.weight > 0) {
            // A running mean, unlike a sum, keeps a value that all the poses share exact.
            accumulate_poses({mean.joints, pose, out.data(), part.weight / mean.covered, &layer.parts});
            mean.joints = out.data();
            is_mixed = true;
        }
    });
    if (is_mixed) normalize_rotations({.out = out.data(), .parts = &layer.parts});
    if (is_additive && is_one_state && mean.joints != nullptr)
        mean.joints = difference(layer.states[fades[0].state], mean.joints, out);
    return {mean.joints, whole_if_nearly(mean.covered)};
}

const ClipCurve* find_curve(const ShownPart& part, const Clip* clip, Key name) {
    if (!clip) return nullptr;
    const std::vector<ClipCurve>& curves = clip->timing().tracks.curves;
    for (std::size_t i = 0; i < curves.size(); ++i) {
        if ((part.timeline ? part.timeline->curves[i] : Key(curves[i].name)) == name) return &curves[i];
    }
    return nullptr;
}

}  // namespace

std::size_t StateMachine::joint_count() const {
    return definition_->reference_pose.size();
}

std::size_t StateMachine::scratch_size() const {
    return 2 * joint_count();
}

void StateMachine::pose(const Moment& moment, std::span<JointTransform> local,
                        std::span<JointTransform> scratch) const {
    assert(local.size() >= joint_count() && scratch.size() >= scratch_size());
    const std::size_t joints = joint_count();
    if (joints == 0) return;
    const Moment at = simplified(moment);
    local = local.first(joints);
    const std::span<JointTransform> upper = scratch.first(joints);
    const std::span<JointTransform> spare = scratch.subspan(joints, joints);
    const std::span<const BoundLayer> layers = definition_->layers;

    std::size_t next = layers.size();
    while (next > 0 && !hides_all(layers[next - 1], at)) --next;
    if (next > 0) {
        pose_layer(layers[next - 1], at, true, local, spare);
    } else {
        std::ranges::copy(definition_->reference_pose, local.begin());
    }
    for (const BoundLayer& layer : layers.subspan(next)) {
        // The usual upper layer, which waits in an empty state.
        const std::span<const Fade> fades = layer.fades(at.state);
        if (at.fraction == 1 && fades.size() == 1 && layer.states[fades[0].state].is_empty()) continue;
        const float weight = weight_of(layer, at);
        if (weight <= 0) continue;
        const LayerPose own = pose_layer(layer, at, false, upper, spare);
        const PoseMix mix{local.data(), own.joints, local.data(), weight * own.covered, &layer.parts};
        if (mix.weight > 0) layer.settings.blend == LayerBlend::additive ? add_poses(mix) : blend_poses(mix);
    }
}

float StateMachine::curve(const Moment& moment, Key name) const {
    const Moment at = simplified(moment);
    float value = 0;
    for (const BoundLayer& layer : definition_->layers) {
        bool has_curve = std::ranges::count(layer.curves, name) > 0;
        if (!has_curve && !definition_->has_sources) continue;
        float sum = 0;
        float covered = 0;
        for_each_part(layer, at, [&](const ShownPart& part) {
            const PlayingClip playing = part.clip();
            covered += part.weight;
            const ClipCurve* curve = find_curve(part, playing.clip, name);
            if (!curve) return;
            has_curve = true;
            sum += sample(*curve, playing.time) * part.weight;
        });
        if (!has_curve) continue;
        const float weight = weight_of(layer, at);
        if (layer.settings.blend == LayerBlend::override) value *= 1 - weight * whole_if_nearly(covered);
        value += sum * weight;
    }
    return value;
}

float StateMachine::layer_weight(const Moment& moment, std::size_t layer) const {
    return layer < definition_->layers.size() ? weight_of(definition_->layers[layer], simplified(moment))
                                              : 0.0F;
}

std::size_t StateMachine::clips(const Moment& moment, std::span<PlayingClip> out) const {
    const Moment at = simplified(moment);
    std::size_t count = 0;
    for (const BoundLayer& layer : definition_->layers) {
        if (weight_of(layer, at) == 0) continue;
        for_each_part(layer, at, [&](const ShownPart& part) {
            const PlayingClip playing = part.clip();
            if (!playing.clip) return;
            if (count < out.size()) out[count] = {playing.clip, playing.time, part.weight, layer.index};
            ++count;
        });
    }
    return count;
}

}  // namespace lope
