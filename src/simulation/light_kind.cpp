#include "animation/definition.hpp"
#include "core/field_values.hpp"
#include "simulation/kind.hpp"

#include <algorithm>
#include <string_view>

namespace lope {
namespace {

// In place of a number of steps to the unit.
constexpr float every_bit = 0;
constexpr float left_out = -1;

struct Precision {
    std::string_view name;
    float scale;
};

constexpr Precision body_precisions[] = {
    {"controller.frame", 16384},
    {"controller.position", 1024},
    {"controller.velocity", 16},
    {"controller.look_yaw", 1024},
    {"controller.look_pitch", 512},
    {"controller.facing", 512},
    {"controller.radius", every_bit},
    {"controller.height", every_bit},
    {"controller.visual_offset", 512},
    {"controller.ground.velocity", 64},
    {"controller.ground.collider", every_bit},
    {"controller.ground.surface", every_bit},
    {"controller.grounded", every_bit},
    {"graph.current", every_bit},
};
constexpr Precision fade_precisions[] = {
    {"phase", 4096}, {"weight", 512}, {"state", every_bit}, {"serial", every_bit}};
constexpr Precision layer_precisions[] = {{"weight", 256}, {"size", every_bit}, {"cuts", every_bit}};
constexpr Precision machine_precisions[] = {
    {"jumps", every_bit}, {"jump_duration", 256}, {"started", every_bit}};

float look_up(std::span<const Precision> list, std::string_view name) {
    const auto found = std::ranges::find(list, name, &Precision::name);
    return found == list.end() ? left_out : found->scale;
}

/// A power of two, so that whole numbers stay exact, which gives a range at least 1,024 steps.
float scale_for_range(const FieldInfo& info) {
    const bool is_bounded = info.min >= -1e6F && info.max <= 1e6F;
    if (!is_bounded) return every_bit;
    float scale = 1;
    while (scale * (info.max - info.min) < 1024 && scale < 1024) scale *= 2;
    return scale * (info.max - info.min) < 1024 ? every_bit : scale;
}

float animation_scale(const Column& column) {
    if (column.name.starts_with("animation.parameters.")) return left_out;
    if (column.section == &Fade::fields()) return look_up(fade_precisions, column.field->name);
    if (column.section == &LayerHead::fields()) return look_up(layer_precisions, column.field->name);
    if (column.section == &MachineHead::fields()) return look_up(machine_precisions, column.field->name);
    // A blend space's position, which is an array, or a clip's own phase.
    if (column.section == &StoredFloat::fields())
        return column.name.find(".position[") == std::string::npos ? 4096 : 128;
    return 1024;
}

float scale_of(const Column& column) {
    const std::string_view name = column.name;
    if (name.starts_with("animation.")) return animation_scale(column);
    if (name.starts_with("game.")) return scale_for_range(column.field->info);
    if (name.starts_with("settings.") || name.starts_with("placing.")) return every_bit;
    return look_up(body_precisions, name);
}

}  // namespace

Kind light_kind(const Character& character) {
    Kind whole = exact_kind(character);
    Kind kind{.character = character};
    for (const Column& column : whole.columns) {
        float scale = scale_of(column);
        if (scale == left_out) continue;
        kind.add(column, whole.lanes_of(column).front().offset);
        if (scale == every_bit || float_count(column.type) == 0) continue;
        if (column.type == FieldType::rotation) scale = 16384;
        for (Lane& lane : kind.lanes_of(kind.columns.back())) {
            lane = {lane.offset,           lane.type, Coding::rounded, scale, column.field->info.min,
                    column.field->info.max};
        }
    }
    kind.make_name();
    return kind;
}

}  // namespace lope
