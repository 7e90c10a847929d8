#pragma once

#include <lope/core/api.hpp>
#include <lope/core/fields.hpp>

#include <cstdint>

namespace lope {

enum class ChangeType : std::uint8_t {
    impulse,
    add_velocity,
    teleport,
    face,
    set_float,
    set_int,
    set_vector,
    set_transform,
    block,
    unblock,
    add_override,
    remove_override,
    play,
    set_controller,
    add_waypoint,
    clear_path,
    set_up,
};

/// Something that game code does to a character. It is an input of one tick, as a Command is, and plain
/// data: record both, and a replay does it again on the same tick. Vectors are in world space.
/// Make one with its functions: how they fill the fields is Lope's own.
struct Change {
    Quaternionf rotation = Quaternionf::Identity();
    Vector3f vector = Vector3f::Zero();
    float real = 0;
    std::int32_t integer = 0;
    /// Of the parameter, the override set, the state to play or the setting.
    Key name{};
    ChangeType type = ChangeType::impulse;

    /// N·s.
    LOPE_API static Change impulse(const Vector3f& impulse);
    /// m/s, whatever the mass.
    LOPE_API static Change add_velocity(const Vector3f& velocity);
    /// Puts the feet there, at rest, and starts the trajectory's past again.
    LOPE_API static Change teleport(const Vector3f& position);
    /// Turns both the look and the body to a yaw, in radians.
    LOPE_API static Change face(float yaw);
    /// Turns the body alone, so that the camera stays.
    LOPE_API static Change face_body(float yaw);
    /// A new up direction, which gravity follows. The character takes the least turn that gives it.
    LOPE_API static Change set_up(const Vector3f& up);

    // Each names a parameter of the motion graph, or failing that one of the state machine.
    LOPE_API static Change set_float(Key parameter, float value);
    LOPE_API static Change set_int(Key parameter, std::int32_t value);
    /// For a switch, or for a trigger, which true fires.
    LOPE_API static Change set_bool(Key parameter, bool value);
    LOPE_API static Change set_vector(Key parameter, const Vector3f& value);
    LOPE_API static Change set_transform(Key parameter, const Transform& value);
    /// A switch or a trigger reads false until each `block` has had its `unblock`.
    LOPE_API static Change block(Key parameter);
    LOPE_API static Change unblock(Key parameter);

    /// Puts an override set of the motion data on top of those that the character has.
    LOPE_API static Change add_override(Key set);
    /// Takes off the set's latest use, if it has one.
    LOPE_API static Change remove_override(Key set);

    /// Plays a state of the state machine by force, as `StateMachine::play` does, with a Crossfade of these
    /// settings. With no `layer`, it is in the first that has such a state.
    LOPE_API static Change play(Key state, Key layer = {}, float duration = 0.2F, float offset = 0,
                                bool inertial = false);

    /// Changes one of the character's `own_settings`, such as "mass". A new radius or height is taken as soon
    /// as there is room, or once the character stands up.
    LOPE_API static Change set_controller(Key setting, double value);

    /// For a character whose trajectory generator is a PathFollower: appends a point to its path.
    LOPE_API static Change add_waypoint(const Vector3f& point);
    /// Forgets the path, so that it stops, or takes the waypoints that come after.
    LOPE_API static Change clear_path();

    LOPE_API static const FieldTable& fields();
};

}  // namespace lope
