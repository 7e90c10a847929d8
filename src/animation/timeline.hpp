#pragma once

#include <lope/animation/description.hpp>

#include "pose/packed_keys.hpp"

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

// One clip as a state plays it. A "phase" is a fraction of a cycle, and a "place" is a phase that is not
// wrapped: 2.25 is a quarter through the third cycle.
namespace lope {

/// Phases are sums of floats. An event or an exit time that falls on a tick comes this much early, so that it
/// does not depend on rounding.
inline constexpr float phase_margin = 2e-5F;

/// Where an instant event is, or one end of a range.
struct EventEdge {
    /// In the order that they fire in when they coincide.
    enum class Kind : std::uint8_t { end, instant, begin };

    float phase = 0;
    Kind kind = Kind::instant;
    Key name;
    float value = 0;
    /// For a `begin`, the phase of its end. It is no greater if the range wraps.
    float until = 0;

    bool is_open_at(float at) const {
        if (kind != Kind::begin) return false;
        return phase < until ? at >= phase && at < until : at >= phase || at < until;
    }
};

struct PhaseMarker {
    Key name;
    float phase = 0;
};

/// How far a clip moved in a tick, as places.
struct Pass {
    double from = 0;
    double to = 0;
};

struct Timeline {
    static constexpr std::uint32_t in_step = ~0U;

    /// `new_wrap` is not `as_clip`.
    Timeline(Clip new_clip, Wrap new_wrap, float rate);

    // What each tick reads comes first, in few cache lines.
    /// s and m for one cycle.
    double period = 0;
    double stride = 0;
    /// The way that the stride goes over the ground, as a unit vector. Zero if the clip has no root motion to
    /// say.
    double heading_x = 0;
    double heading_z = 0;
    /// For a clip that is not in step with its state: where its own phase is in a block.
    std::uint32_t phase_at = in_step;
    /// In a blend space that is synchronised on markers: the clip's places at even steps through one cycle of
    /// the state, both ends included. They span `laps` of its own cycles.
    std::uint32_t laps = 1;
    std::vector<double> knots;
    Wrap wrap;
    /// The clip's. Null if it has none.
    const PackedKeys* keys = nullptr;
    /// Null unless the clip has keys and nothing in it moves.
    const JointTransform* only_pose = nullptr;
    Clip clip;

    /// By phase.
    std::vector<EventEdge> edges;
    std::vector<PhaseMarker> markers;
    /// The names of the clip's curves.
    std::vector<Key> curves;

    /// The clip's place when its state is at `state_place`.
    double place(double state_place) const {
        return knots.empty() ? state_place : knotted_place(state_place);
    }
    double knotted_place(double state_place) const;
    /// How far through the clip itself a place is, from 0 to 1.
    float fraction(double at) const {
        if (wrap == Wrap::clamp) return static_cast<float>(at);
        const double phase = at - std::floor(at);
        if (wrap == Wrap::loop) return static_cast<float>(phase);
        return static_cast<float>(phase < 0.5 ? 2 * phase : 2 - 2 * phase);
    }
    float time(double at) const { return fraction(at) * clip.timing().duration; }
    RootMotion root_motion(Pass pass) const;
};

/// A place, moved so that it is a whole number and a phase that a float holds.
struct Settled {
    double place;
    float phase;
};

/// A clamped clip that is moving in `direction` snaps to the end that it has all but reached.
inline Settled settle(double place, Wrap wrap, double direction = 0) {
    if (wrap == Wrap::clamp) {
        auto phase = static_cast<float>(std::clamp(place, 0.0, 1.0));
        if (direction > 0 && phase >= 1 - phase_margin) phase = 1;
        if (phase < 1e-12F || (direction < 0 && phase <= phase_margin)) phase = 0;
        return {phase, phase};
    }
    const double whole = std::floor(place);
    const auto phase = static_cast<float>(place - whole);
    if (phase >= 1) return {whole + 1, 0};
    if (phase < 1e-12F) return {whole, 0};
    return {whole + phase, phase};
}

/// The stretch between two markers that playback is in.
struct Stretch {
    std::size_t index;
    double start;
    double end;
};

/// On a marker, it is the one that playback is about to cross. There is at least one marker.
Stretch stretch_at(std::span<const PhaseMarker> markers, double place, bool backwards);

}  // namespace lope
