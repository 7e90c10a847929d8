#pragma once

#include <lope/core/api.hpp>
#include <lope/core/axes.hpp>
#include <lope/core/key.hpp>
#include <lope/core/math.hpp>

#include <array>
#include <cstdint>
#include <span>

/// The one interface through which Lope asks about the world. `World` implements it; a host with its own
/// physics answers one question, "what is in this box?", and Lope does all the geometry.
namespace lope {

/// The host's number for a collider. It is the same on every machine.
using ColliderId = std::uint32_t;
inline constexpr ColliderId no_collider = ~ColliderId{0};

/// Three indices into a list of vertices.
using Triangle = std::array<std::uint32_t, 3>;

/// A box along the axes.
struct Aabb {
    Vector3f min = Vector3f::Zero();
    Vector3f max = Vector3f::Zero();
};

/// The same box in another engine's space. Its two corners cannot be converted one by one, since an axis may
/// turn round.
LOPE_API Aabb convert(const AxisConverter& converter, const Aabb& box);

class Processor;

/// What Lope needs to know of a collider besides its shape.
struct Collider {
    ColliderId id = 0;
    /// A bit for each layer that it is on.
    std::uint32_t layers = 1;
    /// The game's own number for what it is made of. Ground reports and hits carry it. By default, motion
    /// states take 100 to 102 for water, ladders and pads, and a Selector can pick only those below 2^31.
    std::uint32_t surface = 0;
    /// In kg. Above zero it is a dynamic body, which characters push through `events::push`.
    float mass = 0;
    /// Where it is at the end of the tick.
    Transform pose{};
    /// A trigger blocks nothing and is never ground. Characters report entering and leaving it.
    bool trigger = false;
    /// Acts on the characters that touch it or are inside it. The host owns it.
    const Processor* processor = nullptr;
};

/// How a collider moves in the tick being simulated.
struct ColliderMotion {
    /// Where it was when the tick began.
    Transform from{};
    /// Around its shape, in its own space.
    Aabb bounds{};
};

/// A box, and all that it passes through when it is moved by `sweep`.
struct Region {
    Aabb box{};
    Vector3f sweep = Vector3f::Zero();
};

/// The box around the whole of a region.
LOPE_API Aabb bounds_of(const Region& region);
/// The box, in world space, around all that a moving collider passes through in the tick.
LOPE_API Aabb bounds_of(const Collider& collider, const ColliderMotion& motion);

/// Takes the shapes that a world finds, in metres and in their collider's own space. Lope supplies it for one
/// call of `gather`, and copies what it needs.
class ShapeSink {
public:
    /// Starts a collider, once; `motion` is null if it stands still in this tick. False means that its shapes
    /// are not wanted.
    virtual bool begin(const Collider& collider, const ColliderMotion* motion) = 0;
    /// What the query covers of the current collider, in that collider's space.
    virtual Region local_region() const = 0;

    /// Blocks from both sides.
    virtual void add_triangle(const Vector3f& a, const Vector3f& b, const Vector3f& c) = 0;
    /// Solid. `a` and `b` are the centres of its ends, and are equal for a sphere.
    virtual void add_capsule(const Vector3f& a, const Vector3f& b, float radius) = 0;
    /// Solid. `place` is where its centre and axes are.
    virtual void add_box(const Transform& place, const Vector3f& half_size) = 0;
    /// Solid and convex, with its triangles anticlockwise from outside.
    virtual void add_hull(std::span<const Vector3f> vertices, std::span<const Triangle> triangles) = 0;

protected:
    ~ShapeSink() = default;
};

/// Both functions are called from any number of threads at once, and have no side effects.
class CollisionWorld {
public:
    virtual ~CollisionWorld() = default;

    /// Gives `sink` every collider that touches `region`, in any order: for one that moves in `tick`, that
    /// means that its `bounds_of` does. More than that is fine, and changes no result.
    virtual void gather(const Region& region, Tick tick, ShapeSink& sink) const = 0;

    /// Lets a ControllerCache keep what it gathered: while this number stays the same, so does all in
    /// `bounds`. Zero, always a safe answer, means "gather again".
    virtual std::uint64_t revision(const Aabb& /*bounds*/, Tick /*tick*/) const { return 0; }
};

/// A game's own rule for which colliders count. It must depend only on things that roll back, and
/// may be called from any thread.
class ColliderFilter {
public:
    virtual ~ColliderFilter() = default;
    virtual bool accepts(const Collider& collider) const = 0;
};

/// Which colliders a query or a character sees: those that pass all three tests. The caller owns what it
/// points to.
struct Filter {
    std::uint32_t layers = ~0U;
    std::span<const ColliderId> ignore{};
    const ColliderFilter* custom = nullptr;

    LOPE_API bool accepts(const Collider& collider) const;
};

}  // namespace lope
