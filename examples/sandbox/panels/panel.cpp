#include "panels/panel.hpp"

#include "app/controls.hpp"

#include <SDL.h>
#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>

namespace lope::sandbox {
namespace {

constexpr float panel_width = 290;
constexpr float margin = 12;

void show_value(const char* label, const std::string& value) {
    ImGui::TextDisabled("%s", label);
    ImGui::SameLine(92);
    ImGui::TextUnformatted(value.c_str());
}

bool edit_real(const Field& field, float& value) {
    const FieldInfo& info = field.info;
    if (std::string_view(info.unit) == "rad") {
        return ImGui::SliderAngle(field.name, &value, std::max(info.min, -pi) / degree,
                                  std::min(info.max, pi) / degree);
    }
    // A table's range is all that is legal, which is far more than is useful.
    constexpr float most = 1000;
    const std::string format = fmt::format("%.3f {}", info.unit);
    return ImGui::SliderFloat(field.name, &value, std::max(info.min, -most), std::min(info.max, most),
                              format.c_str(), ImGuiSliderFlags_Logarithmic);
}

/// A widget for each number, switch and nested struct in any table. True if one changed.
bool edit_fields(const FieldTable& table, void* object) {
    bool changed = false;
    for (const Field& field : table.fields) {
        void* value = static_cast<std::byte*>(object) + field.offset;
        if (field.type == FieldType::real) {
            changed = edit_real(field, *static_cast<float*>(value)) || changed;
        } else if (field.type == FieldType::boolean) {
            changed = ImGui::Checkbox(field.name, static_cast<bool*>(value)) || changed;
        } else if (field.type == FieldType::record && ImGui::TreeNode(field.name)) {
            changed = edit_fields(field.record(), value) || changed;
            ImGui::TreePop();
            continue;
        } else {
            continue;
        }
        if (*field.info.help != '\0' && ImGui::IsItemHovered()) ImGui::SetTooltip("%s", field.info.help);
    }
    return changed;
}

/// Always the same number of rows, so that what is below keeps still.
void show_weights(const StateMachine& machine, ConstState state) {
    constexpr std::size_t rows = 3;
    const std::size_t count = machine.playing_count(state);
    for (std::size_t row = 0; row < rows; ++row) {
        const PlayingState playing = row < count ? machine.playing(state, count - 1 - row) : PlayingState{};
        const std::string label =
            row < count ? fmt::format("{} {:.0f}%", playing.name, 100 * playing.weight) : "";
        ImGui::ProgressBar(playing.weight, {-1, 15}, label.c_str());
    }
}

/// The current state of each layer above the first.
void show_layers(const StateMachine& machine, ConstState state) {
    const auto& layers = machine.description().layers;
    for (std::size_t i = 1; i < layers.size(); ++i) {
        show_value(layers[i].name.c_str(), std::string(machine.current_state(state, i)));
    }
}

void show_keys(const Game& game) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x - margin, screen.y - margin}, ImGuiCond_Always, {1, 1});
    ImGui::Begin(
        "Keys", nullptr,
        ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_AlwaysAutoResize);
    show_value("W A S D", "move");
    for (const ButtonKey& button : button_keys) {
        if (game.character().description().graph.button(button.parameter) != 0)
            show_value(button.label, button.parameter);
    }
    if (SDL_GetRelativeMouseMode() == SDL_TRUE) {
        show_value("Right, left click", "aim, shoot");
        show_value("Esc", "free the mouse");
    } else {
        show_value("Click", "look with the mouse");
    }
    show_value("Wheel", "zoom");
    if (game.doll()) {
        show_value("P", "physical or animated");
        show_value("L", "go limp, or get up");
    }
    if (!game.level().stations.empty()) show_value("1 to 9", "go to a station");
    show_value("R", "respawn");
    show_value("H", "hide all this");
    ImGui::End();
}

}  // namespace

void Panel::show(Shown& shown) {
    show_keys(game_);
    ImGui::SetNextWindowPos({margin, margin}, ImGuiCond_Once);
    ImGui::SetNextWindowSizeConstraints({panel_width, 0},
                                        {panel_width, ImGui::GetIO().DisplaySize.y - 2 * margin});
    if (ImGui::Begin("Lope", nullptr, ImGuiWindowFlags_AlwaysAutoResize)) {
        show_value("Graph", std::string(game_.graph_state()));
        show_value("Speed", fmt::format("{:.2f} m/s", game_.speed()));
        if (const std::optional<StateMachine>& machine = game_.character().description().animation) {
            show_value("Animation", std::string(game_.animation_state()));
            show_weights(*machine, game_.character().animation_state(game_.state()));
            show_layers(*machine, game_.character().animation_state(game_.state()));
        }
        show_ragdoll(shown);
        if (ImGui::Button("Respawn")) game_.respawn();
        if (ImGui::CollapsingHeader("Overlays")) {
            ImGui::Checkbox("Figure", &shown.figure);
            ImGui::Checkbox("Trajectory", &shown.trajectory);
            ImGui::Checkbox("Capsule", &shown.capsule);
            ImGui::Checkbox("Animated skeleton", &shown.skeleton);
            if (game_.doll()) ImGui::Checkbox("Ragdoll bodies", &shown.bodies);
        }
        if (ImGui::CollapsingHeader("Controller")) show_settings();
    }
    ImGui::End();
}

void Panel::show_ragdoll(Shown& shown) {
    if (!game_.doll()) {
        show_value("Ragdoll", game_.rig() ? "built without Bullet" : "the model is not human");
        return;
    }
    show_value("Ragdoll", fmt::format("{:.1f} cm from the pose",
                                      100 * (game_.doll() ? game_.doll()->state().tracking_error : 0)));
    ImGui::Checkbox("Physical figure", &shown.physical);
    ImGui::SameLine();
    if (bool limp = (game_.doll() && game_.doll()->state().limp); ImGui::Checkbox("Limp", &limp))
        game_.set_limp(limp);
}

void Panel::show_settings() {
    ImGui::PushItemWidth(120);
    if (edit_fields(ControllerSettings::fields(), &settings_)) game_.workshop().set_controller(settings_);
    ImGui::PopItemWidth();
    if (refusal_.empty()) return;
    ImGui::PushStyleColor(ImGuiCol_Text, IM_COL32(255, 130, 110, 255));
    ImGui::TextWrapped("Not applied: %s", refusal_.c_str());
    ImGui::PopStyleColor();
}

}  // namespace lope::sandbox
