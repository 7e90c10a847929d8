#include "panels/plot.hpp"
#include "panels/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace lope::sandbox::ui {
namespace {

struct Contender {
    const char* name;
    MatchSearch::Candidate MatchSearch::*candidate;
    Colour colour;
};

constexpr std::array<Contender, 3> contenders{{{"Winner", &MatchSearch::winner, green},
                                               {"Runner-up", &MatchSearch::runner_up, amber},
                                               {"Was playing", &MatchSearch::playing, blue}}};

/// A row of the table: `cell` fills the column of each contender that has a frame.
template <typename Cell>
void show_row(const MatchSearch& search, std::string_view name, const Cell& cell) {
    ImGui::TableNextColumn();
    text(name, dim, Font::small);
    for (const Contender& contender : contenders) {
        ImGui::TableNextColumn();
        if (!(search.*contender.candidate).clip.empty()) cell(search.*contender.candidate, contender);
    }
}

void show_costs(const MatchSearch& search) {
    using Candidate = MatchSearch::Candidate;
    float most_in_all = 1e-3F;
    float most_of_one = 1e-3F;
    for (const Contender& contender : contenders) {
        const Candidate& candidate = search.*contender.candidate;
        most_in_all = std::max(most_in_all, candidate.cost);
        for (const float cost : candidate.costs) most_of_one = std::max(most_of_one, cost);
    }
    const auto bar = [](float cost, float most, const Contender& contender) {
        meter(cost / most, fmt::format("{:.5f}", std::abs(cost) < 5e-6F ? 0 : cost),
              ink(contender.colour, 0.5F), ImGui::GetContentRegionAvail().x);
    };

    if (!ImGui::BeginTable("costs", 4)) return;
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, 130);
    show_row(search, "",
             [](const Candidate&, const Contender& each) { text(each.name, each.colour, Font::bold); });
    show_row(search, "Clip", [](const Candidate& each, const Contender&) {
        text(each.clip, bright, Font::small);
        tip(each.clip);
    });
    show_row(search, "Time", [](const Candidate& each, const Contender&) {
        text(fmt::format("{:.2f} s", each.time), bright, Font::small);
    });
    show_row(search, "Cost",
             [&](const Candidate& each, const Contender& who) { bar(each.cost, most_in_all, who); });
    ImGui::TableNextRow(0, gap);
    ImGui::TableNextRow();
    for (std::size_t feature = 0; feature < search.features.size(); ++feature) {
        show_row(search, search.features[feature], [&](const Candidate& each, const Contender& who) {
            bar(each.costs[feature], most_of_one, who);
        });
    }
    show_row(search, "bias", [&](const Candidate& each, const Contender& who) {
        bar(each.cost - std::accumulate(each.costs.begin(), each.costs.end(), 0.0F), most_of_one, who);
    });
    ImGui::EndTable();
}

void plot_costs(const Game& game) {
    const Stretch stretch = stretch_around_cursor(game, 4);
    std::array<Series, 2> all{{{"playing", blue}, {"winner", green, 2}}};
    for (std::size_t index = stretch.begin(); index < stretch.end(); ++index) {
        const MatchSearch* search = game.timeline()[index].report.search();
        if (!search) continue;
        all[0].points.emplace_back(static_cast<float>(index), search->playing.cost);
        all[1].points.emplace_back(static_cast<float>(index), search->winner.cost);
    }
    plot(game, {"Cost", "", 0.2F, std::max(ImGui::GetContentRegionAvail().y, 110.0F)}, stretch, all);
}

}  // namespace

void show_matching(Game& game) {
    const std::optional<StateMachine>& machine = game.character().description().animation;
    if (!machine || !machine->has_sources()) {
        wrapped(
            "A state machine is choosing the clips. With motion matching, this shows what each search "
            "weighed.",
            dim, Font::plain);
        if (ImGui::Button("Use motion matching")) game.workshop().set_matching(true);
        return;
    }
    const TickRecord& record = game.timeline().shown();
    const MatchSearch* search = record.report.search();
    if (!search) return wrapped("There has been no search yet.", dim, Font::plain);

    constexpr const char* causes[] = {"the state was entered", "the tags changed", "the clip was ending",
                                      "the trajectory changed sharply", "the interval was up"};
    text(search->jumped ? "Jumped" : "Played on", search->jumped ? green : bright, Font::bold);
    ImGui::SameLine(100);
    wrapped(fmt::format("Searched {} frames {:.2f} s ago, as {}.", search->frames,
                        static_cast<float>(record.tick() - search->tick) * game.dt(),
                        causes[static_cast<std::size_t>(search->cause)]));
    ImGui::Separator();
    show_costs(*search);
    ImGui::Spacing();
    plot_costs(game);
}

}  // namespace lope::sandbox::ui
