#include "panels/style.hpp"

#include "panels/widgets.hpp"

#include <filesystem>

namespace lope::sandbox {
namespace {

/// Where Debian, Fedora and Arch keep DejaVu. Empty if none has the file.
std::string find_font(const char* name) {
    std::error_code ignored;
    for (const char* folder : {"truetype/dejavu", "dejavu-sans-fonts", "TTF"}) {
        const std::filesystem::path path = std::filesystem::path("/usr/share/fonts") / folder / name;
        if (std::filesystem::is_regular_file(path, ignored)) return path.string();
    }
    return {};
}

void add_font(const char* name, float pixels) {
    // Latin-1, and an arrow.
    static constexpr ImWchar letters[] = {0x20, 0xFF, 0x2192, 0x2192, 0};
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    const std::string path = find_font(name);
    ImFontConfig config;
    config.RasterizerMultiply = 1.15F;
    if (path.empty() || !atlas.AddFontFromFileTTF(path.c_str(), pixels, &config, letters))
        atlas.AddFontDefault();
}

void set_colours(ImGuiStyle& style) {
    const auto set = [&](std::initializer_list<ImGuiCol> uses, Colour colour, float opacity = 1) {
        for (const ImGuiCol use : uses) style.Colors[use] = ImColor(ui::ink(colour, opacity));
    };
    set({ImGuiCol_Text}, ui::bright);
    set({ImGuiCol_TextDisabled}, ui::dim);
    set({ImGuiCol_WindowBg}, 0x141922, 0.93F);
    set({ImGuiCol_PopupBg}, 0x1B222E, 0.98F);
    set({ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight}, 0x3A4659);
    set({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Tab}, ui::raised);
    set({ImGuiCol_Header}, 0x222C3B);
    set({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered},
        0x3B4C66);
    set({ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TabActive},
        ui::chosen);
    set({ImGuiCol_SliderGrab}, ui::blue, 0.55F);
    set({ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive}, ui::blue);
    set({ImGuiCol_ScrollbarBg}, 0, 0);
    set({ImGuiCol_ScrollbarGrab}, 0x46546A);
}

}  // namespace

void style_interface() {
    ImGui::GetIO().IniFilename = nullptr;
    // In the order of ui::Font.
    add_font("DejaVuSans.ttf", 15);
    add_font("DejaVuSans.ttf", 13);
    add_font("DejaVuSans-Bold.ttf", 15);
    add_font("DejaVuSans.ttf", 22);

    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowRounding = style.PopupRounding = 7;
    style.FrameRounding = style.GrabRounding = style.ChildRounding = style.TabRounding = 4;
    style.WindowBorderSize = 0;
    style.WindowPadding = {10, 8};
    style.WindowMinSize = {8, 8};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {6, 4};
    style.CellPadding = {4, 1};
    style.ScrollbarSize = 10;
    style.GrabMinSize = 7;
    set_colours(style);
}

}  // namespace lope::sandbox
