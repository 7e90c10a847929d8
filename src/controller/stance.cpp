#include "controller/stance.hpp"

#include "controller/limits.hpp"

namespace lope {
namespace {

const Contact& highest_of(const Landing& landing) {
    return landing.steep.rank > landing.walkable.rank ? landing.steep : landing.walkable;
}

/// Whether an edge runs into a wall, rather than along it.
bool crosses(const Vector3f& edge_normal, const Vector3f& wall_normal) {
    const Vector3f across = level_part(edge_normal);
    return std::abs(dot(across, normalized(level_part(wall_normal)))) <= 0.7F * length(across) + 1e-3F;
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
    const bool from_edge = landing.steep.feature == Feature::edge;
    const float least = landing.steep.point.y() - (from_edge ? 0.01F : 0.0F);
    drop.highest_centre = drop.capsule.centre.y();
    for (int round = 0; round < most_rounds; ++round) {
        const Contact& top = round == 0 ? landing.steep : highest_of(landing);
        if (!top || top.point.y() < least) return false;
        const Vector3f centre(drop.capsule.centre.x(), top.value + hover, drop.capsule.centre.z());
        const bool may_overlap = drop.treads_only || landing.blocked_below > centre.y();
        if (const Contact wall = may_overlap ? solver.world.deepest(solver.at(centre)) : Contact{}) {
            // A wall at an angle is slid along, as it would be on the way up. One that is square in front
            // or behind has no side to give way to.
            const float share = length(level_part(wall.normal));
            if (share < 0.5F || std::abs(dot(wall.normal, ahead)) > 0.9F * share) return false;
            const Vector3f aside = flatten(level_part(wall.normal), ahead);
            drop.capsule.centre += aside * (wall.value / length_squared(aside));
        } else if (top.normal.y() >= solver.walkable) {
            return true;
        } else if (from_edge && top.feature != Feature::edge && crosses(ahead, top.normal)) {
            drop.treads_only = true;  // It has landed on a wall that leans beside the step.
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
    const Foothold& last = solver.footing;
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

Stance stance_on(const Drop& drop, const Contact& contact, float base, bool may_overlap) {
    const Vector3f centre(drop.capsule.centre.x(), contact.value + hover, drop.capsule.centre.z());
    return {centre, footing_on(contact, base), may_overlap};
}

/// A capsule that is lowered beside a leaning wall comes to rest on the wall, which hides the stairs below.
/// This is the stance with the wall taken away. `wall` is null if it is too high to have been landed on.
std::optional<Stance> stair_beside(Solver& solver, Drop drop, const Contact* wall, const Vector3f& move,
                                   const Constraints& constraints) {
    drop.treads_only = true;
    const Landing landing = solver.world.land(drop);
    const Contact& tread = highest_of(landing);
    const Foothold& last = solver.footing;
    if (!tread || tread.point.y() < last.base - solver.step_height - height_tolerance) return std::nullopt;
    const bool edge = tread.feature == Feature::edge;
    if (wall && !crosses(edge ? tread.normal : last.normal, wall->normal)) return std::nullopt;
    if (tread.normal.y() >= solver.walkable) {
        return wall ? std::optional(stance_on(drop, tread, tread.point.y(), true)) : std::nullopt;
    }
    if (!holds_on(solver, drop, landing, move, constraints)) return std::nullopt;
    return stance_on(drop, tread, std::min(last.base, tread.point.y()), true);
}

/// The stance over a steep contact that does not hold. `floor` is null unless there is one in reach.
Stance stance_against(Solver& solver, const Drop& drop, const Landing& landing, const Contact* floor,
                      float run, Stance loose) {
    const Contact& steep = landing.steep;
    // A floor far beneath a steep face is not one that this step could have walked along.
    const float reach = std::min(2 * run + height_tolerance, 0.9F * solver.capsule.radius);
    const bool floored = floor != nullptr && (steep.value - floor->value) * steep.normal.y() <=
                                                 reach * length(level_part(steep.normal));
    Stance stance = floored ? stance_on(drop, *floor, floor->point.y(), true) : std::move(loose);
    stance.over_steep = true;
    if (floored && steep.feature == Feature::face) {
        stance.obstacle = steep;
        stance.obstacle.value = depth_below(solver, steep, stance.centre.y());
    } else if (landing.blocked_below > steep.value) {
        stance.obstacle = wall_above(solver, stance.centre, drop.highest_contact);
    }
    return stance;
}

}  // namespace

Stance stand(Solver& solver, const Vector3f& move, const Constraints& constraints) {
    const Vector3f from = solver.capsule.centre;
    const Foothold& last = solver.footing;
    const float run = length(move);
    const float rise = last.support == Support::edge ? 0 : dot(gradient_of(last.normal), move);
    const float slope = run * solver.steepest + height_tolerance;
    const float lowest = from.y() - (solver.snap ? slope : height_tolerance);
    const float deepest = last.base - solver.step_height - height_tolerance;
    const float climb = std::max(solver.step_height, std::min(rise, slope) + smallest_step);
    const float tallest = tallest_rise(solver.capsule);
    const float highest =
        std::min(last.base + climb + height_tolerance / 2, from.y() - solver.capsule.radius + tallest);
    const Vector3f place = from + move;
    const Drop drop{solver.at({place.x(), solver.snap ? std::min(lowest, deepest) : lowest, place.z()}),
                    highest, from.y() + std::min(slope, tallest), solver.walkable};
    const Landing landing = solver.world.land(drop);
    const Contact& floor = landing.walkable;
    const Contact& steep = landing.steep;

    const bool on_floor = floor && (floor.point.y() >= deepest || floor.value >= lowest);
    const bool steep_first = steep.rank > floor.rank;
    if (on_floor && !(steep_first && depth_below(solver, steep, floor.value + hover) > touch_tolerance)) {
        return stance_on(drop, floor, floor.point.y(),
                         steep_first || landing.blocked_below > floor.value + hover);
    }
    Stance loose{place, last, true};
    loose.footing.support = Support::none;
    if (last.support == Support::wedge) loose.centre.y() += rise;
    if (!steep_first) return loose;
    if (holds_on(solver, drop, landing, move, constraints)) {
        Stance stance =
            stance_on(drop, steep, std::min(last.base, steep.point.y()), landing.blocked_below > steep.value);
        stance.footing.support = Support::edge;
        return stance;
    }
    const bool on_wall = steep.feature != Feature::edge;
    if (on_wall ? last.support == Support::edge : landing.blocked_below > steep.value) {
        if (const auto stair = stair_beside(solver, drop, on_wall ? &steep : nullptr, move, constraints))
            return *stair;
    }
    return stance_against(solver, drop, landing, on_floor ? &floor : nullptr, run, loose);
}

}  // namespace lope
