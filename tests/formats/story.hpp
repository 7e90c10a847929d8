#pragma once

#include <lope/collision/world.hpp>
#include <lope/simulation/snapshot.hpp>

#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <vector>

// What the stored snapshots, packets and replays are of. The fuzz targets start from it too.
//
//   1  a walker with a full purse, and its ragdoll's hits attached, falls from (1, 30, 3), under a gravity of
//   10 2  a walker stands at (-5, 0, 0), and from tick 10 walks along +Z at 1 m/s: 2, halved by "slow" 3  the
//   athlete rides a lift at (20, 0, 0), which rises at 0.5 m/s 4  a walker comes at tick 20, at (5, 0, 0),
//   and is told to play "match"
//
// The origin shifts by 100 m along X before tick 40. The last tick queues a push of 5 m/s upwards for 2.
namespace lope::story {

using Bytes = std::vector<std::byte>;

/// Ends the program if there is no value.
template <typename T>
T need(Result<T> result) {
    if (result) return *std::move(result);
    std::cerr << to_string(result.errors()) << '\n';
    std::abort();
}

enum class Metal : std::uint8_t { copper, silver, gold };

/// A game's state, with a field of every type.
struct Purse {
    Transform hidden_at;
    std::uint64_t serial = 0;
    Vector2f size = Vector2f::Zero();
    float weight = 0;
    std::int32_t debt = 0;
    std::uint32_t savings = 0;
    Key owner;
    std::array<std::int16_t, 2> tallies{};
    std::uint16_t coins = 0;
    std::int8_t luck = 0;
    std::uint8_t keys = 0;
    Metal metal = Metal::copper;
    bool is_open = false;

    static const FieldTable& fields();
};

inline constexpr ColliderId lift = 1;

/// The walker, with a Purse, and the athlete.
std::vector<Character> load_cast(const std::filesystem::path& folder);
/// Its place in a ragdoll's set of attached modules.
std::uint32_t module_bit(const Character& character, std::string_view name);
World make_world();

struct Telling {
    Bytes replay;
    /// One after each tick.
    std::vector<Snapshot> snapshots;
};

/// A cast of only the walker leaves the athlete out.
Telling tell(std::span<const Character> cast, Tick ticks);

}  // namespace lope::story
