#include "panels/widgets.hpp"

#include <lope/core/key.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace lope::sandbox::ui {

ImU32 ink(Colour colour, float opacity) {
    return IM_COL32((colour >> 16U) & 0xFFU, (colour >> 8U) & 0xFFU, colour & 0xFFU,
                    255 * std::clamp(opacity, 0.0F, 1.0F));
}

ImU32 state_ink(std::string_view name) {
    const std::uint32_t hash = Key(name).hash;
    return ImColor::HSV(static_cast<float>(hash % 97) / 97, 0.55F,
                        0.4F + 0.07F * static_cast<float>(hash % 3));
}

ImFont* font(Font which) {
    return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)];
}

void begin_panel(const char* name, ImVec2 place, ImVec2 size, ImVec2 pivot, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(place, ImGuiCond_Always, pivot);
    ImGui::SetNextWindowSize(size);
    flags |= ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
             ImGuiWindowFlags_NoFocusOnAppearing;
    ImGui::Begin(name, nullptr, flags);
}

std::string leads(std::string_view from, std::string_view to) {
    return fmt::format("{} {} {}", from, font(Font::plain)->FindGlyphNoFallback(0x2192) ? "→" : "->", to);
}

void text(std::string_view words, Colour colour, Font face) {
    ImGui::PushFont(font(face));
    ImGui::PushStyleColor(ImGuiCol_Text, ink(colour));
    ImGui::TextUnformatted(std::string(words).c_str());
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void wrapped(std::string_view words, Colour colour, Font face) {
    ImGui::PushTextWrapPos(0);
    text(words, colour, face);
    ImGui::PopTextWrapPos();
}

void tip(std::string_view words) {
    if (words.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsItemActive())
        return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(380);
    text(words);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void label(std::string_view name, float indent) {
    const float start = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    text(name, dim);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), start + indent));
    ImGui::SetNextItemWidth(-1);
}

bool toggle(const char* name, bool on, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, ink(on ? chosen : raised));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                          on ? ink(chosen) : ImGui::GetColorU32(ImGuiCol_ButtonHovered));
    const bool pressed = ImGui::Button(name, {width, 0});
    ImGui::PopStyleColor(2);
    return pressed;
}

bool choice(std::span<const char* const> names, int& index) {
    constexpr float between = 2;
    // Each gets its text's width, and an equal share of what is left.
    float spare = ImGui::GetContentRegionAvail().x + between;
    for (const char* name : names) spare -= ImGui::CalcTextSize(name).x + between;
    const int was = index;
    int each = 0;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (const char* name : names) {
        if (each > 0) ImGui::SameLine(0, between);
        if (toggle(name, each == was, ImGui::CalcTextSize(name).x + spare / static_cast<float>(names.size())))
            index = each;
        ++each;
    }
    ImGui::PopStyleVar();
    return index != was;
}

void meter(float share, std::string_view words, ImU32 colour, float width) {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const ImVec2 size{std::max(width, 1.0F), ImGui::GetTextLineHeight()};
    ImGui::Dummy(size);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(low, low + size, ink(raised, 0.6F), 3);
    if (share > 0) draw.AddRectFilled(low, low + ImVec2(std::min(share, 1.0F) * size.x, size.y), colour, 3);
    ImFont* face = font(Font::small);
    const ImVec4 clip(low.x, low.y, low.x + size.x, low.y + size.y);
    draw.AddText(face, face->FontSize, low + ImVec2(4, (size.y - face->FontSize) / 2), ink(bright),
                 std::string(words).c_str(), nullptr, 0, &clip);
}

}  // namespace lope::sandbox::ui
