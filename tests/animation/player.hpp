#pragma once

#include <lope/animation/state_machine.hpp>

#include "support/test.hpp"

#include <cmath>

namespace lope::test {

inline Clip one_joint_clip(const RawClip& raw) {
    return must(Clip::create(raw, must(Skeleton::create({{"joint"}})), {.tolerance = 0}));
}

/// A clip that holds the only joint at one angle about Z.
inline Clip held_clip(const char* name, float degrees, float duration = 1, bool loop = true,
                      float speed = 0) {
    const JointTransform joint{axis_angle(Vector3f::UnitZ(), degrees * degree)};
    return one_joint_clip({name, {{0, {joint}}, {duration, {joint}}}, loop, speed});
}

inline Model model_of(std::vector<Clip> clips) {
    return {must(Skeleton::create({{"joint"}})), {JointTransform{}}, std::move(clips)};
}

inline Model abc_model() {
    return model_of({held_clip("a", 0), held_clip("b", 90), held_clip("c", -30)});
}

/// States a, b and c, with a trigger of the same name for each, a float and a switch, but no transitions.
inline StateMachineDescription abc_states() {
    return {.parameters = {{"a", ParameterType::trigger},
                           {"b", ParameterType::trigger},
                           {"c", ParameterType::trigger},
                           {"speed"},
                           {"on", ParameterType::toggle}},
            .states = {{"a"}, {"b"}, {"c"}}};
}

/// A machine and one character's state.
struct Player {
    StateMachine machine;
    StateBlock state;

    Player(const StateMachineDescription& description, const Model& model)
        : machine(must(StateMachine::create(description, model))), state(machine.layout()) {
        machine.initialise(state);
    }

    void set(Key name, float value = 1) {
        set_float(machine.parameter_state(State(state)), machine.parameters().find(name), value);
    }

    bool is_set(Key name) const {
        return get_bool(machine.parameter_state(state), machine.parameters().find(name));
    }

    void tick(int count = 1, float dt = 1.0F / 60) {
        for (int i = 0; i < count; ++i) machine.advance(state, dt);
    }

    std::string_view current() const { return machine.current_state(state); }
    std::size_t playing_count() const { return machine.playing_count(state); }
    PlayingState newest() const { return machine.playing(state, playing_count() - 1); }

    /// Of the joint, in degrees.
    double angle() const {
        JointTransform joint;
        JointTransform scratch;
        machine.pose(state, {&joint, 1}, {&scratch, 1});
        return 2 * std::atan(static_cast<double>(joint.rotation.z()) / joint.rotation.w()) / degree;
    }
};

}  // namespace lope::test
