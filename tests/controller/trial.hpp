#pragma once

#include "controller/rig.hpp"

#include <cmath>

namespace lope::test {

/// One way to play a scene that runs along +X.
struct Variant {
    int rate;
    float radius;
    float step;
    float slope_degrees;
    float speed;
    /// Degrees between the walk and +X.
    float approach;
};

inline std::vector<Variant> variants() {
    std::vector<Variant> list{{60, 0.3F, 0.35F, 45, 4, 0},
                              {30, 0.2F, 0.5F, 50, 9, 25},
                              {144, 0.5F, 0.25F, 35, 1.5F, -40},
                              {50, 0.4F, 0, 60, 6, 10},
                              {120, 0.25F, 0.3F, 30, 0.8F, 0},
                              {30, 0.35F, 0.4F, 45, 2, 60},
                              {32, 0.443F, 0.135F, 31.2F, 5.223F, 37.665F},
                              {125, 0.244272F, 0.387356F, 42.5215F, 6.54111F, -18.2772F},
                              {111, 0.1662F, 0.379858F, 49.6297F, 0.81677F, -44.4277F},
                              {121, 0.16438F, 0.539999F, 58.0462F, 9.10573F, 33.851F}};
    Dice dice(1);
    for (int i = 0; i < extra_seeds(); ++i) {
        list.push_back({static_cast<int>(dice.between(30, 145)), dice.between(0.15F, 0.6F),
                        dice.between(0.1F, 0.6F), dice.between(30, 60), dice.between(0.7F, 10),
                        dice.between(-60, 60)});
    }
    return list;
}

inline std::ostream& operator<<(std::ostream& out, const Variant& v) {
    return out << v.rate << " Hz, radius " << v.radius << ", step " << v.step << ", slope " << v.slope_degrees
               << ", speed " << v.speed << ", approach " << v.approach;
}

/// Each variant has a heading and a place of its own.
struct Trial : Rig {
    explicit Trial(const Variant& variant)
        : Rig(variant.rate, {.radius = variant.radius,
                             .step_height = variant.step,
                             .max_slope = variant.slope_degrees * degree}),
          wish(rotate(axis_angle({0, 1, 0}, variant.approach * degree), {variant.speed, 0, 0})) {
        origin = {Vector3f(3, 0.5F, -2) * variant.approach, axis_angle({0, 1, 0}, variant.speed - 4)};
    }

    struct Crossing {
        int airborne = 0;
        /// The least share of the wished move made in a tick.
        float slowest = 1;
    };

    /// Walks for as long as `metres` along X would take on open ground.
    Crossing cross(float metres) {
        walk(metres > 0 ? wish : Vector3f(-wish));
        Crossing result;
        for (int left = ticks_in(std::abs(metres) / wish.x()); left > 0; --left) {
            step();
            result.airborne += state.grounded ? 0 : 1;
            result.slowest = std::min(result.slowest, dot(state.velocity, input.velocity) / dot(wish, wish));
        }
        return result;
    }

    void cross_freely(float metres) {
        const Crossing crossing = cross(metres);
        CAPTURE(metres);
        CHECK(crossing.airborne == 0);
        CHECK(crossing.slowest > 0.97F);
    }

    /// The farthest that it gets from where it is in half a second.
    float drift() {
        const Vector3f start = state.position;
        float most = 0;
        for (int left = rate / 2; left > 0; --left) {
            step();
            most = std::max(most, distance(state.position, start));
        }
        return most;
    }

    Vector3f wish;
};

inline float tan_of(float degrees) {
    return std::tan(degrees * degree);
}

}  // namespace lope::test
