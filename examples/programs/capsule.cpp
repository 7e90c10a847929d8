// A capsule alone: no graph, no animation and no files. It walks up a step, and stops at a wall.
#include <lope/collision/world.hpp>
#include <lope/controller/controller.hpp>

#include <cmath>
#include <cstdio>

int main() {
    lope::World world;
    const auto add_box = [&](const lope::Vector3f& size, const lope::Vector3f& centre, lope::ColliderId id) {
        return world.add(lope::Shape::box(size), {.id = id, .pose = {centre}});
    };
    // A floor; a step 0.25 m high from z = 2; and a wall from z = 5.
    if (!add_box({20, 1, 20}, {0, -0.5F, 0}, 1) || !add_box({4, 0.25F, 4}, {0, 0.125F, 4}, 2) ||
        !add_box({4, 3, 1}, {0, 1.5F, 5.5F}, 3)) {
        return 1;
    }

    const auto controller = lope::Controller::create({.radius = 0.3F, .height = 1.8F});
    if (!controller) return 1;
    lope::ControllerState body = controller->spawn({0, 0.01F, 0});
    for (int tick = 0; tick < 240; ++tick) controller->move(body, {.velocity = {0, 0, 2}}, {.world = world});

    const lope::Vector3f& feet = body.position;
    std::printf("its feet are %.2f m up and %.2f m on\n", feet.y(), feet.z());
    // On the step, and a radius short of the wall, with a skin of 1 cm from each.
    const bool is_there = std::abs(feet.y() - 0.26F) < 0.005F && std::abs(feet.z() - 4.69F) < 0.005F;
    return is_there && body.grounded && body.hit_wall ? 0 : 1;
}
