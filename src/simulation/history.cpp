#include <lope/simulation/history.hpp>

#include "simulation/event_sorter.hpp"
#include "simulation/tick_inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace lope {
namespace {

/// Gives `to` each ragdoll's memory from `from`.
void keep_ragdolls(Snapshot& from, Snapshot& to) {
    const SnapshotParts::Roster& members = SnapshotParts::roster(to);
    const SnapshotParts::Roster& others = SnapshotParts::roster(from);
    for (std::size_t i = 0; i < members.size(); ++i) {
        const Character& character = members.characters[i];
        const std::size_t twin = others.find(members.ids[i]);
        if (twin == others.size() || others.characters[twin] != character) continue;
        std::ranges::copy(character.ragdoll_state(SnapshotParts::block(from, twin)),
                          character.ragdoll_state(SnapshotParts::block(to, i)).begin());
    }
}

/// Makes `merged` the local snapshot, with the authority's word on all that it lists.
void merge(const Snapshot& authority, const Snapshot& local, Snapshot& merged) {
    merged = local;
    SnapshotParts::tick(merged) = authority.tick();
    SnapshotParts::movers(merged).assign(authority.movers().begin(), authority.movers().end());
    for (const CharacterId id : authority.ids()) {
        const std::size_t index = SnapshotParts::roster(merged).find(id);
        const Character* old = merged.character(id);
        if (old != nullptr && *old == *authority.character(id)) {
            std::ranges::copy(authority.state(id), SnapshotParts::block(merged, index).begin());
            continue;
        }
        if (old) SnapshotParts::erase(merged, index);
        SnapshotParts::insert(merged, id, *authority.character(id), authority.state(id));
    }
    auto& queued = SnapshotParts::queued(merged);
    std::erase_if(queued, [&](const auto& each) { return authority.character(each.id) != nullptr; });
    for (const auto& each : SnapshotParts::queued(authority)) SnapshotParts::enqueue(merged, each);
}

}  // namespace

class History::Data {
public:
    /// A tick: what went into it, and what came out.
    struct Frame {
        TickInputs inputs;
        Snapshot end;
        std::vector<Event> events;
    };

    explicit Data(const HistorySettings& settings) : settings_(settings), frames_(settings.ticks + 1) {}

    bool holds(Tick tick) const { return revision_ && tick >= oldest_ && tick <= newest_; }
    Tick oldest() const { return oldest_; }
    const Frame& frame(Tick tick) const { return frames_[tick % frames_.size()]; }
    Frame& frame(Tick tick) { return frames_[tick % frames_.size()]; }

    TickReport tick(Simulation& simulation, const CollisionWorld& world, DebugDraw* debug) {
        const SimulationData& data = SimulationData::of(simulation);
        if (data.stage != SimulationData::Stage::between_ticks) return {.move = {.refused = "tick"}};
        follow(simulation);
        if (newest_ - oldest_ == settings_.ticks) collect(++oldest_);
        frame(newest_ + 1).inputs.capture(data, frame(newest_).end);
        ++newest_;
        return run(simulation, world, debug);
    }

    /// Null if the tick can no longer change.
    TickInputs* open_inputs(Tick tick) {
        return holds(tick) && tick > std::max(oldest_, settled_) ? &frame(tick).inputs : nullptr;
    }
    void mark_amended(Tick tick) { amended_ = std::min(amended_.value_or(tick), tick); }

    Result<Rollback> replay(Simulation& simulation, const CollisionWorld& world, std::uint32_t ticks) {
        if (Status allowed = SimulationData::of(simulation).admits({}); !allowed) return allowed.errors();
        follow(simulation);
        const Tick earliest = std::max(oldest_, settled_);
        if (ticks > newest_ - earliest) {
            return Error{"", "history",
                         fmt::format("can go back {} ticks, not {}", newest_ - earliest, ticks)};
        }
        const Tick from = std::max(earliest, std::min(newest_ - ticks, amended_ ? *amended_ - 1 : newest_));
        if (from == newest_) return Rollback{};
        begin(simulation);
        return finish(simulation, world, from);
    }

