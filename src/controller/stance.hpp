#pragma once

#include "controller/limits.hpp"
#include "controller/solver.hpp"

// A grounded capsule's height comes from lowering its bottom sphere onto what is there, which makes slopes,
// stairs and snapping one operation.
namespace lope {

/// The most that one step may rise. Triangles have two sides, so a higher one could end on top of a ceiling,
/// and a ceiling that moves may already be half the radius into the capsule.
static inline float tallest_rise(const Upright& capsule) {
    return std::max(capsule.span + 1.4F * capsule.radius, smallest_step);
}

/// Metres by which heights may differ and still count as the same.
inline constexpr float height_tolerance = 2e-3F;

/// How the capsule would stand at one place.
struct Stance {
    Vector3f centre;
    Foothold footing;
    /// False if it is known to overlap nothing.
    bool may_overlap = false;
    bool over_steep = false;
    /// Something that it is known to overlap, if any is.
    Contact obstacle;
};

/// The rise of a plane for each metre along X and Z.
static inline Vector3f gradient_of(const Vector3f& normal) {
    return level_part(normal) * (-1 / std::max(normal.y(), 0.05F));
}

static inline Foothold footing_on(const Contact& contact, float base) {
    const Support support = contact.feature == Feature::edge ? Support::edge : Support::face;
    return {support, contact.collider, contact.point, contact.normal, contact.face, base};
}

/// How it would stand after a level `move`. `constraints` holds the walls met so far in this step.
Stance stand(Solver& solver, const Vector3f& move, const Constraints& constraints);

}  // namespace lope
