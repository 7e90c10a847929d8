#include <lope/io/animation.hpp>
#include <lope/io/graph.hpp>
#include <lope/matching/source.hpp>
#include <lope/trajectory/spring.hpp>

#include "character/fixtures.hpp"
#include "mannequin/database.hpp"

#include <algorithm>

namespace lope::test {
namespace {

/// A character on a floor, whose definition can be swapped.
struct Reloaded {
    explicit Reloaded(const Character& first) : character(first), state(first.spawn({0, 0.01F, 0})) {
        must(world.add(Shape::box({400, 1, 400}), {.pose = {{0, -0.5F, 0}}}));
    }

    void play(int ticks, Buttons held = 0, const Vector2f& stick = Vector2f::Zero()) {
        for (int i = 0; i < ticks; ++i) {
            Command command{.held = held};
            if (i == 0) command.pressed = held;
            set_move(command, stick);
            character.tick(state, command, std::exchange(changes, {}), {.world = world, .tick = ++tick});
        }
    }

    void become(const Character& next) {
        state = next.carry_over(character, state);
        character = next;
        const char* fault = character.fault(state);
        REQUIRE(std::string(fault ? fault : "").empty());
    }

    const ControllerState& body() const { return character.body(state); }
    const MotionGraph& graph() const { return character.description().graph; }
    std::string_view path() const { return graph().current_state(character.graph_state(state)); }
    float value(Key name) const {
        return get_float(character.parameter_state(state), graph().parameters().find(name));
    }
    bool blocked(Key name) const {
        return is_blocked(character.parameter_state(state), graph().parameters().find(name));
    }
    const StateMachine& machine() const { return *character.description().animation; }
    PlayingState playing(std::size_t index) const {
        return machine().playing(character.animation_state(state), index);
    }
    std::size_t playing_count() const { return machine().playing_count(character.animation_state(state)); }

    Character character;
    StateBlock state;
    World world;
    std::vector<Change> changes;
    Tick tick = 0;
};

Character of_graph(const std::string& text, const ControllerSettings& controller = {}) {
    return must(Character::create({.graph = must(parse_graph(text, "graph")), .controller = controller}));
}

Character load_shipped(const std::string& name) {
    return must(
        load_character(source_path("examples/assets/" + name + ".json"), {examples::make_mannequin()}));
}

template <typename Edit>
Character with_machine(const Character& character, const Edit& edit) {
    CharacterDescription parts = character.description();
    StateMachineDescription machine = parts.animation->description();
    edit(machine.layers.front());
    parts.animation = must(StateMachine::create(machine, *parts.model, character_library()));
    return must(Character::create(parts));
}

const std::string sneak_behaviours =
    R"({"type": "block", "parameter": "jump"}, {"type": "set_height", "height": 1},
    {"type": "set", "parameter": "quiet", "reset_on_exit": true})";

/// It starts in Low/Sneak, if it has that.
std::string sneaking_graph(const std::string& low_states, const std::string& low_default) {
    return R"({"parameters": {"jump": "trigger", "quiet": "switch", "visits": "float"}, "default": "Low", "states": {
        "High": {"type": "move"},
        "Low": {"behaviours": [{"type": "modify", "parameter": "visits", "add": 1}],
                "default": ")" +
           low_default + R"(", "states": {)" + low_states + "}}}}";
}

std::string sneak_state(const std::string& behaviours) {
    return R"("Sneak": {"type": "move", "behaviours": [)" + behaviours + "]}";
}

struct OldPurse {
    std::int32_t coins = 0;
    float luck = 0;
    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(OldPurse, coins), LOPE_FIELD(OldPurse, luck)};
        static constexpr auto table = make_table<OldPurse>(list);
        return table;
    }
};

struct NewPurse {
    float luck = 0.5F;
    std::int32_t gems = 3;
    std::int32_t coins = 0;
    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(NewPurse, luck, .max = 1), LOPE_FIELD(NewPurse, gems),
                                         LOPE_FIELD(NewPurse, coins)};
        static constexpr auto table = make_table<NewPurse>(list);
        return table;
    }
};

