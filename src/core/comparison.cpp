#include <lope/core/comparison.hpp>

#include <fmt/core.h>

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

}  // namespace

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
    Errors errors = validate(Comparison::fields(), &comparison);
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

void consume(const Comparison& comparison, State parameters) {
    for (const Parameter parameter : {comparison.parameter.handle, comparison.other.handle}) {
        // A blocked trigger read as false, so this transition did not use it.
        if (parameter.type == ParameterType::trigger && get_bool(parameters, parameter)) {
            set_bool(parameters, parameter, false);
        }
    }
}

}  // namespace lope
