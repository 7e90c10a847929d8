#pragma once

#include <lope/collision/collision_world.hpp>

#include <algorithm>
#include <span>

// The narrow phase. Every shape is reduced to triangles with a radius, in a frame whose Y is the axis of the
// capsule being tested. A result depends on neither the order of the triangles nor any that are out of reach.
namespace lope {

/// Sixteen triangles, a lane each. A sphere or a capsule is a degenerate triangle with a radius.
struct alignas(64) Packet {
    static constexpr std::size_t width = 16;

    float corner[3][3][width];  ///< By corner, then axis.
    float normal[3][width];     ///< Unit and never downward; zero if degenerate.
    float offset[width];        ///< The plane is `dot(normal, point) == offset`.
    float radius[width];
    ColliderId collider[width];
};

/// The most packets that one call to a kernel takes.
inline constexpr std::size_t most_packets = 8;

using Packets = std::span<const Packet>;

/// A capsule along Y.
struct Upright {
    Vector3f centre = Vector3f::Zero();  ///< Of its lower end.
    float span = 0;                      ///< From there to the centre of its upper end.
    float radius = 0;
};

/// Metres. Overlaps shallower than this are rounding, and are not reported.
inline constexpr float touch_tolerance = 5e-5F;

enum class Feature : std::uint8_t {
    face,
    edge,    ///< Or a corner.
    round,   ///< Of a sphere or a capsule.
    inside,  ///< The capsule's axis is through a face, or within a solid.
};

struct Contact {
    static constexpr float nothing = -1e30F;

    /// Of two contacts, the one with the higher rank is kept.
    float rank = nothing;
    /// A depth, a height or a distance, as the kernel says.
    float value = 0;
    Vector3f point = Vector3f::Zero();
    Vector3f normal = Vector3f::Zero();
    /// Of the face, on the side of `normal`. The same as `normal` where there is no face.
    Vector3f face = Vector3f::Zero();
    ColliderId collider = no_collider;
    Feature feature = Feature::face;

    explicit operator bool() const { return rank > nothing; }
};

/// Keeps the higher rank. Ties go to the lower collider, and then by the geometry itself.
void keep_better(Contact& best, const Contact& other);

/// Lowers a capsule from above, at one place.
struct Drop {
    /// Its centre is the lowest that it may come to rest.
    Upright capsule;
    /// It does not rest on anything that it touches above this height...
    float highest_contact = 0;
    /// ...other than a walkable surface that leaves its centre no higher than this.
    float highest_centre = 0;
    /// The least upward part of a walkable normal.
    float walkable = 0;
    /// Passes through all but walkable triangles, whose edges still count.
    bool treads_only = false;
};

/// Values are the height of the lower centre.
struct Landing {
    Contact walkable;
    /// The highest that is not walkable. It can be missing if it is below `walkable`.
    Contact steep;
    /// The height at which what is too high to rest on would stop it. Above that, it overlaps none of those.
    float blocked_below = Contact::nothing;
};

/// All that a query can touch, with room for the rounding in a kernel's own tests.
static inline Aabb reach_of(const Upright& capsule) {
    const float side = capsule.radius + 1e-3F;
    return {capsule.centre - Vector3f::Constant(side),
            capsule.centre + Vector3f(side, side + capsule.span, side)};
}

/// How far the axis reaches above its lowest place, at any height where it may rest.
static inline float column_of(const Drop& drop) {
    const Upright& capsule = drop.capsule;
    return std::max(drop.highest_contact + capsule.radius, drop.highest_centre) - capsule.centre.y() +
           capsule.span;
}

static inline Aabb reach_of(const Drop& drop) {
    return reach_of(Upright{drop.capsule.centre, column_of(drop), drop.capsule.radius});
}

/// Fills in the planes of packets whose corners are set, and the lanes past the first `count`.
void prepare_packets(std::span<Packet> packets, std::size_t count);

// Each kernel improves on the result that it is given, so one query can run over several batches.

/// The deepest overlap, with the collider `only` if that is given. Its value is the depth.
void find_deepest(Packets packets, const Upright& capsule, Contact& best, ColliderId only = no_collider);
void find_landing(Packets packets, const Drop& drop, Landing& best);
/// The first contact within `distance` along a unit `direction`. Its value is the distance.
void find_first(Packets packets, const Upright& capsule, const Vector3f& direction, float distance,
                Contact& best);

}  // namespace lope
