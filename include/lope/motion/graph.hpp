#pragma once

#include <lope/core/api.hpp>
#include <lope/core/registry.hpp>
#include <lope/core/state.hpp>
#include <lope/motion/description.hpp>
#include <lope/motion/tick.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace lope {

namespace events {

/// The state `subject` was entered. `MotionGraph::name_of` names it.
inline constexpr Key motion_state = "lope.motion_state";
/// Connections led round in a circle, and the search was stopped. There is one of these for each state on
/// the circle, in order, as `subject`.
inline constexpr Key motion_cycle = "lope.motion_cycle";

/// From the `footsteps` behaviour: a foot came down on the surface id `subject`, at `value` m/s. `point` is
/// under that foot, and `vector` is the ground's normal.
inline constexpr Key footstep = "lope.footstep";

}  // namespace events

enum class [[nodiscard]] OverrideResult : std::uint8_t{
    done,
    unknown,  ///< No override set has that name.
    full,     ///< The character already has `override_capacity` of them.
};

/// Lope's own states, conditions and behaviours. A game adds its own to the result.
LOPE_API Registry motion_library();

/// The constant definition of how a character moves. Copies share it, on any number of threads.
///
/// All that changes is in a State that `layout()` describes, one for each character. Each tick, call `decide`
/// and then `update`, and give the ControllerInput to the controller. Neither allocates.
class MotionGraph {
public:
    /// Lists every fault, by its path in the file format. States that nothing leads to are warnings.
    /// The registry need not outlive the graph.
    LOPE_API static Result<MotionGraph> create(const MotionGraphDescription& description,
                                               const Registry& registry = motion_library());

    /// What it was made from. A changed copy makes a variant.
    LOPE_API const MotionGraphDescription& description() const;

    /// One kind of character's motion data: the graph's own, but for `values` and `overrides`, whose sets
    /// replace those of the same names. Refuses a name that the graph lacks, and a value that is out of range
    /// for a setting that uses it.
    LOPE_API Result<MotionData> make_data(std::span<const MotionValue> values,
                                          std::span<const OverrideSet> overrides = {}) const;

    LOPE_API const StateLayout& layout() const;
    /// Gives the parameters their initial values. The first tick enters the first state.
    LOPE_API void initialise(State state) const;

    /// Adds `offset` to every place in the world that it holds: each transform parameter, each vector
    /// parameter that a setting takes as a point, and each `world_place` in its types' Memory.
    LOPE_API void shift_origin(State state, const Vector3f& offset) const;

    LOPE_API const Parameters& parameters() const;
    /// The part of a block that holds the parameters' values, for `set_float` and its like.
    LOPE_API State parameter_state(State state) const;
    LOPE_API ConstState parameter_state(ConstState state) const;
    State parameter_state(StateBlock& block) const { return parameter_state(State(block)); }
    /// The bit of the button that drives a parameter, or zero.
    LOPE_API Buttons button_mask(Key parameter) const;

    /// Puts an override set on top of those that a character has. One that is added twice applies twice.
    LOPE_API OverrideResult add_override(State state, Key set, const MotionData& data = {}) const;
    /// Takes off the set's latest use, if it has one.
    LOPE_API OverrideResult remove_override(State state, Key set, const MotionData& data = {}) const;
    /// An entry as the character's states now see it, but in degrees for an angle. Nothing for an unknown
    /// name.
    LOPE_API std::optional<float> motion_value(ConstState state, std::string_view name,
                                               const MotionData& data = {}) const;

    /// Reads the command, follows the connections, runs the behaviours and has the state steer. `input` then
    /// holds what the character wishes to do. Returns the first name that the host could not answer, or null.
    LOPE_API const char* decide(State state, const MotionContext& context, ControllerInput& input) const;
    /// Has the state finish `input`, mixes in the animation's move of this tick, and ages the triggers.
    LOPE_API void update(State state, const MotionContext& context, ControllerInput& input,
                         const RootMotion& root_motion = {}) const;
    /// From 0 to 1: the share of root motion that behaviours have faded in.
    LOPE_API float root_motion_strength(ConstState state) const;

    /// Null, or the name of an index that a block from outside has wrong.
    LOPE_API const char* fault(ConstState state) const;

    /// A path, such as "Grounded/Move", that lasts as long as the graph. Empty before the first tick.
    LOPE_API std::string_view current_state(ConstState state) const;
    /// The same for an event's subject. Empty if there is no such state.
    LOPE_API std::string_view name_of(std::uint32_t subject) const;

private:
    friend struct MotionDefinition;

    MotionGraph() = default;

    std::shared_ptr<const MotionDefinition> definition_;
};

}  // namespace lope
