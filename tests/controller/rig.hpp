#pragma once

#include <lope/collision/world.hpp>
#include <lope/controller/controller.hpp>

#include "support/test.hpp"

#include <array>
#include <random>
#include <string>
#include <vector>

namespace lope::test {

/// A World, beside a copy of its geometry in double precision that shares no code with it.
class Scene {
public:
    /// Triangles, or a ball, in the collider's own space.
    struct Body {
        Shape shape;
        Collider collider;
        std::vector<double> corners;  ///< Nine numbers a triangle.
        double radius = 0;
        bool convex = false;
        /// Whether the character under test is meant to be blocked by it.
        bool blocks = true;
        Transform before;
        /// Its pose when it took on its velocity and spin, and the seconds since.
        Transform start;
        double time = 0;
        bool moves = false;
        Vector3f velocity = Vector3f::Zero();
        Vector3f spin = Vector3f::Zero();
    };

    explicit Scene(int tick_rate) : rate(tick_rate), dt(1.0F / static_cast<float>(tick_rate)) {}

    // Ids count from zero. Poses are relative to `origin`.
    ColliderId box(const Vector3f& size, const Collider& collider);
    ColliderId sphere(float radius, const Collider& collider);
    /// The hull of points at these distances along both ways of each axis.
    ColliderId diamond(const Vector3f& reach, const Collider& collider);
    ColliderId mesh(const TriangleMesh& mesh, const Collider& collider = {});
    ColliderId field(const HeightField& field, const Collider& collider);
    /// A box between two corners.
    ColliderId block(const Vector3f& low, const Vector3f& high, Collider collider = {});
    /// A block 200 m across whose top is at height zero.
    ColliderId floor(const Collider& collider = {});
    /// A sheet through a line of (x, y) points, from -`half_width` to `half_width` along Z.
    ColliderId profile(const std::vector<Vector2f>& line, float half_width = 30);

    void set_motion(ColliderId id, const Vector3f& velocity, const Vector3f& spin = Vector3f::Zero());
    /// Starts the next tick, and moves the colliders.
    void advance();
    int ticks_in(float seconds) const;

    /// From the capsule to the nearest blocking surface, up to 0.2 m. Negative inside.
    double gap(const ControllerState& state) const;
    /// What is wrong with a tick that went from one state to another; empty if nothing is.
    std::string fault(const ControllerState& before, const ControllerState& after) const;

    int rate;
    float dt;
    Tick tick = 0;
    Transform origin;
    World world;
    std::vector<Body> bodies;

private:
    ColliderId add(const Result<Shape>& shape, Collider collider, const TriangleMesh& surface, bool convex);
};

/// One character in a scene. Each tick must leave it finite, no more than 1 cm inside anything, and on the
/// same side of every surface.
class Rig : public Scene {
public:
    explicit Rig(int tick_rate = 60, const ControllerSettings& settings = {});

    void spawn(const Vector3f& feet);
    /// Spawns it just above `feet`, waits until it stands, and forgets the events of that.
    void stand(const Vector3f& feet = Vector3f::Zero());
    /// Takes a velocity at once, given relative to `origin`.
    void walk(const Vector3f& velocity);
    /// The inputs that are commands, such as `jump`, last for one tick.
    void step();
    void run(float seconds);
    /// Ends the test, with the controller's own account of the last tick.
    void fail(const std::string& why) const;

    /// Relative to `origin`.
    Vector3f feet() const;
    std::vector<Event> logged(Key type) const;

    Controller controller;
    ControllerState state;
    ControllerInput input;
    ControllerCache cache;
    Filter filter;
    std::vector<const Processor*> processors;
    /// Off while it is meant to be inside something.
    bool judged = true;
    MoveReport report;
    std::vector<Event> log;

private:
    std::array<Event, 48> storage_;
    ControllerState before_;
    ControllerInput last_input_;
};

/// The same numbers on every standard library.
class Dice {
public:
    explicit Dice(int seed) : engine_(static_cast<std::uint32_t>(seed)) {}

    float between(float low, float high);
    bool chance(float share) { return between(0, 1) < share; }
    /// Each part is within `reach` of zero.
    Vector3f vector(float reach) {
        return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }

private:
    std::mt19937 engine_;
};

/// How many random cases to add to the fixed ones: LOPE_EXTRA_SEEDS, or none.
int extra_seeds();

inline Collider at(const Vector3f& position, const Quaternionf& rotation = Quaternionf::Identity()) {
    return {.pose = {position, rotation}};
}

TriangleMesh mesh_of(const HeightField& field);
std::uint64_t hash_of(const ControllerState& state);
std::string to_text(const Vector3f& vector);

}  // namespace lope::test
