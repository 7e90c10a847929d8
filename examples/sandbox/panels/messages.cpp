// The words that float over the scene.
#include "app/bindings.hpp"
#include "panels/views.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope::sandbox::ui {
namespace {

class NoteTaker final : public DebugDraw {
public:
    void line(const Vector3f& /*from*/, const Vector3f& /*to*/, Colour /*colour*/) override {}
    void note(std::string_view words) override {
        // Each starts with the character's id, and there is only the player.
        const std::size_t colon = words.find(": ");
        notes.emplace_back(colon == std::string_view::npos ? words : words.substr(colon + 2));
    }

    std::vector<std::string> notes;
};

void end_at_top(Area& area) {
    area.low.y += ImGui::GetWindowHeight() + gap;
    ImGui::End();
}

bool has_gamepad() {
    for (int index = 0; index < SDL_NumJoysticks(); ++index) {
        if (SDL_IsGameController(index) == SDL_TRUE) return true;
    }
    return false;
}

}  // namespace

void show_station(const Game& game, Area& area) {
    if (!game.station()) return;
    const Station& station = game.level().stations[*game.station()];
    const float hint = font(Font::plain)->CalcTextSizeA(15, FLT_MAX, 0, station.hint.c_str()).x;
    const float name = font(Font::bold)->CalcTextSizeA(15, FLT_MAX, 0, station.name.c_str()).x;
    const float width = std::min(std::max(hint, name) + 24, area.size().x);
    begin_panel("Station", {area.middle().x, area.low.y}, {width, 0}, {0.5F, 0}, ImGuiWindowFlags_NoInputs);
    text(station.name, amber, Font::bold);
    wrapped(station.hint, bright, Font::plain);
    end_at_top(area);
}

void show_help(const Game& game, Area& area) {
    begin_panel("Help", area.high, {}, {1, 1}, ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoScrollbar);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {6, 2});
    const bool pad = has_gamepad();
    const auto row = [&](const char* key, const char* help, const char* button) {
        text(key, blue, Font::small);
        ImGui::SameLine(116);
        text(help, bright, Font::small);
        if (!pad) return;
        ImGui::SameLine(240);
        text(button, green, Font::small);
    };
    for (const AxisHelp& axis : axis_help) row(axis.label, axis.help, axis.pad_label);
    for (const ButtonKey& key : button_keys) {
        if (game.character().description().graph.button_mask(key.parameter) != 0)
            row(key.label, key.parameter, key.pad_label);
    }
    ImGui::Separator();
    for (const ActionKey& key : action_keys) row(key.label, key.help, key.pad_label);
    ImGui::PopStyleVar();
    area.high.x -= ImGui::GetWindowWidth() + gap;
    ImGui::End();
}

void show_notes(const Game& game, Area& area) {
    NoteTaker taker;
    game.explain(taker);
    ImGui::SetNextWindowSizeConstraints({}, {560, 130});
    begin_panel("Notes", area.low, {area.size().x, 0});
    text("The controller's move", bright, Font::bold);
    for (const std::string& note : taker.notes) wrapped(note);
    end_at_top(area);
}

void show_errors(const Workshop& workshop, Area& area) {
    if (workshop.errors().empty()) return;
    ImGui::PushStyleColor(ImGuiCol_WindowBg, ink(0x3A1519, 0.97F));
    ImGui::PushStyleColor(ImGuiCol_Border, ink(red));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    ImGui::SetNextWindowSizeConstraints({}, {720, area.size().y / 2});
    begin_panel("Errors", {area.middle().x, area.low.y}, {area.size().x, 0}, {0.5F, 0});
    wrapped("Not applied: the old one is still running", bright, Font::bold);
    const std::string* file = nullptr;
    for (const Error& error : workshop.errors()) {
        if (!error.file.empty() && (!file || *file != error.file)) wrapped(error.file, 0xE0B4B4);
        file = &error.file;
        wrapped(Error{"", error.place, error.cause}.message(), bright, Font::plain);
    }
    end_at_top(area);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
}

}  // namespace lope::sandbox::ui
