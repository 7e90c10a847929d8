#include "simulation/simulation_data.hpp"

#include "simulation/fetch.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope {
namespace {

/// For each character of a batch. One can use what the others leave.
constexpr std::size_t events_each = 64;

bool has_fault(const MoveReport& move) {
    return move.refused != nullptr || move.overflow;
}

/// No tick reads the ragdoll's part, which comes last.
ConstState ticked_part(const Character& character, State block) {
    return block.first(block.size() - character.ragdoll_state(block).size());
}

}  // namespace

void add_to(TickReport& total, const TickReport& part) {
    total.dropped_events += part.dropped_events;
    if (has_fault(total.move)) return;
    total.move = part.move;
    total.character = part.character;
}

SimulationData::SimulationData(const SimulationSettings& new_settings)
    : settings(new_settings),
      events(settings.max_events),
      crowd_(settings.crowd ? settings.max_characters : 0) {
    crowd_.build();
}

SimulationData::Seat* SimulationData::seat(CharacterId id) {
    const std::size_t index = roster().find(id);
    return index < seats.size() ? &seats[index] : nullptr;
}

SimulationData::Seat SimulationData::make_seat() const {
    Seat fresh;
    fresh.changes.reserve(settings.max_changes);
    return fresh;
}

/// So that no tick has to.
void SimulationData::make_room() {
    while (batches_.size() < batch_count(seats.size())) {
        batches_.emplace_back().events.resize(
            std::min<std::size_t>(settings.max_events, batch_size * events_each));
    }
    SnapshotParts::queued(now).reserve(batches_.capacity() * batch_size * settings.max_changes);
}

void SimulationData::insert(CharacterId id, const Character& character, ConstState block) {
    const auto index = static_cast<std::ptrdiff_t>(SnapshotParts::insert(now, id, character, block));
    seats.insert(seats.begin() + index, make_seat())->is_new = stage == Stage::between_ticks;
    has_inputs = true;
    make_room();
}

Status SimulationData::admits(const Snapshot& snapshot) const {
    if (stage != Stage::between_ticks) return Error{"", "snapshot", "cannot be restored within a tick"};
    if (!snapshot.is_exact())
        return Error{"", "snapshot", "is from light packets, which are only for drawing"};
    if (snapshot.ids().size() > settings.max_characters) {
        return Error{"", "snapshot",
                     fmt::format("has {} characters, but max_characters is {}", snapshot.ids().size(),
                                 settings.max_characters)};
    }
    // They are by rising id.
    const std::vector<SnapshotParts::Queued>& queued = SnapshotParts::queued(snapshot);
    for (std::size_t i = settings.max_changes; i < queued.size(); ++i) {
        if (queued[i].id != queued[i - settings.max_changes].id) continue;
        return Error{"", "snapshot",
                     fmt::format("has more changes for character {} than max_changes, {}", queued[i].id,
                                 settings.max_changes)};
    }
    return success;
}

/// Those who stay keep their caches.
void SimulationData::reseat(const SnapshotParts::Roster& next) {
    std::vector<Seat> moved;
    moved.reserve(next.size());
    for (const CharacterId id : next.ids) {
        Seat* old = seat(id);
        moved.push_back(old ? std::move(*old) : make_seat());
    }
    seats = std::move(moved);
    make_room();
}

void SimulationData::restore(const Snapshot& snapshot) {
    if (!SnapshotParts::same_members(snapshot, now)) reseat(SnapshotParts::roster(snapshot));
    if (has_inputs || !SnapshotParts::queued(now).empty()) {
        for (Seat& each : seats) {
            each.command = {};
            each.is_new = false;
            each.carried = 0;
            each.changes.clear();
            each.redefinitions.clear();
        }
    }
    now = snapshot;
    SnapshotParts::movers(now).clear();
    for (const auto& [change, id] : SnapshotParts::queued(now)) {
        Seat* target = seat(id);
        if (target == nullptr || target->changes.size() == settings.max_changes) continue;
        target->changes.push_back(change);
        ++target->carried;
    }
    if (world) world->restore(snapshot.movers());
    has_inputs = false;
    event_count = 0;
    ++revision;
}

void SimulationData::move_batch(std::size_t index, TickScene scene) {
    const SnapshotParts::Roster& members = roster();
    Batch& batch = batches_[index];
    EventBuffer buffer(batch.events);
    scene.events = &buffer;
    batch.report = {};
    TickHooks hooks{watcher ? watcher : host};
    const std::size_t end = std::min(seats.size(), (index + 1) * batch_size);
    for (std::size_t i = index * batch_size; i < end; ++i) {
        Seat& each = seats[i];
        address(scene, members.ids[i]);
        scene.cache = &each.cache;
        // The next batch's may be in use on another thread.
        scene.next_cache = i + 1 < end ? &seats[i + 1].cache : nullptr;
        if (i + 1 < end)
            fetch_ahead(ticked_part(members.characters[i + 1], SnapshotParts::block(now, i + 1)));
        const auto traced = traces.find(scene.character);
        hooks.trace = traced == traces.end() ? nullptr : traced->second;
        const MoveReport result = members.characters[i].tick(SnapshotParts::block(now, i), each.command,
                                                             each.changes, scene, hooks);
        if (has_fault(result) && !has_fault(batch.report.move)) batch.report = {result, scene.character};
        each.changes.clear();
        each.carried = 0;
        each.is_new = false;
        each.redefinitions.clear();
        if (!phases) each.command = {};
    }
    batch.event_count = buffer.events().size();
    batch.report.dropped_events = buffer.dropped();
}

void SimulationData::collect(const Batch& batch) {
    const std::size_t kept = std::min(batch.event_count, events.size() - event_count);
    std::copy_n(batch.events.begin(), kept, events.begin() + static_cast<std::ptrdiff_t>(event_count));
    event_count += kept;
    report.dropped_events += batch.event_count - kept;
    add_to(report, batch.report);
}

TickScene SimulationData::scene_in(const CollisionWorld& scenery) const {
    TickScene scene{scenery, settings.dt, now.tick()};
    if (settings.crowd) scene.crowd = &crowd_;
    return scene;
}

void SimulationData::address(TickScene& scene, CharacterId id) const {
    scene.character = id;
    if (rules == nullptr) return;
    scene.filter = rules->filter(id, scene.tick);
    scene.processors = rules->processors(id, scene.tick);
}

void SimulationData::move(const CollisionWorld& scenery, DebugDraw* debug) {
    SnapshotParts::queued(now).clear();
    if (watcher) watcher->before_move(*this);
    TickScene scene = scene_in(scenery);
    scene.debug = debug;
    if (settings.crowd) {
        const SnapshotParts::Roster& members = roster();
        crowd_.clear();
        for (std::size_t i = 0; i < members.size(); ++i) {
            const Character& character = members.characters[i];
            const ConstState block = SnapshotParts::block(now, i);
            crowd_.add(members.ids[i], character.controller_settings(block), character.body(block));
        }
        crowd_.build();
    }
    const std::size_t count = batch_count(seats.size());
    const bool is_watched = debug != nullptr || !traces.empty();
    for_each_index(is_watched ? nullptr : jobs, count, [&](std::size_t index) { move_batch(index, scene); });
    for (const Batch& batch : std::span(batches_).first(count)) collect(batch);
    if (watcher) watcher->after_move(*this);
}

}  // namespace lope
