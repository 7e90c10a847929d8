#include <lope/animation/source.hpp>
#include <lope/character/character.hpp>
#include <lope/collision/world.hpp>
#include <lope/io/graph.hpp>

#include "animation/player.hpp"

#include <algorithm>
#include <array>

namespace lope::test {
namespace {

/// A loop that slides the joint along X, at a steady speed.
Clip sliding(const char* name, float from, float speed, float duration = 10) {
    return one_joint_clip(
        {name,
         {{0, {{.position = {from, 0, 0}}}}, {duration, {{.position = {from + speed * duration, 0, 0}}}}},
         true});
}

/// Plays the model's first clip, and goes back to its start on a trigger, as a matcher would.
struct Replay {
    static constexpr std::string_view type_name = "replay";
    static constexpr std::string_view help = "Goes back to the start when told to";
    ParameterName back = "c";
    float speed = 2;

    struct Memory {
        float time = 0;

        static const FieldTable& fields() {
            static constexpr Field list[] = {LOPE_FIELD(Memory, time)};
            static constexpr auto table = make_table<Memory>(list);
            return table;
        }
    };

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Replay, back), LOPE_FIELD(Replay, speed, .min = 0)};
        static constexpr auto table = make_table<Replay>(list);
        return table;
    }

    SourceResult create(const Model& model) const;
};

class ReplaySource : public MotionSource {
public:
    ReplaySource(Replay settings, Clip clip) : settings_(std::move(settings)), clip_(std::move(clip)) {}

    void enter(State memory, SourceTick& /*tick*/) const override {
        state_at<Replay::Memory>(memory, 0) = {};
    }

    void advance(State memory, SourceTick& tick) const override {
        float& time = state_at<Replay::Memory>(memory, 0).time;
        time += tick.dt;
        if (get_bool(tick.parameter_state, settings_.back.handle)) {
            time = 0;
            tick.inertialise = 0.5F;
            tick.raise("a");
        }
        tick.root_motion.translation.z() = settings_.speed * tick.dt;
        tick.phase = time / clip_.timing().duration;
    }

    void pose(const Moment& memory, std::span<JointTransform> local) const override {
        clip_.sample(clip(memory).time, local);
    }

    PlayingClip clip(const Moment& memory) const override {
        const float before = state_at<Replay::Memory>(memory.previous, 0).time;
        return {&clip_, before + (state_at<Replay::Memory>(memory.state, 0).time - before) * memory.fraction};
    }

private:
    Replay settings_;
    Clip clip_;
};

SourceResult Replay::create(const Model& model) const {
    if (model.clips.empty()) return Error{"", "", "needs a clip"};
    return {std::make_shared<ReplaySource>(*this, model.clips[0])};
}

Registry with_replay() {
    Registry registry;
    must(registry.add(motion_source_type<Replay>));
    return registry;
}

/// Draws a player several times in each tick, with inertialisation.
struct Screen {
    Player player;
    int frames_per_tick = 1;
    StateBlock inertia = StateBlock(player.machine.inertia_layout());
    std::vector<JointTransform> shown;

    void run(int ticks) {
        for (int frame = 0; frame < ticks * frames_per_tick; ++frame) {
            if (frame % frames_per_tick == 0) player.tick();
            const float fraction =
                static_cast<float>(frame % frames_per_tick + 1) / static_cast<float>(frames_per_tick);
            std::vector<JointTransform> pose = player.pose(fraction);
            player.machine.inertialise(inertia, {player.previous, player.state, fraction},
                                       1 / static_cast<float>(60 * frames_per_tick), pose);
            shown.push_back(pose[0]);
        }
    }

    /// Along X, in m/s².
    double largest_acceleration() const {
        double largest = 0;
        for (std::size_t i = 2; i < shown.size(); ++i) {
            largest = std::max<double>(
                largest,
                std::abs(shown[i].position.x() - 2 * shown[i - 1].position.x() + shown[i - 2].position.x()));
        }
        return largest * 3600 * frames_per_tick * frames_per_tick;
    }
};

}  // namespace

TEST_CASE("Between two ticks, clips are sampled at the time between, across a wrap too") {
    RawClip peak{"a", {{0, {{}}}, {0.125F, {{.position = {1, 0, 0}}}}, {0.25F, {{}}}, {0.95F, {{}}}}, true};
    Player player(layer_of({{"a"}}), model_of({one_joint_clip(peak)}));
    player.tick(1, 0.25F);
    CHECK(player.pose(0.5F)[0].position.x() == within(1, 1e-5));
    player.tick(3, 0.25F);
    CHECK(player.pose(0.9F)[0].position.x() == within(0.025 / 0.125, 1e-4));
}

