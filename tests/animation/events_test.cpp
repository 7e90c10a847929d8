#include "animation/player.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <random>

namespace lope::test {
namespace {

Model with_events(std::vector<ClipEvent> events, bool loop = true) {
    return model_of({keyless_clip("a", 1, loop, {std::move(events)}), keyless_clip("b", 1, true),
                     keyless_clip("c", 1, true)});
}

/// Their footfalls are at different phases, and the run's left one is just over the wrap.
Model gaits_with_steps() {
    return model_of({keyless_clip("walk", 1, true, {{{"right", 0.5F}, {"left", 0.97F}}}),
                     keyless_clip("run", 0.5F, true, {{{"left", 0.02F}, {"right", 0.2F}}})});
}

bool alternates(const std::vector<std::string>& heard) {
    return std::adjacent_find(heard.begin(), heard.end()) == heard.end();
}

struct RangeLedger {
    std::map<std::uint32_t, int> open;
    int least_open = 0;
    int begun = 0;

    void add(const EventBuffer& buffer) {
        for (const Event& event : buffer.events()) {
            if (event.type == events::clip_range_begin) begun += std::min(++open[event.subject], 1);
            if (event.type == events::clip_range_end)
                least_open = std::min(least_open, --open[event.subject]);
        }
    }
};

}  // namespace

TEST_CASE("A loop's events fire once in each cycle at any tick rate, alone or blended with a copy") {
    const int rate = GENERATE(24, 60, 144);
    const ClipTracks tracks = {{{"start", 0}, {"half", 0.5F}}};
    AnimationState state{"a"};
    if (GENERATE(false, true)) state.blend = {{"speed"}, {{"a", -1}, {"copy", 1}}};
    Player player(layer_of({state}),
                  model_of({keyless_clip("a", 1, true, tracks), keyless_clip("copy", 1, true, tracks)}));
    player.tick(rate * 39 / 4, 1 / static_cast<float>(rate));
    CHECK(player.heard.size() == 20);
    CHECK(alternates(player.heard));
}

TEST_CASE("One long advance fires every event on the way, in order, in either direction") {
    Player player(layer_of({{"a", {.rate_parameter = "speed"}}}),
                  with_events({{"start", 0}, {"half", 0.5F}}));
    player.set("speed", 1);
    player.tick(1, 0.1F);
    player.heard.clear();
    player.tick(1, 2.25F);
    CHECK(player.story() == "half start half start");
    player.heard.clear();
    player.set("speed", -1);
    player.tick(1, 2.25F);
    CHECK(player.story() == "start half start half");
}

TEST_CASE("An event fires on the tick that reaches it, with its value and the context's stamps") {
    Player player(abc_states(), with_events({{"half", 0.5F, 0, 7}}));
    player.tick(29);
    CHECK(player.heard.empty());
    std::array<Event, 2> storage;
    EventBuffer buffer(storage);
    player.machine.advance(player.state, {.events = &buffer, .tick = 30, .character = 5});
    REQUIRE(buffer.events().size() == 1);
    const Event& event = buffer.events()[0];
    CHECK((event.type == events::clip_event && event.subject == Key("half").hash));
    CHECK((event.value == 7 && event.tick == 30 && event.character == 5 && event.vector.x() == 1));
}

TEST_CASE("The events at a clip's two ends fire once, however it wraps and whichever way it plays") {
    const auto [wrap, rate, story] = GENERATE(table<Wrap, float, const char*>({
        {Wrap::clamp, 1, "first middle last"},
        {Wrap::clamp, -1, "last middle first"},
        {Wrap::loop, 1, "first middle last first middle last first"},
        {Wrap::ping_pong, 1, "first middle last middle first"},
    }));
    const int ticks = GENERATE(1, 9, 135);
    Player player(layer_of({{"a", {.wrap = wrap, .rate = rate}}}),
                  with_events({{"first", 0}, {"middle", 0.5F}, {"last", 1}}));
    player.tick(ticks, 2.25F / static_cast<float>(ticks));
    CHECK(player.story() == story);
}

TEST_CASE(
    "A cut at the very end of a clip keeps its last event, and the next state's first follows in that tick") {
    OneLayer machine = layer_of({{"a"}, {"b"}});
    machine.transition("a", "b").after(1).over(0);
    Player player(machine, model_of({keyless_clip("a", 1, GENERATE(false, true), {{{"last", 1}}}),
                                     keyless_clip("b", 1, false, {{{"first", 0}}})}));
    const int rate = GENERATE(24, 60, 144);
    player.tick(rate, 1 / static_cast<float>(rate));
    CHECK(player.story() == "last first");
    player.tick(10);
    CHECK(player.heard.size() == 2);
}

TEST_CASE("A range begins and ends: within one tick, backwards, over a wrap, and from its middle") {
    Player player(layer_of({{"a", {.rate_parameter = "speed"}}}),
                  with_events({{"hit", 0.2F, 0.1F}, {"air", 0.9F, 0.2F}}));
    player.set("speed", 1);
    player.tick(1, 0.05F);
    CHECK(player.story() == "+air");
    player.tick(1, 1);
    CHECK(player.story() == "+air -air +hit -hit +air");
    player.heard.clear();
    player.set("speed", -1);
    player.tick(1, 0.8F);
    CHECK(player.story() == "-air +hit");
}

TEST_CASE("Leaving a state ends its range: at once for a cut or when muted, and otherwise with the fade") {
    const auto [fade, ticks, story] = GENERATE(table<Crossfade, int, const char*>({
        {{.duration = 0}, 1, "+swing -swing"},
        {{.inertial = true}, 1, "+swing -swing"},
        {{.mute_source = true}, 1, "+swing -swing"},
        {{}, 12, "+swing whoosh -swing"},
    }));
    OneLayer machine = abc_states();
    machine.transition("a", "b").when({"b"}).fade = fade;
    Player player(machine, with_events({{"swing", 0.1F, 0.8F}, {"whoosh", 0.3F}, {"late", 0.6F}}));
    player.tick(12);
    player.set("b");
    player.tick(ticks);
    CHECK(player.story() == story);
    player.tick(60);
    CHECK(player.story() == story);
}

TEST_CASE("A layer with no weight is silent, and its ranges follow its weight") {
    OneLayer machine = abc_states();
    machine.settings.weight_parameter = "on";
    Player player(machine, with_events({{"early", 0.1F}, {"swing", 0.2F, 0.6F}}));
    player.tick(20);
    CHECK(player.heard.empty());
    player.set("on");
    player.tick();
    player.set("on", 0);
    player.tick(60);
    CHECK(player.story() == "+swing -swing");
}

TEST_CASE("No footfall is doubled or lost, however the weights of clips in step change") {
    OneLayer machine =
        layer_of({{"walk"}, {"run"}, {"move", {}, BlendSpace{{"speed"}, {{"walk", 0}, {"run", 1}}}}});
    const bool in_blend = GENERATE(true, false);
    const float duration = GENERATE(0.0F, 0.03F, 0.3F);
    Player player(machine, gaits_with_steps());
    player.play(in_blend ? "move" : "walk", {.duration = 0, .offset = 0.2F});
    std::mt19937 random(GENERATE(range(0U, 8U)));
    double cycles = 0;
    for (int tick = 0; tick < 1500 || std::abs(player.newest().phase - 0.2) > 0.05; ++tick) {
        if (in_blend) player.set("speed", static_cast<float>(random() % 100) / 100);
        if (!in_blend && random() % 8 == 0) {
            player.play(random() % 2 == 0 ? "walk" : "run", {.duration = duration, .sync = Sync::phase});
        }
        const float before = player.newest().phase;
        player.tick();
        cycles += std::fmod(player.newest().phase - before + 1.0, 1.0);
    }
    CHECK(static_cast<double>(player.heard.size()) == 2 * std::round(cycles));
    CHECK(alternates(player.heard));
}

TEST_CASE("Under any play, each range that begins ends once, weights sum to 1, and nothing allocates") {
    const ClipTracks one = {{{"all", 0, 1}, {"x", 0.1F, 0.3F}, {"x", 0.2F, 0.5F}, {"y", 0.8F, 0.4F}},
                            {{"l", 0.1F}, {"r", 0.6F}}};
    const ClipTracks two = {{{"x", 0.1F, 0.1F}, {"z", 0.3F, 0.2F}}, {{"r", 0}, {"l", 0.2F}}};
    const ClipPlayback driven = {.rate_parameter = "side"};
    OneLayer machine =
        layer_of({{"one", driven},
                  {"two", driven},
                  {"once", {.clip = "one", .wrap = Wrap::clamp, .rate_parameter = "side"}},
                  {"swing", {.clip = "two", .wrap = Wrap::ping_pong, .rate_parameter = "side"}},
                  {"mix", driven,
                   BlendSpace{{.x = "speed", .sync = Sync::markers},
                              {{"one", 0}, {"two", 1}, {.clip = "two", .x = 2, .in_step = false}}}},
                  {.name = "none", .empty = true}});
    machine.settings.fade_capacity = GENERATE(2U, 3U);
    Player player(machine,
                  model_of({keyless_clip("one", 1, true, one), keyless_clip("two", 0.5F, true, two)}));
    std::mt19937 random(11);
    const auto real = [&](float least, float most) {
        return least + (most - least) * static_cast<float>(random() % 9) / 8;
    };
    std::array<Event, 256> storage;
    EventBuffer buffer(storage);
    RangeLedger ranges;
    float worst_sum = 0;
    std::size_t allocations = 0;
    for (int tick = 0; tick <= 6000; ++tick) {
        const Key next = machine.states[tick < 6000 ? random() % 6 : 5].name;
        const Crossfade fade{tick < 6000 ? real(0, 0.4F) : 0,
                             real(0, 1),
                             Easing::smooth,
                             static_cast<Sync>(random() % 3),
                             static_cast<Interruption>(random() % 5),
                             random() % 8 == 0,
                             random() % 8 == 0};
        if (random() % 4 == 0) player.set("speed", real(0, 2));
        if (random() % 16 == 0) player.set("side", real(-3, 3));
        buffer.clear();
        const std::size_t before = allocation_count();
        while (tick == 6000 || random() % 5 == 0) {
            player.machine.play(player.state, next, fade, {}, {.events = &buffer});
            if (tick == 6000) break;
        }
        player.machine.advance(player.state,
                               {.dt = random() % 50 == 0 ? 1.25F : 1.0F / 32, .events = &buffer});
        allocations += allocation_count() - before;
        ranges.add(buffer);
        float sum = 0;
        for (std::size_t i = 0; i < player.playing_count(); ++i)
            sum += player.machine.playing(player.state, i).weight;
        worst_sum = std::max(worst_sum, std::abs(sum - 1));
    }
    CHECK(ranges.begun > 1000);
    CHECK(ranges.least_open == 0);
    for (const auto& [name, count] : ranges.open) CHECK(count == 0);
    CHECK(worst_sum < 1e-5F);
    CHECK(allocations == 0);
}

TEST_CASE("Faulty tracks are refused by their place") {
    const auto refused = [](const ClipTracks& tracks) { return to_string(check_tracks(tracks, 1)); };
    CHECK(contains(refused({{{"late", 2}}}), "events[0]: its time, 2, is outside the clip's 1 s"));
    CHECK(contains(refused({{{"b", 0.5F}, {"a", 0.25F}}}), "events[1]: its time, 0.25, is before 0.5"));
    CHECK(contains(refused({{{"long", 0, 3}}}), "longer than the clip"));
    CHECK(contains(refused({.markers = {{""}}}), "markers[0]: has no name"));
    CHECK(contains(refused({.curves = {{"k", {{0, 1}}}, {"k", {{0, 1}}}}}), "curves.k: is declared twice"));
    CHECK(contains(refused({.curves = {{"k", {{0, std::nanf("")}}}}}), "curves.k[0]: is not finite"));
    CHECK(contains(refused({.root = steady(1, Vector3f::Zero(), std::nanf(""))}), "root[1]: is not finite"));
    // The difference of two such keys, or the sum of two such cycles, is no float.
    CHECK(contains(refused({.curves = {{"k", {{0, -3e38F}}}}}), "curves.k[0]: is over 1e9"));
    CHECK(contains(refused({.root = steady(1, {0, 3e38F, 0})}), "root[1]: is over 1e9"));
    CHECK(contains(refused({.root = steady(1, Vector3f::Zero(), 3e38F)}), "root[1]: is over 1e9"));
}

}  // namespace lope::test
