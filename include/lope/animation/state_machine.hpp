#pragma once

#include <lope/animation/context.hpp>
#include <lope/animation/description.hpp>
#include <lope/core/api.hpp>
#include <lope/core/registry.hpp>
#include <lope/core/state.hpp>
#include <lope/pose/model.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace lope {

/// A state that has a share in its layer. Its name lasts as long as the machine.
struct PlayingState {
    std::string_view name{};
    float weight = 0;  ///< The weights of all that play in a layer sum to 1.
    float phase = 0;   ///< How far through its cycle it is, from 0 to 1.
};

/// A transition, by its place in the description.
struct TransitionId {
    std::size_t layer = 0;
    std::size_t index = 0;
};

struct MachineDefinition;

/// The constant definition of an animation state machine. Copies share it, on any number of threads.
///
/// All that changes is in a State that `layout()` describes, one for each character. Each tick, set the
/// parameters and call `advance`; call `pose` when a pose is wanted. Nothing that takes a state allocates.
/// A layer is given by its index; one that does not exist has nothing playing.
class StateMachine {
public:
    static constexpr std::size_t layer_capacity = 32;
    /// For each layer.
    static constexpr std::size_t state_capacity = 1024;
    static constexpr std::size_t transition_capacity = 16384;

    /// Lists every fault, by its path in the file format. States that nothing leads to are warnings. The
    /// machine shares the clips that it plays, so neither `model` nor `registry` need outlive it.
    LOPE_API static Result<StateMachine> create(StateMachineDescription description, const Model& model,
                                                const Registry& registry = {});
    /// The faults and warnings of `create` that need no model.
    LOPE_API static Status check_description(const StateMachineDescription& description,
                                             const Registry& registry = {});

    LOPE_API const StateMachineDescription& description() const;
    LOPE_API const StateLayout& layout() const;
    /// Puts each layer at the start of its initial state, with the parameters at their initial values.
    LOPE_API void initialise(State state) const;

    LOPE_API const Parameters& parameters() const;
    /// The part of a block that holds the parameters' values, for `set_float` and its like.
    LOPE_API State parameter_state(State state) const;
    LOPE_API ConstState parameter_state(ConstState state) const;
    State parameter_state(StateBlock& block) const { return parameter_state(State(block)); }

    /// One tick: moves the clips on, writes their events, takes the transitions that hold, moves the fades on
    /// and ages the triggers. It returns this tick's root motion, and reads no joint keys.
    LOPE_API RootMotion advance(State state, const AnimationContext& context) const;
    /// Tells the sources how the character really moved over its ground in that tick, so that one can keep
    /// its skeleton apart from the capsule. Without it, they take it to have moved as they asked.
    LOPE_API void follow(State state, const RootMotion& moved) const;
    /// Whether any state has a source, which may want the context's trajectory.
    LOPE_API bool has_sources() const;

    /// Whether a transition's conditions and exit time hold now. It consumes nothing.
    LOPE_API bool holds(ConstState state, TransitionId transition) const;
    /// Takes a transition now, whether it holds or not, and consumes its triggers. False if there is none.
    LOPE_API bool take(State state, TransitionId transition, const AnimationContext& context = {}) const;
    /// Goes to a state by force, whatever is fading, or restarts it. With no `layer`, it is in the first that
    /// has such a state. False, and nothing changes, if there is none or `fade` is out of range.
    LOPE_API bool play(State state, Key name, const Crossfade& fade = {}, Key layer = {},
                       const AnimationContext& context = {}) const;

    /// How many transforms `pose` writes: one for each joint of the model.
    LOPE_API std::size_t joint_count() const;
    /// How many transforms `pose` needs to work in.
    LOPE_API std::size_t scratch_size() const;
    /// Writes the local pose, which depends on the moment alone. Where nothing plays, or only clips with no
    /// keys, it is the model's reference pose.
    LOPE_API void pose(const Moment& moment, std::span<JointTransform> local,
                       std::span<JointTransform> scratch) const;
    /// A named curve, blended as the pose is. In a clip that lacks it, it is zero, and a layer none of whose
    /// states has it leaves it alone.
    LOPE_API float curve(const Moment& moment, Key name) const;

    /// Of the block that `inertialise` keeps. That is cosmetic: no tick reads it, and it is not rolled back.
    LOPE_API const StateLayout& inertia_layout() const;
    /// Smooths away the jumps of inertial transitions and sources. Call it on each pose that is shown, just
    /// after `pose`, with the seconds since the last one.
    LOPE_API void inertialise(State inertia, const Moment& moment, float dt,
                              std::span<JointTransform> local) const;

    /// The state whose transitions are tried: during a fade, the destination.
    LOPE_API std::string_view current_state(ConstState state, std::size_t layer = 0) const;
    /// How many states have a share in a layer: one, except during a fade.
    LOPE_API std::size_t playing_count(ConstState state, std::size_t layer = 0) const;
    /// One of them, from the oldest at index 0 to the current state.
    LOPE_API PlayingState playing(ConstState state, std::size_t index, std::size_t layer = 0) const;
    LOPE_API float layer_weight(const Moment& moment, std::size_t layer) const;
    /// What `pose` would sample, lowest layer first, for a host with its own animator. It fills as much of
    /// `out` as it can, and returns how many there are.
    LOPE_API std::size_t clips(const Moment& moment, std::span<PlayingClip> out) const;
    /// How often a fade has had to wait because its layer's `fade_capacity` was reached.
    LOPE_API std::uint32_t fade_overflows(ConstState state) const;
    /// The name of the state or the clip's event that is an Event's subject. Empty if there is none.
    LOPE_API std::string_view name_of(std::uint32_t subject) const;

private:
    friend struct MachineDefinition;

    StateMachine() = default;

    std::shared_ptr<const MachineDefinition> definition_;
};

}  // namespace lope
