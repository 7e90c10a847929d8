#pragma once

#include <lope/core/debug_draw.hpp>

#include <imgui.h>

#include <span>
#include <string>

/// The colours and small parts that all panels are made of.
namespace lope::sandbox::ui {

inline constexpr Colour bright = 0xE8EDF4;
inline constexpr Colour dim = 0x98A5B8;
inline constexpr Colour sunken = 0x0D1118;
inline constexpr Colour raised = 0x293446;
inline constexpr Colour chosen = 0x2A66B0;
inline constexpr Colour blue = 0x5AAEFF;
inline constexpr Colour green = 0x56E08E;
inline constexpr Colour amber = 0xF2B54A;
inline constexpr Colour red = 0xFF5F5F;

/// Pixels between panels.
inline constexpr float gap = 8;

inline ImVec2 operator+(ImVec2 a, ImVec2 b) {
    return {a.x + b.x, a.y + b.y};
}
inline ImVec2 operator-(ImVec2 a, ImVec2 b) {
    return {a.x - b.x, a.y - b.y};
}
inline ImVec2 operator*(float scale, ImVec2 a) {
    return {scale * a.x, scale * a.y};
}

/// A part of the screen.
struct Area {
    ImVec2 low;
    ImVec2 high;

    ImVec2 size() const { return high - low; }
    ImVec2 middle() const { return 0.5F * (low + high); }
};

ImU32 ink(Colour colour, float opacity = 1);
/// The same for a name wherever it shows, and dark enough for bright text.
ImU32 state_ink(std::string_view name);

enum class Font : std::uint8_t { plain, small, bold, large };
ImFont* font(Font which);

/// Starts a window with no title, which stays where it is put. `pivot` is the point of it, from 0 to 1, that
/// is at `place`. A size of zero fits the content. End it with `ImGui::End`.
void begin_panel(const char* name, ImVec2 place, ImVec2 size, ImVec2 pivot = {}, ImGuiWindowFlags flags = 0);

/// "from → to", in letters that the font has.
std::string leads(std::string_view from, std::string_view to);

void text(std::string_view words, Colour colour = bright, Font face = Font::plain);
void wrapped(std::string_view words, Colour colour = dim, Font face = Font::small);
/// Shows when the mouse is on the last item.
void tip(std::string_view words);
/// Writes a name, and leaves the rest of the line, from `indent` pixels on, to the next item.
void label(std::string_view name, float indent);

/// A button that stays lit.
bool toggle(const char* name, bool on, float width = 0);
/// One toggle for each name, across the line. True if `index` changed.
bool choice(std::span<const char* const> names, int& index);
/// A bar that is `share` full, with words on it.
void meter(float share, std::string_view words, ImU32 colour, float width);

}  // namespace lope::sandbox::ui