    Result<Rollback> reconcile(Simulation& simulation, const CollisionWorld& world,
                               const Snapshot& authority) {
        SimulationData& data = SimulationData::of(simulation);
        if (Status allowed = data.admits(authority); !allowed) return allowed.errors();
        follow(simulation);
        const Tick tick = authority.tick();
        if (const Tick earliest = std::max(oldest_, settled_); tick < earliest) {
            return Error{"", "snapshot",
                         fmt::format("is of tick {}, but the history goes back only to {}", tick, earliest)};
        }
        if (settings_.keep_unlisted) {
            merge(authority, frame(std::min(tick, newest_)).end, truth_);
        } else {
            truth_ = authority;
        }
        if (!data.world) SnapshotParts::movers(truth_).clear();
        if (Status allowed = data.admits(truth_); !allowed) return allowed.errors();

        settled_ = tick;
        if (tick <= newest_ && SnapshotParts::same_members(truth_, frame(tick).end) &&
            truth_.hash() == frame(tick).end.hash()) {
            if (amended_) amended_ = std::max(*amended_, tick + 1);
            if (amended_ > newest_) amended_.reset();
            return replay(simulation, world, 0);
        }
        begin(simulation);
        if (tick > newest_) restart(tick);
        if (!settings_.rewind_ragdolls) keep_ragdolls(frame(tick).end, truth_);
        frame(tick).end = truth_;
        return finish(simulation, world, tick);
    }

    std::span<const Event> confirm(Tick tick) {
        confirming_ = true;
        tick = std::min({tick, newest_, amended_ ? *amended_ - 1 : newest_});
        collect(tick);
        settled_ = std::max(settled_, tick);
        confirmed_.swap(waiting_);
        waiting_.clear();
        return confirmed_;
    }

private:
    /// Sets aside the events of all ticks up to this one, for `confirm`.
    void collect(Tick tick) {
        for (; collected_ < tick; ++collected_) {
            const std::vector<Event>& events = frame(collected_ + 1).events;
            if (confirming_) waiting_.insert(waiting_.end(), events.begin(), events.end());
        }
    }

    void restart(Tick tick) {
        collect(newest_);
        oldest_ = newest_ = settled_ = collected_ = tick;
        amended_.reset();
    }

    /// Starts again if it has missed something.
    void follow(Simulation& simulation) {
        SimulationData& data = SimulationData::of(simulation);
        if (revision_ == data.revision && newest_ == simulation.last_tick()) return;
        restart(simulation.last_tick());
        simulation.save(frame(newest_).end);
        revision_ = data.revision;
        // Those who are here already are in that snapshot, where an authority can correct them.
        for (SimulationData::Seat& seat : data.seats) {
            seat.is_new = false;
            seat.redefinitions.clear();
        }
    }

    TickReport run(Simulation& simulation, const CollisionWorld& world, DebugDraw* debug) {
        const TickReport report = simulation.tick(world, debug);
        Frame& made = frame(simulation.last_tick());
        simulation.save(made.end);
        made.events.assign(simulation.events().begin(), simulation.events().end());
        revision_ = SimulationData::of(simulation).revision;
        share_room(
            made, [](Frame & each) -> auto& { return each.events; });
        share_room(
            made, [](Frame & each) -> auto& { return each.inputs.commands; });
        share_room(
            made, [](Frame & each) -> auto& { return each.inputs.changes; });
        share_room(
            made, [](Frame & each) -> auto& { return each.inputs.moves; });
        return report;
    }

    /// When one frame's list has grown, gives every frame's twice that room, so that they do not go on
    /// growing one by one for as long as the game lasts.
    template <typename List>
    void share_room(Frame& grown, const List& list) {
        Frame& other = &grown == frames_.data() ? frames_.back() : frames_.front();
        if (list(grown).size() <= list(other).capacity()) return;
        const std::size_t room = 2 * list(grown).size();
        for (Frame& each : frames_) list(each).reserve(room);
    }

    /// Keeps the present, with what the game has already done towards the next tick.
    void begin(const Simulation& simulation) {
        upcoming_.capture(SimulationData::of(simulation), frame(newest_).end);
        simulation.save(present_);
    }

    Rollback finish(Simulation& simulation, const CollisionWorld& world, Tick from) {
        SimulationData& data = SimulationData::of(simulation);
        Rollback rollback{.happened = true, .ticks = newest_ - from};
        sorter_.clear();
        data.restore(frame(from).end);
        data.replaying = true;
        if (data.phases) data.phases->after_restore(simulation);
        while (simulation.last_tick() < newest_) {
            Frame& next = frame(simulation.last_tick() + 1);
            sorter_.seen.insert(sorter_.seen.end(), next.events.begin(), next.events.end());
            next.inputs.apply(simulation, movers_);
            add_to(rollback.report, run(simulation, world, nullptr));
            sorter_.rerun.insert(sorter_.rerun.end(), next.events.begin(), next.events.end());
        }
        data.replaying = false;
        // They have been sorted, and must not be taken for the last tick's.
        data.event_count = 0;
        revision_ = data.revision;
        amended_.reset();
        upcoming_.apply(simulation, movers_);
        if (!settings_.rewind_ragdolls) keep_ragdolls(present_, data.now);

        sorter_.sort();
        find_corrections(data.now);
        rollback.corrections = corrections_;
        rollback.fresh = sorter_.fresh;
        rollback.replayed = sorter_.replayed;
        rollback.cancelled = sorter_.cancelled;
        return rollback;
    }

