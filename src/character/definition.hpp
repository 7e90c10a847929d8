#pragma once

#include <lope/character/character.hpp>

#include "character/locomotion.hpp"
#include "character/own_settings.hpp"
#include "character/parameter_links.hpp"
#include "character/soundness.hpp"

namespace lope {

struct Placing {
    std::uint8_t ticks = 0;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Placing, ticks)};
        static constexpr auto table = make_table<Placing>(list);
        return table;
    }
};

inline Transform placement(const ControllerState& body) {
    return {body.position, body_rotation(body)};
}

struct Character::Definition {
    CharacterDescription parts;
    Controller controller;
    MotionData motion_data;
    ParameterLinks links;
    OwnSettings own_settings;
    StateLayout layout;
    std::uint32_t placing_at = 0;
    Slice settings;
    Locomotion locomotion;
    std::uint64_t identity = 0;

    Slice graph;
    Slice trajectory;
    Slice triggers;
    Slice animation;
    Slice game;
    Slice ragdoll;
    StateLayout ragdoll_parts;
    StateLayout ticked;  ///< All but the ragdoll.
    BlockRanges ranges;

    Slice add(std::string_view name, const StateLayout& inner) {
        return {layout.add(name, inner), inner.size()};
    }

    State graph_parameters(State state) const { return parts.graph.parameter_state(graph.of(state)); }
    State animation_parameters(State state) const {
        return parts.animation->parameter_state(animation.of(state));
    }

    // tick.cpp
    template <typename Use>
    auto animate(State state, const TickScene& scene, Trace* trace, const Use& use) const;
    const char* play(const Change& change, State state, const TickScene& scene, Trace* trace) const;
    const char* apply(const Change& change, State state, ControllerInput& input) const;
    void end_trajectory(State state, TrajectoryInput& wish, const ControllerInput& input, float dt) const;
};

}  // namespace lope
