// Where each panel goes.
#include "panels/panels.hpp"

#include "panels/diagram_view.hpp"
#include "panels/tuning_view.hpp"
#include "panels/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace lope::sandbox {
namespace {

// Pixels.
constexpr float top_bar_height = 34;
constexpr float timeline_height = 58;
constexpr float side_width = 256;
constexpr float brief_height = 94;

bool is_diagram(LiveView view) {
    return view == LiveView::graph || view == LiveView::animation;
}

float view_width(LiveView view, float screen) {
    if (view == LiveView::none) return 0;
    return std::round(is_diagram(view) ? 0.68F * screen
                                       : std::min(std::max(0.36F * screen, 520.0F), 0.6F * screen));
}

struct Toast {
    std::string text;
    bool bad = false;
    float seconds_left = 0;
};

void show_toast(Toast& toast, const ui::Area& area) {
    if (toast.seconds_left <= 0) return;
    // A slow frame, such as a reload's, must not use it up.
    toast.seconds_left -= std::min(ImGui::GetIO().DeltaTime, 0.1F);
    const float width = std::min(ImGui::CalcTextSize(toast.text.c_str()).x + 24, area.size().x);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, ui::ink(toast.bad ? 0x8A2229 : 0x17623C, 0.96F));
    ui::begin_panel("Toast", {area.middle().x, area.high.y}, {width, 0}, {0.5F, 1},
                    ImGuiWindowFlags_NoInputs);
    ui::wrapped(toast.text, ui::bright, ui::Font::plain);
    ImGui::End();
    ImGui::PopStyleColor();
}

}  // namespace

struct Panels::Memory {
    /// Draws all that `shown.panels` hides, and returns what is left of `screen`.
    ui::Area show_panels(Game& game, Shown& shown, const ui::Area& screen);
    void show_view(Game& game, LiveView view, const ui::Area& area);

    std::uint32_t reloads = 0;
    Toast toast;

    ui::DiagramView graph;
    ui::DiagramView machine;
    ui::TuningView tuning;
    float plot_seconds = 3;
};

void Panels::Memory::show_view(Game& game, LiveView view, const ui::Area& area) {
    // In a diagram the wheel zooms.
    ui::begin_panel("View", area.low, area.size(), {},
                    is_diagram(view) ? ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse : 0);
    if (view == LiveView::graph) graph.show_graph(game);
    if (view == LiveView::animation) machine.show_machine(game);
    if (view == LiveView::matching) ui::show_matching(game);
    if (view == LiveView::tuning) tuning.show(game);
    if (view == LiveView::plots) ui::show_plots(game, plot_seconds);
    ImGui::End();
}

ui::Area Panels::Memory::show_panels(Game& game, Shown& shown, const ui::Area& screen) {
    ui::Area left = screen;
    const float screen_width = screen.high.x + ui::gap;
    ui::show_top_bar(game, shown, {{}, {screen_width, top_bar_height}});
    left.low.y += top_bar_height;
    left.high.y -= timeline_height + ui::gap;

    if (const float width = view_width(shown.view, screen_width); width > 0) {
        show_view(game, shown.view, {{left.high.x - width, left.low.y}, left.high});
        left.high.x -= width + ui::gap;
    }
    // Beside a diagram there is room for either the switches or the character.
    const bool brief = is_diagram(shown.view) && left.size().x < 2.2F * side_width;
    ui::show_side_panel(game, shown, {left.low, {left.low.x + side_width, left.high.y}}, brief);
    if (brief) {
        left.low.y += brief_height + ui::gap;
    } else {
        left.low.x += side_width + ui::gap;
    }
    if (shown.view != LiveView::none) shown.covered = 1 - 2 * left.middle().x / screen_width;
    return left;
}

Panels::Panels() : memory_(std::make_unique<Memory>()) {}
Panels::~Panels() = default;

void Panels::show(Game& game, Shown& shown) {
    const Workshop& workshop = game.workshop();
    if (std::exchange(memory_->reloads, workshop.reloads()) < workshop.reloads())
        notify("Reloaded " + workshop.file().stem().string(), false);

    // Too small a window cuts the panels off, which is better than turning them inside out.
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ui::Area scene{{ui::gap, ui::gap},
                   {std::max(size.x, 900.0F) - ui::gap, std::max(size.y, 400.0F) - ui::gap}};
    shown.covered = 0;
    if (shown.panels) {
        // First, so that all else shows the tick that it goes to.
        if (ui::show_timeline(game, {{scene.low.x, scene.high.y - timeline_height}, scene.high}))
            save_replay(game);
        scene = memory_->show_panels(game, shown, scene);
    }
    const LiveView open = shown.panels ? shown.view : LiveView::none;
    if (shown.help && open == LiveView::none) ui::show_help(game, scene);
    ui::show_errors(workshop, scene);
    if (shown.panels && !is_diagram(open)) ui::show_station(game, scene);
    if (shown.panels && shown.contacts) ui::show_notes(game, scene);
    show_toast(memory_->toast, scene);
}

void Panels::notify(std::string text, bool bad) {
    memory_->toast = {std::move(text), bad, bad ? 8.0F : 3.0F};
}

void Panels::save_replay(Game& game) {
    std::error_code ignored;
    std::string name;
    for (int number = 1; name.empty() || std::filesystem::exists(name, ignored); ++number)
        name = fmt::format("lope-{}.replay", number);
    const Status saved = game.save_replay(name);
    notify(saved ? "Saved " + name : to_string(saved.errors()), !saved);
}

}  // namespace lope::sandbox
