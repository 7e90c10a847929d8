#include "game/timeline.hpp"

#include "game/people.hpp"

#include <cmath>

namespace lope::sandbox {

TickRecord& Timeline::add(float dt) {
    if (!at_end()) records_.resize(cursor_ + 1);
    TickRecord fresh;
    if (std::ssize(records_) > std::lround(seconds / dt)) {
        // With a crowd in it, a snapshot's memory is worth using again.
        fresh.before = std::move(records_.front().before);
        records_.pop_front();
    }
    cursor_ = records_.size();
    return records_.emplace_back(std::move(fresh));
}

void Timeline::keep_only_shown() {
    if (records_.empty()) return;
    records_.resize(cursor_ + 1);
    records_.erase(records_.begin(), records_.end() - 1);
    cursor_ = 0;
}

void give_inputs(Simulation& simulation, const TickRecord& record) {
    simulation.set_command(player, record.command);
    for (const Change& change : record.changes) simulation.queue(player, change);
    CharacterId id = People::first_id;
    for (const Command& command : record.crowd_commands) simulation.set_command(id++, command);
}

Result<std::vector<std::byte>> make_replay(const Timeline& timeline, const SimulationSettings& settings,
                                           World& world, const std::vector<ReplayNote>& notes) {
    Result<Simulation> simulation = Simulation::create(settings);
    if (!simulation) return simulation.errors();
    Recorder recorder(notes);
    simulation->set_saved_world(&world);
    simulation->set_recorder(&recorder);

    const Character& definition = *timeline.shown().before.character(player);
    std::size_t first = timeline.cursor();
    while (first > 0 && *timeline[first - 1].before.character(player) == definition) --first;
    for (std::size_t index = first; index <= timeline.cursor(); ++index) {
        if (const Status restored = simulation->restore(timeline[index].before); !restored)
            return restored.errors();
        give_inputs(*simulation, timeline[index]);
        simulation->tick(world);
    }
    return recorder.take();
}

}  // namespace lope::sandbox