TEST_CASE("Between ticks the pose is continuous, through fades, interruptions and moving weights") {
    StateMachineDescription machine =
        layer_of({{"a"}, {"b"}, {"mix", {}, BlendSpace{{"speed"}, {{"a", 0}, {"c", 1}}}}});
    machine.layer("upper") = {.name = "upper", .settings = {.weight_parameter = "side"}, .states = {{"b"}}};
    Player player(machine, model_of({sliding("a", 0, 1), sliding("b", 1, -2), sliding("c", 3, 0.5F)}));
    double worst = 0;
    for (int tick = 0; tick < 90; ++tick) {
        if (tick % 7 == 0 || tick % 11 == 0)
            player.play(machine.layers[0].states[tick % 3].name, {.duration = 0.1F});
        player.set("speed", static_cast<float>(tick % 5) / 4);
        player.set("side", static_cast<float>(tick % 3) / 4);
        player.tick();
        const auto x = [&](float fraction) { return player.pose(fraction)[0].position.x(); };
        worst = std::max<double>({worst, std::abs(x(1e-4F) - x(0)), std::abs(x(1 - 1e-4F) - x(1))});
    }
    CHECK(worst < 1e-3);
}

TEST_CASE("A cut is not smeared: the source plays on to the end of its tick") {
    OneLayer machine = layer_of({{"a"}, {"b"}});
    machine.transition("a", "b").when({"b"}).over(0);
    Player player(machine, model_of({sliding("a", 0, 60), sliding("b", -5, 0)}));
    player.set("b");
    player.tick();
    CHECK(player.pose(0.75F)[0].position.x() == within(0.75, 1e-4));
    CHECK(player.pose()[0].position.x() == -5);
}

TEST_CASE("An inertial transition cuts the true pose, and the one shown keeps its position and velocity") {
    OneLayer machine = layer_of({{"a"}, {"b"}});
    machine.transition("a", "b").when({"b"}).over(0.5F).inertialised();
    Screen screen{{machine, model_of({sliding("a", 0, 2, 2), sliding("b", 0, -1, 2)})}, GENERATE(1, 3)};
    screen.run(29);
    screen.player.set("b");
    screen.run(1);
    CHECK(screen.player.pose()[0].position.x() == 0);
    CHECK(screen.shown.back().position.x() == within(1, 1e-4));
    screen.run(15);
    // A cubic from 1 m at 3 m/s to rest in 0.5 s: halfway it is at 1/2 + 3 * 0.5 / 8.
    CHECK(screen.shown.back().position.x() == within(-0.25 + 0.6875, 1e-3));
    screen.run(16);
    CHECK(screen.shown.back().position.x() == screen.player.pose()[0].position.x());
    // That cubic's is 6 * 1 / 0.5² + 4 * 3 / 0.5. A step in velocity would be 180 or more.
    CHECK(screen.largest_acceleration() < 49);
}

TEST_CASE("Inertialisation turns the short way, survives being interrupted, and leaves the hash alone") {
    Screen screen{{abc_states(), model_of({held_clip("a", 170), held_clip("b", -170), held_clip("c", 150)})}};
    Player unseen = screen.player;
    for (const char* name : {"a", "b", "c"}) {
        for (Player* each : {&screen.player, &unseen}) each->play(name, {.duration = 0.5F, .inertial = true});
        screen.run(name[0] == 'c' ? 31 : 16);
        unseen.tick(name[0] == 'c' ? 31 : 16);
    }
    CHECK(std::abs(angle_of(screen.shown[31])) == within(180, 0.01));
    CHECK(angle_of(screen.shown.back()) == within(150, 0.01));
    for (std::size_t i = 1; i < screen.shown.size(); ++i) {
        CHECK(angle_between(screen.shown[i].rotation, screen.shown[i - 1].rotation) < 2.1F * degree);
    }
    CHECK(unseen.machine.layout().first_difference(unseen.state, screen.player.state).empty());
}

TEST_CASE("A plain cut just before or after an inertial one is not taken for a velocity") {
    Screen screen{{abc_states(), model_of({sliding("a", 0, 0), sliding("b", 1, 0), sliding("c", 1.25F, 0)})}};
    const bool cuts_first = GENERATE(false, true);
    const Crossfade cut{.duration = 0};
    const Crossfade inertial{.duration = 0.5F, .inertial = true};
    screen.run(3);
    screen.player.play("b", cuts_first ? cut : inertial);
    screen.run(1);
    screen.player.play("c", cuts_first ? inertial : cut);
    screen.run(31);
    for (const JointTransform& joint : screen.shown) {
        CHECK((joint.position.x() >= 0 && joint.position.x() <= 1.25F));
    }
    CHECK(screen.shown.back().position.x() == 1.25F);
}

