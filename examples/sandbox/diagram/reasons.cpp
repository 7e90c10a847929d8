#include "diagram/reasons.hpp"

#include <fmt/format.h>

namespace lope::sandbox {
namespace {

bool is_within(std::string_view state, std::string_view node) {
    return state.starts_with(node) && (state.size() == node.size() || state[node.size()] == '/');
}

/// What stopped the search short of a link whose source was active.
const Verdict* find_winner(const Chart& chart, const ChartLink& link, std::span<const Verdict> verdicts) {
    const Verdict* last_sibling = nullptr;
    for (const Verdict& verdict : verdicts) {
        if (verdict.layer != chart.layer) continue;
        if (verdict.taken && link.kind == ChartLink::Kind::connection) return &verdict;
        if (verdict.from == chart.nodes[link.from].path) last_sibling = &verdict;
    }
    // An entry that was taken, or a transition that holds and has already had its way.
    return last_sibling;
}

std::string why_untested(const Chart& chart, const ChartLink& link, std::span<const Verdict> verdicts,
                         std::string_view before, std::string_view after) {
    const ChartNode& source = chart.nodes[link.from];
    const bool is_entry = source.kind == ChartNode::Kind::entry;
    const bool was_active = source.kind == ChartNode::Kind::any || is_within(before, source.path);
    const Verdict* winner = find_winner(chart, link, verdicts);
    if (winner && (was_active || is_entry || winner->from == source.path))
        return fmt::format("an earlier one won: {} to {}", winner->from, winner->to);
    if (is_entry) {
        const std::string& group = chart.nodes[source.parent].path;
        return fmt::format("{} is not being entered", group.empty() ? "the graph" : group);
    }
    // Only a link that a reload has added since.
    if (was_active) return "it was not there in this tick";
    return source.path + (is_within(after, source.path) ? " has only just been entered" : " is not active");
}

}  // namespace

std::optional<std::size_t> find_link(const Chart& chart, const Verdict& verdict) {
    if (verdict.layer != chart.layer) return std::nullopt;
    for (std::size_t index = 0; index < chart.links.size(); ++index) {
        const ChartLink& link = chart.links[index];
        if (link.index == verdict.index && link.traced_from == verdict.from && link.traced_to == verdict.to)
            return index;
    }
    return std::nullopt;
}

std::vector<LinkFate> link_fates(const Chart& chart, std::span<const Verdict> verdicts,
                                 std::string_view before, std::string_view after) {
    std::vector<LinkFate> fates(chart.links.size());
    // A chain of connections can test one several times.
    for (const Verdict& verdict : verdicts) {
        const std::optional<std::size_t> index = find_link(chart, verdict);
        if (!index || fates[*index].kind == LinkFate::Kind::taken) continue;
        fates[*index] = verdict.taken ? LinkFate{LinkFate::Kind::taken, "taken"}
                                      : LinkFate{LinkFate::Kind::refused, verdict.reason};
    }
    for (std::size_t index = 0; index < fates.size(); ++index) {
        const ChartLink& link = chart.links[index];
        LinkFate& fate = fates[index];
        if (link.muted && fate.kind != LinkFate::Kind::taken) {
            fate = {LinkFate::Kind::muted, "muted"};
        } else if (fate.kind == LinkFate::Kind::untested) {
            fate.reason = "not tested: " + why_untested(chart, link, verdicts, before, after);
        }
    }
    return fates;
}

}  // namespace lope::sandbox
