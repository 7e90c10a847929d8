#include "controller/refuse.hpp"

#include "controller/limits.hpp"
#include "core/field_values.hpp"

#include <bit>
#include <cstring>

namespace lope {
namespace {

bool is_sound(const Field& field, const void* value) {
    if (field.type == FieldType::choice) return read_integer(field, value) < std::ssize(field.info.choices);
    const std::span parts(static_cast<const float*>(value), float_count(field.type));
    return std::all_of(parts.begin(), parts.end(),
                       [&](float part) { return part >= field.info.min && part <= field.info.max; });
}

const char* reset_faults(const FieldTable& table, void* object, const void* fallback) {
    const char* first = nullptr;
    for (const Field& field : table.fields) {
        const char* name = nullptr;
        if (field.record) {
            name = reset_faults(field.record(), element(field, object), element(field, fallback));
        } else if (!is_sound(field, element(field, object))) {
            std::memcpy(element(field, object), element(field, fallback), field.size);
            name = field.name;
        }
        if (!first) first = name;
    }
    return first;
}

}  // namespace

bool is_plainly_sound(const ControllerInput& input) {
    // The floats come first, one after another.
    constexpr std::size_t count = offsetof(ControllerInput, face) / sizeof(float);
    std::uint32_t parts[count];
    std::memcpy(parts, static_cast<const void*>(&input), sizeof(parts));
    // A float's bits rise with its size, NaN's most of all, so one that is too large carries into the sign.
    constexpr std::uint32_t magnitude = 0x7FFFFFFF;
    constexpr std::uint32_t headroom = magnitude - std::bit_cast<std::uint32_t>(largest_input);
    std::uint32_t faults = 0;
    for (const std::uint32_t part : parts) faults |= (part & magnitude) + headroom;
    const Traction& grip = input.traction;
    if (input.own_traction &&
        std::min({grip.acceleration, grip.friction, grip.dynamic_friction, grip.drag}) < 0)
        return false;
    return faults <= magnitude &&
           std::min({input.jump, input.turn_speed, input.height, input.radius, input.keep_level,
                     input.keep_vertical}) >= 0 &&
           std::max(input.keep_level, input.keep_vertical) <= 1 &&
           input.height + 2 * input.radius <= largest_size && input.face <= ControllerFacing::keep &&
           input.anchor <= Anchor::head;
}

const char* refuse_faults(MovePlan& plan, const MovePlan& fallback) {
    const Vector3f destination = plan.input.destination;
    const char* name = reset_faults(MovePlan::fields(), &plan, &fallback);
    if (plan.input.destination != destination) plan.input.teleport = false;
    return name;
}

}  // namespace lope
