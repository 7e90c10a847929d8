#include "tour/steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope::sandbox::steps {
namespace {

constexpr float terrace = 2;
constexpr float globe_radius = 5;

/// Goes to the start of the lane at `x`, and sets off along it.
void enter_lane(Visit& visit, float x) {
    visit.restart();
    if (x != 0) visit.walk_to(x, 0);
    visit.face(0);
    visit.hold({SDL_SCANCODE_W});
}

/// Runs past `z`, and returns where it let go of the keys.
float run_out(Visit& visit, float z) {
    visit.hold({SDL_SCANCODE_W, SDL_SCANCODE_LSHIFT});
    visit.await("the end of its run-up", 4, [&] { return visit.feet().z() > z; });
    const float from = visit.feet().z();
    visit.release();
    return from;
}

/// The player's feet, and then all the crowd's.
std::vector<Vector3f> everyone(const Game& game) {
    std::vector<Vector3f> feet{game.body().position};
    for (const Person& person : game.people()->shown())
        feet.push_back(game.people()->character().body(game.simulation().state(person.id)).position);
    return feet;
}

/// Between any two that are less than a metre apart along X.
float least_gap(std::vector<Vector3f> feet) {
    std::ranges::sort(feet, {}, [](const Vector3f& point) { return point.x(); });
    float least = 1;
    for (auto one = feet.begin(); one != feet.end(); ++one) {
        for (auto other = one + 1; other != feet.end() && other->x() - one->x() < least; ++other)
            least = std::min(least, std::hypot(other->x() - one->x(), other->z() - one->z()));
    }
    return least;
}

Vector3f globe_centre(Visit& visit) {
    const Game& game = visit.game();
    return game.level().stations[*game.station()].start.position - globe_radius * Vector3f::UnitY();
}

}  // namespace

void slopes(Visit& visit) {
    float x = -6;
    for (const int angle : {10, 20, 30, 40}) {
        enter_lane(visit, x);
        visit.hold({SDL_SCANCODE_LSHIFT});
        visit.await("the middle of the ramp", 5, [&] { return visit.feet().y() > terrace / 2; });
        const float climb = running_speed * tan(static_cast<float>(angle) * degree);
        visit.expect(fmt::format("climbs {} degrees at", angle), visit.body().velocity.y(), climb, 0.03F,
                     "m/s");
        if (angle == 20) visit.photograph(40, -13, 8.5F);
        visit.await("the terrace", 3, [&] { return visit.feet().y() > terrace; });
        x += 3;
    }
    enter_lane(visit, x);
    visit.hold({SDL_SCANCODE_LSHIFT}, 4);
    // The capsule's bottom sphere meets the ramp a little short of its foot.
    const float foot = 14 - terrace / tan(55 * degree);
    visit.expect("55 stops it at z =", visit.feet().z(), foot - 0.31F * tan(55 * degree / 2), 0.05F, "m");
}

void stairs(Visit& visit) {
    for (const auto& [x, count] : {std::pair(0.0F, 12), {-3.0F, 8}, {3.0F, 6}}) {
        enter_lane(visit, x);
        visit.await("the first step", 4, [&] { return visit.feet().z() > 2.5F; });
        const float from = visit.feet().z();
        visit.wait(1.8F);
        if (count == 12) visit.photograph(-62, -8, 5.5F);
        visit.wait(2);
        const std::string flight = fmt::format("{} steps", count);
        visit.expect(flight + " up to", visit.feet().y(), terrace, 0.02F, "m");
        visit.expect("at", (visit.feet().z() - from) / 3.8F, walking_speed, 0.03F, "m/s");
        visit.expect("with no hop", visit.air_time() == 0);
    }
}

