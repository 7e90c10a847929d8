#include <lope/core/fields.hpp>

#include "core/field_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace lope {
namespace {

template <typename T>
std::int64_t load_integer(const void* value) {
    T result{};
    std::memcpy(&result, value, sizeof(T));
    return static_cast<std::int64_t>(result);
}

std::string range_fault(const FieldInfo& info, double value, float scale) {
    if (!std::isfinite(value)) return "is not a finite number";
    if (value < info.min)
        return fmt::format("{:g} is below the least, {:g}", value * scale, info.min * scale);
    if (value > info.max) return fmt::format("{:g} is above the most, {:g}", value * scale, info.max * scale);
    return {};
}

bool is_allowed(const Field& field, const void* value) {
    const auto in_range = [&](double each) {
        return std::isfinite(each) && each >= field.info.min && each <= field.info.max;
    };
    if (const std::uint32_t count = float_count(field.type); count > 0) {
        if (!std::ranges::all_of(std::span(static_cast<const float*>(value), count), in_range)) return false;
        if (field.type != FieldType::rotation) return true;
        const auto& rotation = *static_cast<const Quaternionf*>(value);
        return std::abs(dot(rotation, rotation) - 1) <= 0.02F;
    }
    if (field.type == FieldType::number) {
        const auto& number = *static_cast<const Number*>(value);
        return !number.data.empty() || in_range(number.value);
    }
    if (field.type == FieldType::choice) return read_integer(field, value) < std::ssize(field.info.choices);
    return !is_integer(field.type) || field.type == FieldType::uint64 ||
           in_range(static_cast<double>(read_integer(field, value)));
}

/// A quick yes for all of a field's elements, in the usual cases. Each packet's states pass through here.
bool is_plainly_allowed(const Field& field, const void* values) {
    constexpr float largest = std::numeric_limits<float>::max();
    if (field.type >= FieldType::real && field.type <= FieldType::vector3) {
        const float least = std::max(field.info.min, -largest);
        const float most = std::min(field.info.max, largest);
        const std::span floats(static_cast<const float*>(values),
                               std::size_t{field.size} * field.count / sizeof(float));
        return std::ranges::all_of(floats, [&](float each) { return each >= least && each <= most; });
    }
    return field.type == FieldType::boolean ||
           (field.type < FieldType::real && field.info.min == -largest && field.info.max == largest);
}

std::uint32_t alignment_of(const Field& field) {
    if (field.record) return field.record().alignment;
    if (field.type == FieldType::rotation) return alignof(Quaternionf);
    if (float_count(field.type) > 0) return alignof(float);
    return std::min<std::uint32_t>(field.size, alignof(std::uint64_t));
}

}  // namespace

std::uint32_t float_count(FieldType type) {
    switch (type) {
        case FieldType::real:
            return 1;
        case FieldType::vector2:
            return 2;
        case FieldType::vector3:
            return 3;
        case FieldType::rotation:
            return 4;
        default:
            return 0;
    }
}

bool is_integer(FieldType type) {
    return type >= FieldType::int8 && type <= FieldType::uint64;
}

bool is_angle(const Field& field) {
    return std::string_view(field.info.unit).starts_with("rad");
}

std::int64_t read_integer(const Field& field, const void* value) {
    if (field.type == FieldType::int8) return load_integer<std::int8_t>(value);
    if (field.type == FieldType::int16) return load_integer<std::int16_t>(value);
    if (field.type == FieldType::int32) return load_integer<std::int32_t>(value);
    if (field.size == 1) return load_integer<std::uint8_t>(value);
    if (field.size == 2) return load_integer<std::uint16_t>(value);
    return field.size == 4 ? load_integer<std::uint32_t>(value) : load_integer<std::int64_t>(value);
}

std::string field_path(std::string_view path, const Field& field, std::uint32_t index) {
    const std::string name = fmt::format("{}{}{}", path, path.empty() ? "" : ".", field.name);
    return field.count > 1 ? fmt::format("{}[{}]", name, index) : name;
}

