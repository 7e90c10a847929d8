#include <lope/simulation/simulation.hpp>

#include "core/hash.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lope {

const FieldTable& SimulationSettings::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(SimulationSettings, dt, .unit = "s", .min = 1e-4F, .max = 1,
                   .help = "The length of a tick"),
        LOPE_FIELD(SimulationSettings, max_characters, .min = 1, .max = 1e6F),
        LOPE_FIELD(SimulationSettings, max_changes, .max = 1024, .help = "For one character in one tick"),
        LOPE_FIELD(SimulationSettings, max_events, .max = 1e7F, .help = "For all characters in one tick"),
        LOPE_FIELD(SimulationSettings, crowd, .help = "Whether characters block each other"),
    };
    static constexpr auto table = make_table<SimulationSettings>(list);
    return table;
}

Simulation::Simulation(const SimulationSettings& settings)
    : settings_(settings),
      crowd_(settings.crowd ? settings.max_characters : 0),
      events_(settings.max_events) {}

Result<Simulation> Simulation::create(const SimulationSettings& settings) {
    if (Errors errors = validate(SimulationSettings::fields(), &settings); !errors.empty()) return errors;
    return Simulation(settings);
}

Simulation::Seat Simulation::make_seat() const {
    Seat seat;
    seat.changes.reserve(settings_.max_changes);
    return seat;
}

std::size_t Simulation::find(CharacterId id) const {
    const auto found = std::ranges::lower_bound(now_.members_, id, {}, &Snapshot::Member::id);
    if (found == now_.members_.end() || found->id != id) return seats_.size();
    return static_cast<std::size_t>(found - now_.members_.begin());
}

Status Simulation::add(CharacterId id, const Character& character, const Vector3f& position, float yaw) {
    const auto refuse = [&](std::string cause) {
        return Error{"", fmt::format("character {}", id), std::move(cause)};
    };
    if (find(id) < seats_.size()) return refuse("its id is taken");
    if (!is_finite(position) || !std::isfinite(yaw)) return refuse("its position or yaw is not finite");
    if (seats_.size() == settings_.max_characters) {
        return refuse(fmt::format("there are already max_characters, {}", settings_.max_characters));
    }
    StateBlock block = character.spawn(position, yaw);
    // Spawning puts a character that is too far out at the origin.
    if (character.body(block).position != position) return refuse("its position is too far from the origin");
    const auto place = std::ranges::lower_bound(now_.members_, id, {}, &Snapshot::Member::id);
    seats_.insert(seats_.begin() + (place - now_.members_.begin()), make_seat());
    now_.members_.insert(place, {id, character, std::move(block)});
    return success;
}

bool Simulation::remove(CharacterId id) {
    const std::size_t index = find(id);
    if (index == seats_.size()) return false;
    seats_.erase(seats_.begin() + static_cast<std::ptrdiff_t>(index));
    now_.members_.erase(now_.members_.begin() + static_cast<std::ptrdiff_t>(index));
    return true;
}

bool Simulation::set_command(CharacterId id, const Command& command) {
    const std::size_t index = find(id);
    if (index == seats_.size()) return false;
    seats_[index].command = command;
    return true;
}

bool Simulation::queue(CharacterId id, const Change& change) {
    const std::size_t index = find(id);
    if (index == seats_.size() || seats_[index].changes.size() == settings_.max_changes) return false;
    seats_[index].changes.push_back(change);
    return true;
}

void Simulation::set_trace(CharacterId id, Trace* trace) {
    traces_.erase(id);
    if (trace) traces_[id] = trace;
}

TickReport Simulation::tick(const CollisionWorld& world, DebugDraw* debug) {
    EventBuffer events(events_);
    ControllerContext scene{world, settings_.dt, ++now_.tick_};
    scene.events = &events;
    scene.debug = debug;
    if (settings_.crowd) {
        crowd_.clear();
        for (const auto& [id, character, block] : now_.members_) {
            crowd_.add(id, character.description().controller, character.body(block));
        }
        crowd_.build();
        scene.crowd = &crowd_;
    }

    TickReport report;
    for (std::size_t i = 0; i < seats_.size(); ++i) {
        auto& [id, character, block] = now_.members_[i];
        Seat& seat = seats_[i];
        scene.character = id;
        scene.cache = &seat.cache;
        scene.next_cache = i + 1 < seats_.size() ? &seats_[i + 1].cache : nullptr;
        const auto traced = traces_.find(id);
        const TickHooks hooks{host_, traced == traces_.end() ? nullptr : traced->second};
        const MoveReport move = character.tick(block, seat.command, seat.changes, scene, hooks);
        const bool first_fault = report.move.refused == nullptr && !report.move.overflow;
        if (first_fault && (move.refused != nullptr || move.overflow)) report = {move, id};
        seat.command = {};
        seat.changes.clear();
    }
    event_count_ = events.events().size();
    report.dropped_events = events.dropped();
    return report;
}

ConstState Simulation::state(CharacterId id) const {
    const std::size_t index = find(id);
    if (index == seats_.size()) return {};
    return now_.members_[index].state;
}

State Simulation::ragdoll_state(CharacterId id) {
    const std::size_t index = find(id);
    if (index == seats_.size()) return {};
    return now_.members_[index].character.ragdoll_state(now_.members_[index].state);
}

std::uint64_t Simulation::hash() const {
    std::uint64_t result = mix(0, now_.tick_);
    for (const auto& [id, character, block] : now_.members_)
        result = mix(mix(result, id), character.hash(block));
    return result;
}

void Simulation::save(Snapshot& snapshot) const {
    snapshot = now_;
}

Status Simulation::restore(const Snapshot& snapshot) {
    if (snapshot.members_.size() > settings_.max_characters) {
        return Error{"", "snapshot",
                     fmt::format("has {} characters, but max_characters is {}", snapshot.members_.size(),
                                 settings_.max_characters)};
    }
    const auto same = [](const Snapshot::Member& a, const Snapshot::Member& b) {
        return a.id == b.id && a.character == b.character;
    };
    if (!std::ranges::equal(snapshot.members_, now_.members_, same)) seats_.clear();
    now_ = snapshot;
    while (seats_.size() < now_.members_.size()) seats_.push_back(make_seat());
    for (Seat& seat : seats_) {
        seat.command = {};
        seat.changes.clear();
    }
    event_count_ = 0;
    return success;
}

}  // namespace lope
