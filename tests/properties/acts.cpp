#include "properties/acts.hpp"

#include "properties/definitions.hpp"

namespace lope::test {
namespace {

std::uint32_t random_length(Roll& roll) {
    return 1 + roll.below(roll.chance(0.3F) ? 3 : 24);
}

Command random_command(Roll& roll) {
    Command command;
    if (roll.chance(0.8F)) set_move(command, {roll.between(-1, 1), roll.between(-0.5F, 2)});
    if (roll.chance(0.4F)) set_look(command, {roll.real(0) / 30, roll.real(0) / 100});
    if (roll.is_wild()) command.move = {-128, -128};
    command.held = static_cast<Buttons>(roll.below(8));
    command.pressed = static_cast<Buttons>(roll.below(8));
    command.released = static_cast<Buttons>(roll.below(8));
    return command;
}

Change random_setting(Roll& roll) {
    ControllerSettings settings;
    const Leaf leaf = roll.pick(leaves_of(ControllerSettings::fields()));
    if (leaf.field.type != FieldType::real)
        return Change::set_controller(leaf.path, roll.below(2) + roll.below(3));
    roll.redraw(leaf.field, leaf.in(&settings));
    return Change::set_controller(leaf.path, *static_cast<const float*>(leaf.in(&settings)));
}

Change random_parameter_change(Roll& roll, const RandomWorld& yard) {
    const auto type = static_cast<ParameterType>(roll.chance(0.3F) ? 0 : roll.below(6));
    const std::string name = roll.parameter(type);
    if (type == ParameterType::real) return Change::set_float(name, roll.real(0));
    if (type == ParameterType::integer)
        return Change::set_int(
            name, static_cast<std::int32_t>(roll.real(0, {.min = -2147483648.0F, .max = 2147483520.0F})));
    const Vector3f point = roll.chance(0.5F) ? yard.place(roll) : roll.vector(3);
    if (type == ParameterType::vector) return Change::set_vector(name, point);
    if (type == ParameterType::transform) return Change::set_transform(name, {point, roll.rotation()});
    if (roll.chance(0.3F)) return roll.chance(0.4F) ? Change::block(name) : Change::unblock(name);
    return Change::set_bool(name, roll.chance(0.6F));
}

Change random_play(Roll& roll, const Case& trial) {
    const Crossfade fade = random_fade(roll);
    const Seed state = trial.states.empty() ? 0 : trial.states[roll.choose(trial.states)];
    return Change::play(name_for("state", state), {}, fade.duration, fade.offset, fade.inertial);
}

Change random_change(Roll& roll, const Case& trial, const RandomWorld& yard) {
    switch (roll.below(24)) {
        case 0:
            return Change::impulse(roll.vector(500));
        case 1:
            return Change::add_velocity(roll.vector(10));
        case 2:
            return Change::teleport(roll.is_wild() ? roll.vector(100) : yard.place(roll));
        case 4:
            return roll.chance(0.5F) ? Change::face(roll.real(0)) : Change::face_body(roll.real(0));
        case 5:
            return Change::set_up(roll.chance(0.7F) ? yard.up() + roll.within_box(0.2F) : roll.vector(1));
        case 6:
            return Change::add_override(roll.pick(override_names));
        case 7:
            return Change::remove_override(roll.pick(override_names));
        case 8:
            return Change::set_controller("radius", roll.real(0.3F, {.min = 0, .max = 50}));
        case 9:
            return Change::set_controller("height", roll.real(1.5F, {.min = 0, .max = 100}));
        case 10:
            return random_setting(roll);
        case 11:
            return roll.chance(0.2F) ? Change::clear_path()
                                     : Change::add_waypoint(yard.place(roll) + roll.vector(1));
        case 12:
        case 13:
        case 14:
            return random_play(roll, trial);
        default:
            return random_parameter_change(roll, yard);
    }
}

/// Now and then, a game passes on what is no number.
void spoil(Roll& roll, float& value) {
    using Limits = std::numeric_limits<float>;
    if (roll.is_wild() && roll.chance(0.1F))
        value = roll.pick(std::array{Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity()});
}

ControllerInput random_input(Roll& roll, const RandomWorld& yard) {
    static const std::vector<Leaf> leaves = leaves_of(ControllerInput::fields());
    ControllerInput input{.velocity = roll.vector(7)};
    for (const Leaf& leaf : leaves) {
        if (roll.chance(0.12F)) roll.redraw(leaf.field, leaf.in(&input));
        if (leaf.field.type == FieldType::real || leaf.field.type == FieldType::vector3)
            spoil(roll, *static_cast<float*>(leaf.in(&input)));
    }
    if (!roll.is_wild()) {
        input.destination = yard.place(roll);
        input.radius /= 4;
        if (length_squared(input.up) > 0 && roll.chance(0.7F)) input.up = yard.up() + roll.within_box(0.2F);
    }
    return input;
}

}  // namespace

std::vector<Cue> random_script(const Case& trial, const RandomWorld& yard, CharacterId id) {
    std::vector<Cue> script = {{.changes = {Change::set_up(yard.up())}}};
    for (const Seed seed : trial.acts) {
        const std::uint32_t length = [&] {
            Roll shared(trial, ~seed);
            return random_length(shared);
        }();
        Roll roll(trial, seed + id);
        Cue cue{random_command(roll)};
        const bool opens_door = !trial.nodes.empty() && roll.chance(0.6F);
        cue.changes.push_back(
            Change::set_int(door_parameter, opens_door ? door_of(trial.nodes[roll.choose(trial.nodes)]) : 0));
        if (opens_door && roll.chance(0.4F)) {
            // Some states are entered only at a ledge, a wall, a ladder or water.
            for (const Change& change : yard.approach(roll)) cue.changes.push_back(change);
        }
        for (std::uint32_t left = roll.below(4); left > 0; --left) {
            Change& change = cue.changes.emplace_back(random_change(roll, trial, yard));
            spoil(roll, change.real);
            spoil(roll, change.vector.y());
        }
        script.push_back(cue);
        cue.changes.clear();
        cue.command.pressed = cue.command.released = 0;
        script.insert(script.end(), length - 1, cue);
    }
    return script;
}

std::vector<ControllerInput> random_inputs(const Case& trial, const RandomWorld& yard) {
    std::vector<ControllerInput> inputs = {{.up = yard.up()}};
    for (const Seed seed : trial.acts) {
        Roll roll(trial, seed);
        ControllerInput input = random_input(roll, yard);
        inputs.push_back(input);
        input.teleport = false;
        input.jump = 0;
        input.add_velocity = input.kinematic_change = input.dynamic_change = Vector3f::Zero();
        inputs.insert(inputs.end(), random_length(roll) - 1, input);
    }
    return inputs;
}

}  // namespace lope::test
