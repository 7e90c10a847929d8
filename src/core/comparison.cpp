#include <lope/core/comparison.hpp>

#include <fmt/format.h>

namespace lope {
namespace {

/// A double holds every float and every int exactly.
double comparable_value(ConstState state, Parameter parameter) {
    if (parameter.type == ParameterType::real) return get_float(state, parameter);
    if (parameter.type == ParameterType::vector) return length(get_vector(state, parameter));
    return get_int(state, parameter);
}

void check_comparable(const ParameterName& setting, const char* place, Errors& errors) {
    if (!setting.handle || setting.handle.type < ParameterType::transform) return;
    errors.push_back({"", place,
                      fmt::format("\"{}\" is of type {}, which cannot be compared", setting.name,
                                  parameter_type_names[static_cast<std::size_t>(setting.handle.type)])});
}

/// With no zeros after the first decimal.
std::string decimal_text(double value, int decimals) {
    std::string text = fmt::format("{:.{}f}", value, decimals);
    while (text.back() == '0' && text[text.size() - 2] != '.') text.pop_back();
    return text == "-0.0" ? "0.0" : text;
}

std::string explain_named(std::string_view subject, double left, Compare op, std::string_view other,
                          double right) {
    int decimals = 2;
    while (decimals < 9 && left != right && decimal_text(left, decimals) == decimal_text(right, decimals)) {
        ++decimals;
    }
    return fmt::format("{} {} is not {} {}{}{}", subject, decimal_text(left, decimals),
                       compare_names[static_cast<std::size_t>(op)], other, other.empty() ? "" : " ",
                       decimal_text(right, decimals));
}

}  // namespace

std::string explain(std::string_view subject, double left, Compare op, double right) {
    return explain_named(subject, left, op, "", right);
}

bool compare(double left, Compare op, double right) {
    switch (op) {
        case Compare::equal:
            return left == right;
        case Compare::not_equal:
            return left != right;
        case Compare::less:
            return left < right;
        case Compare::less_or_equal:
            return left <= right;
        case Compare::greater:
            return left > right;
        default:
            return left >= right;
    }
}

const FieldTable& Comparison::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(Comparison, parameter, .help = "The parameter to test"),
        LOPE_FIELD(Comparison, is, .help = "How it must compare", .choices = compare_names),
        LOPE_FIELD(Comparison, value, .help = "What it is compared with"),
        LOPE_FIELD(Comparison, other, .help = "A parameter to compare with, in place of the value"),
    };
    static constexpr auto table = make_table<Comparison>(list);
    return table;
}

Errors bind(Comparison& comparison, const Parameters& parameters) {
    Errors errors = check_fields(Comparison::fields(), &comparison);
    for (Error& error : parameters.bind(Comparison::fields(), &comparison))
        errors.push_back(std::move(error));
    if (comparison.parameter.name.empty()) errors.push_back({"", "parameter", "is missing"});
    check_comparable(comparison.parameter, "parameter", errors);
    check_comparable(comparison.other, "other", errors);
    return errors;
}

bool holds(const Comparison& comparison, ConstState parameters) {
    const Parameter other = comparison.other.handle;
    return compare(comparable_value(parameters, comparison.parameter.handle), comparison.is,
                   other ? comparable_value(parameters, other) : comparison.value);
}

std::string explain(const Comparison& comparison, ConstState parameters) {
    const auto& [parameter, name] = comparison.parameter;
    const Parameter other = comparison.other.handle;
    const double left = comparable_value(parameters, parameter);
    const bool is_trigger = parameter.type == ParameterType::trigger;
    if (!other && (is_trigger || parameter.type == ParameterType::toggle)) {
        if (is_blocked(parameters, parameter)) return name + " is blocked";
        if (is_trigger) return name + (left != 0 ? " is set" : " is not set");
        return name + (left != 0 ? " is on" : " is off");
    }
    return explain_named(name, left, comparison.is, comparison.other.name,
                         other ? comparable_value(parameters, other) : comparison.value);
}

void consume(const Comparison& comparison, State parameters) {
    for (const Parameter parameter : {comparison.parameter.handle, comparison.other.handle}) {
        // A blocked trigger read as false, so this transition did not use it.
        if (parameter.type == ParameterType::trigger && get_bool(parameters, parameter)) {
            set_bool(parameters, parameter, false);
        }
    }
}

}  // namespace lope
