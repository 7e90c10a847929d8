#pragma once

#include <lope/character/character.hpp>
#include <lope/matching/database.hpp>

#include <functional>
#include <string_view>
#include <vector>

// The fixed course that motion matching is steered round: starts, stops, turns of 90 and 180 degrees, and a
// figure of eight. The stick is at rest or all the way over, and moves in no time.
namespace lope::bench {

inline constexpr float course_dt = 1.0F / 60;

struct CourseLeg {
    std::string_view name;
    float seconds = 0;
    /// Degrees to the left: at once as the leg begins, and evenly along it.
    float turn = 0;
    float curve = 0;
    bool moves = true;
};

std::span<const CourseLeg> course_legs();

struct CourseTick {
    std::size_t leg = 0;
    /// m/s: the stick times the character's speed.
    Vector3f wished_velocity = Vector3f::Zero();
    ConstState state = {};
    const TickScene& scene;
};

/// Takes a character of matching.graph.json round, on a level floor. `each` is called after each tick.
void run_course(const Character& character, bool running, Trace* trace,
                const std::function<void(const CourseTick&)>& each);

struct CourseSearch {
    /// The frame that was playing is the filter's.
    Trajectory trajectory;
    MatchingQuery query;
    MatchingFilter filter;
};

/// Every search that the default matcher makes on the course, walking and running, in both modes.
std::vector<CourseSearch> course_searches(const MatchingDatabase& database);

}  // namespace lope::bench
