#include "panels/diagram_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace lope::sandbox::ui {
namespace {

/// s for which a link glows after it is taken.
constexpr float glow_time = 1;

std::string_view last_part(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

/// "Move" for "Grounded/Move", but "Grounded/(entry)" whole.
std::string_view short_source(std::string_view path) {
    const std::size_t end = path.ends_with(')') ? path.rfind('/') : path.size();
    return end == std::string_view::npos || end == 0 ? path : path.substr(path.rfind('/', end - 1) + 1);
}

/// The latest links that were taken in a layer, up to the shown tick.
std::string last_taken(const Game& game, const std::string& layer) {
    const Timeline& timeline = game.timeline();
    for (std::size_t age = 0; age <= timeline.cursor(); ++age) {
        std::string chain;
        for (const Verdict& verdict : timeline[timeline.cursor() - age].report.verdicts()) {
            if (!verdict.taken || verdict.layer != layer) continue;
            chain = leads(chain.empty() ? short_source(verdict.from) : chain, last_part(verdict.to));
        }
        if (chain.empty()) continue;
        return age == 0 ? chain + ", in this tick"
                        : fmt::format("{}, {:.1f} s ago", chain, static_cast<float>(age) * game.dt());
    }
    return {};
}

void show_legend() {
    constexpr const char* names[] = {"not tested", "refused", "muted", "taken"};
    ImGui::PushFont(font(Font::small));
    float width = 0;
    for (const char* name : names) width += ImGui::CalcTextSize(name).x + 26;
    ImGui::PopFont();
    if (ImGui::GetContentRegionAvail().x < width) return;
    ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - width);
    for (std::size_t kind = 0; kind < std::size(names); ++kind) {
        const ImVec2 start = ImGui::GetCursorScreenPos() + ImVec2(8, 10);
        ImGui::GetWindowDrawList()->AddLine(start, start + ImVec2(13, 0),
                                            ink(fate_colour(static_cast<LinkFate::Kind>(kind))), 2);
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + 26);
        text(names[kind], dim, Font::small);
        ImGui::SameLine(0, 0);
    }
}

}  // namespace

void DiagramView::show_graph(Game& game) {
    if (charted_ != game.character()) {
        charted_ = game.character();
        canvas_.set_chart(make_chart(charted_->description().graph.description()));
        pointed_.reset();
        clicked_.clear();
    }
    const Snapshot& before = game.timeline().shown().before;
    const Character& then = *before.character(player);
    const std::string_view was =
        then.description().graph.current_state(then.graph_state(before.state(player)));

    // There is room for the state with the most to test, so that the canvas keeps its size.
    const Chart& chart = canvas_.chart();
    std::ptrdiff_t most = 0;
    for (std::size_t node = 0; node < chart.nodes.size(); ++node) {
        most = std::max(most, std::ranges::count_if(chart.links, [&](const ChartLink& link) {
                            return link.from == node || chart.holds(link.from, node) ||
                                   chart.nodes[link.from].kind == ChartNode::Kind::any;
                        }));
    }
    show_tools(game);
    show_canvas(light(game, was, game.graph_state()),
                std::clamp(std::ceil(static_cast<float>(most) / 2), 5.0F, 10.0F));
    show_reasons(game, 2);
    show_mute_menu(game);
}

void DiagramView::show_machine(Game& game) {
    const std::optional<StateMachine>& machine = game.character().description().animation;
    if (!machine) return wrapped("This character has no animation machine.", dim, Font::plain);
    const std::vector<AnimationLayer>& layers = machine->description().layers;
    layer_ = std::min(layer_, layers.size() - 1);
    if (charted_ != game.character() || canvas_.chart().layer != layers[layer_].name) {
        charted_ = game.character();
        canvas_.set_chart(make_chart(layers[layer_]));
        pointed_.reset();
    }
    const Snapshot& before = game.timeline().shown().before;
    const Character& then = *before.character(player);
    const std::optional<StateMachine>& old = then.description().animation;
    const ConstState state = game.character().animation_state(game.state());
    Lighting lighting =
        light(game, old ? old->current_state(then.animation_state(before.state(player)), layer_) : "",
              machine->current_state(state, layer_));
    lighting.weights.resize(canvas_.chart().nodes.size());
    for (std::size_t index = 0; index < machine->playing_count(state, layer_); ++index) {
        const PlayingState playing = machine->playing(state, index, layer_);
        if (const std::optional<std::size_t> node = canvas_.chart().find(playing.name))
            lighting.weights[*node] += playing.weight;
    }
    show_tools(game);
    show_canvas(lighting, std::clamp(1.3F * static_cast<float>(layers.size() + 1), 8.0F, 13.0F));
    ImGui::BeginChild("layers", {0.46F * ImGui::GetContentRegionAvail().x, 0});
    show_layers(game);
    ImGui::EndChild();
    ImGui::SameLine(0, 2 * gap);
    show_reasons(game, 1);
}

