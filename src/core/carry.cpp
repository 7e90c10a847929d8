#include "core/carry.hpp"

#include "core/field_values.hpp"

#include <algorithm>

namespace lope {
namespace {

void carry_fields(const FieldTable& from_table, const void* from, const FieldTable& to_table, void* to) {
    if (&from_table == &to_table) {
        std::memcpy(to, from, to_table.size);
        return;
    }
    for (const Field& field : to_table.fields) {
        const auto twin = std::ranges::find_if(from_table.fields, [&](const Field& each) {
            return each.type == field.type && std::string_view(each.name) == field.name;
        });
        if (twin == from_table.fields.end()) continue;
        for (std::uint32_t i = 0; i < std::min(field.count, twin->count); ++i) {
            const void* value = element(*twin, from, i);
            if (field.record) {
                carry_fields(twin->record(), value, field.record(), element(field, to, i));
            } else if (value_fault(field, value).empty()) {
                std::memcpy(element(field, to, i), value, field.size);
            }
        }
    }
}

}  // namespace

bool are_alike(const StateLayout& a, const StateLayout& b) {
    return std::ranges::equal(a.sections(), b.sections(), [](const auto& one, const auto& other) {
        return one.name == other.name && one.table == other.table && one.count == other.count;
    });
}

void carry_sections(const StateLayout& from_layout, ConstState from, const StateLayout& to_layout, State to) {
    for (const StateLayout::Section& section : to_layout.sections()) {
        const auto twin =
            std::ranges::find(from_layout.sections(), section.name, &StateLayout::Section::name);
        if (twin == from_layout.sections().end()) continue;
        for (std::size_t i = 0; i < std::min(section.count, twin->count); ++i) {
            carry_fields(*twin->table, &from[twin->offset + i * twin->table->size], *section.table,
                         &to[section.offset + i * section.table->size]);
        }
    }
}

void carry_parameters(const Parameters& from_parameters, ConstState from, const Parameters& to_parameters,
                      State to) {
    for (const StateLayout::Section& section : to_parameters.layout().sections()) {
        const Parameter twin = from_parameters.find(section.name);
        if (twin && twin.type == to_parameters.find(section.name).type)
            carry_bytes(from, twin.offset, to, section.offset, section.table->size);
    }
}

}  // namespace lope
