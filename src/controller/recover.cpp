#include "controller/movers.hpp"
#include "controller/solver.hpp"

namespace lope {
namespace {

/// Metres that it may go to get out of something that it was put inside.
constexpr float farthest_escape = 100;

Contact overlap_at(Solver& solver, const Upright& capsule) {
    const Contact solid = solver.world.way_out(capsule);
    return solid ? solid : solver.world.deepest(capsule);
}

/// Tries ever farther places all around, for when the short way out leads into something else.
std::optional<Vector3f> search_for_room(Solver& solver) {
    constexpr float diagonal = 0.70710678F;
    constexpr float ways[][3] = {{0, 1, 0},
                                 {1, 0, 0},
                                 {-1, 0, 0},
                                 {0, 0, 1},
                                 {0, 0, -1},
                                 {diagonal, 0, diagonal},
                                 {-diagonal, 0, diagonal},
                                 {diagonal, 0, -diagonal},
                                 {-diagonal, 0, -diagonal}};
    const float radius = solver.capsule.radius;
    float distance = radius;
    for (int ring = 0; ring < 10; ++ring, distance *= 1.6F) {
        std::optional<Vector3f> best;
        for (const auto& way : ways) {
            const Vector3f leap = Vector3f(way[0], way[1], way[2]) * distance;
            const std::optional<Vector3f> rest =
                find_room(solver, solver.at(solver.capsule.centre + leap), std::max(radius, distance / 2));
            if (rest && (!best || length_squared(leap + *rest) < length_squared(*best))) best = leap + *rest;
        }
        if (best) return best;
    }
    return std::nullopt;
}

void shift_by(Solver& solver, const Vector3f& move, bool pushed) {
    solver.capsule.centre += move;
    solver.footing.point += move;
    solver.footing.base += move.y();
    if (!pushed) solver.recovered += move;
}

/// Gives up the skin, if it must, for the rest of the tick.
bool squeeze_out(Solver& solver, float limit, bool pushed) {
    for (const float share : {0.0F, 0.5F, most_skin_lost}) {
        const float loss = std::min(share * solver.skin, solver.spare_skin);
        Upright thinner = solver.capsule;
        thinner.radius -= loss;
        if (const std::optional<Vector3f> move = find_room(solver, thinner, limit)) {
            solver.capsule.radius = thinner.radius;
            solver.skin -= loss;
            solver.spare_skin -= loss;
            shift_by(solver, *move, pushed);
            return true;
        }
    }
    return false;
}

/// The deepest of the moving colliders that it overlaps.
Contact deepest_mover(Solver& solver) {
    Contact deepest;
    if (!solver.movers) return deepest;
    // Listed first: a query may replace what is being listed.
    ColliderId movers[Surroundings::most_colliders];
    std::size_t count = 0;
    const Aabb box = reach_of(solver.capsule);
    solver.world.each_collider(box, [&](const Nearby& nearby) {
        if (!moves_near(nearby, solver.world.frame(), box)) return;
        ColliderId id = nearby.collider.id;
        for (ColliderId& kept : std::span(movers, count)) {
            if (id < kept) std::swap(id, kept);
        }
        if (count < std::size(movers)) movers[count++] = id;
    });
    const Contact solid = solver.world.way_out(solver.capsule);
    // The lift that it stands on presses it too, though it hovers above that.
    Upright around = solver.capsule;
    around.radius += 2 * hover;
    for (const ColliderId id : std::span(movers, count)) {
        const Contact contact = solid.collider == id ? solid : solver.world.deepest(around, id);
        if (contact) keep_better(deepest, contact);
    }
    return deepest;
}

/// In a place too small for it, it collides as its bottom sphere, and then a smaller one, so that it can
/// walk out and still not through the walls.
void shrink_to_fit(Solver& solver) {
    const float radius = solver.capsule.radius;
    for (const float share : {1.0F, 0.85F, 0.7F, 0.55F}) {
        const Upright smaller{solver.capsule.centre, 0, radius * share};
        if (const std::optional<Vector3f> move = find_room(solver, smaller, radius / 2)) {
            solver.capsule = smaller;
            solver.stride = std::min(solver.stride, smaller.radius / 2);
            shift_by(solver, *move, false);
            return;
        }
    }
}

}  // namespace

std::optional<Vector3f> find_room(Solver& solver, const Upright& capsule, float limit) {
    Planes planes;
    for (std::size_t round = 0; round < Planes::capacity; ++round) {
        std::optional<Vector3f> move = planes.nearest(Vector3f::Zero());
        if (!move || length(*move) > limit) break;
        const Contact contact = overlap_at(solver, {capsule.centre + *move, capsule.span, capsule.radius});
        if (!contact) return move;
        planes.add(contact.normal, dot(contact.normal, *move) + contact.value);
    }
    return std::nullopt;
}

bool recover(Solver& solver) {
    const Contact contact = overlap_at(solver, solver.capsule);
    if (!contact) return false;
    trace(solver, "overlaps", contact);
    const Contact mover = deepest_mover(solver);
    const bool pushed = mover && !solver.placed;
    // Only what is inside something may leap. Anything else would be squirted through a wall.
    // An axis through the seam between two faces may be found to touch only their edge.
    const bool inside = contact.feature == Feature::inside || contact.value > solver.capsule.radius - 1e-3F;
    const bool leaps = inside && !pushed && !solver.was_crushed;
    if (squeeze_out(solver, leaps ? farthest_escape : solver.capsule.radius, pushed)) return true;
    if (const std::optional<Vector3f> move = leaps ? search_for_room(solver) : std::nullopt) {
        shift_by(solver, *move, false);
        return true;
    }
    if (!solver.crusher) solver.crusher = mover ? mover : contact;
    trace(solver, "crushed by", solver.crusher);
    // What moves gives way, so that nobody is pressed into what stands still.
    if (mover && solver.world.exclude(mover.collider)) {
        recover(solver);
    } else {
        shrink_to_fit(solver);
    }
    return true;
}

bool is_sunk(Solver& solver) {
    const Contact contact = solver.world.deepest(solver.capsule);
    return contact && contact.value > solver.skin;
}

Recovery recover_from_carry(Solver& solver, const Vector3f& carry) {
    const Upright capsule = solver.capsule;
    const Foothold footing = solver.footing;
    const Vector3f recovered = solver.recovered;
    const Contact crusher = solver.crusher;
    const float stride = solver.stride;
    const float skin = solver.skin;
    const float spare_skin = solver.spare_skin;
    const std::size_t excluded = solver.world.excluded_count();
    if (!recover(solver)) return Recovery::needless;
    const bool has_shrunk =
        solver.capsule.span < capsule.span || solver.capsule.radius < capsule.radius - skin;
    if (length_squared(carry) == 0 || !solver.crusher || !(has_shrunk || is_sunk(solver)))
        return Recovery::done;
    solver.capsule = capsule;
    solver.footing = footing;
    solver.recovered = recovered;
    solver.crusher = crusher;
    solver.stride = stride;
    solver.skin = skin;
    solver.spare_skin = spare_skin;
    solver.world.readmit_after(excluded);
    return Recovery::undone;
}

}  // namespace lope
