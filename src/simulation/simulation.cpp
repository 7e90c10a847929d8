#include "collision/boxes.hpp"
#include "simulation/simulation_data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

using Stage = SimulationData::Stage;

void shift_change(Change& change, const Vector3f& offset) {
    const ChangeType type = change.type;
    if (type == ChangeType::teleport || type == ChangeType::set_transform || type == ChangeType::add_waypoint)
        change.vector += offset;
}

/// By id, since an act may add and remove characters.
void act_in_turn(Simulation& simulation, TickPhases& phases) {
    SimulationData& self = SimulationData::of(simulation);
    for (std::size_t next = 0; next < self.seats.size();) {
        const CharacterId id = simulation.ids()[next];
        const Command command = self.seats[next].command;
        phases.act(simulation, id, command);
        const std::span<const CharacterId> ids = simulation.ids();
        const bool stayed = next < ids.size() && ids[next] == id;
        next = stayed ? next + 1 : static_cast<std::size_t>(std::ranges::upper_bound(ids, id) - ids.begin());
    }
}

}  // namespace

const FieldTable& SimulationSettings::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(SimulationSettings, dt, .unit = "s", .min = 1e-4F, .max = 1,
                   .help = "The length of a tick"),
        LOPE_FIELD(SimulationSettings, max_characters, .min = 1, .max = 1e6F,
                   .help = "Beyond this, `add` refuses"),
        LOPE_FIELD(SimulationSettings, max_changes, .max = 1024,
                   .help = "For one character in one tick. Beyond this, `queue` returns false"),
        LOPE_FIELD(SimulationSettings, max_events, .max = 1e7F,
                   .help = "For all characters in one tick. The tick's report counts those that are "
                           "dropped"),
        LOPE_FIELD(SimulationSettings, crowd, .help = "Whether characters block each other"),
    };
    static constexpr auto table = make_table<SimulationSettings>(list);
    return table;
}

Simulation::Simulation(std::unique_ptr<SimulationData> data) : data_(std::move(data)) {}
Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

Result<Simulation> Simulation::create(const SimulationSettings& settings) {
    if (Errors errors = check_fields(SimulationSettings::fields(), &settings); !errors.empty()) return errors;
    return Simulation(std::make_unique<SimulationData>(settings));
}

const SimulationSettings& Simulation::settings() const {
    return data_->settings;
}

Status Simulation::add(CharacterId id, const Character& character, const Vector3f& position, float yaw) {
    const auto refuse = [&](std::string cause) {
        return Error{"", fmt::format("character {}", id), std::move(cause)};
    };
    if (data_->seat(id)) return refuse("its id is taken");
    if (!is_finite(position) || !std::isfinite(yaw)) return refuse("its position or yaw is not finite");
    if (ids().size() == settings().max_characters) {
        return refuse(fmt::format("there are already max_characters, {}", settings().max_characters));
    }
    const StateBlock block = character.spawn(position, yaw);
    // Spawning puts a character that is too far out at the origin.
    if (character.body(block).position != position) return refuse("its position is too far from the origin");
    // The definition may be one of the roster's, which is about to grow.
    data_->insert(id, Character(character), block);
    return success;
}

bool Simulation::remove(CharacterId id) {
    const std::size_t index = data_->roster().find(id);
    if (index == data_->seats.size()) return false;
    data_->seats.erase(data_->seats.begin() + static_cast<std::ptrdiff_t>(index));
    SnapshotParts::erase(data_->now, index);
    return true;
}

bool Simulation::redefine(CharacterId id, const Character& character) {
    SimulationData& self = *data_;
    const std::size_t index = self.roster().find(id);
    if (index == self.seats.size()) return false;
    // The definition may be one of the roster's, which is about to change.
    Character next = character;
    const StateBlock block = next.carry_over(self.roster().characters[index], state(id));
    // Erasing takes its queued changes away too.
    const std::vector<SnapshotParts::Queued> queued = SnapshotParts::queued(self.now);
    SnapshotParts::erase(self.now, index);
    SnapshotParts::insert(self.now, id, next, block);
    SnapshotParts::queued(self.now) = queued;
    // What a phase does is not an input: a rollback has the phase do it again.
    if (self.stage == Stage::between_ticks) self.seats[index].redefinitions.push_back(std::move(next));
    self.has_inputs = true;
    return true;
}

bool Simulation::set_command(CharacterId id, const Command& command) {
    SimulationData::Seat* seat = data_->seat(id);
    if (seat == nullptr || data_->stage == Stage::after_move) return false;
    seat->command = command;
    data_->has_inputs = true;
    return true;
}