Lighting DiagramView::light(const Game& game, std::string_view before, std::string_view current) const {
    const Chart& chart = canvas_.chart();
    const Timeline& timeline = game.timeline();
    Lighting lighting{.current = chart.find(current),
                      .fates = link_fates(chart, timeline.shown().report.verdicts(), before, current),
                      .glows = std::vector<float>(chart.links.size()),
                      .pointed = pointed_};
    for (std::size_t age = 0; age <= timeline.cursor(); ++age) {
        const float glow = 1 - static_cast<float>(age) * game.dt() / glow_time;
        if (glow <= 0) break;
        for (const Verdict& verdict : timeline[timeline.cursor() - age].report.verdicts()) {
            const std::optional<std::size_t> link = verdict.taken ? find_link(chart, verdict) : std::nullopt;
            if (link) lighting.glows[*link] = std::max(lighting.glows[*link], glow);
        }
    }
    return lighting;
}

void DiagramView::show_tools(const Game& game) {
    if (toggle("Fit", canvas_.framing() == Canvas::Framing::fit)) canvas_.set_framing(Canvas::Framing::fit);
    tip("Show it all. Drag the diagram to pan, and turn the wheel to zoom.");
    ImGui::SameLine(0, 2);
    if (toggle("Follow", canvas_.framing() == Canvas::Framing::follow))
        canvas_.set_framing(Canvas::Framing::follow);
    tip("Come close, and keep the current state in view.");
    ImGui::SameLine(0, 10);
    text(last_taken(game, canvas_.chart().layer), green, Font::small);
    ImGui::SameLine();
    show_legend();
    ImGui::NewLine();
}

std::string DiagramView::name_of(std::size_t link) const {
    const ChartLink& each = canvas_.chart().links[link];
    return leads(each.traced_from, canvas_.chart().nodes[each.to].path);
}

void DiagramView::show_canvas(const Lighting& lighting, float rows_below) {
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const std::vector<std::size_t> hovered = canvas_.show(lighting, {room.x, room.y - 15 * rows_below - gap});
    if (hovered.empty() || ImGui::IsItemActive()) return;
    const ImVec2 drag = ImGui::GetMouseDragDelta(ImGuiMouseButton_Left);
    if (ImGui::IsItemDeactivated() && drag.x == 0 && drag.y == 0) {
        clicked_ = hovered;
        fresh_click_ = true;
    }
    ImGui::BeginTooltip();
    for (const std::size_t link : hovered) {
        const LinkFate& fate = lighting.fates[link];
        text(name_of(link));
        ImGui::SameLine();
        text(fate.reason, fate.kind == LinkFate::Kind::untested ? dim : fate_colour(fate.kind));
    }
    ImGui::EndTooltip();
}

