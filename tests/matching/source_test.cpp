#include <lope/character/library.hpp>
#include <lope/io/animation.hpp>
#include <lope/matching/source.hpp>
#include <lope/matching/trace.hpp>

#include "mannequin/mannequin.hpp"
#include "matching/takes.hpp"
#include "support/test.hpp"

// The matcher in a state machine alone, steered by trajectories that are filled by hand.
namespace lope::test {
namespace {

constexpr float match_dt = 1.0F / 60;

struct SearchRecord {
    SearchCause cause;
    bool jumped;
    float cost;
    float sum_of_features;
    float runner_up;
    std::string text;
};

MatchingTake named_take(std::string name, RawClip clip) {
    clip.name = name;
    return {.clip = std::move(clip), .ranges = {{.tags = {std::move(name)}}}};
}

MatchingDescription idle_and_walk() {
    MatchingDescription takes = no_takes();
    takes.takes = {named_take("idle", mannequin_clip("idle")), named_take("walk", mannequin_clip("walk"))};
    return takes;
}

Model model_of(const MatchingDescription& takes) {
    Model model{takes.skeleton, takes.reference_pose};
    must(attach(model, "all", must(MatchingDatabase::create(takes))));
    return model;
}

Result<StateMachine> matching_machine(const Model& model, const MotionMatching& settings) {
    StateMachineDescription description{{{"walking", ParameterType::toggle}}};
    description.layer().states = {{.name = "move", .source = settings}};
    return StateMachine::create(description, model, character_library());
}

struct Matched : Trace {
    StateMachine machine;
    StateBlock state;
    std::vector<SearchRecord> searches;

    explicit Matched(const MatchingDescription& takes, const MotionMatching& settings = {})
        : machine(must(matching_machine(model_of(takes), settings))), state(machine.layout()) {
        machine.initialise(state);
    }

    void add(const TraceEntry& entry) override {
        const MatchTrace& search = *entry.match;
        float sum = 0;
        for (const float cost : search.winner.costs) sum += cost;
        searches.push_back({search.cause, entry.taken, search.winner.match.cost, sum,
                            search.runner_up.match.cost, to_string(entry)});
    }

    RootMotion play(const Trajectory& path, int ticks = 1) {
        RootMotion total;
        for (int i = 0; i < ticks; ++i)
            total =
                compose(total, machine.advance(state, {.dt = match_dt, .trace = this, .trajectory = &path}));
        return total;
    }

