#pragma once

#include "diagram/layout.hpp"
#include "diagram/reasons.hpp"
#include "panels/widgets.hpp"

namespace lope::sandbox::ui {

/// What a tick makes of a chart.
struct Lighting {
    std::optional<std::size_t> current;
    /// For each node, its share of the pose. Empty for a motion graph.
    std::vector<float> weights;
    /// For each link.
    std::vector<LinkFate> fates;
    /// For each link: 1 as it is taken, and then less.
    std::vector<float> glows;
    /// A link to pick out.
    std::optional<std::size_t> pointed;
};

Colour fate_colour(LinkFate::Kind kind);

/// Draws a chart, which the mouse can pan and zoom.
class Canvas {
public:
    enum class Framing : std::uint8_t { fit, follow, free };

    /// It is laid out again only if its shape has changed.
    void set_chart(Chart chart);
    const Chart& chart() const { return chart_; }

    Framing framing() const { return framing_; }
    void set_framing(Framing framing) { framing_ = framing; }

    /// As one ImGui item. Returns the links that the mouse is on.
    std::vector<std::size_t> show(const Lighting& lighting, ImVec2 size);

private:
    void lay_out(ImVec2 size);
    void heed_mouse();
    void frame(const Lighting& lighting);
    ImVec2 on_screen(GridPoint point) const;
    std::vector<std::size_t> links_at(ImVec2 point) const;

    /// `pivot` is the share of their width that is left of `place`.
    void draw_words(ImVec2 place, float pivot, const std::string& words, ImU32 colour) const;
    void draw_group(std::size_t node, bool active) const;
    void draw_state(std::size_t node, const Lighting& lighting) const;
    void draw_link(std::size_t link, ImU32 colour, float thickness) const;
    void draw_links(const Lighting& lighting, std::span<const std::size_t> hovered) const;

    Chart chart_;
    /// Empty until it is first shown.
    ChartLayout layout_;
    /// The canvas's size at that time.
    ImVec2 laid_for_;

    Framing framing_ = Framing::fit;
    Area area_;
    /// The point of the grid that is in the middle, and the pixels in one of its steps.
    ImVec2 centre_;
    float step_ = 1;
};

}  // namespace lope::sandbox::ui
