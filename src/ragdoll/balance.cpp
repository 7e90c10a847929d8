#include <lope/ragdoll/balance.hpp>

#include "ragdoll/share.hpp"
#include "ragdoll/whole_body.hpp"

#include <limits>

namespace lope {
namespace {

Vector3f at_most(const Vector3f& vector, float size) {
    return move_towards(Vector3f::Zero(), vector, size);
}

/// Shares a torque's impulse among the bodies so that they all turn as one. Given to the root alone, it would
/// spin a light pelvis and leave the joints to pass it on.
void turn_whole(RagdollTick& tick, const WholeBody& whole, const Vector3f& impulse) {
    const Vector3f spin = whole.spin_for(impulse);
    for (std::size_t i = 0; i < tick.bodies.size(); ++i) {
        const RigBody& body = tick.ragdoll.rig().bodies()[i];
        const Transform& pose = tick.bodies[i].pose;
        tick.ragdoll.add_impulse(i, cross(spin, pose.position - whole.centre()) * body.mass);
        tick.ragdoll.add_angular_impulse(i, own_momentum(body, pose.rotation, spin));
    }
}

/// An implicit spring on the whole body's turning, so that it is stable at any rate.
Vector3f righting_impulse(const BalanceModule& balance, const RagdollTick& tick, const WholeBody& whole,
                          const Vector3f& turn) {
    const float strength = as_share(balance.strength) * tick.pin_strength[0];
    const Spring spring =
        weakened(spring_for(1, balance.frequency, balance.damping_ratio, balance.max_torque), strength);
    const float firmness = tick.dt * (spring.damping + tick.dt * spring.stiffness);
    const Vector3f change =
        (turn * (spring.stiffness * tick.dt) - whole.angular_velocity() * firmness) / (1 + firmness);
    return at_most(whole.momentum_of(change), spring.limit * tick.dt);
}

/// How far a point is inside the outline round some feet, seen along `up`. That is the least, over all
/// directions, of how far the feet reach past the point.
float support_margin(const RagdollSenses& senses, BodySet feet, const Vector3f& point, const Vector3f& up) {
    struct Disc {
        Vector3f centre;
        float radius = 0;
    };
    std::array<Disc, 16> discs;
    std::size_t count = 0;
    for (std::size_t i = 0; i < senses.bodies.size() && count < discs.size(); ++i) {
        if (!has_body(feet, i)) continue;
        const RigBody& foot = senses.ragdoll.rig().bodies()[i];
        for (const float end : {-foot.half_length, foot.half_length}) {
            discs[count++] = {flatten(transform_point(senses.bodies[i].pose, {0, end, 0}) - point, up),
                              foot.radius};
        }
    }
    const std::span<const Disc> used = std::span(discs).first(count);
    float margin = std::numeric_limits<float>::max();
    const auto look_along = [&](const Vector3f& direction) {
        const Vector3f unit = normalized(direction);
        if (length_squared(unit) == 0) return;
        float reach = std::numeric_limits<float>::lowest();
        for (const Disc& disc : used) reach = std::max(reach, dot(disc.centre, unit) + disc.radius);
        margin = std::min(margin, reach);
    };
    // The least is square to an edge, or away from a corner.
    for (const Disc& from : used) {
        look_along(-from.centre);
        for (const Disc& to : used) look_along(cross(up, to.centre - from.centre));
    }
    return margin == std::numeric_limits<float>::max() ? discs[0].radius : margin;
}

}  // namespace

void BalanceModule::act(RagdollTick& tick) {
    up = normalized(-tick.ragdoll.bodies().gravity(), rotate(tick.place.rotation, Vector3f::UnitY()));
    if (mode == BalanceMode::none) return;
    const BodyState& target = tick.animated[0];
    const Vector3f turn =
        to_rotation_vector(compose(target.pose.rotation, inverse(tick.bodies[0].pose.rotation)));
    if (mode == BalanceMode::frozen) {
        BodyOrder& root = tick.orders[0];
        root.mode = BodyMode::frozen;
        root.pin.turn = {};
        root.pin.target.angular_velocity = at_most(turn / tick.dt, max_turn_rate);
        return;
    }
    const WholeBody whole(tick.ragdoll.rig(), tick.bodies);
    if (mode == BalanceMode::stabiliser) {
        const Spring spring = spring_for(whole.largest_inertia(), frequency, damping_ratio, max_torque);
        tick.add_pin(0, {.target = target, .turn = weakened(spring, as_share(strength))});
    } else if (mode == BalanceMode::upright) {
        turn_whole(tick, whole, righting_impulse(*this, tick, whole, turn));
    } else {
        turn_whole(tick, whole, at_most(torque, max_torque) * tick.dt);
    }
}

void BalanceModule::sense(const RagdollSenses& senses) {
    const Rig& rig = senses.ragdoll.rig();
    const WholeBody whole(rig, senses.bodies);
    sensed.centre_of_mass = whole.centre();
    sensed.velocity = whole.velocity();
    const Vector3f model_up = rotate(senses.ragdoll.followed_place().rotation, Vector3f::UnitY());
    sensed.tilt = atan2(length(cross(model_up, up)), dot(model_up, up));

    const BodySet soles = rig.part(feet);
    const float flattest = cos(max_slope);
    Vector3f points = Vector3f::Zero();
    Vector3f normals = Vector3f::Zero();
    float count = 0;
    sensed.grounded = 0;
    for (const BodyContact& contact : senses.contacts) {
        if (!has_body(soles, contact.body) || dot(contact.normal, up) < flattest) continue;
        sensed.ground = count == 0 ? contact.collider : std::min(sensed.ground, contact.collider);
        sensed.grounded |= body_set(contact.body);
        points += contact.point - whole.centre();
        normals += contact.normal;
        ++count;
    }
    sensed.air_time = count > 0 ? 0 : sensed.air_time + senses.dt;
    if (count == 0) return;
    sensed.support = whole.centre() + points / count;
    sensed.ground_normal = normalized(normals, up);
    sensed.margin = support_margin(senses, sensed.grounded, whole.centre(), up);
}

void BalanceModule::shift_origin(const Vector3f& offset) {
    sensed.centre_of_mass += offset;
    sensed.support += offset;
}

const FieldTable& BalanceSenses::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(BalanceSenses, centre_of_mass, .unit = "m", .help = "In the world"),
        LOPE_FIELD(BalanceSenses, velocity, .unit = "m/s", .help = "Of the centre of mass"),
        LOPE_FIELD(BalanceSenses, grounded, .help = "A bit for each foot's body that is on the ground"),
        LOPE_FIELD(BalanceSenses, air_time, .unit = "s", .help = "The time since a foot was on the ground"),
        LOPE_FIELD(BalanceSenses, tilt, .unit = "rad", .help = "How far the body leans from up"),
        LOPE_FIELD(BalanceSenses, ground, .help = "The collider that it last stood on"),
        LOPE_FIELD(BalanceSenses, ground_normal, .help = "That ground's normal"),
        LOPE_FIELD(BalanceSenses, support, .unit = "m", .help = "The middle of the grounded feet's contacts"),
        LOPE_FIELD(BalanceSenses, margin, .unit = "m",
                   .help = "How far the centre of mass is inside the outline round the grounded feet"),
    };
    static constexpr auto table = make_table<BalanceSenses>(list);
    return table;
}