    PlayingClip playing() const {
        PlayingClip clip;
        machine.clips(state, {&clip, 1});
        return clip;
    }
    bool plays(std::string_view name) const { return playing().clip->name().starts_with(name); }
};

const Trajectory standing_path = going({0, 0, 0});

/// The costs of the searches while it idles for 2 s, walks for 5 s and is released.
std::vector<float> idle_walk_release(std::size_t joints, float scale) {
    MatchingDescription takes = idle_and_walk();
    takes.joints = {{"LeftFoot"}, {"RightFoot"}, {"Hips"}};
    for (const Joint& joint : takes.skeleton.joints()) {
        const bool taken = std::ranges::count(takes.joints, joint.name, &JointFeature::joint) > 0;
        if (takes.joints.size() < joints && !taken) takes.joints.push_back({joint.name});
    }
    Matched matched(scaled(takes, scale));
    const Trajectory walking = going({0, 0, 1.4F * scale});
    CHECK(length(matched.play(standing_path, 120).translation) < 0.01F * scale);
    CHECK(matched.plays("idle"));
    matched.play(walking, 18);
    CHECK(matched.plays("walk"));
    CHECK(matched.play(walking, 282).translation.z() == within(1.4 * 4.7 * scale, 0.1 * scale));
    matched.play(standing_path, 90);
    CHECK(matched.plays("idle"));
    std::vector<float> costs;
    for (const SearchRecord& search : matched.searches) costs.push_back(search.cost);
    return costs;
}

}  // namespace

TEST_CASE("A matcher idles, walks and stops alike with 3 joints or 20, and at 100 times the scale") {
    const std::size_t joints = GENERATE(3U, 20U);
    const std::vector<float> small = idle_walk_release(joints, 1);
    const std::vector<float> large = idle_walk_release(joints, 100);
    REQUIRE(small.size() == large.size());
    for (std::size_t i = 0; i < small.size(); ++i) CHECK(large[i] == within(small[i], 0.01));
}

TEST_CASE("A matcher searches at its interval, at once on a sharp change, and tells a trace its costs") {
    Matched matched(idle_and_walk(), {.interval = 0.5F});
    matched.play(standing_path, 100);
    CHECK(matched.searches.size() == 4);
    CHECK(matched.searches.back().cause == SearchCause::interval);
    matched.play(going({0, 0, 0.02F}));
    CHECK(matched.searches.size() == 4);

    matched.play(going({0, 0, 1.4F}));
    const SearchRecord& search = matched.searches.back();
    CHECK(search.cause == SearchCause::sharp_change);
    CHECK(search.jumped);
    CHECK(search.sum_of_features == within(search.cost, 1e-4));
    CHECK(search.runner_up >= search.cost);
    for (const char* part : {"base: idle", "-> walk", "sharp change", "runner-up", "LeftFoot velocity"})
        CHECK(contains(search.text, part));
}

TEST_CASE("A matcher continues unless another frame is better by its margin") {
    Matched matched(idle_and_walk(), {.continuing = 1000});
    matched.play(standing_path, 5);
    matched.play(going({0, 0, 1.4F}), 60);
    CHECK(matched.plays("idle"));
}

TEST_CASE("A matcher leaves an idle even when the pose outweighs the trajectory") {
    MatchingDescription takes = idle_and_walk();
    takes.takes.push_back(named_take("run", mannequin_clip("run")));
    takes.settings.responsiveness = 0.3F;
    Matched matched(takes);
    matched.play(standing_path, 30);
    matched.play(going({0, 0, 1.4F}), 18);
    CHECK(matched.plays("walk"));
}

TEST_CASE("A parameter chooses a matcher's tags") {
    Matched matched(idle_and_walk(), {.tags = {{{"walk", "walking"}}}, .interval = 10});
    matched.play(going({0, 0, 1.4F}), 30);
    CHECK(matched.plays("idle"));
    set_bool(matched.machine.parameter_state(matched.state), matched.machine.parameters().find("walking"),
             true);
    matched.play(going({0, 0, 1.4F}));
    CHECK(matched.plays("walk"));
    CHECK(matched.searches.back().cause == SearchCause::tags);
}

TEST_CASE("A matcher whose tags allow no frame plays on, and says so") {
    Matched matched(idle_and_walk(), {.tags = {{{"walk"}, {"idle"}}}});
    CHECK(is_finite(matched.play(standing_path, 30).translation));
    CHECK(contains(matched.searches.back().text, "allows no frame"));
}

TEST_CASE("A matcher leaves a clip before its end or an excluded range, and never for the next clip") {
    const float end = GENERATE(1.0F, 0.6F);
    MatchingDescription takes = no_takes();
    takes.takes = {named_take("slow", gliding(1, 1)), named_take("fast", gliding(1, 4))};
    if (end < 1) takes.takes[0].ranges.push_back({.start = end, .exclude = true});
    Matched matched(takes, {.interval = 60});
    matched.play(going({0, 0, 1}));
    for (int tick = 0; tick < 300; ++tick) {
        CHECK(matched.play(going({0, 0, 1})).translation.z() == within(match_dt, 0.1 * match_dt));
        REQUIRE(matched.plays("slow"));
        REQUIRE(matched.playing().time <= end);
    }
    CHECK(matched.searches.back().cause == SearchCause::clip_end);
}

TEST_CASE("A matcher whose slowest clip creeps stands still when it is asked to, and only then") {
    MatchingDescription takes = no_takes();
    takes.takes = {named_take("creep", gliding(1, 0.06F))};
    Matched matched(takes);
    CHECK(length(matched.play(standing_path, 300).translation) < 0.001F);
    CHECK(matched.play(going({0, 0, 0.06F}), 300).translation.z() == within(5 * 0.06, 0.01));
}

TEST_CASE("Steering turns a clip that goes straight to a heading that no clip has") {
    const float most = GENERATE(0.0F, pi);
    Matched matched(idle_and_walk(), {.max_steer = most});
    float heading = 0;
    for (int tick = 0; tick < 180; ++tick) {
        const Vector3f way(sin(0.5F - heading), 0, cos(0.5F - heading));
        Trajectory path = going(way * 1.4F);
        for (TrajectoryPoint& point : path.points) point.facing = way;
        heading += matched.play(path).yaw;
    }
    CHECK(heading == within(most > 0 ? 0.5 : 0, 0.02));
}

TEST_CASE("A matcher raises its clip's events once in each lap") {
    MatchingDescription takes = no_takes();
    takes.takes = {named_take("walk", mannequin_clip("walk"))};
    Matched matched(takes);
    const Trajectory path = going({0, 0, 1.4F});
    std::array<Event, 64> storage;
    EventBuffer raised(storage);
    for (int tick = 0; tick < 600; ++tick)
        matched.machine.advance(matched.state, {.events = &raised, .trajectory = &path});
    const auto steps = std::ranges::count(raised.events(), Key("left_step").hash, &Event::subject);
    CHECK(steps == within(10 / matched.playing().clip->timing().duration, 1));
    CHECK(matched.machine.name_of(Key("left_step").hash) == "left_step");
}

TEST_CASE("A take's ranged events do not fire, which building warns of, and its curves are read") {
    MatchingDescription takes = no_takes();
    takes.takes = {named_take("walk", mannequin_clip("walk"))};
    CHECK(MatchingDatabase::create(takes).warnings().empty());
    takes.takes[0].clip.tracks.events = {{"guard", 0.1F, 0.5F}};
    takes.takes[0].clip.tracks.curves.push_back({"guard", {{0, 0.25F}}});
    CHECK(contains(to_string(MatchingDatabase::create(takes).warnings()),
                   R"(takes[0]: its ranged event "guard" will not fire)"));

    Matched matched(takes);
    const Trajectory path = going({0, 0, 1.4F});
    std::array<Event, 64> storage;
    EventBuffer raised(storage);
    for (int tick = 0; tick < 120; ++tick)
        matched.machine.advance(matched.state, {.events = &raised, .trajectory = &path});
    CHECK(std::ranges::count(raised.events(), Key("guard").hash, &Event::subject) == 0);
    CHECK(matched.machine.curve(matched.state, "guard") == 0.25F);
}

TEST_CASE("A matcher rolls back, allocates nothing, and ticks the same with no joint keys") {
    const Model model = model_of(idle_and_walk());
    Model keyless = model;
    keyless.strip_keys();
    const StateMachine machine = must(matching_machine(model, {}));
    const StateMachine server = must(matching_machine(keyless, {}));
    const auto run = [](const StateMachine& each, StateBlock& state) {
        const std::array paths = {going({0.3F, 0, 1.2F}), standing_path};
        const std::size_t before = allocation_count();
        for (std::size_t tick = 0; tick < 200; ++tick) {
            each.advance(state, {.trajectory = &paths[tick / 70 % 2]});
            each.follow(state, {{0, 0, 0.01F}, 0.001F});
        }
        const std::size_t after = allocation_count();
        CHECK(after == before);
        return each.layout().hash(state);
    };
    StateBlock state(machine.layout());
    machine.initialise(state);
    run(machine, state);
    StateBlock snapshot = state;
    StateBlock served = state;
    const std::uint64_t hash = run(machine, state);
    CHECK(run(machine, snapshot) == hash);
    CHECK(run(server, served) == hash);
    CHECK(check_table(MotionMatching::Memory::fields()).empty());
}

TEST_CASE("A matcher stands when its trajectory is missing or not finite") {
    Matched matched(idle_and_walk());
    matched.play(going({0, 0, 1.4F}), 30);
    CHECK(is_finite(matched.play(going({0, 0, std::numeric_limits<float>::quiet_NaN()}), 60).translation));
    CHECK(matched.plays("idle"));
    for (const float dt : {0.0F, 1e-7F, 100.0F})
        CHECK(is_finite(matched.machine.advance(matched.state, {dt}).translation));
    CHECK(matched.plays("idle"));
}

TEST_CASE("A matcher's file names its faults, and is written back") {
    const Model model = model_of(idle_and_walk());
    const auto parse = [&](const std::string& settings) {
        return parse_state_machine(R"({"version": 1, "parameters": {"walking": "switch", "aim": "vector"},
            "states": {"move": {"source": {"type": "matching", )" +
                                       settings + "}}}}",
                                   "a.json", model);
    };
    CHECK(contains(refusal(parse(R"("database": "al")")), "move.source.database: "));
    CHECK(contains(refusal(parse(R"("tags": [{"tag": "wlak"}])")), "source.tags[0].tag"));
    CHECK(contains(refusal(parse(R"("tags": [{"tag": "walk", "parameter": "aim"}])")), "not a switch"));
    CHECK(contains(refusal(parse(R"("interval": -1)")), "source.interval"));
    const std::string text =
        to_json(must(parse(R"("tags": [{"tag": "walk", "parameter": "walking"}])")).description());
    CHECK(!contains(text, "{}"));
    CHECK(contains(to_json(must(parse_state_machine(text, "b.json", model)).description()), R"("walk")"));
}

}  // namespace lope::test
