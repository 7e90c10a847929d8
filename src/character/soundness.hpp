#pragma once

#include <lope/animation/state_machine.hpp>
#include <lope/controller/state.hpp>
#include <lope/ragdoll/rig.hpp>

#include <vector>

// What a block from outside must hold to. Each `fault` gives null or a field's name, and allocates nothing.
namespace lope {

/// Every field is finite and within its table's range. The others rely on this.
const char* layout_fault(const StateLayout& layout, ConstState state);
const char* body_fault(const ControllerState& body);
const char* trajectory_fault(const StateLayout& layout, ConstState state);
const char* animation_fault(const StateMachine& machine, ConstState state);
const char* ragdoll_fault(const Rig& rig, ConstState state);

/// A layout's ranges, worked out once, since every state in every packet is checked.
class BlockRanges {
public:
    BlockRanges() = default;
    /// The trajectory's part of the block is `trajectory_size` bytes from `trajectory_at`.
    BlockRanges(const StateLayout& layout, std::size_t trajectory_at, std::size_t trajectory_size);

    /// True only if neither `layout_fault` nor `trajectory_fault` would find anything.
    bool hold(ConstState state) const;

private:
    void add(const FieldTable& table, std::uint32_t base, bool is_trajectory);

    /// For each word of the block, in an order of bit patterns that is the floats' own.
    std::vector<std::int32_t> least_;
    std::vector<std::int32_t> most_;
    /// The offsets of the quaternions, and the integers and choices that have ranges.
    std::vector<std::uint32_t> rotations_;
    std::vector<Field> others_;
};

/// Why a game's own structs could not roll back or travel.
Errors check_game(const StateLayout& game);

}  // namespace lope
