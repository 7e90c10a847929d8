#pragma once

#include <lope/character/character.hpp>
#include <lope/matching/database.hpp>
#include <lope/pose/feet.hpp>

#include <array>
#include <filesystem>
#include <vector>

// Final poses, one for each tick, and what can be told from them alone.
namespace lope::bench {

struct Shot {
    /// Of each joint, in the world.
    std::vector<Vector3f> positions;
    /// Of each joint, in its parent's space; a root's is the world.
    std::vector<Quaternionf> rotations;
    /// On the course: the leg, the capsule, and what the stick asked of it.
    std::size_t leg = 0;
    Vector3f capsule = Vector3f::Zero();
    Vector3f velocity = Vector3f::Zero();
    Vector3f wished_velocity = Vector3f::Zero();
};

using Film = std::vector<Shot>;

/// What a CharacterView shows on the course, with its usual feet unless others are given.
Film film_course(const Character& character, bool running, Trace* trace, std::optional<FootRig> feet = {});
/// Each stretch of the clips that is not excluded, played by its root motion with nothing done to it.
/// With a tag, only those that have it.
std::vector<Film> film_source(const MatchingDatabase& database, std::string_view tag = {});

/// Judges planting from a toe's height and vertical speed. It knows nothing of contacts or locks.
class Toes {
public:
    /// m above where the toe joint is in the reference pose, and m/s.
    static constexpr float planted_height = 0.02F;
    static constexpr float planted_rise = 0.1F;
    /// m. A second height, over which the feet's clearance lifts no toe.
    static constexpr float low_height = 0.05F;

    explicit Toes(const Model& model);

    const Vector3f& position(const Shot& shot, std::size_t side) const {
        return shot.positions[joints_[side]];
    }
    /// Whether it is planted from one shot to the next, and its speed over the ground meanwhile.
    bool is_planted(const Shot& before, const Shot& after, std::size_t side,
                    float height = planted_height) const;
    float slide(const Shot& before, const Shot& after, std::size_t side) const;

private:
    std::array<std::size_t, 2> joints_ = {};
    std::array<float, 2> standing_ = {};
};

/// Writes a PNG: for each leg of the course, a row with its plan and a strip of poses.
void draw_course(const Film& film, const Model& model, const std::filesystem::path& path);

}  // namespace lope::bench
