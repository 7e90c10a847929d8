#include <lope/animation/description.hpp>
#include <lope/animation/state_machine.hpp>

#include "animation/definition.hpp"

#include <algorithm>

namespace lope {
namespace {

constexpr const char* sync_names[] = {"none", "phase", "markers"};
constexpr const char* easing_names[] = {"linear", "smooth", "ease_in", "ease_out"};
constexpr const char* interruption_names[] = {"none", "source", "destination", "source_then_destination",
                                              "destination_then_source"};

}  // namespace

const FieldTable& ClipPlayback::fields() {
    static constexpr const char* wrap_names[] = {"as_clip", "loop", "clamp", "ping_pong"};
    static constexpr Field list[] = {
        LOPE_FIELD(ClipPlayback, clip, .help = "The clip to play; by default, the one named as the state is"),
        LOPE_FIELD(ClipPlayback, wrap, .help = "What happens at the clip's end", .choices = wrap_names),
        LOPE_FIELD(ClipPlayback, rate, .min = -1000, .max = 1000, .help = "Seconds of clip for each second"),
        LOPE_FIELD(ClipPlayback, rate_parameter, .help = "A parameter that multiplies the rate"),
        LOPE_FIELD(ClipPlayback, match_speed, .help = "Divide that parameter by the clip's ground speed"),
        LOPE_FIELD(ClipPlayback, min_rate, .min = -1000, .max = 1000, .help = "The lowest resulting rate"),
        LOPE_FIELD(ClipPlayback, max_rate, .min = -1000, .max = 1000, .help = "The highest resulting rate"),
        LOPE_FIELD(ClipPlayback, reference, .help = "The clip whose first pose an additive state leaves out"),
    };
    static constexpr auto table = make_table<ClipPlayback>(list);
    return table;
}

const FieldTable& BlendPoint::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(BlendPoint, clip, .help = "The clip to play"),
        LOPE_FIELD(BlendPoint, x, .min = -1e6F, .max = 1e6F, .help = "Where it has all the weight"),
        LOPE_FIELD(BlendPoint, y, .min = -1e6F, .max = 1e6F, .help = "The same, in the second dimension"),
        LOPE_FIELD(BlendPoint, rate, .min = 0.001F, .max = 1000, .help = "Seconds of clip for each second"),
        LOPE_FIELD(BlendPoint, in_step, .help = "Whether it shares the others' cycle"),
    };
    static constexpr auto table = make_table<BlendPoint>(list);
    return table;
}

const FieldTable& BlendControl::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(BlendControl, x, .help = "The parameter for the first dimension"),
        LOPE_FIELD(BlendControl, y, .help = "The parameter for the second dimension, if there is one"),
        LOPE_FIELD(BlendControl, half_life, .unit = "s", .min = 0, .max = 100,
                   .help = "How slowly the blend follows the parameters"),
        LOPE_FIELD(BlendControl, sync, .help = "How the cycles are kept in step", .choices = sync_names),
    };
    static constexpr auto table = make_table<BlendControl>(list);
    return table;
}

const FieldTable& Warp::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(Warp, target, .help = "A transform parameter: where to be as the window ends"),
        LOPE_FIELD(Warp, event, .help = "The ranged event that is the window"),
        LOPE_FIELD(Warp, from, .min = 0, .max = 1, .help = "The window's start, as a fraction of the clip"),
        LOPE_FIELD(Warp, to, .min = 0, .max = 1, .help = "The window's end, as a fraction of the clip"),
        LOPE_FIELD(Warp, horizontal, .help = "Arrive over or under the target"),
        LOPE_FIELD(Warp, vertical, .help = "Arrive at the target's height"),
        LOPE_FIELD(Warp, yaw, .help = "Arrive facing as the target does"),
    };
    static constexpr auto table = make_table<Warp>(list);
    return table;
}

const FieldTable& Crossfade::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(Crossfade, duration, .unit = "s", .min = 0, .max = longest_fade, .help = "0 is a cut"),
        LOPE_FIELD(Crossfade, offset, .min = 0, .max = 1,
                   .help = "The fraction where the destination starts"),
        LOPE_FIELD(Crossfade, easing, .help = "How the weight rises", .choices = easing_names),
        LOPE_FIELD(Crossfade, sync, .help = "How the two are kept in step", .choices = sync_names),
        LOPE_FIELD(Crossfade, interruption, .help = "Whose transitions may cut it short",
                   .choices = interruption_names),
        LOPE_FIELD(Crossfade, inertial, .help = "Cut, and smooth the jump away over the duration"),
        LOPE_FIELD(Crossfade, mute_source, .help = "End the source's events at once"),
    };
    static constexpr auto table = make_table<Crossfade>(list);
    return table;
}