TEST_CASE("A whole character can be drawn between ticks, with inertialisation") {
    const Model model = model_of({sliding("a", 0, 0), sliding("b", 1, 0), sliding("c", 0, 0)});
    const Character hero = must(Character::create(
        {.graph = must(parse_graph(R"({"default": "Walk", "states": {"Walk": {"type": "move"}}})", "")),
         .model = model,
         .animation = must(StateMachine::create(abc_states(), model))}));
    const StateMachine& machine = hero.description().animation.value();
    const World world;
    StateBlock state = hero.spawn({0, 0, 0});
    StateBlock inertia(machine.inertia_layout());
    std::vector<JointTransform> pose(machine.joint_count());
    std::vector<JointTransform> scratch(machine.scratch_size());
    const Change change = Change::play("b", {}, 0.5F, 0, true);
    for (int tick = 0; tick < 32; ++tick) {
        const StateBlock previous = state;
        hero.tick(state, {}, std::span(&change, tick == 0 ? 1 : 0), {.world = world});
        for (const float fraction : {0.25F, 0.5F, 0.75F, 1.0F}) {
            const Moment moment(hero.animation_state(previous), hero.animation_state(state), fraction);
            machine.pose(moment, pose, scratch);
            machine.inertialise(inertia, moment, 1.0F / 240, pose);
            // From rest to rest, the cubic is a smooth step. It starts as the first tick ends.
            const double t = std::clamp((tick + static_cast<double>(fraction) - 1) / 30, 0.0, 1.0);
            CHECK(pose[0].position.x() == within(t * t * (3 - 2 * t), 1e-4));
        }
    }
}

TEST_CASE("A motion source fades, moves the character, exits and rolls back like a clip") {
    OneLayer machine = layer_of({{"b"}, {.name = "own", .playback = {.rate = 2}, .source = Replay{}}});
    machine.transition("own", "b").after(0.2F).over(0);
    Player player(machine, model_of({sliding("a", 0, 1), sliding("b", 4, 0)}), with_replay());
    player.play("own", {.duration = 1});
    player.tick(30);
    CHECK(player.pose()[0].position.x() == within((4 + 1) / 2.0, 1e-4));
    CHECK(player.clip("a").time == within(1, 1e-4));
    Player copy = player;
    player.tick();
    CHECK(player.motion.translation.z() * 60 == within(2 * 2 / 2.0, 1e-4));
    CHECK(contains(player.machine.layout().first_difference(player.state, copy.state), "elapsed"));
    copy.tick();
    CHECK(player.machine.layout().hash(player.state) == player.machine.layout().hash(copy.state));
    player.tick(28);
    CHECK(player.current() == "own");
    player.tick();
    CHECK(player.current() == "b");
}

TEST_CASE("A motion source can raise events, and ask for its jumps to be smoothed") {
    Screen screen{
        {layer_of({{.name = "a", .source = Replay{}}}), model_of({sliding("a", 0, 1)}), with_replay()}};
    screen.run(59);
    screen.player.set("c");
    screen.run(40);
    CHECK(screen.player.story() == "a");
    CHECK(screen.largest_acceleration() < 6 / 0.25 + 1);
    CHECK(screen.shown.back().position.x() == within(39.0 / 60, 1e-4));
}

TEST_CASE("A faulty motion source is refused with its place and cause") {
    const auto refused = [](const TypedSettings& source, const Registry& registry) {
        return refusal(
            StateMachine::create(layer_of({{.name = "own", .source = source}}), model_of({}), registry));
    };
    CHECK(refused(Replay{}, {}) == "states.own.source.type: unknown source \"replay\"");
    CHECK(refused(Replay{}, with_replay()) == "states.own.source: needs a clip");
    CHECK(contains(refused(Replay{"nothing"}, with_replay()), "states.own.source.back: unknown parameter"));
    CHECK(contains(refused(Replay{.speed = -1}, with_replay()), "states.own.source.speed: "));
}

TEST_CASE("With no skeleton and no keys a machine ticks to the same bits, and tells a host what plays") {
    StateMachineDescription machine = abc_states();
    machine.layer().transition("a", "b").after(0.5F).over(1);
    machine.layer("upper") = {
        .name = "upper", .settings = {.weight = 0.5F}, .mask = {{"joint"}}, .states = {{"c"}}};
    Model bare;
    for (const Clip& clip : abc_model().clips) bare.clips.push_back(clip.without_keys());
    Player client(machine, abc_model());
    Player server(machine, bare);
    client.tick(44);
    server.tick(44);
    CHECK(client.machine.layout().hash(client.state) == server.machine.layout().hash(server.state));
    CHECK(server.pose().empty());
    std::array<PlayingClip, 2> two;
    CHECK(server.machine.clips(server.state, two) == 3);
    CHECK(two[1].clip->name() == "b");
    CHECK(two[1].time == within(14.0 / 60, 1e-5));
    CHECK(two[1].weight == within(0.25, 1e-5));
    CHECK(server.clip("c").layer == 1);
}

TEST_CASE("Posing, inertialising and reading curves allocate nothing") {
    Player player(abc_states(), abc_model());
    player.play("b", {.inertial = true});
    player.play("c");
    player.tick();
    StateBlock inertia(player.machine.inertia_layout());
    std::array<JointTransform, 3> memory;
    const Moment moment(player.previous, player.state, 0.5F);
    const std::size_t before = allocation_count();
    player.machine.pose(moment, std::span(memory).first(1), std::span(memory).subspan(1));
    player.machine.inertialise(inertia, moment, 0.01F, memory);
    player.machine.curve(moment, "none");
    const std::size_t after = allocation_count();
    CHECK(after == before);
}

}  // namespace lope::test
