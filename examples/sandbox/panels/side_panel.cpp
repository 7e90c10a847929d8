#include "panels/views.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope::sandbox::ui {
namespace {

constexpr float side_indent = 74;

void show_fact(std::string_view name, std::string_view value) {
    text(name, dim);
    ImGui::SameLine(side_indent + 10);
    text(value);
}

std::string describe_doll(const Game& game) {
    if (!game.rig()) return "not a human model";
    if (!game.has_physics()) return "built without Bullet";
    if (!game.doll()) return "off";
    constexpr const char* phases[] = {"animated", "pinned", "fallen", "rising"};
    const std::optional<PuppetPhase> phase = game.doll()->phase();
    return fmt::format("{}, {:.0f} cm off", phase ? phases[static_cast<std::size_t>(*phase)] : "driven",
                       100 * game.doll()->state().tracking_error);
}

void show_status(const Game& game) {
    const std::string_view path = game.graph_state();
    const std::size_t name = path.rfind('/') + 1;
    text(name == 0 ? "State" : path.substr(0, name - 1), dim, Font::small);
    const std::string speed = fmt::format("{:.1f} m/s", game.speed());
    text(path.substr(name), bright, Font::large);
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(speed.c_str()).x);
    ImGui::AlignTextToFramePadding();
    text(speed, blue);

    if (const std::optional<StateMachine>& machine = game.character().description().animation) {
        const ConstState state = game.character().animation_state(game.state());
        const float width = ImGui::GetContentRegionAvail().x;
        for (std::size_t index = machine->playing_count(state); index-- > 0;) {
            const PlayingState playing = machine->playing(state, index);
            meter(1, playing.name, state_ink(playing.name), playing.weight * width);
            tip("The first animation layer's states, each as wide as its weight");
            ImGui::SameLine(0, 0);
        }
        ImGui::NewLine();
    }
    show_fact("Ragdoll", describe_doll(game));
}

void show_graph_menu(Workshop& workshop) {
    const std::filesystem::path first_file = workshop.first_file();
    label("Graph", side_indent);
    if (!ImGui::BeginCombo("##graph", workshop.file().stem().string().c_str())) return;
    bool listed = false;
    for (const std::string_view graph : shipped_graphs) {
        const std::string name(graph);
        const std::filesystem::path file = workshop.assets() / (name + ".json");
        listed = listed || file == first_file;
        if (ImGui::Selectable(name.c_str(), file == workshop.file())) workshop.choose(name);
    }
    if (!listed && ImGui::Selectable(first_file.filename().string().c_str(), first_file == workshop.file()))
        workshop.choose(first_file.string());
    ImGui::EndCombo();
}

void show_switches(Game& game, Shown& shown) {
    show_graph_menu(game.workshop());
    constexpr const char* animators[] = {"machine", "matching"};
    label("Animate", side_indent);
    if (int index = game.workshop().matching() ? 1 : 0; choice(animators, index))
        game.workshop().set_matching(index == 1);

    constexpr const char* behaviours[] = {"off", "puppet", "wobbler"};
    ImGui::BeginDisabled(game.rig() == nullptr || !game.has_physics());
    label("Ragdoll", side_indent);
    if (int index = static_cast<int>(game.settings().doll); choice(behaviours, index))
        game.settings().doll = static_cast<DollMode>(index);
    ImGui::EndDisabled();

    constexpr const char* cameras[] = {"orbit", "first person"};
    label("Camera", side_indent);
    if (int index = shown.first_person ? 1 : 0; choice(cameras, index)) shown.first_person = index == 1;
}

/// The slider is in `scale` times the value's unit.
void slide(const char* name, float& value, float scale, ImVec2 range, const char* format, const char* help) {
    label(name, side_indent + 8);
    float scaled = scale * value;
    const ImGuiSliderFlags flags =
        ImGuiSliderFlags_AlwaysClamp | (range.x > 0 ? ImGuiSliderFlags_Logarithmic : 0);
    if (ImGui::SliderFloat(fmt::format("##{}", name).c_str(), &scaled, range.x, range.y, format, flags))
        value = scaled / scale;
    tip(help);
}