const FieldTable& LayerSettings::fields() {
    static constexpr const char* blend_names[] = {"override", "additive"};
    static constexpr const char* root_names[] = {"automatic", "use", "ignore"};
    static constexpr Field list[] = {
        LOPE_FIELD(LayerSettings, blend, .help = "How it joins the layers below", .choices = blend_names),
        LOPE_FIELD(LayerSettings, weight, .min = 0, .max = 1, .help = "How much of it shows"),
        LOPE_FIELD(LayerSettings, weight_parameter, .help = "A parameter that multiplies the weight"),
        LOPE_FIELD(LayerSettings, weight_half_life, .unit = "s", .min = 0, .max = 100,
                   .help = "How slowly the weight follows that parameter"),
        LOPE_FIELD(LayerSettings, root_motion, .help = "Whether its root motion counts",
                   .choices = root_names),
        LOPE_FIELD(LayerSettings, fade_capacity, .min = 2, .max = most_fades - 1,
                   .help = "How many states can show at once"),
    };
    static constexpr auto table = make_table<LayerSettings>(list);
    return table;
}

const FieldTable& Fade::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(Fade, phase),  LOPE_FIELD(Fade, weight), LOPE_FIELD(Fade, state),
        LOPE_FIELD(Fade, serial), LOPE_FIELD(Fade, voice),  LOPE_FIELD(Fade, sync, .choices = sync_names),
        LOPE_FIELD(Fade, fresh),  LOPE_FIELD(Fade, muted),  LOPE_FIELD(Fade, spent),
    };
    static constexpr auto table = make_table<Fade>(list);
    return table;
}

const FieldTable& LayerHead::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(LayerHead, weight),
        LOPE_FIELD(LayerHead, elapsed, .unit = "s"),
        LOPE_FIELD(LayerHead, duration, .unit = "s"),
        LOPE_FIELD(LayerHead, via),
        LOPE_FIELD(LayerHead, size),
        LOPE_FIELD(LayerHead, source),
        LOPE_FIELD(LayerHead, cuts),
        LOPE_FIELD(LayerHead, easing, .choices = easing_names),
        LOPE_FIELD(LayerHead, interruption, .choices = interruption_names),
        LOPE_FIELD(LayerHead, inertial),
    };
    static constexpr auto table = make_table<LayerHead>(list);
    return table;
}

const FieldTable& MachineHead::fields() {
    static constexpr Field list[] = {LOPE_FIELD(MachineHead, overflows), LOPE_FIELD(MachineHead, jumps),
                                     LOPE_FIELD(MachineHead, jump_duration, .unit = "s"),
                                     LOPE_FIELD(MachineHead, started)};
    static constexpr auto table = make_table<MachineHead>(list);
    return table;
}

const FieldTable& StoredFloat::fields() {
    static constexpr Field list[] = {LOPE_FIELD(StoredFloat, value)};
    static constexpr auto table = make_table<StoredFloat>(list);
    return table;
}

Transition& Transition::when(Comparison condition) {
    conditions.push_back(std::move(condition));
    return *this;
}

Transition& Transition::after(float new_exit_time) {
    exit_time = new_exit_time;
    return *this;
}

Transition& Transition::restarting(bool new_to_self) {
    to_self = new_to_self;
    return *this;
}

Transition& Transition::over(float duration) {
    fade.duration = duration;
    return *this;
}

Transition& Transition::starting_at(float offset) {
    fade.offset = offset;
    return *this;
}

Transition& Transition::eased(Easing easing) {
    fade.easing = easing;
    return *this;
}

Transition& Transition::synced(Sync sync) {
    fade.sync = sync;
    return *this;
}

Transition& Transition::interrupted_by(Interruption interruption) {
    fade.interruption = interruption;
    return *this;
}

Transition& Transition::inertialised(bool inertial) {
    fade.inertial = inertial;
    return *this;
}

Transition& Transition::muting(bool mute_source) {
    fade.mute_source = mute_source;
    return *this;
}

Transition& AnimationLayer::transition(std::string from, std::string to) {
    return transitions.emplace_back(Transition{std::move(from), std::move(to)});
}

AnimationLayer& StateMachineDescription::layer(const std::string& name) {
    // So that a reference to one layer outlasts the adding of the next.
    if (layers.empty()) layers.reserve(StateMachine::layer_capacity);
    const auto found = std::ranges::find(layers, name, &AnimationLayer::name);
    return found != layers.end() ? *found : layers.emplace_back(AnimationLayer{name});
}

}  // namespace lope