void ice(Visit& visit) {
    constexpr float friction = 18;
    constexpr float grip = 0.08F;
    constexpr float stop = running_speed * running_speed / (2 * friction);
    float from = run_out(visit, 3);
    visit.wait(1);
    visit.expect("stops on paving in", visit.feet().z() - from, stop, 0.12F, "m");
    from = run_out(visit, 7);
    visit.wait(1);
    visit.photograph(-140, -14, 7);
    visit.wait(3);
    visit.expect("on ice in", visit.feet().z() - from, stop / grip, 0.2F, "m");
}

void crowd(Visit& visit) {
    const std::vector<Vector3f> before = everyone(visit.game());
    visit.expect("there are 200", before.size() == 200 + 1);
    float least = 1;
    visit.hold({SDL_SCANCODE_W});
    for (int look = 0; look < 60; ++look) {
        visit.wait(0.1F);
        least = std::min(least, least_gap(everyone(visit.game())));
    }
    visit.photograph(-20, -12, 9);

    const std::vector<Vector3f> after = everyone(visit.game());
    int moved = 0;
    for (std::size_t index = 1; index < std::min(before.size(), after.size()); ++index)
        moved += length(Vector3f(after[index] - before[index])) > 1 ? 1 : 0;
    // The rest were already where they wanted to be, or are in each other's way.
    visit.expect(fmt::format("nine in ten have walked a metre ({})", moved), moved >= 180);
    visit.expect("the nearest two come within", least, 2 * visit.body().radius, 0.03F, "m");
}

void planet(Visit& visit) {
    const Vector3f centre = globe_centre(visit);
    const Vector3f start = visit.feet();
    // What keeps the running speed is the middle of the capsule's bottom sphere. The start costs a little.
    const float half_lap = pi * (globe_radius + 0.31F) / running_speed;
    constexpr float getting_going = running_speed / (2 * 14);
    visit.hold({SDL_SCANCODE_W, SDL_SCANCODE_LSHIFT}, getting_going + half_lap / 5);
    visit.photograph(-68, -20, 13);
    visit.wait(half_lap * 4 / 5);
    visit.expect("half way, up has y =", up_direction(visit.body()).y(), -1, 0.01F, "");
    visit.expect("and the feet are under the centre by", centre.y() - visit.feet().y(), globe_radius, 0.03F,
                 "m");
    visit.wait(half_lap);
    visit.expect("a lap misses the start by", length(Vector3f(visit.feet() - start)), 0, 0.3F, "m");
    visit.expect("it never left the ground", visit.air_time() == 0);
}

/// Leaves by the menu while it is upside down, and comes back on foot.
void planet_and_back(Visit& visit) {
    const Vector3f centre = globe_centre(visit);
    visit.hold({SDL_SCANCODE_W, SDL_SCANCODE_LSHIFT}, 2);
    // A step off the road leaves its frame twisted, once it is upright again.
    visit.hold({SDL_SCANCODE_D}, 0.12F);
    visit.press(SDL_SCANCODE_D, false);
    visit.await("the underside", 4, [&] { return up_direction(visit.body()).y() < -0.9F; });
    visit.release();
    visit.game().go_to_station(0);
    visit.settle();
    const Start& start = visit.game().level().stations.front().start;
    const Vector3f look = rotate(look_rotation(visit.body()), Vector3f::UnitZ());
    visit.expect("at the next station, up has y =", up_direction(visit.body()).y(), 1, 1e-4F, "");
    visit.expect("it misses the start by", length(Vector3f(visit.body().position - start.position)), 0, 0.1F,
                 "m");
    visit.expect("and its yaw by", wrap_angle(atan2(look.x(), look.z()) - start.yaw) / degree, 0, 1,
                 "degrees");

    visit.hold({SDL_SCANCODE_LSHIFT});
    visit.walk_to(0, 0);
    visit.hold({SDL_SCANCODE_SPACE}, 0.5F);
    visit.release_and_land();
    visit.expect("a jump from the dais lands it", length(Vector3f(visit.body().position - centre)),
                 globe_radius, 0.03F, "m from the centre");
}

}  // namespace lope::sandbox::steps
