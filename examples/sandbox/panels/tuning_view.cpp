#include "panels/tuning_view.hpp"

#include "panels/widgets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope::sandbox::ui {
namespace {

constexpr float name_width = 190;

/// A table's range is all that is legal, which is far more than is useful, so these drag by a share of their
/// value and have no ends to slide between.
bool drag_number(float& value, const std::string& unit, float least = -FLT_MAX, float most = FLT_MAX) {
    const float speed = 0.005F * std::max(std::abs(value), 0.2F);
    return ImGui::DragFloat("##value", &value, speed, least, most, ("%.3f " + unit).c_str(),
                            ImGuiSliderFlags_AlwaysClamp);
}

bool edit_real(const FieldInfo& info, float& value) {
    const std::string_view unit = info.unit;
    if (!unit.starts_with("rad")) return drag_number(value, info.unit, info.min, info.max);
    float degrees = value / degree;
    if (!drag_number(degrees, fmt::format("°{}", unit.substr(3)))) return false;
    value = std::clamp(degrees * degree, info.min, info.max);
    return true;
}

/// A widget for each number and switch in any table, nested ones included. True if one changed.
bool edit_fields(const FieldTable& table, void* object, const std::string& prefix) {
    bool changed = false;
    for (const Field& field : table.fields) {
        void* value = static_cast<std::byte*>(object) + field.offset;
        const std::string name = prefix + field.name;
        if (field.type == FieldType::record)
            changed = edit_fields(field.record(), value, name + '.') || changed;
        if (field.type != FieldType::real && field.type != FieldType::boolean) continue;
        ImGui::PushID(name.c_str());
        label(name, name_width);
        const bool edited = field.type == FieldType::real
                                ? edit_real(field.info, *static_cast<float*>(value))
                                : ImGui::Checkbox("##value", static_cast<bool*>(value));
        changed = changed || edited;
        tip(field.info.help);
        ImGui::PopID();
    }
    return changed;
}

void show_motion_data(Game& game) {
    // A copy, since an edit replaces the workshop's.
    const Character character = game.workshop().character();
    const CharacterDescription& parts = character.description();
    if (parts.graph.description().motion_data.empty()) text("This graph has no motion data.", dim);
    for (const MotionValue& entry : parts.graph.description().motion_data) {
        const auto own = std::ranges::find(parts.motion_data, entry.name, &MotionValue::name);
        float value = own == parts.motion_data.end() ? entry.value : own->value;
        const float seen = game.character().motion_value(game.state(), entry.name).value_or(value);
        const bool differs = std::abs(seen - value) > 1e-4F * std::abs(value) && !ImGui::IsAnyItemActive();
        ImGui::PushID(entry.name.c_str());
        label(entry.name, name_width);
        if (drag_number(value, differs ? fmt::format(" ({:.3f} in this tick)", seen) : ""))
            game.workshop().set_motion_value(entry.name, value);
        ImGui::PopID();
    }
}

void show_saving(Workshop& workshop) {
    const bool edited = workshop.has_edits();
    ImGui::BeginDisabled(!edited);
    if (toggle("Save to the files", edited)) workshop.save();
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ImGui::Button("Discard")) workshop.discard_edits();
    ImGui::SameLine();
    text(edited ? "There are unsaved edits." : "Drag a number, or double-click to type.",
         edited ? amber : dim, Font::small);
}

/// The change that would give a parameter the value that it has.
Change as_change(const std::string& name, Parameter parameter, ConstState values) {
    switch (parameter.type) {
        case ParameterType::real:
            return Change::set_float(name, get_float(values, parameter));
        case ParameterType::vector:
            return Change::set_vector(name, get_vector(values, parameter));
        case ParameterType::transform:
            return Change::set_transform(name, get_transform(values, parameter));
        default:
            return Change::set_int(name, get_int(values, parameter));
    }
}

