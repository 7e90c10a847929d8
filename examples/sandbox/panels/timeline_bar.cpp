#include "panels/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope::sandbox::ui {
namespace {

/// m. A rollback that moves the player less than this has only put the crowd right.
constexpr float least_correction = 0.001F;

enum class Icon : std::uint8_t { back, pause, play, forward };

bool icon_button(const char* name, Icon icon, bool lit = false) {
    const bool pressed = toggle(name, lit, 30);
    const ImVec2 middle = Area{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}.middle();
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const auto bar = [&](float x) {
        draw.AddRectFilled(middle + ImVec2(x - 1.5F, -5), middle + ImVec2(x + 1.5F, 5), ink(bright));
    };
    const auto triangle = [&](float base, float point) {
        const float half = point > base ? 5.5F : -5.5F;
        draw.AddTriangleFilled(middle + ImVec2(base, -half), middle + ImVec2(point, 0),
                               middle + ImVec2(base, half), ink(bright));
    };
    const float way = icon == Icon::back ? -1 : 1;
    if (icon == Icon::pause) {
        bar(-3);
        bar(3);
    } else if (icon == Icon::play) {
        triangle(-4, 6);
    } else {
        triangle(-6 * way, 2 * way);
        bar(4 * way);
    }
    return pressed;
}

void show_transport(Game& game) {
    const Timeline& timeline = game.timeline();
    const bool live = game.playback() == Playback::live;
    ImGui::PushButtonRepeat(true);
    if (icon_button("##back", Icon::back)) game.step(-1);
    ImGui::PopButtonRepeat();
    tip("A tick back");
    ImGui::SameLine(0, 2);
    if (icon_button("##play", live ? Icon::pause : Icon::play, !live)) live ? game.pause() : game.resume();
    tip(live ? "Pause" : "Resume from here. The ticks after this one are forgotten.");
    ImGui::SameLine(0, 2);
    ImGui::PushButtonRepeat(true);
    if (icon_button("##forward", Icon::forward)) game.step(1);
    ImGui::PopButtonRepeat();
    tip("A tick on");
    ImGui::SameLine();
    const bool reviewing = game.playback() == Playback::review;
    if (toggle("Review", reviewing)) reviewing ? game.pause() : game.review();
    tip("Watch the timeline from here, and forget nothing");

    const float ago = static_cast<float>(timeline.size() - 1 - timeline.cursor()) * game.dt();
    const std::string when = live ? "live" : timeline.at_end() ? "paused" : fmt::format("{:.2f} s ago", ago);
    text(when, live ? green : amber, Font::small);
    ImGui::SameLine(78);
    text(fmt::format("tick {}", timeline.shown().tick()), dim, Font::small);
}

/// The last ten seconds, with the newest tick at the right.
class Track {
public:
    Track(const Game& game, const Area& area)
        : timeline_(game.timeline()),
          draw_(*ImGui::GetWindowDrawList()),
          area_(area),
          tick_width_(area.size().x /
                      std::max(Timeline::seconds / game.dt() + 1, static_cast<float>(timeline_.size()))) {}

    std::size_t tick_at(float x) const {
        const float back = std::floor((area_.high.x - x) / tick_width_);
        const std::size_t newest = timeline_.size() - 1;
        return newest - static_cast<std::size_t>(std::clamp(back, 0.0F, static_cast<float>(newest)));
    }

    void draw() const {
        draw_.AddRectFilled(area_.low, area_.high, ink(sunken), 4);
        for (int second = 1; second < static_cast<int>(Timeline::seconds); ++second) {
            const float x = area_.high.x - static_cast<float>(second) * area_.size().x / Timeline::seconds;
            draw_.AddLine({x, area_.low.y}, {x, area_.high.y}, ink(dim, 0.15F));
        }
        draw_bands();
        draw_rollbacks();
        draw_speed();
        const float x = left_of(timeline_.cursor()) + tick_width_ / 2;
        // What resuming would forget is dimmed.
        draw_.AddRectFilled({x, area_.low.y}, area_.high, ink(sunken, 0.4F));
        draw_.AddLine({x, area_.low.y - 2}, {x, area_.high.y + 2}, ink(bright), 2);
        draw_.AddTriangleFilled({x - 4.5F, area_.low.y - 4}, {x + 5.5F, area_.low.y - 4},
                                {x + 0.5F, area_.low.y + 3}, ink(bright));
    }

private:
    static constexpr float band_height = 16;

