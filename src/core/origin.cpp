#include <lope/core/origin.hpp>

#include "core/field_values.hpp"

#include <string_view>

namespace lope {
namespace {

/// `placed` says that the struct as a whole is a place, as a Transform can be.
void shift_places(const FieldTable& table, void* object, const Vector3f& offset, bool placed) {
    for (const Field& field : table.fields) {
        const bool is_place = placed || std::string_view(field.info.unit) == world_place;
        for (std::uint32_t i = 0; i < field.count; ++i) {
            void* value = element(field, object, i);
            if (field.record) {
                shift_places(field.record(), value, offset,
                             is_place && &field.record() == &transform_fields());
            } else if (is_place && field.type == FieldType::vector3) {
                *static_cast<Vector3f*>(value) += offset;
            }
        }
    }
}

}  // namespace

void shift_origin(const StateLayout& layout, State state, const Vector3f& offset) {
    if (!is_finite(offset)) return;
    for (const StateLayout::Section& section : layout.sections()) {
        for (std::size_t i = 0; i < section.count; ++i) {
            shift_places(*section.table, &state[section.offset + i * section.table->size], offset, false);
        }
    }
}

void shift_origin(const Parameters& parameters, State values, const Vector3f& offset) {
    for (std::size_t i = 0; i < parameters.declarations().size(); ++i) {
        const Transform place = get_transform(values, parameters.at(i));
        set_transform(values, parameters.at(i), {place.position + offset, place.rotation});
    }
}

}  // namespace lope
