#pragma once

#include <lope/core/comparison.hpp>
#include <lope/core/fields.hpp>
#include <lope/core/parameters.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// What a StateMachine is built from:
///
///     StateMachineDescription machine;
///     machine.parameters = {{"speed"}};
///     machine.states = {{"idle"}, {"walk", {.rate_parameter = "speed", .match_speed = true}}};
///     machine.transition("idle", "walk").when({"speed", Compare::greater, 0.2F});
///     machine.transition("walk", "idle").when({"speed", Compare::less, 0.1F}).over(0.3F);
namespace lope {

/// What playback does at the end of a clip.
enum class Wrap : std::uint8_t {
    as_clip,  ///< Loops if the clip is a cycle, and otherwise clamps.
    loop,
    clamp,  ///< Holds the last pose.
};

/// How a state plays its clip.
struct ClipPlayback {
    /// The name of one of the model's clips. If empty, it is the state's own name.
    std::string clip;
    Wrap wrap = Wrap::as_clip;
    /// Seconds of clip for each second of play.
    float rate = 1;
    /// If named, a float or an int that multiplies `rate`.
    ParameterName rate_parameter;
    /// Takes that parameter as a ground speed in m/s, and divides it by the clip's, so that feet do not
    /// slide.
    bool match_speed = false;
    /// The limits of the resulting rate.
    float min_rate = 0;
    float max_rate = 100;

    static const FieldTable& fields();
};

struct AnimationState {
    std::string name;
    ClipPlayback playback;
};

/// As the source of a Transition: whichever state is current.
inline constexpr const char* any_state = "*";

/// It is taken when all its conditions and its exit time hold. With neither it is taken at once, which makes
/// its source a stepping stone that is never shown.
struct Transition {
    std::string from;
    std::string to;
    std::vector<Comparison> conditions;
    /// Of the crossfade, in seconds. Zero is a cut.
    float duration = 0.2F;
    /// A fraction of the source's length. It holds from there to the end of the clip, in each cycle of a
    /// loop.
    std::optional<float> exit_time;
    /// Where the destination starts, as a fraction of its length.
    float offset = 0;
    /// Starts the destination at the source's phase plus `offset`, and keeps the two in step while they fade.
    /// Both must loop.
    bool sync = false;
    /// Whether a transition from `any_state` may restart the state that is already current.
    bool to_self = false;

    // Each sets the field that its parameter names; `when` adds to the conditions.
    Transition& when(Comparison condition);
    Transition& over(float new_duration);
    Transition& after(float new_exit_time);
    Transition& starting_at(float new_offset);
    Transition& synced(bool new_sync = true);
    Transition& restarting(bool new_to_self = true);
};

struct StateMachineDescription {
    std::vector<ParameterDeclaration> parameters;
    std::vector<AnimationState> states;
    /// If empty, the first state.
    std::string initial;
    /// Those from `any_state` are tried first, then the current state's, each in this order.
    std::vector<Transition> transitions;
    /// How many states can show at once, from 2 to 64. One more takes the place of the faintest.
    std::uint32_t fade_capacity = 8;

    /// Appends a transition. The reference lasts until the next is appended.
    Transition& transition(std::string from, std::string to);
};

}  // namespace lope
