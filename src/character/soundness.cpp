#include "character/soundness.hpp"

#include "animation/definition.hpp"
#include "collision/boxes.hpp"
#include "controller/limits.hpp"
#include "core/field_values.hpp"
#include "ragdoll/memory.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <set>

namespace lope {
namespace {

template <typename Find>
const char* first_in_layout(const StateLayout& layout, ConstState state, const Find& find) {
    for (const StateLayout::Section& section : layout.sections()) {
        for (std::size_t i = 0; i < section.count; ++i) {
            const void* object = &state[section.offset + i * section.table->size];
            if (const Field* field = find(*section.table, object)) return field->name;
        }
    }
    return nullptr;
}

/// Beyond this, sums and products with a float would not stay finite.
constexpr float largest_tame = 1e12F;

float least_tame(const Field& field) {
    return std::string_view(field.info.unit) == "s" ? 0 : -largest_tame;
}

/// Integers that are in the order of the floats whose bits are given, with NaNs beyond the infinities.
std::int32_t float_order(std::int32_t bits) {
    return bits < 0 ? bits ^ 0x7FFFFFFF : bits;
}

std::int32_t float_order(float value) {
    return float_order(std::bit_cast<std::int32_t>(value));
}

/// A float that is too large, or a time below zero.
const Field* first_wild(const FieldTable& table, const void* object) {
    for (const Field& field : table.fields) {
        const float least = least_tame(field);
        for (std::uint32_t i = 0; i < field.count; ++i) {
            const void* value = element(field, object, i);
            if (const Field* inner = field.record ? first_wild(field.record(), value) : nullptr) return inner;
            for (const float part : std::span(static_cast<const float*>(value), float_count(field.type))) {
                if (part < least || part > largest_tame) return &field;
            }
        }
    }
    return nullptr;
}

bool is_within(const Vector3f& vector, float most) {
    return std::max({std::abs(vector.x()), std::abs(vector.y()), std::abs(vector.z())}) <= most;
}

bool is_capsule(float radius, float height) {
    return radius >= smallest_radius && radius <= largest_size / 2 && height > 0 && height <= largest_size;
}

bool is_share(float value) {
    return value >= 0 && value <= 1.001F;
}

std::size_t clip_count(const AnimationState& state) {
    if (state.empty || !state.source.type.empty()) return 0;
    return state.blend ? state.blend->points.size() : 1;
}

const char* stack_fault(const AnimationLayer& layer, const LayerHead& head, std::span<const Fade> slots) {
    if (head.size == 0 || head.size > slots.size()) return "size";
    if (!is_share(head.weight)) return "weight";
    if (head.duration < 0 || head.duration > longest_fade) return "duration";
    if (head.elapsed < 0 || head.elapsed > longest_fade) return "elapsed";
    float total = 0;
    for (const Fade& fade : slots.first(head.size)) {
        if (fade.state >= layer.states.size()) return "state";
        if (fade.voice != Fade::silent && fade.voice >= clip_count(layer.states[fade.state])) return "voice";
        if (!is_share(fade.phase)) return "phase";
        if (!is_share(fade.weight)) return "weight";
        total += fade.weight;
    }
    if (slots.front().sync != Sync::none) return "sync";
    return std::abs(total - 1) > 0.05F ? "weight" : nullptr;
}

bool holds_settings(const FieldTable& table) {
    return std::ranges::any_of(table.fields, [](const Field& field) {
        return field.type >= FieldType::text || (field.record != nullptr && holds_settings(field.record()));
    });
}

}  // namespace

const char* layout_fault(const StateLayout& layout, ConstState state) {
    return first_in_layout(layout, state, first_faulty);
}

const char* body_fault(const ControllerState& body) {
    // A push can be the sum of several inputs.
    constexpr float fastest = 1000 * largest_input;
    if (!in_range(body.position) || !is_within(body.position_remainder, 1000)) return "position";
    // From the edge of the range, it may stand on something just beyond.
    if (!is_within(body.ground.point, 2 * farthest)) return "point";
    for (const Vector3f& each :
         {body.kinematic_velocity, body.dynamic_velocity, body.velocity, body.ground.velocity}) {
        if (!is_within(each, fastest)) return "velocity";
    }
    if (!is_within(body.ground.normal, 1.1F) || !is_within(body.ground.surface_normal, 1.1F)) return "normal";
    if (!is_within({body.look_yaw, body.look_pitch, body.facing}, 2 * pi)) return "look";
    if (!is_capsule(body.radius, body.height) || body.height < 2 * body.radius - 1e-3F) return "height";
    if (!is_capsule(body.wished_radius, body.wished_height)) return "wished_height";
    return is_within({body.visual_offset, body.step_base, 0}, 4 * largest_size) ? nullptr : "step_base";
}

const char* trajectory_fault(const StateLayout& layout, ConstState state) {
    return first_in_layout(layout, state, first_wild);
}

const char* animation_fault(const StateMachine& machine, ConstState state) {
    const AnimationLayer* layer = machine.description().layers.data();
    const LayerHead* head = nullptr;
    for (const StateLayout::Section& section : machine.layout().sections()) {
        if (section.table == &LayerHead::fields()) head = &state_at<LayerHead>(state, section.offset);
        if (section.table == &Fade::fields() && head != nullptr) {
            const std::span slots(&state_at<Fade>(state, section.offset), section.count);
            if (const char* name = stack_fault(*layer++, *head, slots)) return name;
        }
        // One alone is a clip's own phase. A pair is a blend space's position.
        const bool is_phase = section.table == &StoredFloat::fields() && section.count == 1;
        if (is_phase && !is_share(state_at<StoredFloat>(state, section.offset).value)) return "phases";
    }
    return nullptr;
}

const char* ragdoll_fault(const Rig& rig, ConstState state) {
    const std::uint64_t attached = state_at<CoreMemory>(state, 0).attached;
    return attached >> rig.description().modules.size() == 0 ? nullptr : "attached";
}

BlockRanges::BlockRanges(const StateLayout& layout, std::size_t trajectory_at, std::size_t trajectory_size)
    : least_(layout.size() / sizeof(float), std::numeric_limits<std::int32_t>::min()),
      most_(least_.size(), std::numeric_limits<std::int32_t>::max()) {
    for (const StateLayout::Section& section : layout.sections()) {
        const bool is_trajectory =
            section.offset >= trajectory_at && section.offset < trajectory_at + trajectory_size;
        for (std::uint32_t i = 0; i < section.count; ++i)
            add(*section.table, section.offset + i * section.table->size, is_trajectory);
    }
}

void BlockRanges::add(const FieldTable& table, std::uint32_t base, bool is_trajectory) {
    constexpr float largest = std::numeric_limits<float>::max();
    for (Field field : table.fields) {
        field.offset += base;
        if (field.record) {
            for (std::uint32_t i = 0; i < field.count; ++i)
                add(field.record(), field.offset + i * field.size, is_trajectory);
        } else if (const std::size_t floats = float_count(field.type); floats > 0) {
            const float least = std::max(field.info.min, is_trajectory ? least_tame(field) : -largest);
            const float most = std::min(field.info.max, is_trajectory ? largest_tame : largest);
            const std::size_t word = field.offset / sizeof(float);
            std::fill_n(&least_[word], floats * field.count, float_order(least == 0 ? -0.0F : least));
            std::fill_n(&most_[word], floats * field.count, float_order(most));
            for (std::uint32_t i = 0; i < field.count && field.type == FieldType::rotation; ++i)
                rotations_.push_back(field.offset + i * field.size);
        } else if (field.type == FieldType::choice || field.info.min > -largest || field.info.max < largest) {
            others_.push_back(field);
        }
    }
}

bool BlockRanges::hold(ConstState state) const {
    // A block is whole groups of four words. With no branch, each group is one step of a vector unit.
    std::array<std::int32_t, 4> outside{};
    for (std::size_t first = 0; first < least_.size(); first += outside.size()) {
        std::array<std::int32_t, 4> words{};
        std::memcpy(words.data(), &state[first * sizeof(float)], sizeof(words));
        for (std::size_t i = 0; i < words.size(); ++i) {
            const std::int32_t order = float_order(words[i]);
            outside[i] |= (order < least_[first + i] ? 1 : 0) | (order > most_[first + i] ? 1 : 0);
        }
    }
    const auto is_unit = [&](std::uint32_t offset) {
        const auto& rotation = state_at<Quaternionf>(state, offset);
        return std::abs(dot(rotation, rotation) - 1) <= 0.01F;
    };
    return outside == std::array<std::int32_t, 4>{} && std::ranges::all_of(rotations_, is_unit) &&
           first_faulty({.fields = others_}, state.data()) == nullptr;
}

Errors check_game(const StateLayout& game) {
    Errors errors;
    std::set<std::string> names;
    for (const StateLayout::Section& section : game.sections()) {
        const std::string place = "game." + section.name;
        if (!names.insert(section.name).second) errors.push_back({"", place, "is added twice"});
        if (holds_settings(*section.table)) {
            errors.push_back({"", place, "holds text, a Number or a ParameterName, which are not flat"});
        }
        for (Error& error : located(check_table(*section.table), "", place))
            errors.push_back(std::move(error));
    }
    return errors;
}

}  // namespace lope
