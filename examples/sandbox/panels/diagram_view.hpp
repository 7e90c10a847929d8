#pragma once

#include "game/game.hpp"
#include "panels/canvas.hpp"

namespace lope::sandbox::ui {

/// The motion graph, or a layer of the animation machine, with the reasons of the shown tick below it.
class DiagramView {
public:
    void show_graph(Game& game);
    void show_machine(Game& game);

private:
    /// `before` is the state that was current as the tick began.
    Lighting light(const Game& game, std::string_view before, std::string_view current) const;
    void show_tools(const Game& game);
    void show_canvas(const Lighting& lighting, float rows_below);
    void show_reasons(const Game& game, int columns);
    void show_layers(const Game& game);
    void show_mute_menu(Game& game);
    std::string name_of(std::size_t link) const;

    /// The one that the canvas has a chart of.
    std::optional<Character> charted_;
    Canvas canvas_;
    std::size_t layer_ = 0;
    /// The link whose reason the mouse was on in the last frame.
    std::optional<std::size_t> pointed_;
    /// The links that were last clicked, and whether that was in this frame.
    std::vector<std::size_t> clicked_;
    bool fresh_click_ = false;
};

}  // namespace lope::sandbox::ui
