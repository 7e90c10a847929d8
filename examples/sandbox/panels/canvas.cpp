#include "panels/canvas.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lope::sandbox::ui {
namespace {

/// Pixels in a step of the grid when text is at its usual size.
constexpr float plain_step = 5.5F;

ImVec2 as_vector(GridPoint point) {
    return {static_cast<float>(point.x), static_cast<float>(point.y)};
}

float length_of(ImVec2 vector) {
    return std::hypot(vector.x, vector.y);
}

/// The point that is `distance` from one towards another, and at most half way.
ImVec2 on_the_way(ImVec2 from, ImVec2 to, float distance) {
    return from + std::min(distance / std::max(length_of(to - from), 1e-3F), 0.5F) * (to - from);
}

float distance_to_line(ImVec2 point, ImVec2 from, ImVec2 to) {
    const ImVec2 line = to - from;
    const ImVec2 offset = point - from;
    const float share =
        (offset.x * line.x + offset.y * line.y) / std::max(line.x * line.x + line.y * line.y, 1e-3F);
    return length_of(offset - std::clamp(share, 0.0F, 1.0F) * line);
}

}  // namespace

Colour fate_colour(LinkFate::Kind kind) {
    constexpr Colour colours[] = {0x66768F, amber, red, green};
    return colours[static_cast<std::size_t>(kind)];
}

void Canvas::set_chart(Chart chart) {
    if (!chart.has_shape_of(chart_)) {
        layout_ = {};
        if (framing_ == Framing::free && chart.nodes != chart_.nodes) framing_ = Framing::fit;
    }
    chart_ = std::move(chart);
}

void Canvas::lay_out(ImVec2 size) {
    std::vector<int> widths;
    for (const ChartNode& node : chart_.nodes) {
        const float pixels = font(Font::plain)->CalcTextSizeA(15, FLT_MAX, 0, node.label.c_str()).x;
        widths.push_back(static_cast<int>(std::lround(pixels / plain_step)));
    }
    layout_.boxes = place_nodes(
        chart_, widths, {static_cast<int>(size.x / plain_step), static_cast<int>(size.y / plain_step)});
    layout_.routes = route_links(chart_, layout_.boxes, widths);
    laid_for_ = size;
}

void Canvas::heed_mouse() {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
        framing_ = Framing::free;
        centre_ = centre_ - (1 / step_) * io.MouseDelta;
    }
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        // What is under the mouse stays there.
        if (framing_ == Framing::fit) framing_ = Framing::free;
        const float was = step_;
        step_ = std::clamp(step_ * std::pow(1.15F, io.MouseWheel), std::min(was, 1.5F), 2 * plain_step);
        centre_ = centre_ + (1 / was - 1 / step_) * (io.MousePos - area_.middle());
    }
}

void Canvas::frame(const Lighting& lighting) {
    const ImVec2 whole = as_vector(layout_.boxes[0].high);
    const ImVec2 size = area_.size();
    if (framing_ == Framing::fit) {
        centre_ = 0.5F * whole;
        step_ = std::min({size.x / whole.x, size.y / whole.y, 1.15F * plain_step});
    } else if (framing_ == Framing::follow && lighting.current) {
        const GridBox& box = layout_.boxes[*lighting.current];
        const ImVec2 middle = 0.5F * (as_vector(box.low) + as_vector(box.high));
        // It shows nothing beyond the chart's edge that it need not.
        const ImVec2 half{std::min(size.x / step_, whole.x) / 2, std::min(size.y / step_, whole.y) / 2};
        const ImVec2 wish{std::clamp(middle.x, half.x, whole.x - half.x),
                          std::clamp(middle.y, half.y, whole.y - half.y)};
        const float share = 1 - decay(0.08F, ImGui::GetIO().DeltaTime);
        centre_ = centre_ + share * (wish - centre_);
        step_ += share * std::max(plain_step - step_, 0.0F);
    }
}

ImVec2 Canvas::on_screen(GridPoint point) const {
    const ImVec2 place = area_.middle() + step_ * (as_vector(point) - centre_);
    return {std::floor(place.x), std::floor(place.y)};
}

std::vector<std::size_t> Canvas::links_at(ImVec2 point) const {
    std::vector<std::size_t> nearest;
    float least = 6;
    for (std::size_t link = 0; link < layout_.routes.size(); ++link) {
        const std::vector<GridPoint>& route = layout_.routes[link];
        float distance = FLT_MAX;
        for (std::size_t corner = 1; corner < route.size(); ++corner) {
            distance = std::min(
                distance, distance_to_line(point, on_screen(route[corner - 1]), on_screen(route[corner])));
        }
        if (distance < least - 0.5F) nearest.clear();
        if (distance < least + 0.5F) nearest.push_back(link);
        least = std::min(least, distance);
    }
    return nearest;
}

void Canvas::draw_words(ImVec2 place, float pivot, const std::string& words, ImU32 colour) const {
    const float size = 15 * step_ / plain_step;
    ImFont* face = font(size < 14 ? Font::small : size < 17 ? Font::plain : Font::large);
    const float left = place.x - pivot * face->CalcTextSizeA(size, FLT_MAX, 0, words.c_str()).x;
    ImGui::GetWindowDrawList()->AddText(face, size, {left + 0.5F, place.y - size / 2 + 0.5F}, colour,
                                        words.c_str());
}

