#include "controller/limits.hpp"
#include "controller/movers.hpp"
#include "controller/solver.hpp"

// On the ground only the level move is solved for. The height comes from lowering the capsule's bottom
// sphere onto what is there, which makes slopes, stairs and snapping one operation.
namespace lope {
namespace {

/// Metres by which heights may differ and still count as the same.
constexpr float height_tolerance = 2e-3F;

/// How the capsule would stand at one place.
struct Stance {
    Vector3f centre;
    Footing footing;
    /// False if it is known to overlap nothing.
    bool may_overlap = false;
    bool over_steep = false;
    /// Something that it is known to overlap, if any is.
    Contact obstacle;
};

/// The rise of a plane for each metre along X and Z.
Vector3f gradient_of(const Vector3f& normal) {
    return level_part(normal) * (-1 / std::max(normal.y(), 0.05F));
}

const Contact& highest_of(const Landing& landing) {
    return landing.steep.rank > landing.walkable.rank ? landing.steep : landing.walkable;
}

/// How far to go on over a steep contact for it to turn walkable, or to pass the step height.
float advance_over(const Solver& solver, const Contact& contact, float highest) {
    const float radius = solver.capsule.radius;
    const float lean = length(level_part(contact.normal));
    const float distance = contact.feature == Feature::edge
                               ? radius * (lean - 0.9F * solver.steepest * solver.walkable)
                               : (highest - contact.point.y()) * contact.normal.y() / lean + 0.02F;
    return std::clamp(distance, 0.02F * radius, 0.5F * radius);
}

/// Whether going on over a steep contact leads to a place to stand within the step height. That tells a step
/// of any shape from the foot of a wall.
bool leads_to_footing(Solver& solver, Drop drop, Landing landing) {
    const Vector3f ahead = -normalized(level_part(landing.steep.normal));
    const float least = landing.steep.point.y() - (landing.steep.feature == Feature::edge ? 0.01F : 0.0F);
    drop.highest_centre = drop.capsule.centre.y();
    for (int round = 0; round < most_rounds; ++round) {
        const Contact& top = round == 0 ? landing.steep : highest_of(landing);
        if (!top || top.point.y() < least) return false;
        const Vector3f centre(drop.capsule.centre.x(), top.value + hover, drop.capsule.centre.z());
        if (const Contact wall =
                landing.blocked_below > centre.y() ? solver.world.deepest(solver.at(centre)) : Contact{}) {
            // A wall at an angle is slid along, as it would be on the way up.
            const float share = length(level_part(wall.normal));
            if (share < 0.5F || dot(wall.normal, ahead) < -0.9F * share) return false;
            drop.capsule.centre += level_part(wall.normal) * (wall.value / (share * share));
        } else if (top.normal.y() >= solver.walkable) {
            return true;
        } else {
            drop.capsule.centre += ahead * advance_over(solver, top, drop.highest_contact);
        }
        landing = solver.world.land(drop);
    }
    return false;
}

/// Whether a wall that already holds the step bars the way on over a contact.
bool is_walled_off(const Constraints& constraints, const Vector3f& move, const Contact& contact) {
    const Vector3f back = normalized(level_part(contact.normal));
    for (std::size_t i = 0; i < constraints.planes.size(); ++i) {
        if (constraints.sources[i].fence || dot(constraints.planes.normal(i), back) < 0.9F) continue;
        if (constraints.holds(i, move)) return true;
    }
    return false;
}

/// How far a steep contact reaches into a capsule that stands at `height`, below where it would rest on it.
float depth_below(const Solver& solver, const Contact& steep, float height) {
    if (steep.feature != Feature::edge) return (steep.value - height) * steep.normal.y();
    const float radius = solver.capsule.radius;
    const Vector3f way =
        level_part(steep.normal) * radius + Vector3f(0, std::max(height - steep.point.y(), 0.0F), 0);
    return radius - length(way);
}

/// A steep contact holds while it is being mounted, or with floor close beneath it: a stair, not a ledge.
bool holds_on(Solver& solver, const Drop& drop, const Landing& landing, const Vector3f& move,
              const Constraints& constraints) {
    const Contact& steep = landing.steep;
    const Footing& last = solver.footing;
    const float step = solver.step_height + height_tolerance;
    if (steep.point.y() < last.base - step) return false;
    Contact floor = landing.walkable;
    const bool edge = steep.feature == Feature::edge;
    if (!floor && edge && steep.point.y() < last.base - height_tolerance) {
        Drop deeper = drop;
        deeper.capsule.centre.y() = steep.point.y() - step;
        floor = solver.world.land(deeper).walkable;
    }
    const bool floored =
        floor && floor.point.y() >= std::max(steep.point.y(), edge ? Contact::nothing : last.base) - step;
    if (floored && edge && steep.point.y() <= last.point.y() + 0.01F) return true;
    return (floored || dot(move, steep.normal) < 0) && !is_walled_off(constraints, move, steep) &&
           leads_to_footing(solver, drop, landing);
}

/// An upright wall that reaches above the step height. It goes before a step: while the capsule is inside it,
/// the edges within the wall hide whether the step can be climbed.
Contact wall_above(Solver& solver, const Vector3f& centre, float highest) {
    Upright upper = solver.at(centre);
    const float lift = std::clamp(highest + upper.radius - centre.y(), 0.0F, upper.span);
    upper.centre.y() += lift;
    upper.span -= lift;
    Contact wall = solver.world.deepest(upper);
    if (!wall || wall.feature != Feature::face || std::abs(wall.normal.y()) > 1e-3F) return {};
    // Just clear of it, so that those edges are not even grazed.
    wall.value += touch_tolerance;
    return wall;
}

Footing footing_on(const Contact& contact, float base) {
    const Support support = contact.feature == Feature::edge ? Support::edge : Support::face;
    return {support, contact.collider, contact.point, contact.normal, contact.face, base};
}

Stance stand(Solver& solver, const Vector3f& from, const Vector3f& move, const Constraints& constraints) {
    const Footing& last = solver.footing;
    const float run = length(move);
    const float rise = last.support == Support::edge ? 0 : dot(gradient_of(last.normal), move);
    const float slope = run * solver.steepest + height_tolerance;
    const float lowest = from.y() - (solver.snap ? slope : height_tolerance);
    const float deepest = last.base - solver.step_height - height_tolerance;
    const Vector3f place = from + move;
    const Drop drop{solver.at({place.x(), solver.snap ? std::min(lowest, deepest) : lowest, place.z()}),
                    last.base + std::max(solver.step_height, std::min(rise, slope) + smallest_step) +
                        height_tolerance / 2,
                    from.y() + slope, solver.walkable};
    const Landing landing = solver.world.land(drop);
    const Contact& floor = landing.walkable;
    const Contact& steep = landing.steep;

    bool on_floor = floor && (floor.point.y() >= deepest || floor.value >= lowest);
    const bool over_steep = steep.rank > floor.rank &&
                            (!on_floor || depth_below(solver, steep, floor.value + hover) > touch_tolerance);
    if (over_steep) {
        if (holds_on(solver, drop, landing, move, constraints)) {
            Footing footing = footing_on(steep, std::min(last.base, steep.point.y()));
            footing.support = Support::edge;
            return {
                {place.x(), steep.value + hover, place.z()}, footing, landing.blocked_below > steep.value};
        }
        // A floor far beneath a steep face is not one that this step could have walked along.
        const float reach = std::min(2 * run + height_tolerance, 0.9F * solver.capsule.radius);
        on_floor = on_floor &&
                   (steep.value - floor.value) * steep.normal.y() <= reach * length(level_part(steep.normal));
    }
    if (on_floor) {
        Stance stance{{place.x(), floor.value + hover, place.z()},
                      footing_on(floor, floor.point.y()),
                      steep.rank > floor.rank || landing.blocked_below > floor.value + hover};
        if (over_steep && steep.feature == Feature::face) {
            stance.obstacle = steep;
            stance.obstacle.value = depth_below(solver, steep, stance.centre.y());
        } else if (over_steep && landing.blocked_below > steep.value) {
            stance.obstacle = wall_above(solver, stance.centre, drop.highest_contact);
        }
        return stance;
    }
    Stance loose{place, last, true, over_steep};
    loose.footing.support = Support::none;
    if (last.support == Support::wedge) loose.centre.y() += rise;
    if (over_steep && landing.blocked_below > steep.value)
        loose.obstacle = wall_above(solver, loose.centre, drop.highest_contact);
    return loose;
}

/// Adds the upright plane that takes a capsule out of a contact as it follows the ground.
bool add_wall(const Solver& solver, const Stance& stance, const Contact& contact, const Vector3f& move,
              Constraints& constraints) {
    const Footing& last = solver.footing;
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
    const Footing last = solver.footing;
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
        if (!source.fence && find_body(solver, source.touch.collider, source.touch.point, true).moves)
            return true;
    }
    return false;
}

/// False, with the capsule where it was, if the step finds no good place.
bool try_walk(Solver& solver, const Vector3f& wished) {
    const Vector3f from = solver.capsule.centre;
    Constraints constraints;
    add_fences(solver, from, true, constraints);
    for (int round = 0; round < most_rounds; ++round) {
        const std::optional<Vector3f> move = constraints.planes.nearest(wished);
        if (!move || length_squared(*move) > 0.8F * solver.capsule.radius * solver.capsule.radius) break;
        const Stance stance = stand(solver, from, *move, constraints);
        if (const Contact contact = obstacle_at(solver, stance)) {
            trace(solver, "blocked by", contact);
            if (!add_wall(solver, stance, contact, *move, constraints)) {
                solver.touches.add(contact.collider, contact.point, contact.normal);
                break;
            }
            continue;
        }
        // Only ever getting nearer to the goal is what keeps it from shaking between curved things.
        const bool gains = 2 * dot(*move, wished) >= length_squared(*move) || length_squared(*move) < 1e-8F;
        if (round > 0 && !gains && !pushed_by_mover(solver, constraints)) break;
        take_stance(solver, stance, from, *move);
        if (constraints.planes.size() > 0) meet(solver, constraints, *move, true, true);
        return true;
    }
    return false;
}

}  // namespace

void walk(Solver& solver, const Vector3f& carry, const Vector3f& move) {
    solver.capsule.centre += carry;
    solver.footing.point += carry;
    solver.footing.base += carry.y();
    if (try_walk(solver, move)) return;
    if (recover(solver) && try_walk(solver, move)) return;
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
    const Footing last = solver.footing;
    solver.footing = footing_on(ground, ground.point.y());
    const bool snap = std::exchange(solver.snap, true);
    const Stance stance = stand(solver, solver.capsule.centre, Vector3f::Zero(), Constraints());
    solver.snap = snap;
    const bool stands = stance.footing.support != Support::none && !obstacle_at(solver, stance);
    solver.footing = stands ? stance.footing : last;
    if (stands) solver.capsule.centre = stance.centre;
    return stands;
}

}  // namespace lope
