#pragma once

#include <lope/animation/source.hpp>
#include <lope/animation/state_machine.hpp>

#include "animation/blend_mesh.hpp"
#include "animation/gate.hpp"
#include "animation/timeline.hpp"
#include "pose/pose_parts.hpp"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

// A description with its names resolved, and the structs that it lays out in a block.
namespace lope {

/// The most slots that a layer has: one more than its fade capacity, for a state that is waiting.
inline constexpr std::size_t most_fades = 65;
/// s.
inline constexpr float longest_fade = 3600;

/// One state as it plays. The same state can be in a layer's stack more than once.
struct Fade {
    static constexpr std::uint8_t silent = 0xFF;

    float phase = 0;
    float weight = 0;
    std::uint16_t state = 0;
    /// Tells it from the others in the stack, from one tick to the next.
    std::uint8_t serial = 0;
    /// Which of the state's timelines fires its events. That one's ranges are open.
    std::uint8_t voice = silent;
    /// With the fade below.
    Sync sync = Sync::none;
    /// Its start has not been announced yet.
    bool fresh = false;
    bool muted = false;
    /// It shows no more, and is kept until the next tick for drawing between the two.
    bool spent = false;

    static const FieldTable& fields();
};

/// A layer's newest fade is the only one in progress. The older ones share what it leaves, in the proportions
/// that they had, so a new fade starts from exactly what was showing.
struct LayerHead {
    static constexpr std::uint16_t forced = 0xFFFF;

    float weight = 0;
    float elapsed = 0;
    float duration = 0;
    /// The transition that began the fade, and the serial of the fade that it left.
    std::uint16_t via = forced;
    std::uint8_t size = 0;
    std::uint8_t source = 0;
    /// Counts cuts, and wraps.
    std::uint8_t cuts = 0;
    Easing easing = Easing::linear;
    Interruption interruption = Interruption::destination;
    bool inertial = false;

    bool is_fading() const { return elapsed < duration; }

    static const FieldTable& fields();
};

struct MachineHead {
    std::uint32_t overflows = 0;
    /// Counts the requests for inertialisation.
    std::uint32_t jumps = 0;
    float jump_duration = 0;
    bool started = false;

    static const FieldTable& fields();
};

struct StoredFloat {
    float value = 0;

    static const FieldTable& fields();
};

inline bool is_unconditional(const Transition& transition) {
    return transition.conditions.empty() && !transition.exit_time;
}

struct BoundTransition {
    static constexpr std::uint16_t from_any = 0xFFFF;

    Transition settings;
    std::uint16_t source = from_any;
    std::uint16_t destination = 0;
    Gate gate;
};

struct BoundWarp {
    /// Its `from` and `to` are the window.
    Warp settings;
    /// How far the root has travelled by each time of the clip, in m.
    ClipCurve across;
    ClipCurve up;
};

struct BoundState {
    // What each tick reads comes first, in few cache lines.
    bool is_blend = false;
    bool is_stepping_stone = false;
    /// Whether it always gives a pose. A blend space with keys in only some clips does not.
    bool is_solid = false;
    /// Whether its timelines have knots, which are at its markers.
    bool has_knots = false;
    /// Never `as_clip`.
    Wrap wrap = Wrap::clamp;
    /// A blend space's position, as two floats, or a source's Memory.
    std::uint32_t memory_at = 0;
    std::uint32_t memory_size = 0;
    /// One for a clip, one for each point of a blend space, and none for a source or an empty state.
    std::vector<Timeline> timelines;
    std::shared_ptr<const MotionSource> source;
    /// Of its transitions.
    std::vector<Gate> gates;
    /// In the state's own phase.
    std::vector<PhaseMarker> markers;
    std::vector<BoundWarp> warps;
    /// In an additive layer, the pose that adds nothing.
    std::vector<JointTransform> reference;

    ClipPlayback playback;
    BlendControl control;
    BlendMesh mesh;
    std::vector<std::uint16_t> transitions;
    std::string name;
    Key key;

    bool is_empty() const { return timelines.empty() && !source; }
    bool is_cycle() const { return wrap != Wrap::clamp; }
    BlendPosition position(ConstState state) const {
        return {state_at<StoredFloat>(state, memory_at).value,
                state_at<StoredFloat>(state, memory_at + sizeof(StoredFloat)).value};
    }
    /// It writes in place: to copy a mix that has just been written stalls the CPU.
    void mix_at(BlendPosition at, BlendMix& out) const {
        if (is_blend) return mesh.mix(at.x, at.y, out);
        out.shares[0] = {0, 1};
        out.count = timelines.empty() ? 0 : 1;
    }
    void mix(ConstState state, BlendMix& out) const {
        mix_at(is_blend ? position(state) : BlendPosition{}, out);
    }
    BlendMix mix(ConstState state) const {
        BlendMix out{};
        mix(state, out);
        return out;
    }
};

/// Of a transition from any state.
struct SharedGate {
    static constexpr std::uint16_t no_state = 0xFFFF;

    Gate gate;
    /// The state that it leads to, unless it restarts that.
    std::uint16_t idle_in = no_state;
};

struct BoundLayer {
    std::uint32_t head_at = 0;
    std::uint32_t fades_at = 0;
    std::vector<BoundState> states;
    std::vector<SharedGate> gates;
    std::uint32_t index = 0;
    bool moves_root = false;
    LayerSettings settings;
    /// For each joint, or empty.
    std::vector<float> mask;
    /// All that it can change, with its mask.
    PoseParts parts;
    std::vector<BoundTransition> transitions;
    std::vector<std::uint16_t> from_any_state;
    std::uint16_t initial = 0;
    /// Of all its clips.
    std::vector<Key> curves;
    std::string name;
    Key key;

    /// Whether neither a state's own transitions nor those from any state can be taken. False promises
    /// nothing.
    bool is_held_in(std::uint16_t state, ConstState parameters) const {
        bool is_held = true;
        for (const SharedGate& each : gates)
            is_held = is_held && (each.idle_in == state || each.gate.is_shut(parameters));
        for (const Gate& gate : states[state].gates) is_held = is_held && gate.is_shut(parameters);
        return is_held;
    }
    const LayerHead& head(ConstState state) const { return state_at<LayerHead>(state, head_at); }
    std::span<const Fade> fades(ConstState state) const {
        return {&state_at<Fade>(state, fades_at), head(state).size};
    }
};

struct MachineDefinition {
    StateMachineDescription description;
    Parameters parameters;
    std::vector<BoundLayer> layers;
    std::vector<JointTransform> reference_pose;
    bool has_sources = false;
    /// Whether a tick needs to know where the character is: for a warp or a source.
    bool needs_place = false;

    StateLayout layout;
    std::uint32_t parameters_at = 0;
    std::uint32_t parameters_size = 0;
    std::uint32_t head_at = 0;
    StateLayout inertia_layout;

    static const MachineDefinition& of(const StateMachine& machine) { return *machine.definition_; }
};

/// With no model, it checks what it can, and the result is not for running.
Result<std::shared_ptr<MachineDefinition>> compile_machine(StateMachineDescription description,
                                                           const Model* model, const Registry& registry);

/// Sets each layer's `parts`, once all are bound.
void find_layer_parts(MachineDefinition& definition);

StateLayout make_inertia_layout(std::size_t joint_count);

}  // namespace lope
