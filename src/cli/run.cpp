#include "run.hpp"

#include <lope/io/file.hpp>
#include <lope/io/scenario.hpp>

#include "files.hpp"
#include "names.hpp"

#ifdef LOPE_HAS_BULLET
#include <lope/bullet/stage.hpp>
#endif
#ifdef LOPE_HAS_JOLT
#include <lope/jolt/stage.hpp>
#endif

#include <fmt/format.h>

#include <fstream>

namespace lope::cli {
namespace {

class Printer final : public DebugDraw {
public:
    void line(const Vector3f& /*from*/, const Vector3f& /*to*/, Colour /*colour*/) override {}
    void note(std::string_view text) override { fmt::print("  {}\n", printable(text)); }
};

class Reasons final : public Trace {
public:
    explicit Reasons(std::size_t character) : character_(character) {}

    void add(const TraceEntry& entry) override {
        fmt::print("  character {}: {}\n", character_, printable(to_string(entry)));
    }

private:
    std::size_t character_;
};

/// Null for an engine that this was built without.
std::unique_ptr<Stage> make_stage(std::string_view backend) {
#ifdef LOPE_HAS_BULLET
    if (backend == "bullet") return std::make_unique<BulletStage>();
#endif
#ifdef LOPE_HAS_JOLT
    if (backend == "jolt") return std::make_unique<JoltStage>();
#endif
    return backend == "builtin" ? make_builtin_stage() : nullptr;
}

/// Empty for a bare controller.
std::string_view state_of(const ScenarioPlayer& player, std::size_t index) {
    const Character* character = player.character(index);
    if (!character) return {};
    return character->description().graph.current_state(character->graph_state(player.state(index)));
}

/// Nine digits give back the very same float.
std::string json_of(const Vector3f& v) {
    return fmt::format("[{:.9g}, {:.9g}, {:.9g}]", v.x(), v.y(), v.z());
}

std::string trace_line(const ScenarioPlayer& player, std::size_t character) {
    const ControllerState& state = player.body(character);
    std::string more;
    if (player.character(character)) {
        more = fmt::format(R"(, "state": {}, "facing_degrees": {:.9g}, "look_degrees": [{:.9g}, {:.9g}])",
                           json_string(state_of(player, character)), state.facing / degree,
                           state.look_yaw / degree, state.look_pitch / degree);
    }
    return fmt::format(R"({{"tick": {}, "character": {}, "position": {}, "grounded": {}, "height": {}, )"
                       R"("velocity": {}, "hit_wall": {}, "hit_ceiling": {}, "crushed": {}{}}})"
                       "\n",
                       player.last_tick(), character, json_of(state.position), state.grounded, state.height,
                       json_of(state.velocity), state.hit_wall, state.hit_ceiling, state.crushed, more);
}

void print_graph_event(const Event& event, const MotionGraph& graph) {
    if (event.type == events::motion_state) {
        fmt::print("  character {} enters {}\n", event.character, printable(graph.name_of(event.subject)));
    }
    const Parameter parameter = graph.parameters().find(event.type);
    if (parameter && parameter.type == ParameterType::event) {
        fmt::print("  character {} raises {} ({:g})\n", event.character,
                   printable(graph.parameters().declarations()[parameter.index].name), event.value);
    }
}

void print_events(const EventBuffer& buffer, const ScenarioPlayer& player) {
    constexpr std::pair<Key, const char*> phrases[] = {
        {events::contact_enter, "meets collider"}, {events::contact_exit, "leaves collider"},
        {events::land, "lands on collider"},       {events::crush, "is crushed by collider"},
        {events::bump, "bumps into character"},    {events::trigger_enter, "enters trigger"},
        {events::trigger_exit, "leaves trigger"},
    };
    for (const Event& event : buffer.events()) {
        if (const Character* whole = player.character(event.character))
            print_graph_event(event, whole->description().graph);
        for (const auto& [type, phrase] : phrases) {
            if (event.type == type)
                fmt::print("  character {} {} {}\n", event.character, phrase, event.subject);
        }
    }
}

MoveReport explain_step(ScenarioPlayer& player) {
    std::vector<Event> storage(256 * player.size());
    EventBuffer events(storage);
    Printer printer;
    std::vector<Reasons> reasons;
    reasons.reserve(player.size());
    for (std::size_t i = 0; i < player.size(); ++i) player.set_trace(i, &reasons.emplace_back(i));
    fmt::print("tick {}\n", player.last_tick() + 1);
    const MoveReport report = player.step(&events, &printer);
    for (std::size_t i = 0; i < player.size(); ++i) player.set_trace(i, nullptr);
    print_events(events, player);
    if (events.dropped() > 0) fmt::print("  and {} more events\n", events.dropped());
    return report;
}

void print_ending(const ScenarioPlayer& player) {
    fmt::print("{} ticks\n", player.last_tick());
    for (std::size_t i = 0; i < player.size(); ++i) {
        const ControllerState& state = player.body(i);
        fmt::print("character {} ends at ({:.3f}, {:.3f}, {:.3f}), {}{}{}\n", i, state.position.x(),
                   state.position.y(), state.position.z(), state.grounded ? "grounded" : "in the air",
                   state_of(player, i).empty() ? "" : ", in ", printable(state_of(player, i)));
    }
}

/// `trace` may be empty.
Status play(ScenarioPlayer& player, Tick ticks, const RunOptions& options, const AppendBytes& trace) {
    bool warned = false;
    while (player.last_tick() < ticks) {
        const MoveReport report = options.explain ? explain_step(player) : player.step();
        if (report.refused)
            return Error{options.scenario, fmt::format("tick {}", player.last_tick()),
                         fmt::format("{} is out of range", report.refused)};
        if (report.overflow && !std::exchange(warned, true)) {
            fmt::print(stderr,
                       "{}: tick {}: warning: a move was too long, or touched too much, to handle in full\n",
                       options.scenario, player.last_tick());
        }
        for (std::size_t i = 0; i < player.size() && trace != nullptr; ++i) {
            trace(trace_line(player, i));
        }
    }
    return success;
}

Status write_trace(const RunOptions& options, const std::function<Status(const AppendBytes&)>& make) {
    std::error_code ignored;
    if (std::filesystem::equivalent(options.trace, options.scenario, ignored))
        return Error{options.trace, "cannot write", "the trace would replace the scenario"};
    // Replacing the file that the output is sent to would lose what it held, and all that is printed later.
    if (std::filesystem::equivalent(options.trace, "/dev/stdout", ignored))
        return make([](std::string_view line) { fmt::print("{}", line); });
    if (!std::filesystem::is_other(options.trace, ignored)) return write_file(options.trace, make);
    // A pipe or a device has nothing to keep, and its reader is waiting.
    std::ofstream stream(std::filesystem::path(options.trace), std::ios::binary);
    Status made = make([&](std::string_view line) { stream << line; });
    if (made && !stream.flush()) return Error{options.trace, "cannot write", "it is closed, or full"};
    return made;
}

}  // namespace

Status run(const RunOptions& options) {
    std::unique_ptr<Stage> stage = make_stage(options.backend);
    if (!stage) return Error{"", "--backend", fmt::format("this lope was built without {}", options.backend)};
    const Result<Scenario> scenario =
        load_scenario(options.scenario, {.data_folder = options.data, .model_is_optional = true});
    if (!scenario) return scenario.errors();
    print_warnings(scenario.warnings());
    Result<ScenarioPlayer> player = ScenarioPlayer::create(*scenario, std::move(stage));
    if (!player) return located(player.errors(), options.scenario);
    const auto play_all = [&](const AppendBytes& trace) {
        return play(*player, scenario->ticks, options, trace);
    };
    if (Status played = options.trace.empty() ? play_all({}) : write_trace(options, play_all); !played)
        return played;
    print_ending(*player);
    return success;
}

}  // namespace lope::cli
