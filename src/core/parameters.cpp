#include <lope/core/parameters.hpp>

#include "core/field_values.hpp"
#include "core/parameter_flag.hpp"
#include "core/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

template <typename T>
struct Slot {
    T value;

    Slot() : value() {
        if constexpr (std::is_same_v<T, Vector3f>) value.setZero();
    }

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Slot, value)};
        static constexpr auto table = make_table<Slot>(list);
        return table;
    }
};

bool is_flag(Parameter parameter) {
    return parameter.type == ParameterType::toggle || parameter.type == ParameterType::trigger;
}

const FieldTable* slot_table(ParameterType type) {
    switch (type) {
        case ParameterType::real:
            return &Slot<float>::fields();
        case ParameterType::integer:
            return &Slot<std::int32_t>::fields();
        case ParameterType::toggle:
        case ParameterType::trigger:
            return &ParameterFlag::fields();
        case ParameterType::vector:
            return &Slot<Vector3f>::fields();
        case ParameterType::transform:
            return &transform_fields();
        default:
            return nullptr;
    }
}

std::int32_t to_int(double value) {
    return static_cast<std::int32_t>(std::clamp(value, -2147483648.0, 2147483647.0));
}

const char* declaration_fault(const ParameterDeclaration& declaration) {
    if (declaration.name.empty()) return "has no name";
    if (declaration.type > ParameterType::event) return "has no such type";
    if (!(std::abs(declaration.initial) <= std::numeric_limits<float>::max()) ||
        !check_fields(transform_fields(), &declaration.initial_transform).empty()) {
        return "its initial value is not finite, or not a rotation";
    }
    if (declaration.type == ParameterType::integer && to_int(declaration.initial) != declaration.initial) {
        return "its initial value is not a 32-bit whole number";
    }
    if (!(declaration.lifetime >= 0) && declaration.lifetime != ParameterDeclaration::until_consumed) {
        return "its lifetime is below zero";
    }
    return nullptr;
}

}  // namespace

Result<Parameters> Parameters::create(std::vector<ParameterDeclaration> declarations) {
    if (declarations.size() > capacity) {
        return Error{"", "parameters",
                     fmt::format("{} are more than the limit, {}", declarations.size(), capacity)};
    }
    Parameters result;
    Errors errors;
    for (const ParameterDeclaration& declaration : declarations) {
        const std::string place = "parameters." + declaration.name;
        if (const char* fault = declaration_fault(declaration)) errors.push_back({"", place, fault});
        if (const Parameter twin = result.find(declaration.name)) {
            const std::string& other = declarations[twin.index].name;
            errors.push_back({"", place,
                              other == declaration.name ? "is declared twice"
                                                        : fmt::format("has the same hash as \"{}\"", other)});
        }
        const FieldTable* table = slot_table(declaration.type);
        const Parameter handle{
            static_cast<std::uint16_t>(result.handles_.size()),
            static_cast<std::uint16_t>(table ? result.layout_.add(declaration.name, *table) : 0),
            declaration.type};
        result.keys_.emplace_back(declaration.name);
        result.handles_.push_back(handle);
        if (declaration.type == ParameterType::trigger && declaration.lifetime >= 0) {
            result.expiring_.push_back(handle);
        }
    }
    if (!errors.empty()) return errors;
    result.declarations_ = std::move(declarations);
    return result;
}

Parameter Parameters::find(Key key) const {
    const auto found = std::find(keys_.begin(), keys_.end(), key);
    return found == keys_.end() ? Parameter{} : handles_[static_cast<std::size_t>(found - keys_.begin())];
}

Errors Parameters::bind(const FieldTable& table, void* settings) const {
    Errors errors;
    for_each_value(table, settings, "", [&](const Field& field, void* value, const std::string& place) {
        if (field.type != FieldType::parameter) return;
        auto& setting = *static_cast<ParameterName*>(value);
        setting.handle = find(setting.name);
        if (setting.handle || setting.name.empty()) return;
        std::vector<std::string> known;
        for (const ParameterDeclaration& declaration : declarations_) known.push_back(declaration.name);
        errors.push_back({"", place, unknown_name("parameter", setting.name, known)});
    });
    return errors;
}

void Parameters::initialise(State state) const {
    layout_.construct(state);
    for (const Parameter parameter : handles_) reset(state, parameter);
}

