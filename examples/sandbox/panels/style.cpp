#include "panels/style.hpp"

#include <imgui.h>

namespace lope::sandbox {

void style_interface() {
    ImGui::GetIO().IniFilename = nullptr;
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowRounding = 6;
    style.FrameRounding = 3;
    style.GrabRounding = 3;
    style.WindowBorderSize = 0;
    style.WindowPadding = {10, 10};
    style.Colors[ImGuiCol_WindowBg] = {0.07F, 0.09F, 0.12F, 0.88F};
    style.Colors[ImGuiCol_TextDisabled] = {0.66F, 0.72F, 0.8F, 1};
    style.Colors[ImGuiCol_PlotHistogram] = {0.78F, 0.42F, 0.14F, 1};
}

}  // namespace lope::sandbox
