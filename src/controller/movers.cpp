#include "controller/movers.hpp"

namespace lope {
namespace {

Vector3f spin_of(const Nearby& mover, const LocalFrame& frame) {
    if (mover.motion.from.rotation.coeffs() == mover.collider.pose.rotation.coeffs()) return Vector3f::Zero();
    return into(frame, to_rotation_vector(
                           compose(mover.collider.pose.rotation, inverse(mover.motion.from.rotation))));
}

}  // namespace

// From the change of pose, not from a velocity, so that a rider neither lags nor spirals outwards.
Vector3f carried_by(const Nearby& mover, const LocalFrame& frame, const Vector3f& point, bool arrived) {
    const Transform& from = arrived ? mover.collider.pose : mover.motion.from;
    const Transform& to = arrived ? mover.motion.from : mover.collider.pose;
    Vector3d move = widen(to.position) - widen(from.position);
    if (from.rotation.coeffs() != to.rotation.coeffs()) {
        const Vector3d arm = widen(frame.place.position) - widen(from.position) + widen(out_of(frame, point));
        move += turn(axes_of(to.rotation), turn_back(axes_of(from.rotation), arm)) - arm;
    }
    return into(frame, narrow(arrived ? Vector3d(-move) : move));
}

bool moves_near(const Nearby& nearby, const LocalFrame& frame, const Aabb& box) {
    return nearby.moves && overlaps(bounds_of(nearby.collider, nearby.motion), transformed(frame.place, box));
}

Body find_body(Solver& solver, ColliderId id, const Vector3f& point, bool arrived) {
    Body body;
    const LocalFrame& frame = solver.world.frame();
    const Aabb box = grown(reach_of(solver.capsule), 0.02F);
    solver.world.each_collider(box, [&](const Nearby& nearby) {
        if (nearby.collider.id != id) return;
        body.surface = nearby.collider.surface;
        body.mass = nearby.collider.mass;
        body.moves = nearby.moves && moves_near(nearby, frame, box);
        if (!body.moves) return;
        body.carry = carried_by(nearby, frame, point, arrived);
        body.yaw = spin_of(nearby, frame).y();
    });
    return body;
}

Vector3f relative_velocity(Solver& solver, ColliderId id, const Vector3f& point) {
    if (!solver.movers) return Vector3f::Zero();
    Vector3f move = find_body(solver, id, point, true).carry;
    if (solver.grounded()) move -= find_body(solver, solver.footing.collider, point, true).carry;
    return move / solver.scene.dt;
}

std::optional<float> fastest_mover(Solver& solver, const Aabb& box, const Vector3f& carry) {
    std::optional<float> fastest;
    const LocalFrame& frame = solver.world.frame();
    solver.world.each_collider(box, [&](const Nearby& nearby) {
        if (nearby.collider.trigger || !moves_near(nearby, frame, box)) return;
        const float turn = length(spin_of(nearby, frame));
        const Vector3f slide = carried_by(nearby, frame, centre_of(box), false) - carry;
        // An arc is longer than its chord, by up to pi / 2 in a half turn.
        const float move = length(slide) * (1 + turn * turn / 16) + turn * length(half_size_of(box));
        fastest = std::max(fastest.value_or(0.0F), move);
    });
    return fastest;
}

}  // namespace lope
