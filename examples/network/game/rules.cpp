#include "rules.hpp"

#include <lope/collision/queries.hpp>

#include "arena.hpp"
#include "hitscan.hpp"

#include <algorithm>

namespace lope::network {

std::int16_t tag_of(CharacterId agent) {
    return static_cast<std::int16_t>(agent == no_agent ? 0 : agent % 32767 + 1);
}

Vitals& vitals_in(Simulation& simulation, CharacterId id) {
    return state_at<Vitals>(simulation.game_state(id), 0);
}

void Rules::before_move(Simulation& simulation) {
    constexpr Tick between_cans = can_period / can_count;
    const Tick tick = simulation.last_tick();
    if (tick % between_cans == 0) set_can(world_, tick / between_cans % can_count, true);
}

void Rules::act(Simulation& simulation, CharacterId id, const Command& command) {
    const Tick tick = simulation.last_tick();
    Vitals& vitals = vitals_in(simulation, id);
    if (((command.held | command.pressed) & fire_button) != 0 && tick - vitals.shot_in >= ticks_to_reload) {
        vitals.shot_in = vitals.fought_in = tick;
        simulation.queue(id, Change::set_bool("shoot", true));
        if (history_) shoot(simulation, id, static_cast<Tick>(command.game[rewind_field]));
    }
    const bool hurt = vitals.health > 0 && vitals.health < recovery_threshold;
    if (hurt && tick - vitals.fought_in >= ticks_to_calm && tick % (tick_rate / 10) == 0) ++vitals.health;
    refuel(simulation, id);
}

void Rules::refuel(Simulation& simulation, CharacterId id) {
    const Character& character = *simulation.character(id);
    for (const ColliderId can : character.body(simulation.state(id)).triggers) {
        if (!has_can(world_, can) || fuel_of(character, simulation.state(id)) >= 1) continue;
        set_can(world_, can, false);
        simulation.queue(id, Change::set_float("fuel", 1));
    }
}

void Rules::shoot(Simulation& simulation, CharacterId id, Tick rewind) const {
    const Tick tick = simulation.last_tick();
    const ControllerState& body = simulation.character(id)->body(simulation.state(id));
    Shot shot{id, eye_of(visual_position(body), body.height), rotate(look_rotation(body), Vector3f::UnitZ()),
              200};
    if (const std::optional<Hit> wall = cast_ray(world_, shot.from, shot.direction * shot.range, {tick}))
        shot.range = wall->distance;

    const std::optional<Wound> wound = trace_shot(shot, *history_, tick - rewind);
    if (!wound || simulation.character(wound->victim) == nullptr) return;
    Vitals& victim = vitals_in(simulation, wound->victim);
    if (victim.health == 0) return;
    victim.health =
        static_cast<std::uint16_t>(std::max(victim.health - shot_damage * (wound->head ? 2 : 1), 0));
    victim.fought_in = tick;
    if (victim.health == 0) simulation.raise({.type = kill_event, .character = id, .subject = wound->victim});
}

}  // namespace lope::network
