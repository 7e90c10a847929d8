#include "controller/contacts.hpp"

#include <lope/collision/queries.hpp>

namespace lope {
namespace {

/// Metres. A contact lasts while the skin is this near, pressed against it or not.
constexpr float contact_range = 0.005F;

void emit(const Solver& solver, Key type, std::uint32_t subject, float value = 0) {
    const TickScene& scene = solver.scene;
    if (scene.events) scene.events->push({type, scene.tick, scene.character, subject, value});
}

/// `touch.normal` may be any vector.
void emit(const Solver& solver, Key type, const Touches::Entry& touch, float value = 0) {
    const TickScene& scene = solver.scene;
    if (!scene.events) return;
    const LocalFrame& frame = solver.world.frame();
    scene.events->push({type, scene.tick, scene.character, touch.collider, value,
                        world_point(frame, touch.point), out_of(frame, touch.normal)});
}

Touches::Entry ground_touch(const Solver& solver) {
    return {solver.footing.collider, solver.footing.point, solver.footing.normal};
}

Touches::Entry touch_with(const Solver& solver, ColliderId id) {
    if (solver.grounded() && solver.footing.collider == id) return ground_touch(solver);
    return *std::find_if(solver.touches.begin(), solver.touches.end(),
                         [&](const Touches::Entry& touch) { return touch.collider == id; });
}

Capsule world_capsule(const LocalFrame& frame, const Upright& capsule) {
    return {world_point(frame, capsule.centre),
            world_point(frame, capsule.centre + Vector3f(0, capsule.span, 0)), capsule.radius};
}

Upright without_skin(const Solver& solver, const Vector3f& centre) {
    return {centre, solver.capsule.span, solver.capsule.radius - solver.skin};
}

/// Adds what it no longer presses on, but still rests against. False if that does not all fit.
bool keep_resting_contacts(Solver& solver, const ColliderList& before, ColliderList& now) {
    bool fits = true;
    const Upright around{solver.capsule.centre, solver.capsule.span, solver.capsule.radius + contact_range};
    for (const ColliderId id : before) {
        if (now.contains(id) || solver.touches.size == Touches::capacity) continue;
        const Contact contact = solver.world.deepest(around, id);
        if (!contact) continue;
        solver.touches.add(id, contact.point, contact.normal);
        fits = insert_id(now, id) && fits;
    }
    return fits;
}

void emit_contacts(const Solver& solver, const ColliderList& before, const ColliderList& now) {
    for (const ColliderId id : before) {
        if (!now.contains(id)) emit(solver, events::contact_exit, id);
    }
    for (const ColliderId id : now) {
        emit(solver, before.contains(id) ? events::contact_stay : events::contact_enter,
             touch_with(solver, id));
    }
}

/// The impulse that would stop two masses closing at a speed.
float stopping_impulse(float a, float b, float speed) {
    return std::max(speed, 0.0F) * (a * (b / (a + b)));
}

}  // namespace

bool insert_id(ColliderList& list, ColliderId id) {
    if (std::find(list.begin(), list.end(), id) != list.end()) return true;
    for (ColliderId& kept : std::span(list.ids.data(), list.size)) {
        if (id < kept) std::swap(id, kept);
    }
    if (list.size == ColliderList::capacity) return false;
    list.ids[list.size++] = id;
    return true;
}

bool meets_collider(const Solver& solver, ColliderId id, const Upright& capsule, const Vector3f& move) {
    struct Only final : ColliderFilter {
        ColliderId id = no_collider;
        bool accepts(const Collider& collider) const override { return collider.id == id; }
    } only;
    only.id = id;
    const LocalFrame& frame = solver.world.frame();
    const Query query{solver.scene.tick, {.custom = &only}, true};
    return cast_capsule(solver.scene.world, world_capsule(frame, capsule), out_of(frame, move), query)
        .has_value();
}

void TriggerSense::sweep_movers(Solver& solver, const Vector3f& start) {
    const LocalFrame& frame = solver.world.frame();
    const Aabb box = merged(reach_of(solver.at(start)), reach_of(solver.capsule));
    solver.world.each_collider(box, [&](const Nearby& nearby) {
        if (!nearby.collider.trigger || !moves_near(nearby, frame, box)) return;
        // As the trigger sees it, from where it ends up.
        const Vector3f from = start + carried_by(nearby, frame, start, false);
        if (!meets_collider(solver, nearby.collider.id, without_skin(solver, from),
                            solver.capsule.centre - from))
            return;
        overflow = !insert_id(crossed, nearby.collider.id) || overflow;
    });
}

bool triggers_near(Solver& solver, const Aabb& box) {
    bool found = false;
    solver.world.each_collider(box, [&](const Nearby& nearby) { found = found || nearby.collider.trigger; });
    return found;
}

void TriggerSense::sample(const Solver& solver, const Vector3f& centre) {
    struct OnlyTriggers final : ColliderFilter {
        const Filter* filter = nullptr;
        bool accepts(const Collider& collider) const override {
            return collider.trigger && filter->accepts(collider);
        }
    } only;
    only.filter = &solver.world.filter();
    const Capsule capsule = world_capsule(solver.world.frame(), without_skin(solver, centre));
    Hit hits[2 * ColliderList::capacity];
    const std::size_t count =
        overlap(solver.scene.world, capsule, hits, {solver.scene.tick, {.custom = &only}, true});
    inside = {};
    for (const Hit& hit : std::span(hits, std::min(count, std::size(hits)))) {
        overflow = !insert_id(inside, hit.collider) || overflow;
        overflow = !insert_id(crossed, hit.collider) || overflow;
    }
}

bool report_contacts(Solver& solver, ControllerState& state) {
    state.hit_wall = state.hit_ceiling = false;
    const bool only_ground =
        solver.grounded() ? state.contacts.size == 1 && state.contacts.ids[0] == solver.footing.collider
                          : state.contacts.size == 0;
    if (only_ground && solver.touches.size == 0 && !solver.scene.events) return true;
    ColliderList now;
    bool fits = !solver.grounded() || insert_id(now, solver.footing.collider);
    for (const Touches::Entry& touch : solver.touches) {
        fits = insert_id(now, touch.collider) && fits;
        state.hit_ceiling = state.hit_ceiling || touch.normal.y() <= -solver.walkable;
        state.hit_wall = state.hit_wall || std::abs(touch.normal.y()) < solver.walkable;
    }
    fits = keep_resting_contacts(solver, state.contacts, now) && fits;
    if (solver.scene.events) emit_contacts(solver, state.contacts, now);
    state.contacts = now;
    return fits && !solver.touches.overflow;
}

void report_triggers(const Solver& solver, const TriggerSense& sense, ControllerState& state) {
    for (const ColliderId id : state.triggers) {
        if (!sense.inside.contains(id)) emit(solver, events::trigger_exit, id);
    }
    for (const ColliderId id : sense.crossed) {
        if (state.triggers.contains(id) || sense.inside.contains(id)) continue;
        emit(solver, events::trigger_enter, id);
        emit(solver, events::trigger_exit, id);
    }
    for (const ColliderId id : sense.inside) {
        emit(solver, state.triggers.contains(id) ? events::trigger_stay : events::trigger_enter, id);
    }
    state.triggers = sense.inside;
}

void report_pushes(Solver& solver, const ControllerSettings& settings, const Vector3f& velocity,
                   float gravity) {
    const float dt = solver.scene.dt;
    for (const Touches::Entry& touch : solver.touches) {
        const float mass = find_body(solver, touch.collider, touch.point, true).mass;
        if (!(mass > 0)) continue;
        const float closing =
            dot(touch.normal, Vector3f(relative_velocity(solver, touch.collider, touch.point) - velocity));
        const float impulse =
            std::min(stopping_impulse(settings.mass, mass, closing), settings.push_force * dt);
        if (impulse > 0) emit(solver, events::push, {touch.collider, touch.point, touch.normal * -impulse});
    }
    if (!solver.grounded()) return;
    const Body ground = find_body(solver, solver.footing.collider, solver.footing.point, true);
    if (!(ground.mass > 0)) return;
    const float impact = solver.landed ? solver.landing_speed + ground.carry.y() / dt : 0;
    const float impulse = settings.mass * gravity * dt + stopping_impulse(settings.mass, ground.mass, impact);
    if (impulse > 0)
        emit(solver, events::push, {solver.footing.collider, solver.footing.point, {0, -impulse, 0}});
}

void report_impacts(const Solver& solver, const Vector3f& ground_velocity) {
    if (solver.landed)
        emit(solver, events::land, ground_touch(solver), solver.landing_speed + ground_velocity.y());
    if (const Contact& crusher = solver.crusher) {
        emit(solver, events::crush, {crusher.collider, crusher.point, crusher.normal}, crusher.value);
    }
    const Vector3f middle = solver.capsule.centre + Vector3f(0, solver.capsule.span / 2, 0);
    for (const Fence& fence : std::span(solver.fences.list, solver.fences.size)) {
        if (fence.met)
            emit(solver, events::bump,
                 {fence.other, middle - fence.normal * solver.capsule.radius, fence.normal});
    }
}

}  // namespace lope
