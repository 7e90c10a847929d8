#pragma once

#include "motion/runner.hpp"

#include <cmath>

namespace lope::test {

/// A graph given as text, whose character stands on a wide floor through the origin, with surface id 3.
struct Stage : Runner {
    explicit Stage(std::string_view json, float rate = 60, const Quaternionf& tilt = Quaternionf::Identity())
        : Runner(must(parse_graph(json, "test"))) {
        dt = 1 / rate;
        must(world.add(Shape::box({200, 1, 200}),
                       {.surface = 3, .pose = {rotate(tilt, {0, -0.5F, 0}), tilt}}));
        for (int i = 0; i < 10; ++i) controller.move(body, {}, {.world = world});
        REQUIRE(body.grounded);
    }

    void add_box(ColliderId id, const Vector3f& size, const Vector3f& centre) {
        must(world.add(Shape::box(size), {.id = id, .pose = {centre}}));
    }

    /// The graph's events gather in `raised`.
    void play(float seconds, const Command& command = {}) {
        for (long i = std::lround(seconds / dt); i > 0; --i) {
            move(command);
            for (const Event& event : events.events()) {
                if (event.type != events::motion_state) raised.push_back(event);
            }
        }
    }

    float number(Key name) { return get_float(values(), find(name)); }

    std::vector<Event> raised;
};

}  // namespace lope::test
