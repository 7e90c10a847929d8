#include "panels/plot.hpp"
#include "panels/views.hpp"

#include <array>

namespace lope::sandbox::ui {
namespace {

std::array<Series, 2> speeds(const Timeline& timeline, Stretch stretch) {
    std::array<Series, 2> all{{{"upwards", amber}, {"level", blue, 2}}};
    for (std::size_t index = stretch.begin(); index < stretch.end(); ++index) {
        all[0].points.emplace_back(static_cast<float>(index), timeline[index].vertical_speed);
        all[1].points.emplace_back(static_cast<float>(index), timeline[index].speed);
    }
    return all;
}

/// In degrees a second, with a point for each frame. `axis` is 0 for left, and 1 for up.
std::array<Series, 2> look_rates(const Timeline& timeline, Stretch stretch, int axis) {
    std::array<Series, 2> all{{{"raw", amber, 1}, {"smoothed", blue, 2}}};
    for (std::size_t index = stretch.begin(); index < stretch.end(); ++index) {
        const std::vector<LookSample>& looks = timeline[index].looks;
        for (std::size_t frame = 0; frame < looks.size(); ++frame) {
            const LookSample& look = looks[frame];
            if (look.seconds <= 0) continue;
            const float x = static_cast<float>(index) -
                            static_cast<float>(looks.size() - 1 - frame) / static_cast<float>(looks.size());
            all[0].points.emplace_back(x, look.raw[axis] / look.seconds / degree);
            all[1].points.emplace_back(x, look.smoothed[axis] / look.seconds / degree);
        }
    }
    return all;
}

}  // namespace

void show_plots(const Game& game, float& seconds) {
    label("Span", 50);
    ImGui::SliderFloat("##span", &seconds, 0.5F, Timeline::seconds, "%.1f s",
                       ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    const Stretch stretch = stretch_around_cursor(game, seconds);
    const float height = ImGui::GetContentRegionAvail().y / 3;
    plot(game, {"Speed", "m/s", 2, height}, stretch, speeds(game.timeline(), stretch));
    plot(game, {"Look left", "°/s", 50, height}, stretch, look_rates(game.timeline(), stretch, 0));
    plot(game, {"Look up", "°/s", 50, height}, stretch, look_rates(game.timeline(), stretch, 1));
}

}  // namespace lope::sandbox::ui
