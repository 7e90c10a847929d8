#include <lope/simulation/poses.hpp>

#include "simulation/fetch.hpp"
#include "simulation/simulation_data.hpp"

#include <algorithm>

namespace lope {
namespace {

/// Of one update, so that their scratch memory stays in the cache however large the crowd is.
constexpr std::size_t most_pieces = 32;

void write_pose(const Character& character, ConstState state, std::span<JointTransform> pose,
                std::span<JointTransform> memory) {
    // Straight into its place, which saves a copy.
    if (const std::optional<StateMachine>& machine = character.description().animation) {
        machine->pose(character.animation_state(state), pose, memory);
    } else {
        std::ranges::copy(character.pose(state, memory), pose.begin());
    }
}

}  // namespace

std::uint32_t pose_interval(std::size_t characters) {
    if (characters < 50) return 1;
    if (characters < 100) return 2;
    return characters < 150 ? 4 : 6;
}

const Poses::Entry* Poses::find(CharacterId id) const {
    const auto found = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
    return found != entries_.end() && found->id == id ? &*found : nullptr;
}

void Poses::follow(const Simulation& simulation) {
    const SnapshotParts::Roster& members = SimulationData::of(simulation).roster();
    if (std::ranges::equal(entries_, members.ids, {}, &Entry::id) &&
        std::ranges::equal(entries_, members.characters, {}, &Entry::character)) {
        return;
    }
    std::vector<Entry> next;
    for (std::size_t i = 0; i < members.size(); ++i) {
        const Character& character = members.characters[i];
        const auto old = std::ranges::lower_bound(entries_, members.ids[i], {}, &Entry::id);
        if (old != entries_.end() && old->id == members.ids[i] && old->character == character) {
            next.push_back(std::move(*old));
            continue;
        }
        const std::optional<Model>& model = character.description().model;
        next.push_back({members.ids[i], character, std::nullopt,
                        std::vector<JointTransform>(model ? model->skeleton.size() : 0)});
        most_memory_ = std::max(most_memory_, character.pose_memory());
    }
    entries_ = std::move(next);
    due_.reserve(entries_.size());
    scratch_.resize(most_memory_ * std::min(most_pieces, batch_count(entries_.size())));
}

std::size_t Poses::update(const Simulation& simulation, JobSystem* jobs) {
    follow(simulation);
    const Snapshot& now = SimulationData::of(simulation).now;
    const Tick tick = now.tick();
    const std::uint32_t interval = std::max(interval_.value_or(pose_interval(entries_.size())), 1U);
    due_.clear();
    std::uint32_t turn = tick % interval;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
        const std::optional<Tick> last = entries_[i].tick;
        // After a step back in time, the age wraps round and is overdue.
        if (turn == 0 || !last || tick - *last >= interval) due_.push_back(i);
        turn = turn + 1 == interval ? 0 : turn + 1;
    }

    const std::size_t pieces = std::min(jobs ? most_pieces : 1, batch_count(due_.size()));
    for_each_index(jobs, pieces, [&](std::size_t piece) {
        const std::span<JointTransform> memory =
            std::span(scratch_).subspan(piece * most_memory_, most_memory_);
        const std::size_t end = due_.size() * (piece + 1) / pieces;
        for (std::size_t i = due_.size() * piece / pieces; i < end; ++i) {
            if (i + 1 < end) {
                fetch_ahead(std::as_bytes(std::span(entries_[due_[i + 1]].pose)));
                fetch_ahead(
                    entries_[due_[i + 1]].character.animation_state(SnapshotParts::block(now, due_[i + 1])));
            }
            Entry& entry = entries_[due_[i]];
            write_pose(entry.character, SnapshotParts::block(now, due_[i]), entry.pose, memory);
            entry.tick = tick;
        }
    });
    return due_.size();
}

std::span<const JointTransform> Poses::pose(CharacterId id) const {
    const Entry* entry = find(id);
    return entry ? entry->pose : std::span<const JointTransform>();
}

std::optional<Tick> Poses::tick(CharacterId id) const {
    const Entry* entry = find(id);
    return entry ? entry->tick : std::nullopt;
}

}  // namespace lope
