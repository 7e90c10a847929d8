#include <lope/motion/behaviours/parameters.hpp>

#include "motion/behaviours/named.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#define LOPE_WHEN(Struct) LOPE_FIELD(Struct, when, .help = "When it acts", .choices = when_names)

namespace lope {
namespace {

using Type = ParameterType;

bool is_scalar(Parameter parameter) {
    return parameter.type <= Type::trigger;
}

bool is_given(const Number& setting, float usual = 0) {
    return setting.value != usual || !setting.data.empty();
}

/// What it would write is not what its settings seem to say.
void check_set_value(const SetBehaviour& set, Errors& errors) {
    const Parameter target = set.parameter.handle;
    const std::string cause = set.from.handle
                                  ? R"(has no effect with "from")"
                                  : fmt::format("has no effect on a parameter of type {}",
                                                parameter_type_names[static_cast<std::size_t>(target.type)]);
    if (is_given(set.value, SetBehaviour().value.value) && (set.from.handle || !is_scalar(target))) {
        errors.push_back({"", "value", cause});
    } else if (target.type == Type::integer && set.value.value != std::floor(set.value.value)) {
        errors.push_back({"", "value", fmt::format("{} is not a whole number", set.value.value)});
    }
    if (set.vector != Vector3f::Zero() && (set.from.handle || target.type != Type::vector)) {
        errors.push_back({"", "vector", cause});
    }
}

/// A value that decays ends at zero, long before it is small enough for a host to flush.
float without_residue(float value) {
    return std::abs(value) < 1e-12F ? 0 : value;
}

/// Where `value` is after `dt` seconds of growing by a factor of `multiply`, and by `add`, each second.
float grown(float value, float multiply, float add, float dt) {
    if (multiply <= 0) return 0;
    const float power = log(multiply) * dt;
    // The series is for where the closed form would cancel.
    const float share =
        std::abs(power) < 0.01F ? 1 + power / 2 + power * power / 6 : (exp(power) - 1) / power;
    return without_residue(value + (value * power + add * dt) * share);
}

std::int32_t nearest_int(double value) {
    return static_cast<std::int32_t>(std::clamp(std::floor(value + 0.5), -2147483648.0, 2147483647.0));
}

}  // namespace

Errors require_parameter(const ParameterName& setting, std::initializer_list<ParameterType> types) {
    if (setting.name.empty()) return {{"", "parameter", "is missing"}};
    if (!setting.handle || std::ranges::find(types, setting.handle.type) != types.end()) return {};
    std::string names;
    for (const ParameterType& type : types) {
        if (!names.empty()) names += &type + 1 == types.end() ? " or " : ", ";
        names += parameter_type_names[static_cast<std::size_t>(type)];
    }
    return {{"", "parameter",
             fmt::format(R"(expected a parameter of type {}, but "{}" is of type {})", names, setting.name,
                         parameter_type_names[static_cast<std::size_t>(setting.handle.type)])}};
}

void raise_parameter(MotionTick& tick, const ParameterName& event, float value, const Vector3f& vector) {
    if (!event.handle) return;
    tick.raise({.type = event.name,
                .subject = event.handle.index,
                .value = value,
                .point = tick.body().position,
                .vector = vector});
}

const FieldTable& SetBehaviour::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(SetBehaviour, parameter,
                   .help = "The parameter to set. A transform takes the body's place and facing"),
        LOPE_FIELD(SetBehaviour, value, .help = "For a float, an int, a switch or a trigger"),
        LOPE_FIELD(SetBehaviour, vector, .help = "For a vector"),
        LOPE_FIELD(SetBehaviour, from, .help = "A parameter to copy instead"),
        LOPE_WHEN(SetBehaviour),
        LOPE_FIELD(SetBehaviour, reset_on_exit, .help = "Gives it its initial value on the way out"),
    };
    static constexpr auto table = make_table<SetBehaviour>(list);
    return table;
}

Errors SetBehaviour::prepare(const Parameters& /*parameters*/) const {
    Errors errors = require_parameter(
        parameter, {Type::real, Type::integer, Type::toggle, Type::trigger, Type::vector, Type::transform});
    if (errors.empty() && parameter.handle && !(is_scalar(parameter.handle) && is_scalar(from.handle))) {
        expect_type(from, parameter.handle.type, "from", errors);
    }
    if (errors.empty()) check_set_value(*this, errors);
    if (reset_on_exit && when == When::exit)
        errors.push_back({"", "reset_on_exit", "would undo a set on exit"});
    return errors;
}

void SetBehaviour::act(MotionTick& tick) const {
    const State values = tick.parameter_state();
    const Parameter target = parameter.handle;
    const Parameter source = from.handle;
    if (target.type == Type::vector) {
        set_vector(values, target, source ? get_vector(values, source) : vector);
    } else if (target.type == Type::transform) {
        const Transform here{tick.body().position, body_rotation(tick.body())};
        set_transform(values, target, source ? get_transform(values, source) : here);
    } else if (source.type == Type::integer) {
        set_int(values, target, get_int(values, source));
    } else {
        set_float(values, target, source ? get_float(values, source) : tick.value(value));
    }
}