bool Simulation::queue(CharacterId id, const Change& change) {
    SimulationData::Seat* seat = data_->seat(id);
    if (seat == nullptr || seat->changes.size() == settings().max_changes) return false;
    seat->changes.push_back(change);
    data_->has_inputs = true;
    if (data_->stage == Stage::after_move) {
        ++seat->carried;
        SnapshotParts::enqueue(data_->now, {change, id});
    }
    return true;
}

bool Simulation::raise(Event event) {
    SimulationData& self = *data_;
    if (self.stage == Stage::between_ticks) return false;
    if (self.event_count == self.events.size()) {
        ++self.report.dropped_events;
        return false;
    }
    event.tick = last_tick();
    self.events[self.event_count++] = event;
    return true;
}

bool Simulation::shift_origin(const Vector3f& offset) {
    SimulationData& self = *data_;
    const auto fits = [&](CharacterId id) { return in_range(body(id)->position + offset); };
    if (self.stage != Stage::between_ticks || !in_range(offset) || !std::ranges::all_of(ids(), fits))
        return false;
    for (std::size_t i = 0; i < self.seats.size(); ++i) {
        // It fits, so it is not refused.
        static_cast<void>(
            self.roster().characters[i].shift_origin(SnapshotParts::block(self.now, i), offset));
        for (Change& change : self.seats[i].changes) shift_change(change, offset);
    }
    for (SnapshotParts::Queued& queued : SnapshotParts::queued(self.now)) shift_change(queued.change, offset);
    if (self.world) self.world->shift_origin(offset);
    if (self.watcher) self.watcher->on_shift(offset);
    ++self.revision;
    return true;
}

void Simulation::set_host(const MotionHost* host) {
    data_->host = host;
}

void Simulation::set_rules(const CollisionRules* rules) {
    data_->rules = rules;
}

void Simulation::set_phases(TickPhases* phases) {
    data_->phases = phases;
}

void Simulation::set_jobs(JobSystem* jobs) {
    data_->jobs = jobs;
}

void Simulation::set_saved_world(World* world) {
    data_->world = world;
}

void Simulation::set_trace(CharacterId id, Trace* trace) {
    data_->traces.erase(id);
    if (trace) data_->traces[id] = trace;
}

TickReport Simulation::tick(const CollisionWorld& world, DebugDraw* debug) {
    SimulationData& self = *data_;
    if (self.stage != Stage::between_ticks) return {.move = {.refused = "tick"}};
    TickPhases* phases = self.phases;
    ++SnapshotParts::tick(self.now);
    ++self.revision;
    self.event_count = 0;
    self.report = {};

    self.stage = Stage::before_move;
    if (phases) phases->before_move(*this);
    self.move(world, debug);
    self.stage = Stage::after_move;
    if (phases) {
        phases->after_move(*this);
        act_in_turn(*this, *phases);
        phases->after_act(*this);
        for (SimulationData::Seat& seat : self.seats) seat.command = {};
    }
    self.stage = Stage::between_ticks;
    self.has_inputs = false;
    return self.report;
}

Tick Simulation::last_tick() const {
    return data_->now.tick();
}

TickScene Simulation::scene(CharacterId id, const CollisionWorld& world) const {
    TickScene scene = data_->scene_in(world);
    data_->address(scene, id);
    return scene;
}

bool Simulation::is_replaying() const {
    return data_->replaying;
}

std::span<const Event> Simulation::events() const {
    return std::span(data_->events).first(data_->event_count);
}

std::span<const CharacterId> Simulation::ids() const {
    return data_->now.ids();
}

const Character* Simulation::character(CharacterId id) const {
    return data_->now.character(id);
}

ConstState Simulation::state(CharacterId id) const {
    return data_->now.state(id);
}

const ControllerState* Simulation::body(CharacterId id) const {
    const Character* found = character(id);
    return found ? &found->body(state(id)) : nullptr;
}

State Simulation::game_state(CharacterId id) {
    const Character* found = character(id);
    return found ? found->game_state(SnapshotParts::block(data_->now, data_->roster().find(id))) : State();
}

State Simulation::ragdoll_state(CharacterId id) {
    const Character* found = character(id);
    return found ? found->ragdoll_state(SnapshotParts::block(data_->now, data_->roster().find(id))) : State();
}

std::uint64_t Simulation::hash() const {
    return SnapshotParts::hash(data_->now, data_->world);
}

void Simulation::save(Snapshot& snapshot) const {
    snapshot = data_->now;
    if (data_->world) data_->world->save(SnapshotParts::movers(snapshot), last_tick());
}

Status Simulation::restore(const Snapshot& snapshot) {
    Status status = data_->admits(snapshot);
    if (!status) return status;
    data_->restore(snapshot);
    if (data_->phases) data_->phases->after_restore(*this);
    return status;
}

}  // namespace lope
