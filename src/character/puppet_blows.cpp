#include <lope/ragdoll/hits.hpp>

#include "character/puppet.hpp"

#include <algorithm>
#include <tuple>

// What a blow does to a puppet.
namespace lope {
namespace {

/// A contact that closes more slowly, in m/s, is a weight or a push. One with less impulse, as a share of
/// `flinch_impulse`, is not felt.
constexpr float slowest_blow = 0.5F;
constexpr float faintest_blow = 0.25F;

void take_shock(PuppetView& puppet, float impulse) {
    PuppetState& state = puppet.state;
    state.calm_time = 0;
    if (state.phase == PuppetPhase::fallen) return;
    state.shock += impulse;
    const float footing = state.phase == PuppetPhase::rising ? 0.5F : 1;
    if (state.shock >= puppet.settings.knock_down_speed * puppet.rig.mass() * footing) {
        puppet.enter(PuppetPhase::fallen);
    } else if (state.phase == PuppetPhase::animated) {
        puppet.enter(PuppetPhase::pinned);
    }
}

/// kg behind a body: a limb gives way alone, and the trunk takes all the rest with it.
float backing_mass(const PuppetView& puppet, std::size_t body) {
    if (has_body(puppet.definition.trunk, body)) return puppet.rig.mass();
    float mass = 0;
    for (; !has_body(puppet.definition.trunk, body); body = puppet.rig.bodies()[body].parent) {
        mass += puppet.rig.bodies()[body].mass;
    }
    return mass;
}

/// A kinematic body stops whatever meets it, as no real one could. Of that impulse, this gives the ragdoll
/// what it would have taken had it been free to move.
void pass_on(PuppetView& puppet, const BodyContact& contact, const TickScene& scene) {
    const float mass = backing_mass(puppet, contact.body);
    const Vector3f impulse =
        contact.normal * (contact.impulse * mass / (mass + contact.impulse / contact.speed));
    strike(puppet, contact.body, impulse, contact.point, contact.speed);
    if (scene.events == nullptr) return;
    scene.events->push({events::ragdoll_struck, scene.tick, scene.character, contact.collider,
                        static_cast<float>(contact.body), contact.point, impulse});
}

}  // namespace

void strike(PuppetView& puppet, std::size_t body, const Vector3f& impulse, const Vector3f& point,
            float speed) {
    take_shock(puppet, length(impulse));
    if (auto* hits = puppet.ragdoll.find<HitModule>()) hits->weaken(puppet.rig, body, length(impulse));

    const std::span<const RigBody> bodies = puppet.rig.bodies();
    Vector3f left = impulse;
    for (std::size_t i = body;; i = bodies[i].parent) {
        const Vector3f share = move_towards(Vector3f::Zero(), left, bodies[i].mass * speed);
        left -= share;
        if (i == body) {
            // The point may be anywhere, and the body has no lever longer than itself.
            const Vector3f centre = puppet.actor.bodies.body(i).pose.position;
            puppet.ragdoll.add_impulse(i, share,
                                       move_towards(centre, point, bodies[i].half_length + bodies[i].radius));
        } else {
            puppet.ragdoll.add_impulse(i, share);
        }
        if (i == 0) break;
    }
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        puppet.ragdoll.add_impulse(i, left * (bodies[i].mass / puppet.rig.mass()));
    }
}

void feel_contacts(PuppetView& puppet, const TickScene& scene) {
    if (puppet.state.phase == PuppetPhase::fallen) return;
    const bool kinematic = puppet.state.phase == PuppetPhase::animated;
    std::array<BodyContact, 32> room;
    const std::span<BodyContact> contacts = std::span(room).first(puppet.actor.bodies.contacts(room));
    const auto is_blow = [&](const BodyContact& contact) {
        const bool underfoot = puppet.capsule.grounded &&
                               contact.collider == puppet.capsule.ground.collider &&
                               contact.collider != no_collider;
        return contact.dynamic && !underfoot && contact.speed >= slowest_blow &&
               contact.impulse >= faintest_blow * puppet.settings.flinch_impulse;
    };
    // One collider deals one blow, though it may meet several bodies, and engines list them in any order.
    const auto last = std::partition(contacts.begin(), contacts.end(), is_blow);
    std::sort(contacts.begin(), last, [](const BodyContact& a, const BodyContact& b) {
        return std::tuple(a.collider, b.impulse, a.body) < std::tuple(b.collider, a.impulse, b.body);
    });
    for (auto contact = contacts.begin(); contact != last; ++contact) {
        if (contact != contacts.begin() && contact->collider == (contact - 1)->collider) continue;
        if (kinematic) {
            pass_on(puppet, *contact, scene);
        } else {
            take_shock(puppet, contact->impulse);
        }
    }
}

}  // namespace lope
