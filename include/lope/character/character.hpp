#pragma once

#include <lope/animation/state_machine.hpp>
#include <lope/character/change.hpp>
#include <lope/controller/controller.hpp>
#include <lope/core/api.hpp>
#include <lope/input/command.hpp>
#include <lope/motion/graph.hpp>
#include <lope/pose/model.hpp>
#include <lope/ragdoll/rig.hpp>
#include <lope/trajectory/generator.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lope {

/// Code that drives a character's ragdoll, such as a Puppet: see <lope/character/behaviour.hpp>.
struct RagdollBehaviour {
    std::string name{};
    Record settings{};
    /// Its state follows the rig's in `Character::ragdoll_state`, so it rolls back, and is not hashed.
    StateLayout layout{};
};

namespace events {

/// It has reached a waypoint of its path, and stands at `point`. `subject` are left: zero on arrival.
inline constexpr Key waypoint = "lope.waypoint";

}  // namespace events

/// The parts of a character. Only the graph is needed.
struct CharacterDescription {
    MotionGraph graph;
    /// The entries in which this character differs from the graph's own motion data.
    std::vector<MotionValue> motion_data{};
    ControllerSettings controller{};
    /// If null, a spring with the default settings.
    std::shared_ptr<const TrajectoryGenerator> trajectory{};

    std::optional<Model> model{};
    /// Made for `model`. Each tick, its parameters take the values of the graph's that have the same names.
    std::optional<StateMachine> animation{};
    /// Made for `model`. The host drives it after a tick, through a `Ragdoll`.
    std::optional<Rig> ragdoll{};

    /// Override sets besides the graph's own, or in place of those of the same names.
    std::vector<OverrideSet> overrides{};

    /// The controller's settings that each character holds in its state, so that `Change::set_controller`
    /// can change them, and they roll back and travel. Add any other by its path, such as "ground.friction".
    std::vector<std::string> own_settings = {"radius", "height", "mass"};
    /// The game's own flat state for each character, such as its health. No tick reads it, but it is hashed,
    /// rolls back and travels: `game.add("vitals", Vitals::fields())` gives an offset into `game_state`.
    StateLayout game{};
    /// Those that may drive `ragdoll`.
    std::vector<RagdollBehaviour> ragdoll_behaviours{};
    /// What stored snapshots and replays know it by, once its `identity` has changed: keep it, and old saves
    /// open with a retuned character. A file gives it as `name`, or else by its own name.
    std::string name{};
};

/// Who a tick may ask, and tell. The caller owns both.
struct TickHooks {
    /// Answers the graph's `host` conditions.
    const MotionHost* host = nullptr;
    /// Is told of every connection and transition that is tested.
    Trace* trace = nullptr;
};

/// The constant definition of a whole character. Copies share it, on any number of threads.
///
/// All that changes is one block that `layout()` describes, so a copy of the block is a snapshot. A host
/// that brings its own memory aligns it to `state_alignment`.
class Character {
public:
    /// It warns of a model that seems to be in another unit than metres, or in other axes.
    LOPE_API static Result<Character> create(CharacterDescription description);

    /// What it was made from, with the trajectory generator filled in. A changed copy makes a variant.
    LOPE_API const CharacterDescription& description() const;
    LOPE_API const StateLayout& layout() const;
    /// A hash of the definition, alike on every machine. It covers the graph, the motion data, the
    /// controller's settings, the trajectory generator, the state machine, the timing of its clips and its
    /// matching databases, but no joint keys, nor its name. Settings count only where they differ from their
    /// defaults.
    LOPE_API std::uint64_t identity() const;

    /// Fills a block with a character at rest, with its feet at `position`, facing along `yaw`, in radians.
    LOPE_API void spawn(State state, const Vector3f& position, float yaw = 0) const;
    LOPE_API StateBlock spawn(const Vector3f& position, float yaw = 0) const;
    /// For hot reload: a block of this definition that goes on from a sound block of another, with all that
    /// still exists by name. docs/character.md lists what is kept. From an equal definition, it is a copy.
    LOPE_API StateBlock carry_over(const Character& from, ConstState state) const;

    /// One tick, with `changes` applied first and in order. It allocates nothing, and changes only the block
    /// and the scene's cache and events. A change that is not finite, or that fits no parameter or override
    /// set, is skipped and reported as refused, as is a name that the host cannot answer. With a `dt` that is
    /// not from 0.1 ms to 1 s, nothing happens.
    LOPE_API MoveReport tick(State state, const Command& command, std::span<const Change> changes,
                             const TickScene& scene, const TickHooks& hooks = {}) const;

    /// Between ticks, adds `offset` to every place in the world that the block holds: the body's, the
    /// graph's, the trajectory's, each transform parameter, and any other field marked `world_place`. False,
    /// and nothing changes, if that would put the character out of the controller's range.
    [[nodiscard]] LOPE_API bool shift_origin(State state, const Vector3f& offset) const;

    /// Of all that a tick changes, so it is the same on every machine, whether or not that drives the
    /// ragdoll.
    LOPE_API std::uint64_t hash(ConstState state) const;
    /// Null if a block that came from outside is safe to tick and to pose. If not, the name of the first
    /// field that is out of range, or that no tick could have left so. It allocates nothing.
    LOPE_API const char* fault(ConstState state) const;

    LOPE_API const ControllerState& body(ConstState state) const;
    /// The definition's, with this character's own in their places.
    LOPE_API ControllerSettings controller_settings(ConstState state) const;
    /// The parts of a block that the graph's and the state machine's own functions read. The second is empty
    /// if there is no state machine.
    LOPE_API ConstState graph_state(ConstState state) const;
    LOPE_API ConstState animation_state(ConstState state) const;
    /// The graph's parameters, for `get_float` and its like.
    LOPE_API ConstState parameter_state(ConstState state) const;
    /// An entry of its motion data, with its overrides. Nothing for an unknown name.
    LOPE_API std::optional<float> motion_value(ConstState state, std::string_view name) const;
    /// The part for a `Ragdoll`, which no tick reads. Empty if there is no ragdoll.
    LOPE_API State ragdoll_state(State state) const;
    /// The part that the description's `game` lays out.
    LOPE_API State game_state(State state) const;
    LOPE_API ConstState game_state(ConstState state) const;
    State game_state(StateBlock& block) const { return game_state(State(block)); }
    /// As the last tick left it, in the model's space.
    LOPE_API Trajectory trajectory(ConstState state) const;
    /// The points of its path that are still ahead, in the block. None unless it has a PathFollower.
    LOPE_API std::span<const Vector3f> waypoints(ConstState state) const;

    /// Since it spawned, or since the start of the tick that teleported it. It stops at 255.
    LOPE_API std::uint8_t ticks_since_placed(ConstState state) const;
    /// Takes model space to the world. It is smooth on stairs.
    LOPE_API Transform place_of(ConstState state) const;
    /// How many transforms `pose` needs.
    LOPE_API std::size_t pose_memory() const;
    /// The local pose, which depends on `state` alone, in the first part of `memory`. It allocates nothing.
    /// Without a state machine it is the reference pose; without a model, or enough memory, it is empty.
    LOPE_API std::span<JointTransform> pose(ConstState state, std::span<JointTransform> memory) const;

    /// Whether both are copies of one definition.
    friend bool operator==(const Character&, const Character&) = default;

private:
    struct Definition;

    Character() = default;

    std::shared_ptr<const Definition> definition_;
};

}  // namespace lope
