#include "simulation/arena.hpp"

#include "core/hash.hpp"

namespace lope::test {

const FieldTable& Vitals::fields() {
    static constexpr Field list[] = {LOPE_FIELD(Vitals, fuel, .min = 0, .max = 1), LOPE_FIELD(Vitals, health),
                                     LOPE_FIELD(Vitals, shots)};
    static constexpr auto table = make_table<Vitals>(list);
    return table;
}

const Character& shooter() {
    static const Character character = [] {
        CharacterDescription parts = must(load_character(source_path("examples/assets/shooter.json"),
                                                         {mannequin().description().model}))
                                         .description();
        parts.game.add("vitals", Vitals::fields());
        parts.own_settings.insert(parts.own_settings.end(), {"gravity", "layers"});
        return must(Character::create(std::move(parts)));
    }();
    return character;
}

std::span<const Character> shooters() {
    return {&shooter(), 1};
}

Vitals& vitals_of(Simulation& simulation, CharacterId id) {
    return state_at<Vitals>(simulation.game_state(id), 0);
}

Vector3f lift_top(Tick tick) {
    const auto step = static_cast<int>(tick % 384);
    return {0, static_cast<float>(192 - std::abs(step - 192)) / 128, -4};
}

World arena_world(bool backwards) {
    std::vector<std::pair<Shape, Collider>> parts = {
        {must(Shape::mesh(make_yard())), {}},
        {must(Shape::box({4, 0.25F, 3})), {.id = lift, .pose = {{0, -0.125F, -4}}}},
        {must(Shape::box({1, 1, 1})), {.id = crate, .mass = 20, .pose = {{6, 0.5F, -4}}}}};
    if (backwards) std::ranges::reverse(parts);
    World world;
    for (const auto& [shape, collider] : parts) must(world.add(shape, collider));
    return world;
}

Command arena_command(CharacterId id, Tick tick) {
    Command command = scripted_command(id, tick);
    if ((tick + id * 11) % 97 == 0) command.pressed |= shoot_button;
    if ((tick + id * 50) % 700 > 640) command.held |= 4U;
    return command;
}

void Rules::act(Simulation& simulation, CharacterId id, const Command& command) {
    Vitals& own = vitals_of(simulation, id);
    own.fuel = std::min(own.fuel + 0.0078125F, 1.0F);
    if ((command.pressed & shoot_button) == 0) return;
    own.fuel /= 2;
    ++own.shots;
    simulation.raise({.type = shot, .character = id});
    if (simulation.queue(id + 1, Change::impulse({0, 0, 64}))) --vitals_of(simulation, id + 1).health;
}

Arena::Arena(CharacterId count, const HistorySettings& settings, bool backwards)
    : world(arena_world(backwards)),
      simulation(must(Simulation::create())),
      history(must(History::create(settings))) {
    simulation.set_saved_world(&world);
    simulation.set_phases(&rules);
    for (CharacterId id = 0; id < count; ++id) {
        const CharacterId row = id / 7;
        const Vector3f spread(static_cast<float>(id % 7) * 2 - 7, 0.0625F, 1 - static_cast<float>(row));
        must(simulation.add(id, shooter(), count <= 4 ? start_of(id) : spread));
    }
}

void Arena::give_inputs() {
    const Tick tick = simulation.last_tick() + 1;
    world.move(lift, {lift_top(tick) - Vector3f(0, 0.125F, 0)}, tick);
    for (const CharacterId id : simulation.ids()) {
        simulation.set_command(id, arena_command(id, tick));
        if (const std::optional<Change> change = scripted_change(id % 4, tick)) simulation.queue(id, *change);
        // Onto the lift.
        if ((tick + id * 100) % 900 == 0)
            simulation.queue(id, Change::teleport(lift_top(tick) + Vector3f(0, 0.25F, 0)));
    }
}

void Arena::play(Tick ticks) {
    for (Tick i = 0; i < ticks; ++i) {
        give_inputs();
        tick();
    }
}

Snapshot Arena::snapshot() const {
    Snapshot result;
    simulation.save(result);
    return result;
}

std::uint64_t hash_events(std::span<const Event> events, std::uint64_t hash) {
    for (const Event& event : events) {
        hash = mix(mix(mix(mix(hash, event.type.hash), event.tick), event.character), event.subject);
        hash = mix(mix(mix(hash, event.point), event.vector), Vector3f(event.value, 0, 0));
    }
    return hash;
}

}  // namespace lope::test
