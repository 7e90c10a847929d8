#pragma once

#include <lope/animation/state_machine.hpp>

#include "support/test.hpp"

#include <cmath>
#include <string>
#include <vector>

namespace lope::test {

inline Clip one_joint_clip(const RawClip& raw, const PackSettings& settings = {.tolerance = 0}) {
    return must(Clip::create(raw, must(Skeleton::create({{"joint"}})), settings));
}

/// A clip that holds the only joint at one angle about Z.
inline Clip held_clip(const char* name, float degrees, float duration = 1, bool loop = true,
                      float speed = 0) {
    const JointTransform joint{axis_angle(Vector3f::UnitZ(), degrees * degree)};
    return one_joint_clip({name, {{0, {joint}}, {duration, {joint}}}, loop, speed}, PackSettings{});
}

inline Model model_of(std::vector<Clip> clips) {
    return {must(Skeleton::create({{"joint"}})), {JointTransform{}}, std::move(clips)};
}

inline Model abc_model() {
    return model_of({held_clip("a", 0), held_clip("b", 90), held_clip("c", -30)});
}

/// One layer, with the machine's parameters.
struct OneLayer : AnimationLayer {
    std::vector<ParameterDeclaration> parameters;

    operator StateMachineDescription() const { return {parameters, {*this}}; }
};

/// These states and no transitions; triggers a, b and c; floats "speed" and "side"; a transform "goal"; a
/// switch "on".
inline OneLayer layer_of(std::vector<AnimationState> states) {
    return {{.states = std::move(states)},
            {{"a", ParameterType::trigger},
             {"b", ParameterType::trigger},
             {"c", ParameterType::trigger},
             {"speed"},
             {"side"},
             {"goal", ParameterType::transform},
             {"on", ParameterType::toggle}}};
}

inline OneLayer abc_states() {
    return layer_of({{"a"}, {"b"}, {"c"}});
}

inline Clip keyless_clip(const char* name, float duration, bool loop, ClipTracks tracks = {}) {
    return must(Clip::create_keyless(name, {duration, loop, 0, std::move(tracks)}));
}

/// Root keys for a steady move.
inline std::vector<RootKey> steady(float duration, const Vector3f& translation, float yaw = 0) {
    return {{0, {}}, {duration, {translation, yaw}}};
}

/// About Z, in degrees, from -180 to 180.
inline double angle_of(const JointTransform& joint) {
    return 2 * std::atan(static_cast<double>(joint.rotation.z()) / joint.rotation.w()) / degree;
}

/// A machine and one character's state. The character goes where the root motion takes it.
struct Player {
    StateMachine machine;
    StateBlock state;
    StateBlock previous;
    Transform placement;
    RootMotion motion;
    /// The clips' events so far: "name" for an instant, "+name" and "-name" for a range.
    std::vector<std::string> heard;
    Trace* trace = nullptr;

    Player(const StateMachineDescription& description, const Model& model, const Registry& registry = {});

    void set(Key name, float value = 1);
    bool is_set(Key name) const;
    void tick(int count = 1, float dt = 1.0F / 60);
    bool play(Key name, const Crossfade& fade = {}, Key layer = {});

    std::string_view current() const { return machine.current_state(state); }
    std::size_t playing_count() const { return machine.playing_count(state); }
    PlayingState newest() const { return machine.playing(state, playing_count() - 1); }
    std::vector<JointTransform> pose(float fraction = 1) const;
    /// Of the first joint, in degrees.
    double angle(float fraction = 1) const { return angle_of(pose(fraction)[0]); }
    /// Null `clip` if the clip is not playing.
    PlayingClip clip(std::string_view name) const;
    /// `heard`, with spaces between.
    std::string story() const;
    void listen(const EventBuffer& buffer);
};

}  // namespace lope::test
