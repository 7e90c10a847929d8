#include "formats/story.hpp"

#include <lope/io/character.hpp>
#include <lope/simulation/replay.hpp>

#include "ragdoll/memory.hpp"

#include <algorithm>

namespace lope::story {
namespace {

class Teller final : public TickPhases, public MotionHost {
public:
    Teller(World& world, Tick last) : world_(world), last_(last) {}

    std::optional<float> ask(Key /*name*/, CharacterId character, Tick tick) const override {
        return character == 2 && tick >= 10 ? 1.0F : 0.0F;
    }

    void before_move(Simulation& simulation) override {
        const Tick tick = simulation.last_tick();
        Transform pose = world_.find(lift)->pose;
        pose.position.y() = static_cast<float>(tick) / 120 - 0.5F;
        world_.move(lift, pose, tick);
        simulation.set_command(2, {.move = {0, Command::full_stick}});
        if (tick == 2) simulation.queue(2, Change::add_override("slow"));
        if (tick == 21) simulation.queue(4, Change::play("match"));
    }

    void after_act(Simulation& simulation) override {
        if (simulation.last_tick() == last_) simulation.queue(2, Change::add_velocity({0, 5, 0}));
    }

private:
    World& world_;
    Tick last_;
};

}  // namespace

const FieldTable& Purse::fields() {
    static constexpr const char* metals[] = {"copper", "silver", "gold"};
    static constexpr Field list[] = {
        LOPE_FIELD(Purse, hidden_at), LOPE_FIELD(Purse, serial),  LOPE_FIELD(Purse, size),
        LOPE_FIELD(Purse, weight),    LOPE_FIELD(Purse, debt),    LOPE_FIELD(Purse, savings),
        LOPE_FIELD(Purse, owner),     LOPE_FIELD(Purse, tallies), LOPE_FIELD(Purse, coins),
        LOPE_FIELD(Purse, luck),      LOPE_FIELD(Purse, keys),    LOPE_FIELD(Purse, metal, .choices = metals),
        LOPE_FIELD(Purse, is_open)};
    static constexpr auto table = make_table<Purse>(list);
    return table;
}

std::vector<Character> load_cast(const std::filesystem::path& folder) {
    CharacterDescription walker = need(load_character(folder / "walker.json")).description();
    walker.game.add("purse", Purse::fields());
    return {need(Character::create(std::move(walker))), need(load_character(folder / "athlete.json"))};
}

std::uint32_t module_bit(const Character& character, std::string_view name) {
    const std::vector<RagdollModule>& modules = character.description().ragdoll->description().modules;
    return 1U << static_cast<std::uint32_t>(std::ranges::find(modules, name, &RagdollModule::name) -
                                            modules.begin());
}

World make_world() {
    World world;
    need(world.add(Shape::box({30, 1, 30}), {.pose = {{0, -0.5F, 0}}}));
    need(world.add(Shape::box({4, 1, 4}), {.id = lift, .pose = {{20, -0.5F, 0}}}));
    return world;
}

Telling tell(std::span<const Character> cast, Tick ticks) {
    World world = make_world();
    Teller teller(world, ticks);
    Recorder recorder(std::vector{ReplayNote{"about", "three walkers and an athlete"}});
    Simulation simulation = need(Simulation::create());
    simulation.set_saved_world(&world);
    simulation.set_phases(&teller);
    simulation.set_host(&teller);
    simulation.set_recorder(&recorder);
    need(simulation.add(1, cast[0], {1, 30, 3}));
    need(simulation.add(2, cast[0], {-5, 0.01F, 0}));
    if (cast.size() > 1) need(simulation.add(3, cast[1], {20, 0.01F, 0}));
    state_at<Purse>(simulation.game_state(1), 0) = {{{7, 8, 9}, {0, 0, 1, 0}},
                                                    0x0123456789ABCDEFU,
                                                    {0.5F, 0.25F},
                                                    1.5F,
                                                    -70000,
                                                    4000000000U,
                                                    "Ann",
                                                    {-300, 301},
                                                    60000,
                                                    -3,
                                                    200,
                                                    Metal::gold,
                                                    true};

    core_memory(simulation.ragdoll_state(1)).attached = module_bit(cast[0], "hits");

    Telling telling;
    for (Tick tick = 1; tick <= ticks; ++tick) {
        if (tick == 20) need(simulation.add(4, cast[0], {5, 0.01F, 0}));
        if (tick == 40 && !simulation.shift_origin({100, 0, 0})) std::abort();
        simulation.tick(world);
        simulation.save(telling.snapshots.emplace_back());
    }
    telling.replay = recorder.take();
    return telling;
}

}  // namespace lope::story