void SetBehaviour::exit(MotionTick& tick) const {
    ActsWhen::exit(tick);
    if (reset_on_exit) tick.reset(parameter.handle);
}

const FieldTable& ModifyBehaviour::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(ModifyBehaviour, parameter, .help = "The parameter to change"),
        LOPE_FIELD(ModifyBehaviour, multiply,
                   .help = "The factor, which comes first. On each update it is per second"),
        LOPE_FIELD(ModifyBehaviour, add, .help = "What is then added. On each update it is per second"),
        LOPE_WHEN(ModifyBehaviour),
    };
    static constexpr auto table = make_table<ModifyBehaviour>(list);
    return table;
}

Errors ModifyBehaviour::prepare(const Parameters& /*parameters*/) const {
    Errors errors = require_parameter(parameter, {Type::real, Type::integer, Type::vector});
    if (when == When::update && parameter.handle.type == Type::integer) {
        errors.push_back({"", "when", "an int cannot change by the second"});
    }
    if (when == When::update && multiply.data.empty() && multiply.value < 0) {
        errors.push_back({"", "multiply", "a factor per second cannot be below zero"});
    }
    if (parameter.handle.type == Type::vector && is_given(add)) {
        errors.push_back({"", "add", "a number cannot be added to a vector"});
    }
    return errors;
}

void ModifyBehaviour::act(MotionTick& tick) const {
    const State values = tick.parameter_state();
    const Parameter target = parameter.handle;
    const float factor = tick.value(multiply);
    const float term = tick.value(add);
    const auto changed = [&](float value) {
        return when == When::update ? grown(value, factor, term, tick.dt())
                                    : without_residue(value * factor + term);
    };
    if (target.type == Type::vector) {
        const Vector3f was = get_vector(values, target);
        set_vector(values, target, {changed(was.x()), changed(was.y()), changed(was.z())});
    } else if (target.type == Type::integer) {
        set_int(values, target, nearest_int(static_cast<double>(get_int(values, target)) * factor + term));
    } else {
        set_float(values, target, changed(get_float(values, target)));
    }
}

const FieldTable& ClampBehaviour::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(ClampBehaviour, parameter, .help = "The parameter to limit"),
        LOPE_FIELD(ClampBehaviour, min, .help = "The least that it may be"),
        LOPE_FIELD(ClampBehaviour, max, .help = "The most that it may be"),
        LOPE_WHEN(ClampBehaviour),
    };
    static constexpr auto table = make_table<ClampBehaviour>(list);
    return table;
}

Errors ClampBehaviour::prepare(const Parameters& /*parameters*/) const {
    Errors errors = require_parameter(parameter, {Type::real, Type::integer, Type::vector});
    if (min.data.empty() && max.data.empty() && min.value > max.value) {
        errors.push_back({"", "min", fmt::format("{} is above max, {}", min.value, max.value)});
    }
    return errors;
}

void ClampBehaviour::act(MotionTick& tick) const {
    const State values = tick.parameter_state();
    const Parameter target = parameter.handle;
    const double least = tick.value(min);
    const double most = tick.value(max);
    if (target.type == Type::integer) {
        const double was = get_int(values, target);
        set_int(values, target, nearest_int(std::min(std::max(was, std::ceil(least)), std::floor(most))));
        return;
    }
    const Vector3f whole = get_vector(values, target);
    const double was = target.type == Type::vector ? length(whole) : get_float(values, target);
    const double now = std::min(std::max(was, least), most);
    if (now == was) return;
    if (target.type == Type::vector) {
        set_vector(values, target, normalized(whole) * static_cast<float>(std::max(now, 0.0)));
    } else {
        set_float(values, target, static_cast<float>(now));
    }
}

const FieldTable& ResetBehaviour::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(ResetBehaviour, parameter, .help = "The parameter to reset"),
        LOPE_WHEN(ResetBehaviour),
    };
    static constexpr auto table = make_table<ResetBehaviour>(list);
    return table;
}

Errors ResetBehaviour::prepare(const Parameters& /*parameters*/) const {
    return require_parameter(
        parameter, {Type::real, Type::integer, Type::toggle, Type::trigger, Type::vector, Type::transform});
}

void ResetBehaviour::act(MotionTick& tick) const {
    tick.reset(parameter.handle);
}

const FieldTable& BlockBehaviour::fields() {
    static constexpr Field list[] = {LOPE_FIELD(BlockBehaviour, parameter, .help = "The switch or trigger")};
    static constexpr auto table = make_table<BlockBehaviour>(list);
    return table;
}

