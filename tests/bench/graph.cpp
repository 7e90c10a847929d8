#include <lope/collision/world.hpp>
#include <lope/io/graph.hpp>
#include <lope/motion/builder.hpp>
#include <lope/motion/conditions/basic.hpp>
#include <lope/motion/places.hpp>
#include <lope/motion/root_motion.hpp>
#include <lope/motion/states/move.hpp>

#include "bench.hpp"
#include "levels.hpp"
#include "query_tape.hpp"

#include <fmt/format.h>

#include <map>
#include <memory>

namespace lope::bench {
namespace {

World parkour_arena() {
    World world;
    ColliderId id = 0;
    const auto box = [&](const Vector3f& size, const Vector3f& centre, float pitch = 0,
                         std::uint32_t volume = 0) {
        value_of(world.add(Shape::box(size), {.id = id++,
                                              .surface = volume,
                                              .pose = {centre, volume == ladder_surface
                                                                   ? axis_angle({0, 1, 0}, pi)
                                                                   : axis_angle({1, 0, 0}, pitch * degree)},
                                              .trigger = volume != 0}));
    };
    box({400, 2, 200}, {0, -1, 0});
    box({1, 8, 30}, {20.9F, 4, 20});                            // A wall to run along.
    box({6, 1.5F, 6}, {40, 0.75F, 8});                          // A ledge.
    box({6, 5, 6}, {60, 2.5F, 6});                              // A tower,
    box({1, 5.2F, 0.4F}, {60, 2.6F, 2.8F}, 0, ladder_surface);  // and its ladder.
    box({2, 0.4F, 2}, {80, 0.2F, 4}, 0, pad_surface);           // A boost pad.
    box({10, 4, 40}, {100, 2, 20}, 0, water_surface);           // Deep water,
    box({10, 0.6F, 40}, {120, 0.3F, 22}, 0, water_surface);     // and shallow.
    box({6, 1, 14}, {140, 4, 4}, 60);                           // A slope too steep to stand on.
    box({10, 1, 30}, {160, 12, 15});                            // A roof to swing from.
    return world;
}

/// Three seconds from a start, with the stick forward.
struct Stunt {
    Vector3f start;
    /// Each button, by its parameter, and the ticks in which it goes down and up.
    std::vector<std::tuple<const char*, int, int>> buttons;
    float pitch_degrees = 0;
};

std::vector<Stunt> parkour_stunts() {
    return {
        {{0, 0, 0}, {{"run", 60, 180}}},
        {{0, 0, 0}, {{"run", 0, 180}, {"jump", 20, 40}, {"jump", 55, 60}, {"jump", 140, 145}}},
        {{0, 0, 0}, {{"run", 0, 60}, {"crouch", 40, 160}}},
        {{0, 0, 0}, {{"dash", 20, 22}, {"dodge", 80, 82}, {"animated", 130, 170}}},
        {{0, 0, 0}, {{"run", 0, 30}, {"ski", 30, 80}, {"jet", 100, 150}}},
        {{0, 0, 0}, {{"fly", 5, 6}, {"jump", 10, 60}, {"fly", 80, 81}, {"recall", 100, 101}}},
        {{0, 14, 0}, {}},
        {{20, 0, 0}, {{"run", 0, 180}, {"jump", 50, 70}, {"jump", 120, 125}}},
        {{40, 0, 0}, {{"jump", 80, 90}}},
        {{60, 0, 1}, {{"jump", 110, 115}}},
        {{80, 0, 0}, {}},
        {{100, 2.5F, 2}, {{"crouch", 90, 130}}},
        {{120, 0, 0}, {}},
        {{140, 9, 3}, {}},
        {{160, 0, 2}, {{"run", 0, 180}, {"grapple", 30, 130}}, 60},
    };
}

/// All that the graph read in one tick.
struct GraphTick {
    ControllerState body;
    Command command;
};

struct Recording {
    MotionGraph graph;
    TapedWorld world{parkour_arena()};
    std::vector<GraphTick> frames;
    QueryTape tape;
    StateBlock start;
    std::array<Event, 64> events;
    std::map<std::string_view, int> ticks_in;
};

/// The scene is the host's, and is made once for many ticks.
ControllerInput evaluate(const Recording& run, TickScene& scene, State state, std::size_t index) {
    static constexpr ControllerSettings settings;
    scene.tick = static_cast<Tick>(index + 1);
    const MotionContext context{run.frames[index].command, settings, run.frames[index].body, scene};
    ControllerInput input;
    run.graph.decide(state, context, input);
    run.graph.update(state, context, input, {{0, 0, 0.03F}});
    return input;
}

Command command_of(const MotionGraph& graph, const Stunt& stunt, int tick) {
    Command command;
    set_move(command, {0.04F * cos(static_cast<float>(tick) / 3), 1});
    // The stick and the look waver as a player's do, so that no shortcut for round values flatters the
    // result.
    set_look(command,
             {0.002F * cos(static_cast<float>(tick) / 4), tick == 0 ? stunt.pitch_degrees * degree : 0});
    for (const auto& [name, down, up] : stunt.buttons) {
        if (tick == down) command.pressed |= graph.button_mask(name);
        if (tick >= down && tick < up) command.held |= graph.button_mask(name);
    }
    return command;
}

std::unique_ptr<Recording> record(const MotionGraph& graph) {
    auto run = std::make_unique<Recording>(Recording{graph});
    const Controller controller = value_of(Controller::create());
    StateBlock state(graph.layout());
    graph.initialise(state);
    run->start = state;
    TickScene scene{run->world};
    for (const Stunt& stunt : parkour_stunts()) {
        ControllerState body = controller.spawn(stunt.start + Vector3f(0, 0.01F, 0));
        controller.move(body, {}, {.world = run->world});
        for (int tick = 0; tick < 180; ++tick) {
            run->frames.push_back({body, command_of(graph, stunt, tick)});
            use_tape(&run->tape);
            const ControllerInput input = evaluate(*run, scene, state, run->frames.size() - 1);
            use_tape(nullptr);
            controller.move(body, input, {.world = run->world});
            ++run->ticks_in[graph.current_state(state)];
        }
    }
    StateBlock again = run->start;
    run->tape.rewind();
    use_tape(&run->tape);
    for (std::size_t i = 0; i < run->frames.size(); ++i) evaluate(*run, scene, again, i);
    use_tape(nullptr);
    if (graph.layout().hash(again) != graph.layout().hash(state) ||
        run->tape.next_cast != run->tape.casts.size()) {
        throw std::runtime_error("the replay did not go as the recording did");
    }
    return run;
}

/// Each of its ticks is `count` of the recording's, which starts again when it ends.
Contender replay(Recording& run, std::size_t count, bool taped) {
    return [&run, count, taped]() -> Ticker {
        return [&run, count, taped, state = run.start, next = std::size_t{0}]() mutable {
            EventBuffer events(run.events);
            TickScene scene{.world = run.world, .events = &events};
            use_tape(taped ? &run.tape : nullptr);
            for (std::size_t i = 0; i < count; ++i, next = next + 1 == run.frames.size() ? 0 : next + 1) {
                if (next == 0) state = run.start;
                if (next == 0 && taped) run.tape.rewind();
                evaluate(run, scene, state, next);
            }
            use_tape(nullptr);
        };
    };
}

/// In each of two sub-graphs that are in use, and at the top, a ring of states that nothing leads into.
MotionGraph with_unreached_states(const MotionGraph& graph, int each) {
    MotionGraphBuilder builder(graph.description());
    for (const char* path : {"", "Grounded", "Airborne"}) {
        MotionGraphBuilder::Node parent = value_of(builder.find(path));
        for (int i = 0; i < each; ++i) {
            parent.state(fmt::format("Extra{}", i), MoveState{})
                .behaviour(RootMotionBehaviour{})
                .to(fmt::format("Extra{}", (i + 1) % each))
                .when("jump")
                .when(GroundedCondition{});
        }
    }
    return value_of(builder.build());
}

void describe(const Recording& run) {
    std::string states;
    for (const auto& [name, ticks] : run.ticks_in) states += fmt::format(" {} {};", name, ticks);
    const std::size_t queries = run.tape.casts.size() + run.tape.overlaps.size() + run.tape.gathers.size();
    fmt::print("{} ticks, with {} world queries, in {} states:{}\n", run.frames.size(), queries,
               run.ticks_in.size(), states);
    if (run.ticks_in.size() < 20 || queries == 0) throw std::runtime_error("the recording is no fair test");
}

}  // namespace

void graph(const Options& options, Scoreboard& scores) {
    const MotionGraph parkour = value_of(load_graph(LOPE_SOURCE_DIR "/examples/assets/parkour.graph.json"));
    const std::unique_ptr<Recording> plain = record(parkour);
    const std::unique_ptr<Recording> grown = record(with_unreached_states(parkour, 300));
    const std::optional<Peer> jolt = options.peers ? jolt_on_level("nav_test", options) : std::nullopt;
    const std::size_t count = jolt ? jolt->characters : 100;

    std::vector<Contender> contenders{replay(*plain, count, true), replay(*grown, count, true),
                                      replay(*plain, count, false)};
    if (jolt) contenders.push_back(jolt->play);
    if (!options.only.empty()) contenders.resize(1);
    std::vector<double> times = race(contenders, jolt ? jolt->ticks : 540, options);
    for (double& time : times) time /= static_cast<double>(count);

    if (times.size() == 4) {
        const std::string peer = "Jolt " + microseconds(times[3]);
        scores.at_most("parkour, world queries aside", microseconds(times[0]), peer, times[0] / times[3],
                       0.1);
        scores.note("parkour, with its queries", microseconds(times[2]), peer, times[2] / times[3]);
    } else {
        scores.note("parkour, world queries aside", microseconds(times[0]), "-", 1);
        scores.unmeasured("against Jolt on nav_test", "this run has no Jolt, or no data");
    }
    if (times.size() > 1) {
        // The margin is for the noise between two runs of the same work.
        scores.at_most("with 900 states never reached", microseconds(times[1]), microseconds(times[0]),
                       times[1] / times[0], 1.05);
    }
    describe(*plain);
}

const Listing graph_listing("graph", graph);

}  // namespace lope::bench
