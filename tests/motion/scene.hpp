#pragma once

#include <lope/motion/places.hpp>

#include "motion/runner.hpp"

#include <cmath>
#include <string>

namespace lope::test {

inline constexpr float gravity = 9.81F;
inline constexpr Command ahead{.move = {0, Command::full_stick}};
inline constexpr Command astern{.move = {0, -Command::full_stick}};
inline constexpr Command to_the_right{.move = {Command::full_stick, 0}};

/// A character in a small world. Of the three variants, 0 runs at 30 Hz with +Y up, 1 at 60 Hz with up at an
/// odd angle, and 2 at 144 Hz with +Z up. Tests speak in the scene's own axes, in which +Y is always up, +Z
/// ahead, and -X to the right.
struct Scene : Runner, Trace {
    Scene(int variant, MotionGraph motion_graph);
    /// The graph has the state `It`, as given, between `Before`, a move at 6 m/s, and `After`, a free fall.
    /// `Before` goes on to it while the switch `go` is on and `condition` holds, and `It` when it completes.
    Scene(int variant, const std::string& it, const std::string& condition = R"("go")");

    ColliderId block(const Vector3f& low, const Vector3f& high, Collider collider = {});
    /// With its top at y = 0.
    void floor() { block({-100, -1, -100}, {100, 0, 100}); }
    /// Through the origin, and falling towards +Z, from z = `from` to `to` along its face.
    void slope(float angle, float from = -100, float to = 100);
    ColliderId water(const Vector3f& low, const Vector3f& high);
    /// The last collider that was added moves at this velocity from now on, and turns left at `spin` rad/s.
    void set_moving(const Vector3f& velocity, float spin = 0);

    /// In the air, with a level `velocity` as the kinematic one.
    void put(const Vector3f& feet, const Vector3f& velocity = Vector3f::Zero());
    void stand(const Vector3f& feet = Vector3f::Zero());
    void step(const Command& command = {});
    void play(float seconds, const Command& command = {});
    /// Seconds for which it stays in the current state, or in `It` if that is about to begin; at most 10.
    float finish(const Command& command = {});
    /// Why `Before` does not go on to `It`.
    std::string refusal_now(const Command& command = {});

    Vector3f local(const Vector3f& vector) const { return rotate(inverse(tilt), vector); }
    Vector3f feet() const { return local(body.position); }
    /// At the end of the last tick.
    Vector3f velocity() const { return local(body.kinematic_velocity + body.dynamic_velocity); }
    float number(Key name) { return get_float(values(), find(name)); }

    void add(const TraceEntry& entry) override { reason = entry.reason; }

    Quaternionf tilt;
    /// What game code does in the next tick.
    ControllerInput outside;
    float highest = -1e9F;
    float time = 0;
    /// By the graph, in all ticks so far.
    std::size_t allocations = 0;
    /// Each state that was entered, followed by a space.
    std::string visited;
    std::string reason;

private:
    ControllerCache cache_;
    Tick tick_ = 0;
    ColliderId last_ = 0;
    ColliderId mover_ = no_collider;
    Transform mover_start_;
    Vector3f mover_velocity_ = Vector3f::Zero();
    float mover_spin_ = 0;
    float mover_time_ = 0;
};

}  // namespace lope::test