    void find_corrections(const Snapshot& now) {
        corrections_.clear();
        for (const CharacterId id : now.ids()) {
            const Character& character = *now.character(id);
            const Character* was = present_.character(id);
            if (was == nullptr || *was != character) continue;
            const ConstState before = present_.state(id);
            const ConstState after = now.state(id);
            if (std::ranges::equal(before, after) || character.hash(before) == character.hash(after))
                continue;
            corrections_.push_back({character.place_of(before), character.place_of(after), id});
        }
    }

    HistorySettings settings_;
    std::vector<Frame> frames_;
    /// The simulation's, when it was last seen.
    std::optional<std::uint64_t> revision_;
    Tick oldest_ = 0;
    Tick newest_ = 0;
    /// No rollback changes this tick or an earlier one, but that an authority may speak for it again.
    Tick settled_ = 0;
    std::optional<Tick> amended_;

    bool confirming_ = false;
    Tick collected_ = 0;
    std::vector<Event> waiting_;
    std::vector<Event> confirmed_;

    // Room for one rollback.
    Snapshot truth_;
    Snapshot present_;
    TickInputs upcoming_;
    std::vector<Mover> movers_;
    EventSorter sorter_;
    std::vector<Correction> corrections_;
};

const FieldTable& HistorySettings::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(HistorySettings, ticks, .min = 1, .max = 65536,
                   .help = "How many ticks it can go back. They must cover the longest round trip"),
        LOPE_FIELD(HistorySettings, keep_unlisted,
                   .help = "Whether characters that the authority leaves out stay"),
        LOPE_FIELD(HistorySettings, rewind_ragdolls,
                   .help = "Whether a rollback takes the ragdolls' memory back too, for a host that "
                           "rewinds its physics"),
    };
    static constexpr auto table = make_table<HistorySettings>(list);
    return table;
}

History::History(std::unique_ptr<Data> data) : data_(std::move(data)) {}
History::History(History&& other) noexcept = default;
History& History::operator=(History&& other) noexcept = default;
History::~History() = default;

Result<History> History::create(const HistorySettings& settings) {
    if (Errors errors = check_fields(HistorySettings::fields(), &settings); !errors.empty()) return errors;
    return History(std::make_unique<Data>(settings));
}

TickReport History::tick(Simulation& simulation, const CollisionWorld& world, DebugDraw* debug) {
    return data_->tick(simulation, world, debug);
}

Tick History::oldest() const {
    return data_->oldest();
}

const Snapshot* History::at(Tick tick) const {
    return data_->holds(tick) ? &data_->frame(tick).end : nullptr;
}

std::span<JointTransform> History::pose(CharacterId id, Tick tick, std::span<JointTransform> memory) const {
    const Snapshot* snapshot = at(tick);
    const Character* character = snapshot ? snapshot->character(id) : nullptr;
    return character ? character->pose(snapshot->state(id), memory) : std::span<JointTransform>();
}

bool History::amend(CharacterId id, Tick tick, const Command& command) {
    TickInputs* inputs = data_->open_inputs(tick);
    if (!inputs) return false;
    auto order = std::ranges::lower_bound(inputs->commands, id, {}, &TickInputs::Order::id);
    if (order == inputs->commands.end() || order->id != id) order = inputs->commands.insert(order, {id, {}});
    // A right guess needs no rollback.
    if (hash_fields(Command::fields(), &order->command) == hash_fields(Command::fields(), &command))
        return true;
    order->command = command;
    data_->mark_amended(tick);
    return true;
}

bool History::amend(CharacterId id, Tick tick, const Change& change) {
    TickInputs* inputs = data_->open_inputs(tick);
    if (!inputs) return false;
    inputs->changes.push_back({change, id});
    data_->mark_amended(tick);
    return true;
}

Result<Rollback> History::roll_back(Simulation& simulation, const CollisionWorld& world,
                                    std::uint32_t ticks) {
    return data_->replay(simulation, world, ticks);
}

Result<Rollback> History::reconcile(Simulation& simulation, const CollisionWorld& world,
                                    const Snapshot& authority) {
    return data_->reconcile(simulation, world, authority);
}

std::span<const Event> History::confirm(Tick tick) {
    return data_->confirm(tick);
}

}  // namespace lope
