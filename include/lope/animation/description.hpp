#pragma once

#include <lope/core/api.hpp>
#include <lope/core/comparison.hpp>
#include <lope/core/fields.hpp>
#include <lope/core/parameters.hpp>
#include <lope/core/registry.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// What a StateMachine is built from. It mirrors the file format:
///
///     StateMachineDescription machine;
///     machine.parameters = {{"speed"}};
///     AnimationLayer& base = machine.layer("base");
///     base.states = {{"idle"}, {"walk", {.rate_parameter = "speed", .match_speed = true}}};
///     base.transition("idle", "walk").when({"speed", Compare::greater, 0.2F});
///     base.transition("walk", "idle").when({"speed", Compare::less, 0.1F}).over(0.3F);
namespace lope {

/// What playback does at the end of a clip.
enum class Wrap : std::uint8_t {
    as_clip,  ///< Loops if the clip is a cycle, and otherwise clamps.
    loop,
    clamp,      ///< Holds the last pose.
    ping_pong,  ///< There and back, for ever. Both ways together are one cycle.
};

/// How cycles are kept in step.
enum class Sync : std::uint8_t {
    none,
    phase,    ///< Each is the same fraction through its cycle.
    markers,  ///< Each is the same fraction of the way between the same two markers.
};

/// How a state plays its clip or its blend space.
struct ClipPlayback {
    /// The name of one of the model's clips. If empty, it is the state's own name.
    std::string clip{};
    Wrap wrap = Wrap::as_clip;
    /// Seconds of clip for each second of play. Below zero it plays backwards.
    float rate = 1;
    /// If named, a float or an int that multiplies `rate`.
    ParameterName rate_parameter{};
    /// Takes that parameter as a ground speed in m/s, and divides it by the clip's, so that feet do not
    /// slide.
    bool match_speed = false;
    /// The limits of the resulting rate.
    float min_rate = -100;
    float max_rate = 100;
    /// In an additive layer, the state adds how it differs from the first pose of this clip. If empty, that
    /// is its own clip, or its blend space's first.
    std::string reference{};

    LOPE_API static const FieldTable& fields();
};

/// One clip of a blend space, and where it has all the weight.
struct BlendPoint {
    std::string clip{};
    float x = 0;
    float y = 0;
    /// Seconds of this clip for each second, before the state's own rate.
    float rate = 1;
    /// False loops it at `rate` whatever the others do, and keeps its length out of their cycle: for an idle.
    bool in_step = true;

    LOPE_API static const FieldTable& fields();
};

/// The parameters that steer a blend space.
struct BlendControl {
    /// A float, an int or a switch.
    ParameterName x{};
    /// If empty, the space has one dimension.
    ParameterName y{};
    /// s. How slowly the blend follows the parameters.
    float half_life = 0;
    Sync sync = Sync::phase;

    LOPE_API static const FieldTable& fields();
};

/// Mixes the two or three clips around a position, or else those on the nearest edge.
struct BlendSpace {
    static constexpr std::size_t capacity = 64;

    BlendControl control{};
    std::vector<BlendPoint> points{};
};

/// Bends a clip's root motion within a window, so that the character is at a target as the window ends.
struct Warp {
    /// A transform, in world space.
    ParameterName target{};
    /// The ranged event that is the window. If empty, `from` and `to` are, as fractions of the clip.
    std::string event{};
    float from = 0;
    float to = 1;
    /// Which parts of the target count.
    bool horizontal = true;
    bool vertical = true;
    bool yaw = true;