void DiagramView::show_reasons(const Game& game, int columns) {
    std::vector<const Verdict*> verdicts;
    for (const Verdict& verdict : game.timeline().shown().report.verdicts()) {
        if (verdict.layer == canvas_.chart().layer) verdicts.push_back(&verdict);
    }
    std::ranges::stable_partition(verdicts, &Verdict::taken);
    pointed_.reset();

    ImGui::BeginChild("reasons");
    ImGui::PushFont(font(Font::small));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {6, 2});
    if (columns == 1) text("Tested in this tick", dim, Font::small);
    if (verdicts.empty()) text("Nothing leads out of this state.", dim, Font::small);
    const float last_row = ImGui::GetContentRegionMax().y + ImGui::GetScrollY() - ImGui::GetTextLineHeight();
    ImGui::Columns(columns, nullptr, false);
    for (std::size_t row = 0; row < verdicts.size(); ++row) {
        const Verdict& verdict = *verdicts[row];
        const bool is_full = ImGui::GetCursorPosY() > last_row && 2 * row + 4 >= verdicts.size();
        if (is_full && ImGui::GetColumnIndex() + 1 < columns) ImGui::NextColumn();
        const std::optional<std::size_t> link = find_link(canvas_.chart(), verdict);
        ImGui::BeginGroup();
        text(leads(short_source(verdict.from), last_part(verdict.to)), bright, Font::small);
        ImGui::SameLine();
        const Colour colour = verdict.taken ? green : verdict.reason == "muted" ? red : amber;
        const std::string reason = verdict.taken ? "taken" : verdict.reason;
        wrapped(reason, colour);
        ImGui::EndGroup();
        tip(fmt::format("{}: {}", leads(verdict.from, verdict.to), reason));
        if (ImGui::IsItemHovered()) pointed_ = link;
        if (ImGui::IsItemClicked() && link) {
            clicked_ = {*link};
            fresh_click_ = true;
        }
    }
    ImGui::Columns();
    ImGui::PopStyleVar();
    ImGui::PopFont();
    ImGui::EndChild();
}

void DiagramView::show_layers(const Game& game) {
    const StateMachine& machine = *game.character().description().animation;
    const ConstState state = game.character().animation_state(game.state());
    const auto heading = [](const char* name, float indent) {
        if (indent > 0) ImGui::SameLine(indent);
        text(name, dim, Font::small);
    };
    constexpr float weight_at = 100;
    constexpr float fades_at = 156;
    heading("Layer", 0);
    heading("Weight", weight_at);
    heading("Playing", fades_at);
    ImGui::PushStyleColor(ImGuiCol_Header, ink(chosen, 0.55F));
    for (std::size_t layer = 0; layer < machine.description().layers.size(); ++layer) {
        const AnimationLayer& described = machine.description().layers[layer];
        if (ImGui::Selectable(described.name.c_str(), layer == layer_)) layer_ = layer;
        ImGui::SameLine(weight_at);
        const float weight = machine.layer_weight(state, layer);
        meter(weight, fmt::format("{:.0f}%", 100 * weight), ink(chosen), fades_at - weight_at - 6);
        ImGui::SameLine(fades_at);
        const float width = ImGui::GetContentRegionAvail().x;
        for (std::size_t index = machine.playing_count(state, layer); index-- > 0;) {
            const PlayingState playing = machine.playing(state, index, layer);
            const bool shows =
                weight > 0 &&
                !std::ranges::find(described.states, playing.name, &AnimationState::name)->empty;
            meter(shows ? 1 : 0, fmt::format("{} {:.0f}%", playing.name, 100 * playing.weight),
                  state_ink(playing.name), playing.weight * width);
            ImGui::SameLine(0, 0);
        }
        ImGui::NewLine();
    }
    ImGui::PopStyleColor();
}

void DiagramView::show_mute_menu(Game& game) {
    if (std::exchange(fresh_click_, false)) ImGui::OpenPopup("mute");
    if (!ImGui::BeginPopup("mute")) return;
    if (clicked_.empty()) ImGui::CloseCurrentPopup();
    const Chart& chart = canvas_.chart();
    for (const std::size_t index : clicked_) {
        const ChartLink& link = chart.links[index];
        const ChartNode& source = chart.nodes[link.from];
        const std::string name =
            fmt::format("{} {}##{}", link.muted ? "Unmute" : "Mute", name_of(index), index);
        if (!ImGui::MenuItem(name.c_str(), nullptr, false, link.kind != ChartLink::Kind::fallback)) continue;
        const ChartNode& owner = source.kind >= ChartNode::Kind::any ? chart.nodes[source.parent] : source;
        game.workshop().set_muted(owner.path, link.kind == ChartLink::Kind::entry, link.index, !link.muted);
    }
    ImGui::EndPopup();
}

}  // namespace lope::sandbox::ui
