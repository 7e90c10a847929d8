#include "controller/refuse.hpp"

#include "controller/limits.hpp"
#include "core/field_values.hpp"

#include <cmath>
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
    float parts[count];
    std::memcpy(parts, &input, sizeof(parts));
    std::uint32_t faults = 0;
    for (const float part : parts) faults |= std::abs(part) <= largest_input ? 0U : 1U;
    return faults == 0 && std::min({input.jump, input.turn_speed, input.height, input.radius}) >= 0 &&
           input.height + 2 * input.radius <= largest_size && input.face <= Face::keep &&
           input.anchor <= Anchor::head;
}

const char* refuse_faults(MovePlan& plan, const MovePlan& fallback) {
    const Vector3f destination = plan.input.destination;
    const char* name = reset_faults(MovePlan::fields(), &plan, &fallback);
    if (plan.input.destination != destination) plan.input.teleport = false;
    return name;
}

}  // namespace lope
