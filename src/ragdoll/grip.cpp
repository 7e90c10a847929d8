#include <lope/ragdoll/grip.hpp>

namespace lope {
namespace {

/// For a hand that gave this tick no grip.
constexpr std::uint8_t no_slot = 255;

void report_grip(const RagdollSenses& senses, Key type, const GripHand& hand, std::size_t index) {
    const std::size_t body = senses.ragdoll.rig().find(hand.body).value_or(0);
    senses.raise({.type = type,
                  .subject = hand.collider,
                  .value = static_cast<float>(index),
                  .point = senses.bodies[body].pose.position,
                  .vector = hand.force});
}

/// The event that ends a hand's grip, if it ends.
std::optional<Key> feel_grip(const RagdollSenses& senses, GripHand& hand, float half_life) {
    if (hand.slot >= RagdollBodies::max_grips) return events::grip_released;
    const std::optional<Vector3f> force = senses.ragdoll.bodies().grip_force(hand.slot);
    if (!force) return events::grip_released;
    hand.force = *force + (hand.force - *force) * decay(half_life, senses.dt);
    if (length(hand.force) < 1e-6F) hand.force = Vector3f::Zero();
    if (length(hand.force) <= hand.break_force) return std::nullopt;
    return events::grip_broken;
}

/// Of all that a hand touches and may take, the one with the lowest id, whatever order the engine gives.
const BodyContact* find_hold(std::span<const BodyContact> contacts, const GripHand& hand, std::size_t body) {
    const BodyContact* best = nullptr;
    for (const BodyContact& contact : contacts) {
        // One that moves and has no id could not be found again.
        const bool takes =
            contact.dynamic ? hand.takes_dynamic && contact.collider != no_collider : hand.takes_fixed;
        if (contact.body == body && takes && (best == nullptr || contact.collider < best->collider))
            best = &contact;
    }
    return best;
}

}  // namespace

void GripModule::act(RagdollTick& tick) {
    for (GripHand& hand : hands) {
        hand.slot = no_slot;
        if (!hand.holding || !hand.closed || tick.placed) continue;
        const std::optional<std::size_t> body = tick.ragdoll.rig().find(hand.body);
        if (!body) continue;
        const auto slot = tick.add_grip({static_cast<std::uint32_t>(*body), hand.collider, hand.anchor});
        hand.slot = static_cast<std::uint8_t>(slot.value_or(no_slot));
    }
}

void GripModule::sense(const RagdollSenses& senses) {
    for (std::size_t i = 0; i < hands.size(); ++i) {
        GripHand& hand = hands[i];
        if (hand.holding) {
            const std::optional<Key> end = feel_grip(senses, hand, force_half_life);
            if (!end) continue;
            report_grip(senses, *end, hand, i);
            hand.holding = hand.closed = false;
            hand.force = Vector3f::Zero();
        }
        const std::optional<std::size_t> body =
            hand.closed ? senses.ragdoll.rig().find(hand.body) : std::nullopt;
        const BodyContact* hold = body ? find_hold(senses.contacts, hand, *body) : nullptr;
        if (hold == nullptr) continue;
        hand.holding = true;
        hand.dynamic = hold->dynamic;
        hand.collider = hold->collider;
        hand.anchor = compose(inverse(hold->collider_pose), senses.bodies[hold->body].pose);
        report_grip(senses, events::grip_taken, hand, i);
    }
}

void GripModule::shift_origin(const Vector3f& offset) {
    for (GripHand& hand : hands) {
        if (hand.holding && hand.collider == no_collider) hand.anchor.position += offset;
    }
}

const FieldTable& GripHand::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(GripHand, body,
                   .help = "The body that grips. By default, the first two are `left_hand` and "
                           "`right_hand`"),
        LOPE_FIELD(GripHand, closed,
                   .help = "Set it to hold the next thing that is touched, and clear it to let go"),
        LOPE_FIELD(GripHand, takes_dynamic, .help = "Whether it holds colliders that forces move"),
        LOPE_FIELD(GripHand, takes_fixed, .help = "Whether it holds static and kinematic colliders"),
        LOPE_FIELD(GripHand, break_force, .unit = "N", .min = 0, .help = "The force that breaks the grip"),
        LOPE_FIELD(GripHand, holding, .help = "Output: whether it holds something"),
        LOPE_FIELD(GripHand, dynamic, .help = "Output: whether forces move what it holds"),
        LOPE_FIELD(GripHand, slot, .help = "Output: its place among the tick's grips"),
        LOPE_FIELD(GripHand, collider, .help = "Output: what it holds"),
        LOPE_FIELD(GripHand, force, .unit = "N", .help = "Output: the smoothed force on the hand"),
        LOPE_FIELD(GripHand, anchor, .help = "Output: where the body is held, in the collider's space"),
    };
    static constexpr auto table = make_table<GripHand>(list);
    return table;
}

const FieldTable& GripModule::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(GripModule, hands, .help = "Each can hold one thing"),
        LOPE_FIELD(GripModule, force_half_life, .unit = "s", .min = 0,
                   .help = "Smooths the force. With none, the jolt of a catch can break a grip"),
    };
    static constexpr auto table = make_table<GripModule>(list);
    return table;
}

}  // namespace lope
