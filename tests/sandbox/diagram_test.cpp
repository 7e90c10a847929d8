#include <lope/character/character.hpp>
#include <lope/collision/world.hpp>
#include <lope/io/animation.hpp>
#include <lope/io/graph.hpp>

#include "diagram/layout.hpp"
#include "diagram/reasons.hpp"
#include "support/test.hpp"

#include <algorithm>

namespace lope::test {
namespace {

using sandbox::Chart;
using sandbox::ChartLink;
using sandbox::GridBox;
using sandbox::GridPoint;
using sandbox::LinkFate;

std::vector<Chart> shipped_charts() {
    std::vector<Chart> charts;
    for (const auto& file : std::filesystem::directory_iterator(source_path("examples/assets"))) {
        const std::string name = file.path().filename().string();
        if (name.ends_with(".graph.json"))
            charts.push_back(sandbox::make_chart(must(load_graph(file)).description()));
        if (!name.ends_with(".animation.json")) continue;
        const StateMachineDescription machine = must(load_state_machine_description(file));
        for (const AnimationLayer& layer : machine.layers) charts.push_back(sandbox::make_chart(layer));
    }
    return charts;
}

sandbox::ChartLayout lay_out_chart(const Chart& chart, GridPoint view) {
    std::vector<int> widths;
    for (const sandbox::ChartNode& node : chart.nodes)
        widths.push_back(static_cast<int>(node.label.size() * 3 / 2));
    std::vector<GridBox> boxes = sandbox::place_nodes(chart, widths, view);
    auto routes = sandbox::route_links(chart, boxes, widths);
    return {std::move(boxes), std::move(routes)};
}

bool boxes_touch(const GridBox& a, const GridBox& b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

bool box_encloses(const GridBox& outer, const GridBox& inner) {
    return outer.low.x < inner.low.x && outer.low.y < inner.low.y && inner.high.x < outer.high.x &&
           inner.high.y < outer.high.y;
}

bool is_on_edge(GridPoint point, const GridBox& box) {
    return boxes_touch({point, point}, box) && !box_encloses(box, {point, point});
}

void check_boxes(const Chart& chart, std::span<const GridBox> boxes) {
    for (std::size_t node = 1; node < boxes.size(); ++node) {
        INFO(chart.layer << ' ' << chart.nodes[node].path);
        CHECK(box_encloses(boxes[chart.nodes[node].parent], boxes[node]));
        std::size_t overlaps = 0;
        for (std::size_t other = 0; other < node; ++other)
            overlaps += !chart.holds(other, node) && boxes_touch(boxes[other], boxes[node]) ? 1U : 0U;
        CHECK(overlaps == 0);
    }
}

void check_route(const Chart& chart, const sandbox::ChartLayout& layout, std::size_t index) {
    const ChartLink& link = chart.links[index];
    const std::vector<GridPoint>& route = layout.routes[index];
    INFO(chart.layer << ' ' << link.traced_from << " to " << link.traced_to);
    REQUIRE(route.size() >= 2);
    CHECK(is_on_edge(route.front(), layout.boxes[link.from]));
    CHECK(is_on_edge(route.back(), layout.boxes[link.to]));
    for (std::size_t corner = 1; corner < route.size(); ++corner) {
        const GridPoint a = route[corner - 1];
        const GridPoint b = route[corner];
        CHECK((a.x == b.x) != (a.y == b.y));
        const GridBox run{{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
        for (std::size_t node = 1; node < chart.nodes.size(); ++node) {
            const bool is_its_own = node == link.from || node == link.to || chart.holds(node, link.from) ||
                                    chart.holds(node, link.to);
            if (!is_its_own && boxes_touch(run, layout.boxes[node]))
                FAIL_CHECK("it crosses " << chart.nodes[node].path);
        }
    }
}

/// Two states are called Rest, and three connections name one of them so.
MotionGraph twisty_graph() {
    return must(parse_graph(R"({
        "version": 1,
        "parameters": {"go": "switch", "hurt": "switch", "hurry": "switch"},
        "connections": [{"to": "Rest", "all": ["hurt"]}],
        "default": "Rest",
        "states": {
            "Rest": {"type": "move", "connections": [
                {"to": "Away/Rest", "muted": true, "all": ["go"]},
                {"to": "Away", "all": ["go"]},
                {"to": "Rest", "all": ["hurry"]}]},
            "Away": {
                "entries": [{"to": "Run", "all": ["hurry"]}],
                "connections": [{"to": "Away/Run", "all": ["hurt"]}],
                "default": "Rest",
                "states": {
                    "Rest": {"type": "move"},
                    "Run": {"type": "move", "connections": [{"to": "Rest", "all": ["hurt"]}, {"to": "Away", "all": ["hurt"]}]}
                }
            }
        }})",
                            "twisty"));
}

std::size_t link_between(const Chart& chart, std::string_view from, std::string_view to) {
    const auto link = std::ranges::find_if(chart.links, [&](const ChartLink& each) {
        return chart.nodes[each.from].path == from && chart.nodes[each.to].path == to;
    });
    INFO(from << " to " << to);
    REQUIRE(link != chart.links.end());
    return static_cast<std::size_t>(link - chart.links.begin());
}

}  // namespace

TEST_CASE("In each shipped graph and layer, boxes nest without overlapping and links go round them") {
    std::vector<Chart> charts = shipped_charts();
    REQUIRE(charts.size() > 10);
    charts.push_back(sandbox::make_chart(twisty_graph().description()));
    for (const Chart& chart : charts) {
        const sandbox::ChartLayout layout = lay_out_chart(chart, {150, 75});
        check_boxes(chart, layout.boxes);
        for (std::size_t link = 0; link < chart.links.size(); ++link) check_route(chart, layout, link);
    }
}

TEST_CASE("A long chain of states runs along the longer side of the view") {
    AnimationLayer layer;
    for (int state = 0; state < 30; ++state) {
        layer.states.push_back({std::to_string(state)});
        if (state > 0) layer.transition(std::to_string(state - 1), std::to_string(state));
    }
    const Chart chart = sandbox::make_chart(layer);
    const std::vector<GridBox> wide = lay_out_chart(chart, {150, 50}).boxes;
    const std::vector<GridBox> tall = lay_out_chart(chart, {50, 150}).boxes;
    for (std::size_t node = 2; node < chart.nodes.size(); ++node) {
        CHECK(wide[node].low.x > wide[node - 1].high.x);
        CHECK(tall[node].low.y > tall[node - 1].high.y);
    }
}

TEST_CASE("A layer with all the states that it may have is laid out") {
    AnimationLayer layer;
    for (std::size_t state = 0; state < StateMachine::state_capacity; ++state) {
        layer.states.push_back({std::to_string(state)});
        layer.transition(std::to_string(state / 3), std::to_string(state));
    }
    const Chart chart = sandbox::make_chart(layer);
    const sandbox::ChartLayout layout = lay_out_chart(chart, {150, 75});
    check_boxes(chart, layout.boxes);
    CHECK(is_on_edge(layout.routes.back().back(), layout.boxes.back()));
}

TEST_CASE("Each connection has a reason, whether or not the tick tested it") {
    const MotionGraph graph = twisty_graph();
    const Chart chart = sandbox::make_chart(graph.description());
    const Character character = must(Character::create({graph}));
    StateBlock state = character.spawn(Vector3f::Zero());
    const World world;
    sandbox::Report report;
    std::vector<LinkFate> fates;
    const auto tick = [&](const std::vector<Change>& changes) {
        const std::string_view before = graph.current_state(character.graph_state(state));
        report.begin_tick(1);
        character.tick(state, {}, changes, {.world = world}, {.trace = &report});
        fates =
            link_fates(chart, report.verdicts(), before, graph.current_state(character.graph_state(state)));
    };
    const auto reason = [&](const char* from, const char* to) {
        return fates[link_between(chart, from, to)].reason;
    };

    tick({});
    tick({});
    CHECK(reason("(any state)", "Rest") == "Rest is already active");
    CHECK(contains(reason("Rest", "Rest"), "hurry"));
    CHECK(fates[link_between(chart, "Rest", "Away/Rest")].kind == LinkFate::Kind::muted);
    CHECK(reason("Away/Run", "Away/Rest") == "not tested: Away/Run is not active");
    CHECK(reason("Away/(entry)", "Away/Run") == "not tested: Away is not being entered");

    tick({Change::set_bool("go", true), Change::set_bool("hurry", true)});
    CHECK(reason("Rest", "Away") == "taken");
    CHECK(reason("Away/(entry)", "Away/Run") == "taken");
    CHECK(reason("Rest", "Rest") == "not tested: an earlier one won: Rest to Away");
    CHECK(reason("Away/(entry)", "Away/Rest") == "not tested: an earlier one won: Away/(entry) to Run");
    CHECK(contains(reason("Away/Run", "Away/Rest"), "hurt"));
}

TEST_CASE("A verdict on a link that a reload has changed lights nothing") {
    AnimationLayer layer;
    layer.states = {{"idle"}, {"walk"}, {"fall"}};
    layer.transition("idle", "walk");
    layer.transition(any_state, "fall");
    layer.transition("idle", "fall");
    const Chart chart = sandbox::make_chart(layer);
    CHECK(find_link(chart, {"base", "*", "fall", 0}) == link_between(chart, "*", "fall"));
    CHECK(find_link(chart, {"base", "idle", "fall", 1}) == link_between(chart, "idle", "fall"));
    CHECK_FALSE(find_link(chart, {"arms", "idle", "walk", 0}));

    const std::vector<sandbox::Verdict> old{{"base", "idle", "stroll", 0, true},
                                            {"base", "stroll", "fall", 0, true}};
    for (const LinkFate& fate : link_fates(chart, old, "idle", "stroll"))
        CHECK(fate.kind == LinkFate::Kind::untested);
}

}  // namespace lope::test
