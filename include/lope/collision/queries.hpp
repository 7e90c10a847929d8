#pragma once

#include <lope/collision/collision_world.hpp>
#include <lope/core/api.hpp>

#include <optional>
#include <span>

/// Casts and overlaps, on any CollisionWorld. They allocate nothing, and are safe on any number of threads.
/// Lengths are in metres, and places in world space.
/// Colliders are taken where they are at the end of the tick. Arguments that are not finite find nothing.
namespace lope {

/// The points within `radius` of the segment from `a` to `b`.
struct Capsule {
    Vector3f a = Vector3f::Zero();
    Vector3f b = Vector3f::Zero();
    float radius = 0;
};

struct Query {
    Tick tick = 0;
    Filter filter{};
    /// Whether triggers are found too.
    bool triggers = false;
};

struct Hit {
    /// How far the cast went, in metres. For an overlap, minus its depth.
    float distance = 0;
    Vector3f point = Vector3f::Zero();
    /// A unit vector, from the collider to what hit it.
    Vector3f normal = Vector3f::Zero();
    ColliderId collider = no_collider;
    std::uint32_t surface = 0;
};

/// The first thing met on the way along `move`; of two at one distance, the one with the lower id.
/// A cast that starts inside something hits it at distance zero.
LOPE_API std::optional<Hit> cast_ray(const CollisionWorld& world, const Vector3f& from, const Vector3f& move,
                                     const Query& query = {});
LOPE_API std::optional<Hit> cast_sphere(const CollisionWorld& world, const Vector3f& centre, float radius,
                                        const Vector3f& move, const Query& query = {});
LOPE_API std::optional<Hit> cast_capsule(const CollisionWorld& world, const Capsule& capsule,
                                         const Vector3f& move, const Query& query = {});

/// Counts the colliders that a capsule, or a sphere, overlaps. `hits` gets one hit for each, deepest first
/// and then by id, as far as it has room.
LOPE_API std::size_t overlap(const CollisionWorld& world, const Capsule& capsule, std::span<Hit> hits = {},
                             const Query& query = {});

}  // namespace lope
