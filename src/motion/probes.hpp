#pragma once

#include <lope/motion/places.hpp>

#include <fmt/format.h>

#include <optional>
#include <string>

// What states and conditions ask the world. A probe that takes `why` says there why it finds nothing, unless
// that is null, as it is in a tick that is not traced.
namespace lope {

template <typename... Values>
std::nullopt_t because(std::string* why, fmt::format_string<const Values&...> text, const Values&... values) {
    if (why) *why = fmt::format(text, values...);
    return std::nullopt;
}

/// For a Selector that, unless it is set, picks everything.
inline constexpr std::int32_t any_surface = -1;

/// Where a collider is as this tick begins, and as it ends. Queries see the second.
struct Placement {
    ColliderId id = no_collider;
    Transform from;
    Transform to;
    bool moves = false;

    /// How far the tick takes the point of it that starts at `point`.
    Vector3f carry(const Vector3f& point) const;
    Quaternionf turn() const;
};

/// A collider that is known to be within `range` of a point. If it has gone, the id is `no_collider`, and it
/// carries nothing.
Placement locate(const MotionTick& tick, ColliderId id, const Vector3f& point, float range);
/// Of the triggers that the body is in, and the solids that it touches if `solids` is set, the first picked.
std::optional<Placement> find_touched(const MotionTick& tick, const Selector& selector, std::int32_t usual,
                                      bool solids);
/// A ray that sees one collider, be it a trigger or not.
std::optional<Hit> cast_at(const MotionTick& tick, ColliderId id, const Vector3f& from, const Vector3f& move);

/// m from the feet up to the surface; zero out of the water.
float water_depth(const MotionTick& tick, const Selector& water);

struct Wall {
    /// Level.
    Vector3f normal = Vector3f::Zero();
    /// m from the capsule, were both to stay as the tick finds them.
    float gap = 0;
    /// m/s.
    Vector3f velocity = Vector3f::Zero();
};

/// The wall that lies a level unit `direction` from the middle of the capsule.
std::optional<Wall> find_wall(const MotionTick& tick, const Selector& walls, const Vector3f& direction,
                              float reach);
std::optional<Wall> nearest_wall(const MotionTick& tick, const Selector& walls, float reach,
                                 std::string* why);

struct Ledge {
    /// Where the feet would stand, as the tick begins, facing on from the wall.
    Transform target;
    ColliderId collider = no_collider;
};

/// Adds a fault if no ledge could fit the probe.
void check_ledge(const LedgeProbe& probe, Errors& errors);
std::optional<Ledge> find_ledge(const MotionTick& tick, const LedgeProbe& probe, std::string* why);

}  // namespace lope
