#include "controller/limits.hpp"
#include "core/field_values.hpp"
#include "core/suggest.hpp"
#include "motion/definition.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

constexpr float largest_float = std::numeric_limits<float>::max();

/// Reads lists of named values, and records their faults.
class DataReader {
public:
    DataReader(const MotionDefinition& graph, Errors& errors) : graph_(graph), errors_(errors) {}

    /// Calls `take(slot, value)` for each sound entry, with angles in radians unless it is a `factor`.
    template <typename Take>
    void read(std::span<const MotionValue> values, const std::string& place, bool factor, bool ranged,
              const Take& take) {
        const std::vector<std::string>& names = graph_.data_names;
        std::vector<bool> seen(names.size());
        for (const MotionValue& entry : values) {
            if (errors_.size() >= enough_faults) return;
            const auto slot = static_cast<std::size_t>(std::ranges::find(names, entry.name) - names.begin());
            const float scale = names_angle(entry.name) && !factor ? degree : 1.0F;
            std::string fault;
            if (slot == names.size()) {
                fault = unknown_name("motion data", entry.name, names);
            } else if (seen[slot]) {
                fault = "is given twice";
            } else if (!std::isfinite(entry.value)) {
                fault = "is not a finite number";
            } else {
                seen[slot] = true;
                take(slot, entry.value * scale);
                if (ranged) fault = range_fault(slot, entry.value * scale, scale);
            }
            if (!fault.empty()) errors_.push_back({"", place + "." + entry.name, std::move(fault)});
        }
    }

private:
    std::string range_fault(std::size_t slot, float value, float scale) const {
        const Number number = value;
        for (const MotionDefinition::DataUse& use : graph_.data_uses) {
            if (use.slot != slot) continue;
            const std::string fault = value_fault(use.field, &number, 1 / scale);
            if (!fault.empty()) return fmt::format("{}, for {}", fault, use.place);
        }
        return {};
    }

    const MotionDefinition& graph_;
    Errors& errors_;
};

std::vector<MotionDataTable::Step> read_steps(DataReader& reader, const OverrideSet& set, std::size_t count) {
    const std::string place = "overrides." + set.name;
    std::vector<MotionDataTable::Step> steps(count);
    reader.read(set.set, place + ".set", false, true,
                [&](std::size_t slot, float value) { steps[slot].set = value; });
    reader.read(set.multiply, place + ".multiply", true, false,
                [&](std::size_t slot, float value) { steps[slot].factor = value; });
    reader.read(set.add, place + ".add", false, false,
                [&](std::size_t slot, float value) { steps[slot].offset = value; });
    return steps;
}

void add_sets(DataReader& reader, std::span<const OverrideSet> sets, MotionDataTable& table, Errors& errors) {
    std::vector<bool> given(MotionDefinition::max_overrides);
    for (const OverrideSet& set : sets) {
        const std::string place = "overrides." + set.name;
        const std::size_t index = table.find(set.name);
        if (index == MotionDefinition::max_overrides) {
            errors.push_back({"", "overrides", fmt::format("there are over {} sets", index)});
            return;
        }
        if (index == table.sets.size()) table.sets.push_back({set.name, set.name});
        MotionDataTable::Set& entry = table.sets[index];
        if (set.name.empty()) {
            errors.push_back({"", place, "has no name"});
        } else if (entry.name != set.name) {
            errors.push_back({"", place, fmt::format(R"(has the same hash as "{}")", entry.name)});
        } else if (given[index]) {
            errors.push_back({"", place, "is declared twice"});
        }
        given[index] = true;
        entry.steps = read_steps(reader, set, table.entries.size());
    }
}

}  // namespace

bool names_angle(std::string_view data_name) {
    return data_name.ends_with("_degrees");
}

Field within_controller_limits(Field field) {
    constexpr std::string_view units[] = {"m/s", "rad/s", "N", "N·s"};
    if (std::ranges::find(units, field.info.unit) == std::end(units)) return field;
    field.info.min = std::max(field.info.min, -largest_input);
    field.info.max = std::min(field.info.max, largest_input);
    return field;
}

MotionDataTable blank_data(const MotionDefinition& graph) {
    MotionDataTable table;
    table.entries.resize(graph.data_names.size(), {0, -largest_float, largest_float});
    for (const MotionDefinition::DataUse& use : graph.data_uses) {
        MotionDataTable::Entry& entry = table.entries[use.slot];
        entry.least = std::max(entry.least, use.field.info.min);
        entry.most = std::min(entry.most, use.field.info.max);
    }
    return table;
}

Errors assign_data(const MotionDefinition& graph, std::span<const MotionValue> values,
                   std::span<const OverrideSet> sets, MotionDataTable& table) {
    Errors errors;
    DataReader reader(graph, errors);
    reader.read(values, "motion_data", false, true,
                [&](std::size_t slot, float value) { table.entries[slot].value = value; });
    add_sets(reader, sets, table, errors);
    return errors;
}

std::size_t MotionDataTable::find(Key name) const {
    return static_cast<std::size_t>(std::ranges::find(sets, name, &Set::key) - sets.begin());
}

float MotionDataTable::value(std::size_t slot, std::span<const ActiveOverride> active) const {
    const Entry& entry = entries[slot];
    float result = entry.value;
    if (active.empty()) return result;
    for (const ActiveOverride use : active) {
        if (use.set >= sets.size()) continue;
        const Step& step = sets[use.set].steps[slot];
        // An infinity times a later zero would be no number.
        result =
            std::clamp(step.set.value_or(result) * step.factor + step.offset, -largest_float, largest_float);
        if (std::abs(result) < 1e-18F) result = 0;
    }
    return std::clamp(result, entry.least, entry.most);
}

}  // namespace lope