void show_rollbacks(const Game& game) {
    const Timeline& timeline = game.timeline();
    int count = 0;
    std::uint32_t deepest = 0;
    float furthest = 0;
    for (std::size_t index = 0; index <= timeline.cursor(); ++index) {
        count += timeline[index].rolled_back > 0 ? 1 : 0;
        deepest = std::max(deepest, timeline[index].rolled_back);
        furthest = std::max(furthest, timeline[index].correction);
    }
    text(count == 0 ? "No rollbacks"
                    : fmt::format("{} rollback{}: {} ticks, {:.0f} cm", count, count == 1 ? "" : "s", deepest,
                                  100 * furthest),
         count == 0 ? dim : amber, Font::small);
    tip("On the timeline, up to the shown tick: how many, the deepest, and the furthest that one moved the "
        "player");
}

void show_timing(Game& game, Shown& shown) {
    GameSettings& settings = game.settings();
    slide("Tick rate", settings.tick_rate, 1, {10, 240}, "%.0f Hz", "A change empties the timeline");
    label("Frame cap", side_indent + 8);
    if (ImGui::SliderInt("##cap", &shown.frame_cap, 0, 240, shown.frame_cap == 0 ? "none" : "%d fps",
                         ImGuiSliderFlags_AlwaysClamp))
        shown.frame_cap = shown.frame_cap < 5 ? 0 : shown.frame_cap;
    slide("Time", settings.time_scale, 1, {0.05F, 2}, "%.2f ×", "Slow motion, or fast");
    slide("Look", settings.look_window, 1000, {0, 100}, "%.0f ms",
          "The window over which look input is smoothed");
    slide("Latency", settings.latency, 1000, {0, 300}, "%.0f ms", "To a simulated server, and back");
    ImGui::Checkbox("Predict", &settings.predict);
    tip("With latency, whether the player's own input shows at once");
    ImGui::SameLine(side_indent + 18);
    if (ImGui::Button("Server's shove", {-1, 0})) game.shove();
    tip("The server pushes the player. With latency that cannot be foreseen, and a rollback mends it.");
    show_rollbacks(game);
}

void show_overlay_switches(Shown& shown) {
    struct Switch {
        const char* name;
        bool Shown::*on;
        const char* help;
    };
    constexpr Switch switches[] = {
        {"Trajectory", &Shown::trajectory, "White is the past, and blue the future"},
        {"Capsule", &Shown::capsule, "Green on the ground, and red in the air"},
        {"Contacts", &Shown::contacts, "The controller's sweeps and what they met, with its notes"},
        {"Skeleton", &Shown::skeleton, "The animated pose"},
        {"Foot IK", &Shown::ik,
         "Each foot's target: green while it is locked. White is where the clip has it."},
        {"Drives", &Shown::drives,
         "The ragdoll's bodies: blue if kinematic, or from green at full strength to red when limp. White is "
         "each one's target."},
        {"Ghost", &Shown::ghost, "With latency, where the server has the player"},
        {"Figure", &Shown::figure, "The character's model"},
        {"Physical", &Shown::physical, "Draw the ragdoll's pose, and not the animated one"},
    };
    bool left = true;
    for (const Switch& each : switches) {
        if (!left) ImGui::SameLine(130);
        ImGui::Checkbox(each.name, &(shown.*each.on));
        tip(each.help);
        left = !left;
    }
}

}  // namespace

void show_side_panel(Game& game, Shown& shown, const Area& area, bool brief) {
    ImGui::SetNextWindowSizeConstraints({}, area.size());
    begin_panel("Side", area.low, {area.size().x, 0});
    show_status(game);
    if (!brief) {
        if (ImGui::CollapsingHeader("Character", ImGuiTreeNodeFlags_DefaultOpen)) show_switches(game, shown);
        if (ImGui::CollapsingHeader("Time and network", ImGuiTreeNodeFlags_DefaultOpen))
            show_timing(game, shown);
        if (ImGui::CollapsingHeader("Overlays", ImGuiTreeNodeFlags_DefaultOpen)) show_overlay_switches(shown);
    }
    ImGui::End();
}

}  // namespace lope::sandbox::ui
