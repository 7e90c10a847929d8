#include <lope/ragdoll/pins.hpp>

#include "ragdoll/scratch.hpp"
#include "ragdoll/share.hpp"

namespace lope {
namespace {

/// What a pin has to move.
struct PinLoad {
    float mass = 0;
    float inertia = 0;
};

}  // namespace

void PinModule::set_weight(BodySet bodies, float body_weight) {
    for (std::size_t i = 0; i < slack.size(); ++i) {
        if (has_body(bodies, i)) slack[i] = 1 - as_share(body_weight);
    }
}

void PinModule::act(RagdollTick& tick) {
    const std::span<const RigBody> bodies = tick.ragdoll.rig().bodies();
    const bool steady = has_velocity && !tick.cut && !tick.placed;
    const Vector3f change = steady ? Vector3f(tick.place_velocity - last_velocity) : Vector3f(0, 0, 0);
    last_velocity = tick.place_velocity;
    has_velocity = !tick.cut;
    const float all = as_share(weight);
    if (all == 0) return;

    PerBody<PinLoad> loads(bodies.size());
    for (std::size_t i = bodies.size(); i-- > 0;) {
        const RigBody& body = bodies[i];
        const BodyState& target = tick.animated[i];
        PinLoad& load = loads[i];
        load.mass += body.mass;
        load.inertia += std::max(body.inertia.x(), body.inertia.y());
        const float loose = as_share(slack[i]);
        if (i > 0) {
            const float lever =
                length_squared(target.pose.position - tick.animated[body.parent].pose.position);
            loads[body.parent].mass += load.mass * loose;
            loads[body.parent].inertia += (load.inertia + load.mass * lever) * loose;
        }
        if (loose == 1) continue;

        const float force = load.mass * max_acceleration;
        // That force at a few times the load's radius of gyration.
        const float torque = 3 * force * std::sqrt(load.inertia / load.mass);
        const float strength = all * (1 - loose);
        Pin pin{target, weakened(spring_for(load.mass, frequency, damping_ratio, force), strength),
                weakened(spring_for(load.inertia, frequency, damping_ratio, torque), strength)};
        if (pin.pull.stiffness > 0) {
            // A damped spring closes a gap in about this time, so a short lead bounds its speed.
            const float lead = max_return_speed * (pin.pull.damping / pin.pull.stiffness + tick.dt);
            const Vector3f from = target.pose.position - target.velocity * tick.dt;
            pin.target.pose.position += move_towards(tick.bodies[i].pose.position, from, lead) - from;
        }
        tick.add_pin(i, pin);
    }

    // A body is carried as firmly as it or anything that it hangs from is pinned.
    PerBody<float> held(bodies.size());
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        held[i] = std::max(held[bodies[i].parent], (1 - as_share(slack[i])) * tick.pin_strength[i]);
        tick.ragdoll.add_impulse(i, change * (bodies[i].mass * held[i] * all * as_share(carry)));
    }
}

const FieldTable& PinModule::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(PinModule, weight, .min = 0, .max = 1, .help = "Scales all the pins"),
        LOPE_FIELD(PinModule, frequency, .unit = "Hz", .min = 0, .max = 1000,
                   .help = "On the mass of the body, and of what hangs from it unpinned"),
        LOPE_FIELD(PinModule, damping_ratio, .min = 0, .max = 100,
                   .help = "At 1 it settles soonest without overshooting"),
        LOPE_FIELD(PinModule, max_acceleration, .unit = "m/s²", .min = 0,
                   .help = "The hardest that a pin pulls, along each axis"),
        LOPE_FIELD(PinModule, max_return_speed, .unit = "m/s", .min = 0,
                   .help = "A body that is far off closes in no faster than this"),
        LOPE_FIELD(PinModule, carry, .min = 0, .max = 1,
                   .help = "The share of the character's own acceleration that the bodies get at once"),
        LOPE_FIELD(PinModule, slack, .min = 0, .max = 1, .help = "How much of each body's pin is taken away"),
        LOPE_FIELD(PinModule, last_velocity, .unit = "m/s",
                   .help = "Output: the character's velocity in the last tick"),
        LOPE_FIELD(PinModule, has_velocity, .help = "Output: whether that is known"),
    };
    static constexpr auto table = make_table<PinModule>(list);
    return table;
}

}  // namespace lope
