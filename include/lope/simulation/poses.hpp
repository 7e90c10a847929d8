#pragma once

#include <lope/core/api.hpp>
#include <lope/simulation/simulation.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace lope {

/// How many ticks lie between one character's poses, by default: 1 below 50 characters, 2 below 100, 4 below
/// 150, and 6 from there.
LOPE_API std::uint32_t pose_interval(std::size_t characters);

/// The local poses of a simulation's characters, each evaluated in every nth tick, and an equal share of them
/// in each. No tick reads them, so times, weights and events go on as ever. Between updates, any number of
/// threads may read it.
class Poses {
public:
    /// With no interval, it takes `pose_interval`'s. Zero counts as 1.
    explicit Poses(std::optional<std::uint32_t> interval = {}) : interval_(interval) {}

    /// Call it after a tick. It poses those whose turn it is, and any that are new or overdue, and returns
    /// how many. It allocates only when characters have come or gone.
    LOPE_API std::size_t update(const Simulation& simulation, JobSystem* jobs = nullptr);

    /// The latest, until the next `update`. Empty for an unknown id, or a character with no model.
    LOPE_API std::span<const JointTransform> pose(CharacterId id) const;
    /// The tick that it is exact for.
    LOPE_API std::optional<Tick> tick(CharacterId id) const;

private:
    struct Entry {
        CharacterId id = 0;
        Character character;
        std::optional<Tick> tick;
        std::vector<JointTransform> pose;
    };

    void follow(const Simulation& simulation);
    const Entry* find(CharacterId id) const;

    std::optional<std::uint32_t> interval_;
    std::vector<Entry> entries_;
    std::vector<std::size_t> due_;
    /// Room for each piece of work to pose one character in.
    std::vector<JointTransform> scratch_;
    std::size_t most_memory_ = 0;
};

}  // namespace lope
