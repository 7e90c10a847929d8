#pragma once

#include <lope/core/events.hpp>
#include <lope/core/state.hpp>
#include <lope/core/trace.hpp>

#include <cstdint>
#include <type_traits>

// What a state machine and its motion sources are both given, and give back.
namespace lope {

class Clip;
struct Trajectory;

namespace events {

// In each, `subject` is the hash of a name, which `StateMachine::name_of` gives back; `vector.x()` is the
// weight that its state had; and `vector.y()` is the layer's index.

/// Playback passed a clip's instant event. `value` is the event's own, as in the next two.
inline constexpr Key clip_event = "lope.clip_event";
/// Playback entered a ranged event. Each is followed by one `clip_range_end`.
inline constexpr Key clip_range_begin = "lope.clip_range_begin";
inline constexpr Key clip_range_end = "lope.clip_range_end";
/// A state became its layer's current one.
inline constexpr Key animation_state = "lope.animation_state";

}  // namespace events

/// What a tick of a state machine reads besides its state. The caller owns all that it points to.
struct AnimationContext {
    /// s. One that is below zero or not finite counts as zero.
    float dt = 1.0F / 60;
    /// Takes model space to the world, before this tick's move. Warping needs it.
    Transform place{};
    EventBuffer* events = nullptr;
    /// What the events are stamped with.
    Tick tick = 0;
    CharacterId character = 0;
    Trace* trace = nullptr;
    /// For motion sources.
    const Trajectory* trajectory = nullptr;
};

/// A time to show: the end of a tick, or some way between two. A state converts to the first.
struct Moment {
    ConstState previous;
    ConstState state;
    /// 0 shows `previous`, and 1 shows `state`.
    float fraction = 1;

    template <typename T>
    requires std::is_convertible_v<const T&, ConstState> Moment(const T& now) : previous(now), state(now) {}
    /// `now` is one tick after `before`.
    Moment(ConstState before, ConstState now, float between)
        : previous(before), state(now), fraction(between) {}
};

/// A clip that has a share in the pose. The clip lasts as long as the machine.
struct PlayingClip {
    const Clip* clip = nullptr;
    float time = 0;  ///< s.
    /// Within its layer. What a layer's weights lack of 1 is left to the layers below.
    float weight = 0;
    std::uint32_t layer = 0;
};

}  // namespace lope
