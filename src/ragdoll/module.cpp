#include <lope/ragdoll/balance.hpp>
#include <lope/ragdoll/grip.hpp>
#include <lope/ragdoll/hits.hpp>
#include <lope/ragdoll/module.hpp>
#include <lope/ragdoll/pins.hpp>
#include <lope/ragdoll/reach.hpp>

namespace lope {
namespace {

/// How much of a sum the second part is.
float second_share(float first, float second) {
    return first + second > 0 ? second / (first + second) : 0;
}

void add_spring(Spring& sum, const Spring& spring) {
    sum = {sum.stiffness + spring.stiffness, sum.damping + spring.damping, sum.limit + spring.limit};
}

}  // namespace

std::vector<RagdollModule> ragdoll_modules() {
    // Looking turns the chest, which moves the arms, so it comes before reaching.
    return {ragdoll_module<LookModule>("look"),       ragdoll_module<ReachModule>("reach"),
            ragdoll_module<HitModule>("hits"),        ragdoll_module<PinModule>("pins"),
            ragdoll_module<BalanceModule>("balance"), ragdoll_module<GripModule>("grip")};
}

void RagdollTick::add_pin(std::size_t body, const Pin& pin) const {
    Pin& sum = orders[body].pin;
    BodyState& target = sum.target;
    if (pin.pull.limit > 0) {
        const float share = second_share(sum.pull.stiffness, pin.pull.stiffness);
        target.pose.position = target.pose.position * (1 - share) + pin.target.pose.position * share;
        target.velocity +=
            (pin.target.velocity - target.velocity) * second_share(sum.pull.damping, pin.pull.damping);
        add_spring(sum.pull, pin.pull);
    }
    if (pin.turn.limit > 0 && orders[body].mode == BodyMode::dynamic) {
        target.pose.rotation = nlerp(target.pose.rotation, pin.target.pose.rotation,
                                     second_share(sum.turn.stiffness, pin.turn.stiffness));
        target.angular_velocity += (pin.target.angular_velocity - target.angular_velocity) *
                                   second_share(sum.turn.damping, pin.turn.damping);
        add_spring(sum.turn, pin.turn);
    }
}

std::optional<std::size_t> RagdollTick::add_grip(const BodyGrip& grip) {
    if (grip_count == grips.size() || grip.body >= orders.size()) return std::nullopt;
    grips[grip_count] = grip;
    return grip_count++;
}

void RagdollSenses::raise(Event event) const {
    event.tick = tick;
    event.character = character;
    if (events != nullptr) events->push(event);
}

Spring weakened(const Spring& spring, float strength) {
    return {spring.stiffness * strength * strength, spring.damping * strength, spring.limit * strength};
}

Spring spring_for(float inertia, float frequency, float damping_ratio, float limit) {
    const float rate = 2 * pi * frequency;
    return {inertia * rate * rate, 2 * damping_ratio * inertia * rate, limit};
}

}  // namespace lope
