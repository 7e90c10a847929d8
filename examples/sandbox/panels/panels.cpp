#include "panels/panels.hpp"

#include <fmt/core.h>
#include <imgui.h>

namespace lope::sandbox {

void Panels::show(Game& game, Shown& shown) {
    if (!shown.panels) return;
    if (ImGui::Begin("Lope", nullptr, ImGuiWindowFlags_AlwaysAutoResize)) {
        ImGui::TextUnformatted(fmt::format("{}, {:.2f} m/s", game.graph_state(), game.speed()).c_str());
        ImGui::TextUnformatted(toast_.c_str());
    }
    ImGui::End();
}

void Panels::notify(std::string text, bool /*bad*/) {
    toast_ = std::move(text);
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