const FieldTable& BalanceModule::fields() {
    static constexpr const char* modes[] = {"none", "upright", "manual", "stabiliser", "frozen"};
    static constexpr Field list[] = {
        LOPE_FIELD(BalanceModule, mode, .help = "How the root is held", .choices = modes),
        LOPE_FIELD(BalanceModule, strength, .min = 0, .max = 1,
                   .help = "Of the upright torque and the stabiliser"),
        LOPE_FIELD(BalanceModule, frequency, .unit = "Hz", .min = 0, .max = 1000,
                   .help = "On the inertia of the whole body. Under about 1.5 a standing human topples"),
        LOPE_FIELD(BalanceModule, damping_ratio, .min = 0, .max = 100,
                   .help = "At 1 it settles soonest without overshooting"),
        LOPE_FIELD(BalanceModule, max_torque, .unit = "N·m", .min = 0, .help = "The most that it applies"),
        LOPE_FIELD(BalanceModule, max_turn_rate, .unit = "rad/s", .min = 0,
                   .help = "The fastest that a frozen root turns"),
        LOPE_FIELD(BalanceModule, torque, .unit = "N·m",
                   .help = "What the manual mode applies, in the world's axes"),
        LOPE_FIELD(BalanceModule, feet, .help = "The part that senses the ground. By default, `feet`"),
        LOPE_FIELD(BalanceModule, max_slope, .unit = "rad", .min = 0, .max = pi,
                   .help = "Anything steeper is not ground"),
        LOPE_FIELD(BalanceModule, sensed, .help = "Output: what it felt in the last step"),
        LOPE_FIELD(BalanceModule, up, .help = "Output: against gravity"),
    };
    static constexpr auto table = make_table<BalanceModule>(list);
    return table;
}

}  // namespace lope