TEST_CASE("Carrying a character to an equal definition changes no bit") {
    for (const char* name : {"sandbox", "shooter", "parkour", "third_person"}) {
        INFO(name);
        const Character twins[] = {load_shipped(name), load_shipped(name)};
        Reloaded hero(twins[0]);
        for (std::uint32_t i = 0; i < 120; ++i) {
            const StateBlock before = hero.state;
            hero.become(twins[(i + 1) % 2]);
            REQUIRE(hero.character.layout().first_difference(before, hero.state).empty());
            const std::uint32_t noise = (i / 3 + 1) * 2654435761U;
            hero.play(5, static_cast<Buttons>(noise >> 20U & noise >> 9U & 0x7FU),
                      {static_cast<float>(noise >> 30U) / 3, static_cast<float>(i / 8 % 2)});
        }
    }
}

TEST_CASE("A character goes on through wholly different definitions") {
    std::vector<Character> cast = {of_graph(sneaking_graph(sneak_state(sneak_behaviours), "Sneak"))};
    for (const char* name : {"sandbox", "shooter", "parkour", "third_person", "mannequin"})
        cast.push_back(load_shipped(name));
    Reloaded hero(cast[0]);
    for (std::uint32_t i = 1; i < 200; ++i) {
        const std::uint32_t noise = i * 2654435761U;
        const ControllerState before = hero.body();
        hero.become(cast[(noise >> 16U) % cast.size()]);
        REQUIRE(hero.body().position == before.position);
        REQUIRE(hero.body().kinematic_velocity == before.kinematic_velocity);
        hero.play(static_cast<int>(noise >> 27U), static_cast<Buttons>(noise >> 20U & noise >> 9U & 0xFU),
                  {0, i / 10 % 2 == 0 ? 1.0F : -1.0F});
        std::vector<JointTransform> memory(hero.character.pose_memory());
        for (const JointTransform& joint : hero.character.pose(hero.state, memory))
            REQUIRE(is_finite(joint.position));
    }
    // Whatever it has been through, it stands up and can jump.
    hero.become(cast[1]);
    hero.play(300);
    CHECK(hero.body().height == hero.character.description().controller.height);
    hero.play(5, hero.graph().button_mask("jump"));
    CHECK(hero.body().velocity.y() > 2);
}

TEST_CASE("A state keeps its time when others are put before it") {
    const std::string states = R"("Wait": {"type": "null", "connections": [{"to": "Go", "all": [
        {"type": "elapsed", "value": 1}]}]}, "Go": {"type": "move"}}})";
    Reloaded hero(of_graph(R"({"default": "Wait", "states": {)" + states));
    hero.play(45);
    hero.become(of_graph(R"({"default": "New", "states": {"New": {"type": "move"}, )" + states));
    hero.play(14);
    CHECK(hero.path() == "Wait");
    hero.play(3);
    CHECK(hero.path() == "Go");
}

TEST_CASE("What a definition loses is undone, and what it gains begins") {
    const Character sneaker = of_graph(sneaking_graph(sneak_state(sneak_behaviours), "Sneak"));
    Reloaded hero(sneaker);
    hero.play(5);
    REQUIRE(hero.blocked("jump"));
    REQUIRE(hero.value("quiet") == 1);
    REQUIRE(hero.body().height == 1);

    SECTION("a state") {
        hero.become(
            of_graph(sneaking_graph(R"("Lie": {"type": "null"}, "Creep": {"type": "move"})", "Creep")));
        CHECK(hero.path() == "Low/Creep");
    }
    SECTION("its behaviours") {
        hero.become(of_graph(sneaking_graph(sneak_state(""), "Sneak")));
        CHECK(hero.path() == "Low/Sneak");
    }
    hero.play(2);
    CHECK_FALSE(hero.blocked("jump"));
    CHECK(hero.value("quiet") == 0);
    CHECK(hero.body().height == 1.8F);

    hero.become(sneaker);
    hero.play(2);
    CHECK(hero.blocked("jump"));
    CHECK(hero.value("quiet") == 1);
    CHECK(hero.body().height == 1);
    // The sub-graph was never left.
    CHECK(hero.value("visits") == 1);
}

