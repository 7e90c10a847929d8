#include "simulation/tick_inputs.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace lope {
namespace {

/// Calls `visit(offset, size)` for each value that differs. Whole values, since the others may be corrected.
template <typename Visit>
void for_each_written(const FieldTable& table, std::uint32_t base, ConstState was, ConstState is,
                      const Visit& visit) {
    for (const Field& field : table.fields) {
        for (std::uint32_t i = 0; i < field.count; ++i) {
            const std::uint32_t offset = base + field.offset + i * field.size;
            if (std::memcmp(&was[offset], &is[offset], field.size) == 0) continue;
            if (field.record) {
                for_each_written(field.record(), offset, was, is, visit);
            } else {
                visit(offset, field.size);
            }
        }
    }
}

void capture_writes(CharacterId id, const Character& character, ConstState was, ConstState is,
                    std::vector<TickInputs::Write>& writes) {
    if (is.empty() || std::memcmp(was.data(), is.data(), is.size()) == 0) return;
    const auto keep = [&](std::uint32_t offset, std::uint32_t size) {
        writes.push_back({id, character, offset, size});
        std::memcpy(writes.back().bytes.data(), &is[offset], size);
    };
    for (const StateLayout::Section& section : character.description().game.sections()) {
        for (std::uint32_t i = 0; i < section.count; ++i) {
            for_each_written(*section.table, section.offset + i * section.table->size, was, is, keep);
        }
    }
}

const Mover* find_mover(std::span<const Mover> movers, ColliderId id) {
    const auto found = std::ranges::lower_bound(movers, id, {}, &Mover::id);
    return found != movers.end() && found->id == id ? &*found : nullptr;
}

void capture_moves(const World& world, const Snapshot& before, TickInputs& inputs) {
    world.save(inputs.moves, before.tick());
    for (const Mover& old : before.movers()) {
        if (!find_mover(inputs.moves, old.id)) inputs.returns.push_back(old.id);
    }
    std::erase_if(inputs.moves, [&](const Mover& mover) {
        const Mover* old = find_mover(before.movers(), mover.id);
        return old != nullptr && hash_fields(Mover::fields(), old) == hash_fields(Mover::fields(), &mover);
    });
}

void apply_moves(const TickInputs& inputs, World& world, const Snapshot& now, std::vector<Mover>& movers) {
    if (inputs.moves.empty() && inputs.returns.empty()) return;
    world.save(movers, now.tick());
    std::erase_if(movers, [&](const Mover& mover) {
        return std::ranges::binary_search(inputs.returns, mover.id) ||
               find_mover(inputs.moves, mover.id) != nullptr;
    });
    movers.insert(movers.end(), inputs.moves.begin(), inputs.moves.end());
    std::ranges::sort(movers, {}, &Mover::id);
    world.restore(movers);
}

}  // namespace

void TickInputs::capture(const SimulationData& simulation, const Snapshot& before) {
    removals.clear();
    spawns.clear();
    redefinitions.clear();
    writes.clear();
    commands.clear();
    changes.clear();
    moves.clear();
    returns.clear();
    const SnapshotParts::Roster& members = simulation.roster();
    for (const CharacterId id : before.ids()) {
        if (members.find(id) == members.size()) removals.push_back(id);
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
        const CharacterId id = members.ids[i];
        const Character& character = members.characters[i];
        const SimulationData::Seat& seat = simulation.seats[i];
        const ConstState block = SnapshotParts::block(simulation.now, i);
        const Character* was = before.character(id);
        if (seat.is_new || was == nullptr || (*was != character && seat.redefinitions.empty())) {
            spawns.push_back({id, character, StateBlock(character.layout())});
            std::ranges::copy(block, State(spawns.back().block).begin());
        } else {
            // They are done again, not copied, so that a correction to an earlier tick comes through.
            ConstState unwritten = before.state(id);
            StateBlock carried;
            for (const Character& next : seat.redefinitions) {
                redefinitions.push_back({id, next});
                carried = next.carry_over(*was, unwritten);
                unwritten = std::as_const(carried);
                was = &next;
            }
            capture_writes(id, character, character.game_state(unwritten), character.game_state(block),
                           writes);
        }
        commands.push_back({id, seat.command});
        for (const Change& change : std::span(seat.changes).subspan(seat.carried))
            changes.push_back({change, id});
    }
    if (simulation.world) capture_moves(*simulation.world, before, *this);
}

void TickInputs::apply(Simulation& simulation, std::vector<Mover>& movers) const {
    SimulationData& data = SimulationData::of(simulation);
    for (const CharacterId id : removals) simulation.remove(id);
    for (const Spawn& spawn : spawns) simulation.remove(spawn.id);
    for (const Spawn& spawn : spawns) {
        if (data.seats.size() < data.settings.max_characters)
            data.insert(spawn.id, spawn.character, spawn.block);
    }
    for (const auto& [id, character] : redefinitions) simulation.redefine(id, character);
    for (const Write& write : writes) {
        const Character* character = simulation.character(write.id);
        if (character == nullptr || *character != write.character) continue;
        std::memcpy(&simulation.game_state(write.id)[write.offset], write.bytes.data(), write.size);
    }
    for (const auto& [id, command] : commands) simulation.set_command(id, command);
    for (const auto& [change, id] : changes) simulation.queue(id, change);
    if (data.world) apply_moves(*this, *data.world, data.now, movers);
}

}  // namespace lope
