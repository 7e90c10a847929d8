#include "properties/roll.hpp"

#include "core/hash.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace lope::test {
namespace {

void add_leaves(const FieldTable& table, std::size_t base, const std::string& path,
                std::vector<Leaf>& leaves) {
    for (const Field& field : table.fields) {
        for (std::size_t i = 0; i < field.count; ++i) {
            const std::size_t offset = base + field.offset + i * field.size;
            if (field.record) {
                add_leaves(field.record(), offset, path + field.name + ".", leaves);
            } else {
                leaves.push_back({field, offset, path + field.name});
            }
        }
    }
}

template <typename T>
void store_integer(void* value, double wish) {
    const auto least = static_cast<double>(std::numeric_limits<T>::lowest());
    const auto most = static_cast<double>(std::numeric_limits<T>::max());
    *static_cast<T*>(value) = static_cast<T>(std::clamp(wish, least, most));
}

std::string parameter_name(ParameterType type, std::size_t index) {
    return parameter_type_names[static_cast<std::size_t>(type)] + std::to_string(index);
}

constexpr float wildness_levels[] = {0, 0, 0, 0.03F, 0.15F, 0.5F};

}  // namespace

std::vector<Leaf> leaves_of(const FieldTable& table) {
    std::vector<Leaf> leaves;
    add_leaves(table, 0, "", leaves);
    return leaves;
}

Roll::Roll(const Case& trial, Seed seed)
    : Dice(seed), wildness_(wildness_levels[trial.setup % std::size(wildness_levels)]) {}

std::size_t Roll::choose(const Seeds& seeds) {
    const std::uint64_t salt = below(1U << 30U);
    const auto rank = [&](Seed seed) { return mix(mix(salt, seed), seed); };
    return static_cast<std::size_t>(std::ranges::max_element(seeds, {}, rank) - seeds.begin());
}

float Roll::real(float usual, const FieldInfo& range) {
    float value = usual == 0 ? between(-3, 3) : usual * std::exp2(between(-2, 2));
    if (value < range.min) value = -value;
    if (range.max - range.min <= 2 * pi && (value < range.min || value > range.max))
        value = between(range.min, range.max);
    if (chance(0.05F)) value = 0;
    if (is_wild()) {
        const float sign = range.min < 0 && chance(0.5F) ? -1.0F : 1.0F;
        const float any_size = std::pow(10.0F, chance(0.8F) ? between(-7, 7) : between(-44, 38));
        // The controller takes up to a million of anything.
        value = pick(std::array{range.min, range.max, 0.0F, sign * 1e6F, sign * any_size, sign * any_size});
    }
    return std::clamp(value, range.min, range.max);
}

Vector3f Roll::vector(float usual, const FieldInfo& range) {
    Vector3f value = within_box(usual);
    for (int axis = 0; axis < 3; ++axis) {
        if (chance(0.2F)) value[axis] = 0;
        if (is_wild()) value[axis] = real(usual, range);
        value[axis] = std::clamp(value[axis], range.min, range.max);
    }
    return value;
}

std::string Roll::parameter(ParameterType type) {
    return parameter_name(type, below(2));
}

void Roll::redraw_integer(const Field& field, void* value) {
    const double wish =
        std::clamp(is_wild() ? real(1000, field.info) : between(-1, 5), field.info.min, field.info.max);
    if (field.type == FieldType::int8) store_integer<std::int8_t>(value, wish);
    if (field.type == FieldType::uint8) store_integer<std::uint8_t>(value, wish);
    if (field.type == FieldType::int16) store_integer<std::int16_t>(value, wish);
    if (field.type == FieldType::uint16) store_integer<std::uint16_t>(value, wish);
    if (field.type == FieldType::int32) store_integer<std::int32_t>(value, wish);
    if (field.type == FieldType::uint32) store_integer<std::uint32_t>(value, wish);
    if (field.type == FieldType::uint64) *static_cast<std::uint64_t*>(value) = below(1U << 31U);
}

void Roll::redraw(const Field& field, void* value) {
    auto* const floats = static_cast<float*>(value);
    switch (field.type) {
        case FieldType::boolean:
            *static_cast<bool*>(value) = chance(0.5F);
            break;
        case FieldType::vector2:
            floats[1] = real(floats[1], field.info);
            [[fallthrough]];
        case FieldType::real:
            floats[0] = real(floats[0], field.info);
            break;
        case FieldType::vector3:
            *static_cast<Vector3f*>(value) = vector(5, field.info);
            break;
        case FieldType::rotation:
            *static_cast<Quaternionf*>(value) = rotation();
            break;
        case FieldType::key:
            *static_cast<Key*>(value) = pick(texts);
            break;
        case FieldType::choice:
            *static_cast<std::uint8_t*>(value) = static_cast<std::uint8_t>(below(field.info.choices.size()));
            break;
        case FieldType::text:
            *static_cast<std::string*>(value) = pick(texts);
            break;
        case FieldType::number:
            *static_cast<Number*>(value) = real(static_cast<Number*>(value)->value, field.info);
            break;
        case FieldType::parameter:
            *static_cast<ParameterName*>(value) =
                parameter(static_cast<ParameterType>(below(std::size(parameter_type_names))));
            break;
        default:
            redraw_integer(field, value);
    }
}

Record Roll::settings(Record start, float share, const Faults& faults) {
    const std::vector<Leaf> leaves = leaves_of(*start.table());
    std::size_t fewest = faults(start.data());
    for (int pass = 0; pass == 0 || (pass < 8 && fewest > 0); ++pass) {
        for (const Leaf& leaf : leaves) {
            if (pass == 0 && !chance(share)) continue;
            // Only one type of parameter in seven may fit.
            for (int tries = leaf.field.type == FieldType::parameter ? 8 : 2; tries > 0; --tries) {
                Record drawn = start;
                redraw(leaf.field, leaf.in(drawn.data()));
                const std::size_t count = faults(drawn.data());
                if (count > fewest || (count == fewest && pass > 0)) continue;
                fewest = count;
                start = std::move(drawn);
                break;
            }
        }
    }
    return start;
}

std::vector<ParameterDeclaration> random_parameters(Roll& roll) {
    std::vector<ParameterDeclaration> declarations;
    for (std::size_t i = 0; i < 2 * std::size(parameter_type_names); ++i) {
        const auto type = static_cast<ParameterType>(i / 2);
        ParameterDeclaration& each = declarations.emplace_back();
        each.name = parameter_name(type, i % 2);
        each.type = type;
        if (type == ParameterType::real) each.initial = roll.real(0);
        if (type == ParameterType::integer || type == ParameterType::toggle) each.initial = roll.below(2);
        if (type == ParameterType::vector || type == ParameterType::transform)
            each.initial_transform.position = roll.vector(3);
        if (type == ParameterType::transform) each.initial_transform.rotation = roll.rotation();
        if (type == ParameterType::trigger) {
            each.lifetime = roll.pick(
                std::array{ParameterDeclaration::one_tick, ParameterDeclaration::until_consumed, 0.2F});
        }
    }
    return declarations;
}

std::string name_for(const char* kind, Seed seed) {
    return kind + std::to_string(seed);
}

}  // namespace lope::test
