#pragma once

#include <lope/controller/processor.hpp>

#include "controller/crowd_grid.hpp"
#include "controller/planes.hpp"
#include "controller/position.hpp"
#include "controller/surroundings.hpp"

// Where a capsule ends up. All here is in the character's frame, where +Y is up.
//
// A move is made in steps so short that the skin of a capsule that is clear at both ends keeps the capsule
// itself clear all the way. Each step tests where it would like to be, takes the deepest contact there as a
// plane, finds the nearest point that all planes so far allow, and tests again.
namespace lope {

/// Metres that a grounded capsule rests above contact, so that rounding never makes the ground an overlap.
inline constexpr float hover = 3e-4F;
/// The share of its skin that a capsule gives up before it is crushed.
inline constexpr float most_skin_lost = 0.95F;
/// The most contacts that one step takes before it gives up.
inline constexpr int most_rounds = 10;

/// What a character is standing on, or was last.
struct Foothold {
    Support support = Support::none;
    ColliderId collider = no_collider;
    Vector3f point;
    Vector3f normal;
    Vector3f face;
    /// The height that steps are measured from.
    float base = 0;
};

/// The walls and ceilings met in a tick: the last contact with each side of each collider.
struct Touches {
    static constexpr std::size_t capacity = 12;

    struct Entry {
        ColliderId collider;
        Vector3f point;
        Vector3f normal;
    };

    Entry list[capacity];
    std::size_t size = 0;
    bool overflow = false;

    void add(ColliderId collider, const Vector3f& point, const Vector3f& normal);
    const Entry* begin() const { return list; }
    const Entry* end() const { return list + size; }
};

struct Solver {
    Solver(Surroundings& surroundings, const TickScene& move) : world(surroundings), scene(move) {}

    Surroundings& world;
    const TickScene& scene;

    /// Its radius includes the skin.
    Upright capsule;
    float skin = 0;
    /// How much more of the skin it may give up in this tick. The next could not fit where it had lost more.
    float spare_skin = 0;
    /// The longest step.
    float stride = 0;
    float step_height = 0;
    /// The cosine and the tangent of the steepest ground.
    float walkable = 0;
    float steepest = 0;
    bool snap = true;
    bool flies = false;
    /// Whether any collider in reach moves in this tick.
    bool movers = false;
    /// Whether it has just been put here, and so may go far to get out of something.
    bool placed = false;
    bool was_crushed = false;

    Foothold footing;
    /// Walls and floors take away the parts that go into them.
    Vector3f kinematic;
    Vector3f dynamic;
    /// Where the fences are measured from: the start, plus all that carried it.
    Vector3f anchor;
    Fences fences;

    // What happened.
    Touches touches;
    /// The part of the move that only undid overlaps.
    Vector3f recovered = Vector3f::Zero();
    /// The part of the rise that slopes do not account for.
    float stair_rise = 0;
    bool landed = false;
    float landing_speed = 0;
    /// Set if there was nowhere to go.
    Contact crusher;

    bool grounded() const { return footing.support != Support::none; }
    Upright at(const Vector3f& centre) const { return {centre, capsule.span, capsule.radius}; }
};

/// The planes of one step, as limits on its displacement: first the fences, then one for each contact.
struct Constraints {
    struct Source {
        Fence* fence;  ///< Null for a contact.
        Touches::Entry touch;
        bool curved;
    };

    Planes planes;
    Source sources[Planes::capacity];

    void add(const Vector3f& normal, float offset, const Contact& contact);
    bool holds(std::size_t index, const Vector3f& move) const { return planes.slack(index, move) < 1e-3F; }
};

/// Adds the fences for a step that starts at `from`, as upright planes if `level`.
void add_fences(Solver& solver, const Vector3f& from, bool level, Constraints& constraints);
/// Records the planes that hold a finished step, and takes from the velocities what goes into them.
void meet(Solver& solver, const Constraints& constraints, const Vector3f& move, bool kinematic, bool dynamic);

/// One step along the ground. `carry` is what the ground does, and `move` is level.
void walk(Solver& solver, const Vector3f& carry, const Vector3f& move);
/// Stands it on the ground that it has just met. False if that gives no footing after all.
bool stand_here(Solver& solver, const Contact& ground);

/// One step through the air. `steer` is the level part that input drives, and `rest` is all else.
void fly(Solver& solver, const Vector3f& carry, const Vector3f& steer, const Vector3f& rest);
/// Sinks by up to `depth` into a wedge. False, with nothing changed, if none holds it.
bool settle_in_wedge(Solver& solver, const Vector3f& down, float depth);

/// Gets out of whatever it overlaps, or finds that it is crushed. False if it overlapped nothing.
bool recover(Solver& solver);

enum class Recovery : std::uint8_t { needless, done, undone };
/// As `recover`, for a capsule that the ground has just carried. If that would leave it pressed into what
/// stands still, nothing changes, and the caller must take the carry back.
Recovery recover_from_carry(Solver& solver, const Vector3f& carry);
/// Whether something reaches through its skin, as after a belt has carried it against a wall.
bool is_sunk(Solver& solver);
/// The least move, of at most `limit`, that leaves a capsule clear.
std::optional<Vector3f> find_room(Solver& solver, const Upright& capsule, float limit);

/// Reports a decision to the debug sink, which must be there.
void explain(const Solver& solver, const char* what, const Contact& contact);
void explain_step(const Solver& solver, const Vector3f& from, const Vector3f& wished);

static inline void trace(const Solver& solver, const char* what, const Contact& contact) {
    if (solver.scene.debug) explain(solver, what, contact);
}

}  // namespace lope