void Parameters::reset(State state, Parameter parameter) const {
    if (!parameter) return;
    const ParameterDeclaration& declaration = declarations_[parameter.index];
    if (parameter.type == ParameterType::integer) {
        set_int(state, parameter, to_int(declaration.initial));
    } else if (parameter.type == ParameterType::vector) {
        set_vector(state, parameter, declaration.initial_transform.position);
    } else if (parameter.type == ParameterType::transform) {
        set_transform(state, parameter, declaration.initial_transform);
    } else {
        set_float(state, parameter, static_cast<float>(declaration.initial));
    }
}

void Parameters::end_tick(State state, float dt) const {
    for (const Parameter parameter : expiring_) {
        auto& flag = state_at<ParameterFlag>(state, parameter.offset);
        if (!flag.value) continue;
        flag.age += dt;
        // The margin keeps a lifetime of a whole number of ticks from depending on rounding.
        if (flag.age > declarations_[parameter.index].lifetime + dt * 0.01F)
            set_bool(state, parameter, false);
    }
}

float get_float(ConstState state, Parameter parameter) {
    if (parameter.type == ParameterType::real) return state_at<Slot<float>>(state, parameter.offset).value;
    return static_cast<float>(get_int(state, parameter));
}

std::int32_t get_int(ConstState state, Parameter parameter) {
    if (parameter.type == ParameterType::real) return to_int(get_float(state, parameter));
    if (parameter.type == ParameterType::integer) {
        return state_at<Slot<std::int32_t>>(state, parameter.offset).value;
    }
    return is_flag(parameter) && get_bool(state, parameter) ? 1 : 0;
}

bool get_bool(ConstState state, Parameter parameter) {
    if (!is_flag(parameter)) return get_float(state, parameter) != 0;
    return state_at<ParameterFlag>(state, parameter.offset).is_on();
}

Vector3f get_vector(ConstState state, Parameter parameter) {
    if (parameter.type != ParameterType::vector) return Vector3f::Zero();
    return state_at<Slot<Vector3f>>(state, parameter.offset).value;
}

Transform get_transform(ConstState state, Parameter parameter) {
    if (parameter.type != ParameterType::transform) return {};
    return state_at<Transform>(state, parameter.offset);
}

void set_float(State state, Parameter parameter, float value) {
    if (!std::isfinite(value)) return;
    if (parameter.type == ParameterType::real) {
        state_at<Slot<float>>(state, parameter.offset).value = value;
    } else if (is_flag(parameter)) {
        set_bool(state, parameter, value != 0);
    } else {
        set_int(state, parameter, to_int(value));
    }
}

void set_int(State state, Parameter parameter, std::int32_t value) {
    if (parameter.type == ParameterType::integer) {
        state_at<Slot<std::int32_t>>(state, parameter.offset).value = value;
    } else if (parameter.type == ParameterType::real || is_flag(parameter)) {
        set_float(state, parameter, static_cast<float>(value));
    }
}

void set_bool(State state, Parameter parameter, bool value) {
    if (!is_flag(parameter)) {
        set_int(state, parameter, value ? 1 : 0);
        return;
    }
    auto& flag = state_at<ParameterFlag>(state, parameter.offset);
    if (value && parameter.type == ParameterType::trigger && flag.blockers > 0) return;
    flag.value = value;
    flag.age = 0;
}

void set_vector(State state, Parameter parameter, const Vector3f& value) {
    if (parameter.type != ParameterType::vector || !is_finite(value)) return;
    state_at<Slot<Vector3f>>(state, parameter.offset).value = value;
}

void set_transform(State state, Parameter parameter, const Transform& value) {
    if (parameter.type != ParameterType::transform) return;
    if (is_finite(value.position) && is_finite(value.rotation)) {
        state_at<Transform>(state, parameter.offset) = value;
    }
}

void block(State state, Parameter parameter) {
    if (!is_flag(parameter)) return;
    auto& flag = state_at<ParameterFlag>(state, parameter.offset);
    if (flag.blockers < 0xFFFF) ++flag.blockers;
}

void unblock(State state, Parameter parameter) {
    if (!is_flag(parameter)) return;
    auto& flag = state_at<ParameterFlag>(state, parameter.offset);
    if (flag.blockers > 0) --flag.blockers;
}

bool is_blocked(ConstState state, Parameter parameter) {
    return is_flag(parameter) && state_at<ParameterFlag>(state, parameter.offset).blockers > 0;
}

}  // namespace lope
