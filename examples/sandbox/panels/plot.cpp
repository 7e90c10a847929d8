#include "panels/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope::sandbox::ui {
namespace {

/// The least of 1, 2, 5, 10, 20... that is no less than `value`.
float round_up(float value) {
    const float power = std::pow(10.0F, std::floor(std::log10(value)));
    for (const float factor : {1.0F, 2.0F, 5.0F}) {
        if (factor * power >= value) return factor * power;
    }
    return 10 * power;
}

void show_values(const PlotFrame& frame, std::span<const Series> all, float cursor) {
    text(frame.title, bright, Font::bold);
    ImGui::SameLine();
    text(frame.unit, dim);
    const float right = ImGui::GetContentRegionMax().x;
    auto place = static_cast<float>(all.size());
    for (const Series& series : all) {
        const auto after = std::ranges::upper_bound(series.points, cursor, {}, &ImVec2::x);
        const float value = after == series.points.begin() ? 0 : std::prev(after)->y;
        ImGui::SameLine(right - 130 * place--);
        const int digits = frame.least_range < 1 ? 4 : frame.least_range < 10 ? 2 : 0;
        const bool is_nothing = std::abs(value) < 0.5F * std::pow(10.0F, static_cast<float>(-digits));
        text(fmt::format("{} {:.{}f}", series.name, is_nothing ? 0 : value, digits), series.colour);
    }
}

}  // namespace

Stretch stretch_around_cursor(const Game& game, float seconds) {
    const float ticks = std::round(seconds / game.dt());
    const auto newest = static_cast<float>(game.timeline().size() - 1);
    const auto cursor = static_cast<float>(game.timeline().cursor());
    const float last = std::min(newest, std::max(cursor + std::floor(ticks / 2), ticks));
    return {last - ticks, last};
}

void plot(const Game& game, const PlotFrame& frame, Stretch stretch, std::span<const Series> all) {
    const auto cursor = static_cast<float>(game.timeline().cursor());
    const float top = ImGui::GetCursorPosY();
    show_values(frame, all, cursor);
    const ImVec2 size{ImGui::GetContentRegionAvail().x,
                      std::max(frame.height - (ImGui::GetCursorPosY() - top) - 4, 20.0F)};
    const Area area{ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + size};
    ImGui::Dummy(size);

    float low = 0;
    float high = frame.least_range;
    for (const Series& series : all) {
        for (const ImVec2 point : series.points) {
            low = std::min(low, point.y);
            high = std::max(high, point.y);
        }
    }
    const float rule = round_up((high - low) / 4);
    const int lowest = static_cast<int>(std::floor(low / rule + 0.05F));
    const int highest = static_cast<int>(std::ceil(high / rule - 0.05F));
    const auto on_screen = [&](ImVec2 point) {
        const float across = (point.x - stretch.first) / (stretch.last - stretch.first);
        const float up = (point.y / rule - static_cast<float>(lowest)) / static_cast<float>(highest - lowest);
        return ImVec2(area.low.x + 42 + across * (size.x - 48), area.high.y - 9 - up * (size.y - 18));
    };

    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(area.low, area.high, ink(sunken), 5);
    for (int line = lowest; line <= highest; ++line) {
        const float value = static_cast<float>(line) * rule;
        const ImVec2 start = on_screen({stretch.first, value});
        draw.AddLine(start, {area.high.x - 6, start.y}, ink(dim, line == 0 ? 0.45F : 0.15F));
        draw.AddText(font(Font::small), 13, {area.low.x + 4, start.y - 7}, ink(dim),
                     fmt::format("{:g}", value).c_str());
    }
    draw.PushClipRect({area.low.x + 42, area.low.y}, area.high, true);
    for (const Series& series : all) {
        // Each stroke on its own, since a path's joins overshoot at a spike.
        for (std::size_t index = 1; index < series.points.size(); ++index) {
            draw.AddLine(on_screen(series.points[index - 1]), on_screen(series.points[index]),
                         ink(series.colour), series.thickness);
        }
    }
    const float x = on_screen({cursor, 0}).x;
    draw.AddLine({x, area.low.y}, {x, area.high.y}, ink(bright));
    draw.PopClipRect();
}

}  // namespace lope::sandbox::ui
