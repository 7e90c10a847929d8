#pragma once

#include "animation/definition.hpp"

#include <string>

namespace lope {

/// What resolving any part of a description needs. It gathers every fault on the way.
struct MachineBinder {
    /// Null when only checking.
    const Model* model;
    const Registry& registry;
    MachineDefinition& definition;
    Errors errors;
    Errors warnings;
    /// If the parameters were refused, nothing is said of their uses.
    bool has_parameters = true;
    /// Starts the names of the sections of the layer in hand. Stored files are read by those, so it has the
    /// layer's name where a fault's place has its index.
    std::string section_prefix;

    void fail(std::string place, std::string cause) {
        errors.push_back({"", std::move(place), std::move(cause)});
    }
    void fail(const std::string& place, Errors inner);
    /// Checks the ranges of some settings, and binds the parameters that they name.
    void bind_fields(const FieldTable& table, void* settings, const std::string& place);
    /// Refuses a parameter whose type comes after `last` in ParameterType.
    void expect_number(const ParameterName& setting, ParameterType last, const std::string& place);
};

/// Adds what the state keeps to the definition's layout. Its faults are under `place`.
BoundState bind_state(MachineBinder& binder, const AnimationState& state, LayerBlend blend,
                      const std::string& place);

}  // namespace lope