    LOPE_API static const FieldTable& fields();
};

/// It plays one clip, unless it has a blend space or a source, or is empty.
struct AnimationState {
    std::string name{};
    ClipPlayback playback{};
    std::optional<BlendSpace> blend{};
    /// See <lope/animation/source.hpp>.
    TypedSettings source{};
    /// It plays nothing, and lets the layers below show through.
    bool empty = false;
    /// Only for one clip.
    std::vector<Warp> warps{};
};

enum class Easing : std::uint8_t {
    linear,
    smooth,    ///< Slow at both ends.
    ease_in,   ///< Slow at the start.
    ease_out,  ///< Slow at the end.
};

/// Whose transitions may cut a fade short. Those from `any_state` come first, for all but `none`.
enum class Interruption : std::uint8_t {
    none,
    source,
    destination,
    source_then_destination,
    destination_then_source,
};

/// How one state gives way to another.
struct Crossfade {
    /// In seconds. Zero is a cut.
    float duration = 0.2F;
    /// Where the destination starts, as a fraction of its length, in the direction that it plays.
    float offset = 0;
    Easing easing = Easing::linear;
    /// Starts the destination in step with the source, and keeps it so while they fade. On phase, `offset` is
    /// added; on markers, the destination starts from the first that fits at or after `offset`.
    Sync sync = Sync::none;
    Interruption interruption = Interruption::destination;
    /// Cuts at once, and has `StateMachine::inertialise` smooth the jump away over `duration`.
    bool inertial = false;
    /// Ends the events of all that was playing now. Otherwise they go on for as long as it shows.
    bool mute_source = false;

    LOPE_API static const FieldTable& fields();
};

/// As the source of a Transition: whichever state is current.
inline constexpr const char* any_state = "*";

/// It is taken when all its conditions and its exit time hold. With neither it is taken at once, which makes
/// its source a stepping stone that is never shown.
struct Transition {
    std::string from{};
    std::string to{};
    std::vector<Comparison> conditions{};
    /// A fraction of the source's length, in the direction that it plays. It holds from there to the end of
    /// the clip, in each cycle of a loop.
    std::optional<float> exit_time{};
    /// Whether it may restart the current state, when it is not that state's own.
    bool to_self = false;
    Crossfade fade{};

    /// Adds to the conditions. Each of the others sets the field that its parameter names.
    LOPE_API Transition& when(Comparison condition);
    LOPE_API Transition& after(float new_exit_time);
    LOPE_API Transition& restarting(bool new_to_self = true);
    LOPE_API Transition& over(float duration);
    LOPE_API Transition& starting_at(float offset);
    LOPE_API Transition& eased(Easing easing = Easing::smooth);
    LOPE_API Transition& synced(Sync sync = Sync::phase);
    LOPE_API Transition& interrupted_by(Interruption interruption);
    LOPE_API Transition& inertialised(bool inertial = true);
    LOPE_API Transition& muting(bool mute_source = true);
};

enum class LayerBlend : std::uint8_t { override, additive };

/// Whether a layer's root motion counts.
enum class LayerRoot : std::uint8_t {
    automatic,  ///< If it overrides, and has no mask.
    use,
    ignore,
};

struct LayerSettings {
    LayerBlend blend = LayerBlend::override;
    float weight = 1;
    /// If named, a float, an int or a switch that multiplies `weight`. The result is kept from 0 to 1.
    ParameterName weight_parameter{};
    /// s. How slowly the weight follows that parameter.
    float weight_half_life = 0;
    LayerRoot root_motion = LayerRoot::automatic;
    /// How many states can show at once. One more waits while the faintest is faded out.
    std::uint32_t fade_capacity = 3;

    LOPE_API static const FieldTable& fields();
};

/// A layer's weight on a joint and on all below it, as far as the next that is listed.
struct MaskEntry {
    std::string joint{};
    float weight = 1;
};

/// A machine of its own, whose pose is laid over those of the layers before it.
struct AnimationLayer {
    std::string name = "base";
    LayerSettings settings{};
    /// If empty, the whole body. Otherwise joints that it does not reach are left alone.
    std::vector<MaskEntry> mask{};
    std::vector<AnimationState> states{};
    /// If empty, the first state.
    std::string initial{};
    /// Those from `any_state` are tried first, then the current state's, each in this order.
    std::vector<Transition> transitions{};

    /// Appends a transition. The reference lasts until the next is appended.
    LOPE_API Transition& transition(std::string from, std::string to);
};

struct StateMachineDescription {
    std::vector<ParameterDeclaration> parameters{};
    /// The lowest first.
    std::vector<AnimationLayer> layers{};

    /// The layer of that name, appended if there is none. If all the layers come from here, and there are no
    /// more than a machine can have, the reference lasts. Otherwise it lasts until the next is appended.
    LOPE_API AnimationLayer& layer(const std::string& name = "base");
};

}  // namespace lope
