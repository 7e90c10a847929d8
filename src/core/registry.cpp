#include <lope/core/registry.hpp>
#include <lope/core/state.hpp>

#include "core/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope {
namespace {

bool is_flat(const FieldTable& table) {
    return std::all_of(table.fields.begin(), table.fields.end(), [](const Field& field) {
        return field.record ? is_flat(field.record()) : field.type < FieldType::text;
    });
}

}  // namespace

Status Registry::add(const TypeInfo& type) {
    const std::string place = fmt::format("{} \"{}\"", type.kind, type.name);
    if (type.kind.empty() || type.name.empty()) return Error{"", place, "needs a kind and a name"};
    if (find(type.kind, type.name)) return Error{"", place, "is already registered"};
    if (!type.settings) return Error{"", place, "has no table of settings"};
    if (Errors errors = check_table(type.settings()); !errors.empty()) return located(errors, "", place);
    for (const Field& field : type.settings().fields) {
        if (std::ranges::find(type.reserved, field.name) == type.reserved.end()) continue;
        return Error{
            "", place,
            fmt::format("has a setting named \"{}\", which files use for something else", field.name)};
    }
    if (type.memory) {
        if (Errors errors = check_table(type.memory()); !errors.empty()) return located(errors, "", place);
        if (!is_flat(type.memory()) || type.memory().alignment > state_alignment) {
            return Error{"", place, "has memory that a flat block cannot hold"};
        }
    }
    types_.push_back(&type);
    return success;
}

Result<const TypeInfo*> Registry::find(std::string_view kind, std::string_view name) const {
    std::vector<std::string> known;
    for (const TypeInfo* type : types_) {
        if (type->kind != kind) continue;
        if (type->name == name) return type;
        known.emplace_back(type->name);
    }
    return Error{"", "", unknown_name(kind, name, known)};
}

}  // namespace lope