TEST_CASE("A default that refuses is passed over") {
    Reloaded hero(of_graph(sneaking_graph(sneak_state(sneak_behaviours), "Sneak")));
    hero.play(5);
    hero.become(of_graph(R"({"default": "High", "states": {"High": {"type": "move"},
        "Low": {"default": "Wade", "states": {"Wade": {"type": "wade"}}}}})"));
    CHECK(hero.path() == "High");
}

TEST_CASE("Parameters and override sets go by name") {
    const std::string rest =
        R"("motion_data": {"pace": 2}, "default": "Go", "states": {"Go": {"type": "move"}}})";
    Reloaded hero(of_graph(R"({"parameters": {"a": "float", "b": "float", "c": "switch", "run": "switch"},
        "buttons": {"run": 0}, "overrides": {"slow": {"multiply": {"pace": 0.5}}, "fast": {"add": {"pace": 5}}}, )" +
                           rest));
    hero.changes = {Change::set_float("a", 3), Change::set_float("b", 4), Change::block("c"),
                    Change::add_override("slow"), Change::add_override("fast")};
    hero.play(1, 1);
    hero.become(
        of_graph(R"({"parameters": {"run": "switch", "c": "switch", "b": {"type": "int", "initial": 9},
        "a": "float"}, "overrides": {"fast": {"add": {"pace": 7}}, "other": {"set": {"pace": 0}}}, )" +
                 rest));
    CHECK(hero.value("a") == 3);
    CHECK(hero.value("b") == 9);
    CHECK(hero.blocked("c"));
    CHECK(hero.value("run") == 0);
    CHECK(hero.character.motion_value(hero.state, "pace") == 2 + 7);
}

TEST_CASE("The body takes the settings that have changed, and keeps its own of the rest") {
    const std::string standing = sneaking_graph(sneak_state(""), "Sneak");
    const std::string crouching = sneaking_graph(sneak_state(sneak_behaviours), "Sneak");
    Reloaded hero(of_graph(standing));
    hero.changes = {Change::set_controller("mass", 120)};
    hero.play(60);
    hero.become(of_graph(standing, {.radius = 0.4F, .height = 2}));
    hero.play(2);
    CHECK(hero.body().radius == 0.4F);
    CHECK(hero.body().height == 2);
    CHECK(hero.character.controller_settings(hero.state).mass == 120);

    hero.become(of_graph(crouching, {.height = 2}));
    hero.play(2);
    hero.become(of_graph(crouching, {.height = 1.5F, .mass = 50}));
    hero.play(2);
    CHECK(hero.body().height == 1);
    CHECK(hero.character.controller_settings(hero.state).mass == 50);
    hero.become(of_graph(standing, {.height = 1.6F}));
    hero.play(2);
    CHECK(hero.body().height == 1.6F);
}

TEST_CASE("A fade goes on by name") {
    Reloaded hero(mannequin());
    hero.play(60);
    hero.play(5, 0, {0, 1});
    REQUIRE(hero.playing_count() == 2);
    const PlayingState walk = hero.playing(1);
    const auto erase = [](const std::string& name) {
        return with_machine(mannequin(), [&](AnimationLayer& layer) {
            if (layer.initial == name) layer.initial.clear();
            std::erase_if(layer.states, [&](const AnimationState& each) { return each.name == name; });
            std::erase_if(layer.transitions,
                          [&](const Transition& each) { return each.from == name || each.to == name; });
        });
    };

    SECTION("whatever the order") {
        Reloaded unchanged(mannequin());
        unchanged.state = hero.state;
        hero.become(
            with_machine(mannequin(), [](AnimationLayer& layer) { std::ranges::reverse(layer.states); }));
        for (Reloaded* each : {&hero, &unchanged}) each->play(3, 0, {0, 1});
        CHECK(hero.playing(0).name == "idle");
        CHECK(hero.playing(1).name == "walk");
        CHECK(hero.playing(1).weight == unchanged.playing(1).weight);
        CHECK(hero.playing(1).phase == unchanged.playing(1).phase);
    }
    SECTION("and ends if its source has gone") {
        hero.become(erase("idle"));
        CHECK(hero.playing(0).name == "walk");
        CHECK(hero.playing(0).weight == 1);
        CHECK(hero.playing(0).phase == walk.phase);
    }
    SECTION("but the layer starts again if its destination has") {
        hero.become(erase("walk"));
        CHECK(hero.playing(0).name == "idle");
        CHECK(hero.playing(0).weight == 1);
    }
}