void Canvas::draw_group(std::size_t node, bool active) const {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const Area box{on_screen(layout_.boxes[node].low), on_screen(layout_.boxes[node].high)};
    draw.AddRectFilled(box.low, box.high, active ? ink(blue, 0.11F) : ink(dim, 0.075F), step_);
    draw.AddRect(box.low, box.high, active ? ink(blue, 0.9F) : ink(dim, 0.4F), step_);
    draw_words(box.low + step_ * ImVec2(1.5F, 2.2F), 0, chart_.nodes[node].label, ink(active ? blue : dim));
}

void Canvas::draw_state(std::size_t node, const Lighting& lighting) const {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ChartNode& state = chart_.nodes[node];
    const Area box{on_screen(layout_.boxes[node].low), on_screen(layout_.boxes[node].high)};
    const bool is_real = state.kind == ChartNode::Kind::state;
    const bool is_current = lighting.current == node;
    const float weight = lighting.weights.empty() ? static_cast<float>(is_current) : lighting.weights[node];
    const float rounding = is_real ? 0.7F * step_ : 2 * step_;

    if (is_current)
        draw.AddRectFilled(box.low - ImVec2(3, 3), box.high + ImVec2(3, 3), ink(blue, 0.35F), rounding + 3);
    draw.AddRectFilled(box.low, box.high, ink(is_real ? 0x303D52 : sunken), rounding);
    if (weight > 0)
        draw.AddRectFilled(box.low, {box.low.x + weight * box.size().x, box.high.y}, ink(0x2474D4), rounding);
    draw.AddRect(box.low, box.high, ink(is_current ? 0xBFE0FF : 0x64748C), rounding);
    draw_words(box.middle(), 0.5F, state.label, ink(is_real ? bright : dim));
    if (!lighting.weights.empty() && weight > 0) {
        const Area badge{{box.high.x - 26, box.low.y - 11}, {box.high.x + 13, box.low.y + 3}};
        draw.AddRectFilled(badge.low, badge.high, ink(0xBFE0FF), 7);
        draw.AddText(font(Font::small), 13, badge.low + ImVec2(3, 0), ink(sunken),
                     fmt::format("{:3.0f}%", 100 * weight).c_str());
    }
}

void Canvas::draw_link(std::size_t link, ImU32 colour, float thickness) const {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const std::vector<GridPoint>& route = layout_.routes[link];
    const auto at = [&](std::size_t corner) { return on_screen(route[corner]) + ImVec2(0.5F, 0.5F); };
    const ImVec2 point = at(route.size() - 1);
    const ImVec2 run = point - at(route.size() - 2);
    const ImVec2 head =
        (std::max(1.15F * step_, 4.5F) + thickness / 2) / std::max(length_of(run), 1e-3F) * run;

    draw.PathLineTo(at(0));
    for (std::size_t corner = 1; corner + 1 < route.size(); ++corner) {
        draw.PathLineTo(on_the_way(at(corner), at(corner - 1), step_));
        draw.PathBezierQuadraticCurveTo(at(corner), on_the_way(at(corner), at(corner + 1), 0.95F * step_), 3);
    }
    draw.PathLineTo(on_the_way(point, point - run, 2));
    draw.PathStroke(colour, 0, thickness);
    const ImVec2 side{-0.5F * head.y, 0.5F * head.x};
    draw.AddTriangleFilled(point, point - head + side, point - head - side, colour);
}

void Canvas::draw_links(const Lighting& lighting, std::span<const std::size_t> hovered) const {
    // Where links share a line, the one that matters most is on top.
    std::vector<std::size_t> order(chart_.links.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t link) { return lighting.fates[link].kind; });
    for (const std::size_t link : order) {
        const LinkFate::Kind kind = lighting.fates[link].kind;
        draw_link(link, ink(fate_colour(kind)), kind >= LinkFate::Kind::muted ? 2.0F : 1.0F);
    }
    for (const std::size_t link : order) {
        if (const float glow = lighting.glows[link]; glow > 0) {
            draw_link(link, ink(green, 0.3F * glow), 8);
            draw_link(link, ink(green, 1.5F * glow), 2.5F);
        }
    }
    for (const std::size_t link : hovered) draw_link(link, ink(bright), 2.5F);
    if (lighting.pointed) draw_link(*lighting.pointed, ink(bright), 2.5F);
}

std::vector<std::size_t> Canvas::show(const Lighting& lighting, ImVec2 size) {
    size = {std::max(size.x, 40.0F), std::max(size.y, 40.0F)};
    area_ = {ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + size};
    ImGui::InvisibleButton("canvas", size);
    if (layout_.boxes.empty() || length_of(size - laid_for_) > 0.2F * length_of(size)) lay_out(size);
    heed_mouse();
    frame(lighting);
    std::vector<std::size_t> hovered;
    if (ImGui::IsItemHovered()) hovered = links_at(ImGui::GetIO().MousePos);

    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(area_.low, area_.high, ink(sunken), 5);
    draw.PushClipRect(area_.low, area_.high, true);
    const auto is_group = [&](std::size_t node) { return chart_.nodes[node].kind == ChartNode::Kind::group; };
    for (std::size_t node = 1; node < chart_.nodes.size(); ++node) {
        if (is_group(node)) draw_group(node, lighting.current && chart_.holds(node, *lighting.current));
    }
    draw_links(lighting, hovered);
    for (std::size_t node = 1; node < chart_.nodes.size(); ++node) {
        if (!is_group(node)) draw_state(node, lighting);
        if (chart_.nodes[node].is_default)
            draw.AddCircleFilled(on_screen(layout_.boxes[node].low) + ImVec2(1, 1), 0.6F * step_, ink(bright),
                                 12);
    }
    draw.PopClipRect();
    return hovered;
}

}  // namespace lope::sandbox::ui
