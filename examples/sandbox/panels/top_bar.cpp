#include "panels/views.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope::sandbox::ui {
namespace {

void show_station_menu(Game& game) {
    const std::vector<Station>& stations = game.level().stations;
    const std::optional<std::size_t> current = game.station();
    ImGui::SetNextItemWidth(190);
    if (!ImGui::BeginCombo("##station", current ? stations[*current].name.c_str() : "Go to a station",
                           ImGuiComboFlags_HeightLargest)) {
        return;
    }
    for (std::size_t index = 0; index < stations.size(); ++index) {
        if (ImGui::Selectable(fmt::format("{}##{}", stations[index].name, index).c_str(), current == index))
            game.go_to_station(index);
        ImGui::SameLine(110);
        text(stations[index].hint, dim);
    }
    ImGui::EndCombo();
}

void show_view_tabs(Shown& shown) {
    constexpr const char* names[] = {"Motion graph", "Animation", "Matching", "Tuning", "Plots"};
    for (std::size_t index = 0; index < std::size(names); ++index) {
        const auto view = static_cast<LiveView>(index + 1);
        ImGui::SameLine(0, index == 0 ? 24 : 2);
        if (toggle(names[index], shown.view == view)) shown.view = shown.view == view ? LiveView::none : view;
    }
}

}  // namespace

void show_top_bar(Game& game, Shown& shown, const Area& area) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    begin_panel("Top", area.low, area.size(), {},
                ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar();
    ImGui::SetCursorPos({gap + 10, (area.size().y - ImGui::GetFrameHeight()) / 2});
    ImGui::AlignTextToFramePadding();
    text("Lope", blue, Font::bold);
    ImGui::SameLine(0, 14);
    if (!game.level().stations.empty()) {
        show_station_menu(game);
        ImGui::SameLine(0, 2);
    }
    if (ImGui::Button("Respawn")) {
        game.resume();
        game.respawn();
    }
    show_view_tabs(shown);

    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), area.size().x - 130));
    text(shown.frame_rate ? fmt::format("{:.0f} fps", std::min(ImGui::GetIO().Framerate, 9999.0F)) : "", dim);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), area.size().x - 50 - gap));
    const bool helps = shown.help && shown.view == LiveView::none;
    if (toggle("Help", helps, 50)) {
        shown.help = !helps;
        shown.view = LiveView::none;
    }
    ImGui::End();
}

}  // namespace lope::sandbox::ui
