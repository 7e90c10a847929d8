#pragma once

#include <lope/controller/crowd.hpp>

#include "collision/gatherer.hpp"

#include <vector>

namespace lope {

/// A character as a tick begins.
struct CrowdMember {
    Vector3f middle;
    Vector3f up;
    float half_span = 0;
    /// Its radius and half its skin.
    float reach = 0;
    /// m/s: what its ground gives it, what it achieved besides, and what it is trying for.
    Vector3f carried;
    Vector3f own;
    Vector3f wished;
    float mass = 0;
    CharacterId id = 0;
    std::uint32_t layers = 0;
    std::uint32_t collides_with = 0;
    bool pushes = false;
};

CrowdMember member_of(CharacterId id, const ControllerSettings& settings, const ControllerState& state);

/// How far a character may move towards one neighbour. Both keep to one dividing plane, so they cannot meet.
struct Fence {
    Vector3f normal;  ///< In the frame, away from the neighbour.
    float room;       ///< m.
    float receding;   ///< m/s. The neighbour's speed along the normal.
    CharacterId other;
    bool touching;
    bool met;  ///< Set by the solver.
};

struct Fences {
    static constexpr std::size_t capacity = 12;

    Fence list[capacity];
    std::size_t size = 0;
    /// A move to make besides: out of overlaps, and away from pushers.
    Vector3f shove = Vector3f::Zero();
    bool overflow = false;
};

/// Members hashed by the cell that they are in.
class CrowdGrid {
public:
    explicit CrowdGrid(std::size_t capacity);

    void clear();
    bool add(const CrowdMember& member);
    void build();

    /// The fences that can matter to `me` on a move of `distance`, the tightest first.
    void find_fences(const CrowdMember& me, const LocalFrame& frame, float distance, float dt,
                     Fences& fences) const;

private:
    using Cell = std::array<std::int32_t, 3>;

    struct Entry {
        Vector3f middle;
        Cell cell;
        std::uint32_t member;
    };

    Cell cell_of(const Vector3f& point) const;
    std::size_t bucket_of(const Cell& cell) const;
    template <typename Visit>
    void each_in(const Aabb& box, const Visit& visit) const;

    std::size_t capacity_;
    std::vector<CrowdMember> members_;
    std::vector<Entry> entries_;
    /// Where each bucket's entries begin.
    std::vector<std::uint32_t> starts_;
    std::size_t bucket_mask_ = 0;
    /// The most that any member reaches from its middle, along each axis.
    Vector3f extent_ = Vector3f::Zero();
    /// Cells to the metre along each axis. A usual search covers two each way.
    Vector3d density_ = Vector3d::Ones();
};

}  // namespace lope