bool edit_change(ParameterType type, Change& change) {
    switch (type) {
        case ParameterType::real:
            return drag_number(change.real, "");
        case ParameterType::integer:
            return ImGui::InputInt("##value", &change.integer);
        case ParameterType::toggle:
            if (!toggle(change.integer != 0 ? "on###value" : "off###value", change.integer != 0, 70))
                return false;
            change.integer = change.integer == 0 ? 1 : 0;
            return true;
        case ParameterType::trigger:
            if (!toggle(change.integer != 0 ? "set###value" : "fire###value", change.integer != 0, 70))
                return false;
            change.integer = 1;
            return true;
        default:
            return ImGui::DragFloat3("##value", change.vector.data(), 0.02F, 0, 0, "%.2f");
    }
}

}  // namespace

void TuningView::edit_parameter(const Game& game, const std::string& name, Parameter parameter,
                                ConstState values) {
    const auto waiting = edits_.find(name);
    Change change = waiting == edits_.end() ? as_change(name, parameter, values) : waiting->second.change;
    // Each tick sets such a switch from its button, so an edit would never be seen.
    const bool is_button = parameter.type == ParameterType::toggle &&
                           game.character().description().graph.button_mask(name) != 0;
    label(name, name_width);
    ImGui::BeginDisabled(is_button);
    if (edit_change(parameter.type, change)) edits_[name] = {change};
    ImGui::EndDisabled();
    const bool blocked = is_blocked(values, parameter);
    if (!blocked && !is_button) return;
    ImGui::SameLine();
    text(blocked ? "blocked" : "follows its button", blocked ? red : dim, Font::small);
}

void TuningView::show_parameters(const Game& game, const Parameters& parameters, ConstState values,
                                 const Parameters* hiders) {
    for (std::size_t index = 0; index < parameters.declarations().size(); ++index) {
        const ParameterDeclaration& declared = parameters.declarations()[index];
        if (declared.type == ParameterType::event) continue;
        ImGui::PushID(declared.name.c_str());
        // Each tick copies the graph's over the machine's of the same name, so an edit goes to the graph's.
        if (hiders != nullptr && hiders->find(declared.name)) {
            label(declared.name, name_width);
            text(fmt::format("{:.{}f}", get_float(values, parameters.at(index)),
                             declared.type == ParameterType::real ? 3 : 0));
            ImGui::SameLine(name_width + 76);
            text("from the graph", dim, Font::small);
        } else {
            edit_parameter(game, declared.name, parameters.at(index), values);
        }
        ImGui::PopID();
    }
}

void TuningView::send_edits(Game& game) {
    // While no ticks run, a drag would pile up a change in each frame.
    if (game.playback() != Playback::live && ImGui::IsAnyItemActive()) return;
    for (auto& [name, edit] : edits_) {
        if (!std::exchange(edit.sent, true)) game.queue(edit.change);
    }
}

void TuningView::show(Game& game) {
    const Tick tick = game.timeline().shown().tick();
    if (std::exchange(edited_at_, tick) != tick)
        std::erase_if(edits_, [](const auto& each) { return each.second.sent; });

    const Character& character = game.character();
    const MotionGraph& graph = character.description().graph;
    const std::optional<StateMachine>& machine = character.description().animation;
    const auto tab = [](const char* name, const auto& content) {
        if (!ImGui::BeginTabItem(name)) return;
        ImGui::BeginChild("list", {0, -ImGui::GetFrameHeightWithSpacing()});
        content();
        ImGui::EndChild();
        ImGui::EndTabItem();
    };
    if (!ImGui::BeginTabBar("tuning")) return;
    tab("Motion data", [&] { show_motion_data(game); });
    tab("Controller", [&] {
        ControllerSettings settings = game.workshop().character().description().controller;
        if (edit_fields(ControllerSettings::fields(), &settings, ""))
            game.workshop().set_controller(settings);
    });
    tab("Graph parameters",
        [&] { show_parameters(game, graph.parameters(), character.parameter_state(game.state()), nullptr); });
    if (machine) {
        tab("Machine parameters", [&] {
            show_parameters(game, machine->parameters(),
                            machine->parameter_state(character.animation_state(game.state())),
                            &graph.parameters());
        });
    }
    ImGui::EndTabBar();
    show_saving(game.workshop());
    send_edits(game);
}

}  // namespace lope::sandbox::ui
