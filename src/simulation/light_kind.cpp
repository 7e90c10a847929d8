#include "animation/definition.hpp"
#include "core/field_values.hpp"
#include "simulation/kind.hpp"

#include <algorithm>
#include <string_view>

namespace lope {
namespace {

/// How one field of a light row is rounded and written.
struct Precision {
    std::string_view name;
    /// Steps to the unit. Zero keeps every bit.
    float scale = 0;
    /// If not `wide`, these take the place of the type's own.
    Coding coding = Coding::wide;
    std::uint8_t width = 0;
};

// The widths suit the changes of about a tenth of a second.
constexpr Precision body_precisions[] = {
    {"controller.frame", 16384, Coding::golomb, 7},
    {"controller.position", 512, Coding::golomb, 6},
    {"controller.velocity", 8, Coding::golomb, 2},
    {"controller.look_yaw", 512, Coding::golomb, 6},
    {"controller.look_pitch", 512, Coding::golomb, 3},
    {"controller.facing", 512, Coding::golomb, 6},
    {"controller.radius"},
    {"controller.height"},
    {"controller.visual_offset", 512, Coding::golomb, 3},
    {"controller.ground.velocity", 64, Coding::golomb, 4},
    {"controller.ground.collider", 0, Coding::golomb, 1},
    {"controller.ground.surface", 0, Coding::golomb, 1},
    {"controller.grounded"},
    {"graph.current", 0, Coding::golomb, 2},
};

constexpr Precision phase_precision{"phase", 2047, Coding::plain, 11};
constexpr Precision weight_precision{"weight", 127, Coding::plain, 7};
constexpr Precision fade_precisions[] = {
    phase_precision, weight_precision, {"state", 0, Coding::golomb, 2}, {"serial", 0, Coding::plain, 4}};
constexpr Precision layer_precisions[] = {weight_precision, {"size"}, {"cuts"}};
constexpr Precision machine_precisions[] = {
    {"jumps", 0, Coding::golomb, 1}, {"jump_duration", 256, Coding::golomb, 5}, {"started"}};

std::optional<Precision> look_up(std::span<const Precision> list, std::string_view name) {
    const auto found = std::ranges::find(list, name, &Precision::name);
    return found == list.end() ? std::nullopt : std::optional(*found);
}

/// A power of two, so that whole numbers stay exact, which gives a range at least 256 steps.
Precision for_range(float range) {
    if (!(range >= 1e-3F && range <= 1e6F)) return {};
    float scale = 1;
    while (scale * range < 256) scale *= 2;
    return {"", scale, Coding::golomb, 4};
}

/// The extent of each blend space along x and then y, in the order of their positions in a block.
std::vector<float> blend_extents(const Character& character) {
    std::vector<float> extents;
    if (!character.description().animation) return extents;
    for (const AnimationLayer& layer : character.description().animation->description().layers) {
        for (const AnimationState& state : layer.states) {
            if (!state.blend) continue;
            for (const auto axis : {&BlendPoint::x, &BlendPoint::y}) {
                const auto [least, most] = std::ranges::minmax(state.blend->points, {}, axis);
                extents.push_back(most.*axis - least.*axis);
            }
        }
    }
    return extents;
}

/// Says what becomes of each of a character's columns, when asked in their order.
class Chooser {
public:
    explicit Chooser(const Character& character) : extents_(blend_extents(character)) {}

    /// Nothing for one that is left out.
    std::optional<Precision> operator()(const Column& column) {
        const std::string_view name = column.name;
        if (name.starts_with("animation.")) return for_animation(column);
        if (name.starts_with("game.")) {
            const FieldInfo& info = column.field->info;
            return float_count(column.type) > 0
                       ? for_range(info.max / 2 - info.min / 2 > 1e6F ? 0 : info.max - info.min)
                       : Precision{};
        }
        if (name.starts_with("settings.") || name.starts_with("placing.")) return Precision{};
        return look_up(body_precisions, name);
    }

private:
    std::optional<Precision> for_animation(const Column& column) {
        if (column.name.starts_with("animation.parameters.")) return std::nullopt;
        // `complete_light` works it out.
        if (column.name.ends_with(".fades[0].weight")) return std::nullopt;
        if (column.section == &Fade::fields()) return look_up(fade_precisions, column.field->name);
        if (column.section == &LayerHead::fields()) return look_up(layer_precisions, column.field->name);
        if (column.section == &MachineHead::fields()) return look_up(machine_precisions, column.field->name);
        if (column.section == &StoredFloat::fields()) {
            const bool is_position =
                column.name.ends_with(".position[0].value") || column.name.ends_with(".position[1].value");
            return is_position && next_ < extents_.size() ? for_range(extents_[next_++]) : phase_precision;
        }
        // A motion source's.
        return float_count(column.type) > 0 ? Precision{"", 1024, Coding::golomb, 6} : Precision{};
    }

    std::vector<float> extents_;
    std::size_t next_ = 0;
};

void complete_weights(std::span<Fade> slots) {
    float others = 0;
    for (const Fade& fade : slots.subspan(1)) others += fade.weight;
    slots.front().weight = others < 0.999F ? 1 - others : 0.0F;
    for (Fade& fade : slots.subspan(1)) fade.weight /= std::max(others, 1.0F);
}

/// Fills in what drawing needs, and follows from the rest.
void complete_light(const Character& character, State block) {
    // The controller's state comes first in a block.
    auto& body = state_at<ControllerState>(block, 0);
    body.ground.point = body.position;
    body.ground.normal = body.ground.surface_normal = up_direction(body);
    body.support = body.grounded ? Support::face : Support::none;
    const FieldTable* fades = &Fade::fields();
    for (const StateLayout::Section& section : character.layout().sections()) {
        if (section.table == fades) complete_weights({&state_at<Fade>(block, section.offset), section.count});
    }
}

/// Tells the lanes what may be expected of them, from the ones before.
void link_lanes(Kind& kind) {
    std::uint32_t yaw_lane = 0;
    std::uint32_t size_lane = 0;
    std::uint32_t slots = 0;
    for (const Column& column : kind.columns) {
        Lane& lane = kind.lanes[column.first_lane];
        if (column.name == "controller.look_yaw") yaw_lane = column.first_lane;
        if (column.name == "controller.facing") lane.follows = yaw_lane;
        if (column.name == "placing.ticks") lane.follows = Lane::the_clock;
        if (column.section == &LayerHead::fields() && column.name.ends_with(".size")) {
            size_lane = column.first_lane;
            slots = 0;
        }
        if (column.section != &Fade::fields()) continue;
        // A fade begins with its phase.
        if (column.name.ends_with(".phase")) ++slots;
        lane.size_lane = size_lane;
        lane.slot = slots - 1;
    }
}

}  // namespace

Kind light_kind(const Character& character) {
    Kind whole = exact_kind(character);
    Kind kind{.character = character, .complete = complete_light};
    Chooser choose(character);
    for (const Column& column : whole.columns) {
        const std::optional<Precision> precision = choose(column);
        if (!precision) continue;
        kind.add(column, whole.lanes_of(column).front().offset);
        if (precision->coding == Coding::wide) continue;
        for (Lane& lane : kind.lanes_of(kind.columns.back())) {
            lane.coding = precision->coding;
            lane.width = precision->width;
            lane.scale = column.type == FieldType::rotation ? 16384 : precision->scale;
            lane.least = column.field->info.min;
            lane.most = column.field->info.max;
        }
    }
    link_lanes(kind);
    kind.make_name();
    return kind;
}

}  // namespace lope