    float left_of(std::size_t index) const {
        return area_.high.x - static_cast<float>(timeline_.size() - index) * tick_width_;
    }

    void draw_bands() const {
        for (std::size_t first = 0, end = 0; first < timeline_.size(); first = end) {
            const std::string& state = timeline_[first].graph_state;
            while (end < timeline_.size() && timeline_[end].graph_state == state) ++end;
            const Area band{{left_of(first), area_.high.y - band_height}, {left_of(end), area_.high.y}};
            draw_.AddRectFilled(band.low, band.high, state_ink(state));
            for (const std::string& name : {state, state.substr(state.rfind('/') + 1)}) {
                if (font(Font::small)->CalcTextSizeA(13, FLT_MAX, 0, name.c_str()).x + 4 > band.size().x)
                    continue;
                draw_.AddText(font(Font::small), 13, band.low + ImVec2(3, 1), ink(bright), name.c_str());
                break;
            }
        }
    }

    void draw_rollbacks() const {
        for (std::size_t index = 0; index < timeline_.size(); ++index) {
            if (timeline_[index].rolled_back == 0) continue;
            const bool moved = timeline_[index].correction > least_correction;
            const float x = left_of(index);
            draw_.AddRectFilled({x, area_.low.y},
                                {x + 2, moved ? area_.high.y - band_height : area_.low.y + 3},
                                ink(moved ? red : amber));
        }
    }

    void draw_speed() const {
        float fastest = 5;
        for (std::size_t index = 0; index < timeline_.size(); ++index)
            fastest = std::max(fastest, timeline_[index].speed);
        const float floor = area_.high.y - band_height - 2;
        const auto at = [&](std::size_t index) {
            return ImVec2(left_of(index),
                          floor - timeline_[index].speed / fastest * (floor - area_.low.y - 3));
        };
        for (std::size_t index = 1; index < timeline_.size(); ++index)
            draw_.AddLine(at(index - 1), at(index), ink(blue), 1.5F);
    }

    const Timeline& timeline_;
    ImDrawList& draw_;
    Area area_;
    float tick_width_;
};

std::string describe_tick(const TickRecord& record) {
    std::string words =
        fmt::format("Tick {}: {}, {:.2f} m/s", record.tick(), record.graph_state, record.speed);
    if (record.rolled_back == 0) return words;
    return words + fmt::format("\nRolled back {} ticks, which moved the player {:.1f} cm", record.rolled_back,
                               100 * record.correction);
}

}  // namespace

bool show_timeline(Game& game, const Area& area) {
    begin_panel("Timeline", area.low, area.size(), {},
                ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::BeginGroup();
    show_transport(game);
    ImGui::EndGroup();

    constexpr float save_width = 64;
    ImGui::SameLine(190);
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const ImVec2 size{std::max(room.x - save_width - 12, 40.0F), std::max(room.y, 20.0F)};
    const Track track(game, {ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + size});
    ImGui::InvisibleButton("track", size);
    if (ImGui::IsItemActive() && ImGui::IsMousePosValid())
        game.seek(track.tick_at(ImGui::GetIO().MousePos.x));
    if (ImGui::IsItemHovered()) tip(describe_tick(game.timeline()[track.tick_at(ImGui::GetIO().MousePos.x)]));
    track.draw();

    ImGui::SameLine(0, 12);
    const bool saves = ImGui::Button("  Save\nreplay", {save_width, size.y});
    tip("Write the timeline, up to the shown tick, to a file that `lope-sandbox --replay` checks");
    ImGui::End();
    return saves;
}

}  // namespace lope::sandbox::ui