TEST_CASE("Matching goes on in the same database, and starts again in another") {
    const auto matching_in = [](const MatchingDatabase& database) {
        CharacterDescription parts = mannequin().description();
        must(attach(*parts.model, "moves", database));
        return with_machine(must(Character::create(parts)), [](AnimationLayer& layer) {
            layer = {.states = {{.name = "move", .source = MotionMatching{}}}};
        });
    };
    MatchingDescription takes = examples::mannequin_takes();
    takes.takes.resize(4);
    const MatchingDatabase walks = must(MatchingDatabase::create(takes));
    takes.takes.resize(1);
    Reloaded hero(matching_in(walks));
    hero.play(90, 0, {0, 1});
    const StateBlock before = hero.state;
    hero.become(matching_in(walks));
    CHECK(hero.character.layout().first_difference(before, hero.state).empty());

    hero.become(matching_in(must(MatchingDatabase::create(takes))));
    const auto sections = hero.machine().layout().sections();
    const auto memory =
        std::ranges::find(sections, &MotionMatching::Memory::fields(), &StateLayout::Section::table);
    CHECK(state_at<MotionMatching::Memory>(hero.character.animation_state(hero.state), memory->offset).fresh);
}

TEST_CASE("A state machine's parameter does not stick when the graph stops feeding it") {
    Reloaded hero(load_shipped("shooter"));
    hero.changes = {Change::set_bool("swimming", true)};
    hero.play(1);
    const auto swims = [&] {
        return get_bool(hero.machine().parameter_state(hero.character.animation_state(hero.state)),
                        hero.machine().parameters().find("swimming"));
    };
    REQUIRE(swims());
    CharacterDescription parts = hero.character.description();
    parts.graph = mannequin().description().graph;
    hero.become(must(Character::create(parts)));
    CHECK_FALSE(swims());
}

TEST_CASE("The past stays where it happened when the trajectory is sampled at other times") {
    Reloaded hero(mannequin());
    hero.play(180, 0, {0, 1});
    CharacterDescription parts = mannequin().description();
    const float times[] = {-0.5F, 1};
    parts.trajectory = must(make_spring_generator({}, must(TrajectorySampling::create(times))));
    hero.become(must(Character::create(parts)));
    CHECK(hero.character.trajectory(hero.state).points[0].position.z() == within(-0.5 * 1.4, 0.01));
}

TEST_CASE("The game's fields go by name, if they are in range") {
    CharacterDescription parts = mannequin().description();
    parts.game.add("purse", OldPurse::fields());
    Reloaded hero(must(Character::create(parts)));
    state_at<OldPurse>(hero.character.game_state(hero.state), 0) = {.coins = 12, .luck = 7};
    parts.game = {};
    parts.game.add("debts", OldPurse::fields());
    const std::uint32_t at = parts.game.add("purse", NewPurse::fields());
    hero.become(must(Character::create(parts)));
    const NewPurse purse = state_at<NewPurse>(hero.character.game_state(hero.state), at);
    CHECK(purse.coins == 12);
    CHECK(purse.gems == 3);
    CHECK(purse.luck == 0.5F);
    CHECK(state_at<OldPurse>(hero.character.game_state(hero.state), 0).coins == 0);
}

}  // namespace
}  // namespace lope::test
