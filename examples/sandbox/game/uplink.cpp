#include "game/uplink.hpp"

#include <cmath>

namespace lope::sandbox {
namespace {

constexpr float packets_a_second = 20;

Tick ticks_between_packets(const Simulation& simulation) {
    return static_cast<Tick>(std::ceil(1 / (packets_a_second * simulation.settings().dt) - 0.01F));
}

}  // namespace

void Uplink::reset(std::uint32_t lag_ticks) {
    *this = {};
    lag_ = lag_ticks;
}

Command Uplink::delay(const Command& command) {
    commands_.push_back(command);
    if (commands_.size() <= lag_) return {};
    const Command late = commands_.front();
    commands_.pop_front();
    return late;
}

void Uplink::tick(Simulation& simulation, const CollisionWorld& world) {
    if (lag_ > 0 && !history_)
        history_ = *History::create({.ticks = lag_ + ticks_between_packets(simulation) + 2});
    if (history_) {
        history_->tick(simulation, world);
    } else {
        simulation.tick(world);
    }
}

const Snapshot* Uplink::before_confirmed(const Simulation& simulation) const {
    return history_ && simulation.last_tick() > lag_ ? history_->at(simulation.last_tick() - lag_ - 1)
                                                     : nullptr;
}

Rollback Uplink::receive(Simulation& simulation, const CollisionWorld& world, const People* people,
                         std::span<Command> guesses) {
    const Snapshot* before = before_confirmed(simulation);
    if (!before) return {};
    const Tick confirmed = before->tick() + 1;
    for (; !news_.empty() && news_.front().tick <= confirmed; news_.pop_front()) {
        amended_ = history_->amend(news_.front().id, confirmed, news_.front().change) || amended_;
    }
    for (const CharacterId id : before->ids()) {
        if (id < People::first_id) continue;
        const std::optional<Command> truth =
            people->decide(id, confirmed, simulation.settings().dt, before->state(id));
        Command& guess = guesses[id - People::first_id];
        if (!truth || *truth == guess) continue;
        guess = *truth;
        for (Tick tick = confirmed; tick <= simulation.last_tick(); ++tick) {
            amended_ = history_->amend(id, tick, guess) || amended_;
        }
    }
    if (!amended_ || confirmed % ticks_between_packets(simulation) != 0) return {};
    amended_ = false;
    const Result<Rollback> rollback = history_->roll_back(simulation, world);
    return rollback ? *rollback : Rollback{};
}

std::optional<Transform> Uplink::confirmed_place(const Simulation& simulation, CharacterId id) const {
    const Snapshot* confirmed = before_confirmed(simulation);
    if (!confirmed || !confirmed->character(id)) return std::nullopt;
    return confirmed->character(id)->place_of(confirmed->state(id));
}

}  // namespace lope::sandbox