std::string value_fault(const Field& field, const void* value, float scale) {
    if (is_allowed(field, value)) return {};
    for (std::uint32_t i = 0; i < float_count(field.type); ++i) {
        std::string fault = range_fault(field.info, static_cast<const float*>(value)[i], scale);
        if (!fault.empty()) return fault;
    }
    if (field.type == FieldType::rotation) return "is not a unit quaternion";
    if (field.type == FieldType::number) {
        return range_fault(field.info, static_cast<const Number*>(value)->value, scale);
    }
    if (field.type == FieldType::choice) {
        return fmt::format("{} is not one of its choices", read_integer(field, value));
    }
    return range_fault(field.info, static_cast<double>(read_integer(field, value)), 1);
}

const Field* first_faulty(const FieldTable& table, const void* object) {
    for (const Field& field : table.fields) {
        if (is_plainly_allowed(field, element(field, object))) continue;
        for (std::uint32_t i = 0; i < field.count; ++i) {
            const void* value = element(field, object, i);
            if (field.record) {
                if (const Field* inner = first_faulty(field.record(), value)) return inner;
            } else if (!is_allowed(field, value)) {
                return &field;
            }
        }
    }
    return nullptr;
}

const FieldTable& transform_fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(Transform, position, .unit = "m", .help = "The translation"),
        LOPE_FIELD(Transform, rotation, .help = "The rotation, as x, y, z and w"),
    };
    static constexpr auto table = make_table<Transform>(list);
    return table;
}

Errors check_fields(const FieldTable& table, const void* object) {
    Errors errors;
    if (!first_faulty(table, object)) return errors;
    for_each_value(table, object, "", [&](const Field& field, const void* value, const std::string& place) {
        std::string fault = value_fault(field, value);
        if (!fault.empty()) errors.push_back({"", place, std::move(fault)});
    });
    return errors;
}

Errors check_table(const FieldTable& table) {
    Errors errors;
    std::uint32_t end = 0;
    bool is_settings = false;
    for (const Field& field : table.fields) {
        // Settings are never hashed, and may derive from others. Some compilers leave a base its padding.
        const bool may_follow_base =
            is_settings && field.offset % table.alignment == 0 && field.offset - end < table.alignment;
        is_settings = is_settings || field.type >= FieldType::text;
        if (field.offset < end) {
            errors.push_back({"", field.name, "is repeated, or not in the struct's order"});
        } else if (field.offset - end >= alignment_of(field) && !may_follow_base) {
            errors.push_back({"", field.name, "follows a member that the table lacks"});
        }
        if (field.type == FieldType::choice && field.info.choices.empty()) {
            errors.push_back({"", field.name, "has no names for its choices"});
        }
        if (field.record) {
            for (Error& inner : located(check_table(field.record()), "", field.name)) {
                errors.push_back(std::move(inner));
            }
        }
        end = std::max(end, field.offset + field.size * field.count);
    }
    if (table.size > 1 && table.size - end >= table.alignment) {
        errors.push_back({"", "", "the table lacks the struct's last member"});
    }
    return errors;
}

Record::Record(const FieldTable& table, const void* source)
    : table_(&table), data_(::operator new (table.size, std::align_val_t{table.alignment})) {
    table.construct(data_, source);
}

Record::Record(const Record& other) {
    if (other.table_) *this = Record(*other.table_, other.data_);
}

Record::Record(Record&& other) noexcept
    : table_(std::exchange(other.table_, nullptr)), data_(std::exchange(other.data_, nullptr)) {}

Record& Record::operator=(Record other) noexcept {
    std::swap(table_, other.table_);
    std::swap(data_, other.data_);
    return *this;
}

Record::~Record() {
    if (!table_) return;
    table_->destroy(data_);
    ::operator delete (data_, std::align_val_t{table_->alignment});
}

}  // namespace lope
