#include "controller/movers.hpp"
#include "controller/stance.hpp"

// On the ground only the level move is solved for. The height follows from it.
namespace lope {
namespace {

bool on_stairs(const Foothold& last, const Foothold& next) {
    return last.support == Support::edge || next.support == Support::edge;
}

/// Adds the upright plane that takes a capsule out of a contact as it follows the ground.
bool add_wall(const Solver& solver, const Stance& stance, const Contact& contact, const Vector3f& move,
              Constraints& constraints) {
    const Foothold& last = solver.footing;
    const bool loose = stance.footing.support == Support::none;
    const bool follows = loose ? last.support == Support::wedge
                               : stance.footing.normal.y() >= solver.walkable || contact.normal.y() < 0;
    Vector3f gradient = follows ? gradient_of(stance.footing.normal) : Vector3f::Zero();
    float depth = contact.value;
    if (!loose && contact.normal.y() > 0 && last.normal.y() >= solver.walkable) {
        // Inside a steep face the stance is lifted by whatever lies at its foot, which hides how deep it
        // is. The ground that the step began on says where it really meets the face.
        const float lift =
            stance.centre.y() - solver.capsule.centre.y() - dot(gradient_of(last.normal), move);
        if (lift > 0 && contact.feature == Feature::face) {
            gradient = gradient_of(last.normal);
            depth += lift * contact.normal.y();
        } else if (lift > 0 && stance.footing.support == Support::edge) {
            gradient = gradient_of(last.normal);
        }
    }
    if (contact.feature == Feature::face && on_stairs(last, stance.footing)) {
        // The steep rise over an edge would turn the plane across the way along the wall.
        const Vector3f out = normalized(level_part(contact.normal));
        gradient = out * dot(gradient, out);
    }
    const Vector3f way = level_part(contact.normal) + gradient * contact.normal.y();
    const float rate = length(way);
    if (rate < 0.01F || contact.feature == Feature::inside) return false;
    const Vector3f normal = way / rate;
    float distance = depth / rate;
    if (contact.feature == Feature::edge && contact.normal.y() != 0) {
        // Round an edge, the capsule's end curves away, and is clear sooner than a plane would be.
        const float radius = solver.capsule.radius;
        const float climb = dot(gradient, normal);
        const float stretch = 1 + climb * climb;
        const float near = (radius - contact.value) * rate;
        distance = (std::sqrt(near * near + stretch * contact.value * (2 * radius - contact.value)) - near) /
                   stretch;
    }
    constraints.add(normal, dot(normal, move) + distance, contact);
    return true;
}

/// What the stance overlaps, other than by rounding on the very edge that it stands on.
Contact obstacle_at(Solver& solver, const Stance& stance) {
    if (stance.obstacle || !stance.may_overlap) return stance.obstacle;
    const Contact contact = solver.world.deepest(solver.at(stance.centre));
    const bool underfoot = stance.footing.support != Support::none && contact.value < height_tolerance &&
                           dot(contact.normal, stance.footing.normal) > 0.999F;
    return underfoot ? Contact{} : contact;
}

void take_stance(Solver& solver, const Stance& stance, const Vector3f& from, const Vector3f& move) {
    const Foothold last = solver.footing;
    solver.capsule.centre = stance.centre;
    solver.footing = stance.footing;
    const float run = length(move);
    if (!solver.grounded()) {
        const bool wedged = last.support == Support::wedge;
        if (wedged || stance.over_steep) {
            const float depth =
                std::min(solver.stride, run * (1 + solver.steepest) + (wedged ? 0.01F : 0.06F));
            settle_in_wedge(solver, wedged ? Vector3f(-last.normal) : Vector3f(0, -1, 0), depth);
        }
        return;
    }
    const float rise = stance.centre.y() - from.y();
    const bool smooth = last.support == Support::face && stance.footing.support == Support::face &&
                        std::abs(rise) <= run * std::max(length(gradient_of(last.normal)),
                                                         length(gradient_of(stance.footing.normal))) +
                                              height_tolerance;
    if (smooth) return;
    const Vector3f& face = stance.footing.face;
    solver.stair_rise += rise - (face.y() >= solver.walkable ? dot(gradient_of(face), move) : 0);
}

bool pushed_by_mover(Solver& solver, const Constraints& constraints) {
    for (std::size_t i = 0; i < constraints.planes.size() && solver.movers; ++i) {
        const Constraints::Source& source = constraints.sources[i];
        if (source.fence == nullptr &&
            find_body(solver, source.touch.collider, source.touch.point, true).moves)
            return true;
    }
    return false;
}

/// The level normal of the steep edge that a step starts or ends on. Zero if there is none.
Vector3f stair_normal(const Solver& solver, const Stance& stance) {
    for (const Foothold* footing : {&stance.footing, &solver.footing}) {
        if (footing->support == Support::edge && footing->normal.y() < std::max(solver.walkable, 0.85F))
            return normalized(level_part(footing->normal));
    }
    return Vector3f::Zero();
}

/// Whether a step that crosses a stair takes the capsule into a flat wall that leans beside it, while the
/// wish is to go on along that wall. Then it must give way to the wall, whatever that costs.
bool is_squeezed(const Solver& solver, const Stance& stance, const Vector3f& wall_normal,
                 const Vector3f& wished) {
    const float rise = stance.centre.y() - solver.capsule.centre.y();
    if (stance.footing.support == Support::none || rise * wall_normal.y() >= 0) return false;
    const Vector3f stair = stair_normal(solver, stance);
    const Vector3f along = flatten(wished, normalized(level_part(wall_normal)));
    const float onward = rise > 0 ? -dot(along, stair) : dot(along, stair);
    return onward > 0.2F * length(wished) && onward > 0.7F * length(along);
}

/// Whether such a wall is all that holds a move.
bool gives_way(const Solver& solver, const Stance& stance, const Constraints& constraints,
               const Vector3f& move, const Vector3f& wished) {
    const Constraints::Source& wall = constraints.sources[constraints.planes.size() - 1];
    if (wall.fence != nullptr || wall.curved) return false;
    for (std::size_t i = 0; i < constraints.planes.size(); ++i) {
        const Constraints::Source& source = constraints.sources[i];
        const bool other = source.fence != nullptr || dot(source.touch.normal, wall.touch.normal) < 0.99F;
        if (other && constraints.holds(i, move)) return false;
    }
    return is_squeezed(solver, stance, wall.touch.normal, wished);
}

/// Straight out from a slanting wall is partly back across the stair, which could undo a short step. This
/// plane has the capsule give way along the stair's edge instead.
void keep_stair(const Solver& solver, const Stance& stance, const Contact& wall, const Vector3f& move,
                Constraints& constraints) {
    const Vector3f stair = stair_normal(solver, stance);
    const Vector3f onward = stance.centre.y() > solver.capsule.centre.y() ? Vector3f(-stair) : stair;
    const Vector3f& out = constraints.planes.normal(constraints.planes.size() - 1);
    const float back = -dot(out, onward) * -constraints.planes.slack(constraints.planes.size() - 1, move);
    if (back > 0.5F * dot(move, onward) && constraints.planes.size() + most_rounds < Planes::capacity)
        constraints.add(onward, 0.5F * dot(move, onward), wall);
}

/// Whether a wall has stopped it on its way up a step. To slide back would only start the climb again.
bool is_barred_halfway(const Solver& solver, const Stance& stance, const Vector3f& move,
                       const Vector3f& wished) {
    const Foothold& last = solver.footing;
    if (stance.footing.support != Support::none || !stance.over_steep || last.support != Support::edge ||
        last.normal.y() >= solver.walkable || solver.movers)
        return false;
    const float run = length(move);
    const Vector3f uphill = -normalized(level_part(last.normal));
    return run < 0.15F * length(wished) || dot(move, uphill) > 0.5F * run ||
           dot(wished, uphill) > 0.85F * length(wished);
}

void carry_by(Solver& solver, const Vector3f& carry) {
    solver.capsule.centre += carry;
    solver.footing.point += carry;
    solver.footing.base += carry.y();
}

/// As `recover`, but ground that has carried it to where there is no room slips from under it.
bool recover_or_slip(Solver& solver, const Vector3f& carry) {
    const Recovery recovery = recover_from_carry(solver, carry);
    if (recovery != Recovery::undone) return recovery == Recovery::done;
    carry_by(solver, -carry);
    recover(solver);
    return true;
}

/// False, with the capsule where it was, if the step finds no good place.
bool try_walk(Solver& solver, const Vector3f& wished) {
    const Vector3f from = solver.capsule.centre;
    Constraints constraints;
    add_fences(solver, from, true, constraints);
    for (int round = 0; round < most_rounds; ++round) {
        const std::optional<Vector3f> move = constraints.planes.nearest(wished);
        if (!move || length_squared(*move) > 0.8F * solver.capsule.radius * solver.capsule.radius) break;
        const Stance stance = stand(solver, *move, constraints);
        if (const Contact contact = obstacle_at(solver, stance)) {
            trace(solver, "blocked by", contact);
            if (!add_wall(solver, stance, contact, *move, constraints)) {
                solver.touches.add(contact.collider, contact.point, contact.normal);
                break;
            }
            if (contact.feature == Feature::face && is_squeezed(solver, stance, contact.normal, wished))
                keep_stair(solver, stance, contact, *move, constraints);
            continue;
        }
        if (round > 0 && is_barred_halfway(solver, stance, *move, wished) && !is_sunk(solver)) {
            meet(solver, constraints, *move, true, true);
            return true;
        }
        // Only ever getting nearer to the goal is what keeps it from shaking between curved things.
        const bool gains = 2 * dot(*move, wished) >= length_squared(*move) || length_squared(*move) < 1e-8F;
        if (round > 0 && !gains && !gives_way(solver, stance, constraints, *move, wished) &&
            !pushed_by_mover(solver, constraints))
            break;
        take_stance(solver, stance, from, *move);
        if (constraints.planes.size() > 0) meet(solver, constraints, *move, true, true);
        return true;
    }
    return false;
}

}  // namespace

void walk(Solver& solver, const Vector3f& carry, const Vector3f& move) {
    carry_by(solver, carry);
    if (try_walk(solver, move)) return;
    if (recover_or_slip(solver, carry) && try_walk(solver, move)) return;
    // Planes describe curved things better over a shorter way.
    int quarters = 0;
    while (quarters < 4 && solver.grounded() && try_walk(solver, move / 4)) ++quarters;
    if (quarters > 0) return;
    solver.kinematic = solver.dynamic = Vector3f::Zero();
    if (!try_walk(solver, Vector3f::Zero()) && solver.crusher) solver.footing.support = Support::none;
    // It is still against whatever stopped it.
    if (const Contact wall = solver.world.deepest(solver.at(solver.capsule.centre + move / 4));
        wall && wall.normal.y() < solver.walkable) {
        solver.touches.add(wall.collider, wall.point, wall.normal);
    }
}

bool stand_here(Solver& solver, const Contact& ground) {
    const Foothold last = solver.footing;
    solver.footing = footing_on(ground, ground.point.y());
    const bool snap = std::exchange(solver.snap, true);
    const Stance stance = stand(solver, Vector3f::Zero(), Constraints());
    solver.snap = snap;
    const bool stands = stance.footing.support != Support::none && !obstacle_at(solver, stance);
    solver.footing = stands ? stance.footing : last;
    if (stands) solver.capsule.centre = stance.centre;
    return stands;
}

}  // namespace lope
