#pragma once

#include "game/game.hpp"
#include "panels/widgets.hpp"

namespace lope::sandbox::ui {

/// Each point's x is an index into the timeline, which may have a fraction.
struct Series {
    const char* name = "";
    Colour colour = 0;
    float thickness = 1.5F;
    std::vector<ImVec2> points;
};

/// The ticks that a plot spans. `first` is below zero while the timeline is shorter than that.
struct Stretch {
    float first = 0;
    float last = 0;

    /// For a loop over the timeline's ticks that it has.
    std::size_t begin() const { return static_cast<std::size_t>(std::max(first, 0.0F)); }
    std::size_t end() const { return static_cast<std::size_t>(last) + 1; }
};

/// That many seconds, with the shown tick in the middle or as near to it as may be.
Stretch stretch_around_cursor(const Game& game, float seconds);

struct PlotFrame {
    const char* title = "";
    const char* unit = "";
    /// The axis reaches at least this far, so that noise does not fill it.
    float least_range = 1;
    float height = 100;
};

/// A title, each series' value at the shown tick, and the curves with the timeline's cursor.
void plot(const Game& game, const PlotFrame& frame, Stretch stretch, std::span<const Series> all);

}  // namespace lope::sandbox::ui