Errors BlockBehaviour::prepare(const Parameters& /*parameters*/) const {
    return require_parameter(parameter, {Type::toggle, Type::trigger});
}

void BlockBehaviour::enter(MotionTick& tick) const {
    block(tick.parameter_state(), parameter.handle);
}

void BlockBehaviour::exit(MotionTick& tick) const {
    unblock(tick.parameter_state(), parameter.handle);
}

const FieldTable& RaiseBehaviour::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(RaiseBehaviour, parameter, .help = "The event to raise"),
        LOPE_FIELD(RaiseBehaviour, value, .help = "The event's value"),
        LOPE_FIELD(RaiseBehaviour, from, .help = "A parameter that gives the event's value, or its vector"),
        LOPE_WHEN(RaiseBehaviour),
    };
    static constexpr auto table = make_table<RaiseBehaviour>(list);
    return table;
}

Errors RaiseBehaviour::prepare(const Parameters& /*parameters*/) const {
    Errors errors = require_parameter(parameter, {Type::event});
    if (from.handle.type != Type::vector && !is_scalar(from.handle))
        expect_type(from, Type::real, "from", errors);
    if (is_scalar(from.handle) && is_given(value))
        errors.push_back({"", "value", R"(has no effect with "from")"});
    return errors;
}

void RaiseBehaviour::act(MotionTick& tick) const {
    const State values = tick.parameter_state();
    raise_parameter(tick, parameter,
                    is_scalar(from.handle) ? get_float(values, from.handle) : tick.value(value),
                    get_vector(values, from.handle));
}

const FieldTable& ResourceBehaviour::Memory::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Memory, last), LOPE_FIELD(Memory, wait, .unit = "s")};
    static constexpr auto table = make_table<Memory>(list);
    return table;
}

const FieldTable& ResourceBehaviour::fields() {
    using S = ResourceBehaviour;
    static constexpr Field list[] = {
        LOPE_FIELD(S, parameter, .help = "The float that holds it"),
        LOPE_FIELD(S, drain, .unit = "1/s", .min = 0, .help = "How fast it drains"),
        LOPE_FIELD(S, while_on, .help = "If named, it drains only while this switch is on"),
        LOPE_FIELD(S, cost, .min = 0, .help = "Taken once, on the way in"),
        LOPE_FIELD(S, recover, .unit = "1/s", .min = 0, .help = "How fast it recovers while not draining"),
        LOPE_FIELD(S, delay, .unit = "s", .min = 0, .help = "From the last drop until it recovers"),
        LOPE_FIELD(S, max, .min = 0, .help = "It recovers up to this"),
        LOPE_FIELD(S, exhausted, .help = "A switch that comes on at zero"),
        LOPE_FIELD(S, resume, .min = 0, .help = "The level at which that switch goes off again"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Errors ResourceBehaviour::prepare(const Parameters& /*parameters*/) const {
    Errors errors = require_parameter(parameter, {Type::real});
    expect_type(while_on, Type::toggle, "while_on", errors);
    expect_type(exhausted, Type::toggle, "exhausted", errors);
    if (while_on.handle && !is_given(drain))
        errors.push_back({"", "while_on", R"(has no effect without "drain")"});
    if (is_given(resume) && !exhausted.handle)
        errors.push_back({"", "resume", R"(has no effect without "exhausted")"});
    return errors;
}

void ResourceBehaviour::enter(MotionTick& tick, Memory& memory) const {
    memory = {.last = get_float(tick.parameter_state(), parameter.handle)};
    set_float(tick.parameter_state(), parameter.handle, std::max(memory.last - tick.value(cost), 0.0F));
}

void ResourceBehaviour::update(MotionTick& tick, Memory& memory) const {
    const State values = tick.parameter_state();
    float level = get_float(values, parameter.handle);
    const bool drains = tick.value(drain) > 0 && (!while_on.handle || get_bool(values, while_on.handle));
    const bool is_idle = !drains && level == memory.last && memory.wait == 0 && !exhausted.handle;
    if (is_idle && level >= tick.value(max)) return;
    if (drains) level = std::max(level - tick.value(drain) * tick.dt(), 0.0F);
    // Before it recovers, or what another drained to nothing would never be seen at zero.
    if (level <= 0) set_bool(values, exhausted.handle, true);

    const float most = tick.value(max);
    if (drains || level < memory.last) {
        memory.wait = tick.value(delay);
    } else {
        const float resting = std::max(tick.dt() - memory.wait, 0.0F);
        memory.wait = std::max(memory.wait - tick.dt(), 0.0F);
        level = std::max(level, std::min(level + tick.value(recover) * resting, most));
    }
    if (level > 0 && level >= std::min(tick.value(resume), most)) {
        set_bool(values, exhausted.handle, false);
    }
    set_float(values, parameter.handle, level);
    memory.last = level;
}

}  // namespace lope

#undef LOPE_WHEN
