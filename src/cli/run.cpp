#include "run.hpp"

#include <lope/io/scenario.hpp>

#include "output_file.hpp"

#include <fmt/core.h>

namespace lope::cli {
namespace {

class Printer final : public DebugDraw {
public:
    void line(const Vector3f& /*from*/, const Vector3f& /*to*/, Colour /*colour*/) override {}
    void note(std::string_view text) override { fmt::print("  {}\n", text); }
};

/// Nine digits give back the very same float.
std::string json_of(const Vector3f& v) {
    return fmt::format("[{:.9g}, {:.9g}, {:.9g}]", v.x(), v.y(), v.z());
}

std::string trace_line(Tick tick, std::size_t character, const ControllerState& state) {
    return fmt::format(R"({{"tick": {}, "character": {}, "position": {}, "grounded": {}, "height": {}, )"
                       R"("velocity": {}, "hit_wall": {}, "hit_ceiling": {}, "crushed": {}}})"
                       "\n",
                       tick, character, json_of(state.position), state.grounded, state.height,
                       json_of(state.velocity), state.hit_wall, state.hit_ceiling, state.crushed);
}

void print_events(const EventBuffer& buffer) {
    constexpr std::pair<Key, const char*> phrases[] = {
        {events::contact_enter, "meets collider"}, {events::contact_exit, "leaves collider"},
        {events::land, "lands on collider"},       {events::crush, "is crushed by collider"},
        {events::bump, "bumps into character"},
    };
    for (const Event& event : buffer.events()) {
        for (const auto& [type, phrase] : phrases) {
            if (event.type == type)
                fmt::print("  character {} {} {}\n", event.character, phrase, event.subject);
        }
    }
}

MoveReport explain_step(ScenarioPlayer& player) {
    std::vector<Event> storage(64 * player.size());
    EventBuffer events(storage);
    Printer printer;
    fmt::print("tick {}\n", player.tick() + 1);
    const MoveReport report = player.step(&events, &printer);
    print_events(events);
    return report;
}

void print_ending(const ScenarioPlayer& player) {
    fmt::print("{} ticks\n", player.tick());
    for (std::size_t i = 0; i < player.size(); ++i) {
        const ControllerState& state = player.state(i);
        fmt::print("character {} ends at ({:.3f}, {:.3f}, {:.3f}), {}\n", i, state.position.x(),
                   state.position.y(), state.position.z(), state.grounded ? "grounded" : "in the air");
    }
}

}  // namespace

Status run(const RunOptions& options) {
    const Result<Scenario> scenario = load_scenario(options.scenario);
    if (!scenario) return scenario.errors();
    Result<ScenarioPlayer> player = ScenarioPlayer::create(*scenario);
    if (!player) return located(player.errors(), options.scenario);
    OutputFile trace;
    if (!options.trace.empty()) {
        if (std::error_code ignored; std::filesystem::equivalent(options.trace, options.scenario, ignored)) {
            return Error{options.trace, "cannot write", "the trace would replace the scenario"};
        }
        if (Status opened = trace.open(options.trace); !opened) return opened;
    }
    bool warned = false;
    while (player->tick() < scenario->ticks) {
        const MoveReport report = options.explain ? explain_step(*player) : player->step();
        if (report.refused)
            return Error{options.scenario, fmt::format("tick {}", player->tick()),
                         fmt::format("{} is out of range", report.refused)};
        if (report.overflow && !std::exchange(warned, true)) {
            fmt::print(stderr,
                       "{}: tick {}: warning: a move was too long, or touched too much, to handle in full\n",
                       options.scenario, player->tick());
        }
        for (std::size_t i = 0; i < player->size() && trace.is_open(); ++i) {
            trace.write(trace_line(player->tick(), i, player->state(i)));
        }
    }
    if (Status written = trace.is_open() ? trace.commit() : success; !written) return written;
    print_ending(*player);
    return success;
}

}  // namespace lope::cli
