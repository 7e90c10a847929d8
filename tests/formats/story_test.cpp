#include <lope/simulation/packets.hpp>
#include <lope/simulation/replay.hpp>

#include "formats/fixtures.hpp"
#include "ragdoll/memory.hpp"

namespace lope::test {
namespace {

const ControllerState& body_of(const Snapshot& snapshot, CharacterId id) {
    REQUIRE(snapshot.character(id) != nullptr);
    return snapshot.character(id)->body(snapshot.state(id));
}

/// As story.hpp tells it, for a tick after the shift.
void check_places(const Snapshot& snapshot, Tick tick) {
    const float time = static_cast<float>(tick) / 60;
    CHECK(snapshot.tick() == tick);
    CHECK(snapshot.ids().size() == 4);
    CHECK(distance(body_of(snapshot, 1).position, {101, 30 - 5 * time * time, 3}) < 0.003);
    CHECK(distance(body_of(snapshot, 2).position, {95, 0, time - 10.0F / 60}) < 0.03);
    CHECK(distance(body_of(snapshot, 2).velocity, {0, 0, 1}) < 0.01);
    CHECK(distance(body_of(snapshot, 3).position, {120, time / 2, 0}) < 0.02);
    CHECK(body_of(snapshot, 3).ground.collider == story::lift);
    CHECK(distance(body_of(snapshot, 4).position, {105, 0, 0}) < 0.02);
    REQUIRE(snapshot.movers().size() == 1);
    CHECK(distance(snapshot.movers()[0].pose.position, {120, time / 2 - 0.5F, 0}) < 1e-5);
}

void check_walkers(const Snapshot& snapshot) {
    const Character& walker = fixture_cast()[0];
    const CharacterDescription& parts = walker.description();
    CHECK(parts.graph.current_state(walker.graph_state(snapshot.state(1))) == "Fall");
    CHECK(parts.graph.current_state(walker.graph_state(snapshot.state(2))) == "Ground/Walk");
    CHECK(parts.animation->current_state(walker.animation_state(snapshot.state(2))) == "move");
    CHECK(parts.animation->current_state(walker.animation_state(snapshot.state(4))) == "match");

    const auto& purse = state_at<story::Purse>(walker.game_state(snapshot.state(1)), 0);
    CHECK((purse.hidden_at.position == Vector3f(7, 8, 9) && purse.hidden_at.rotation.y() == 1));
    CHECK(
        (purse.serial == 0x0123456789ABCDEFU && purse.size == Vector2f(0.5F, 0.25F) && purse.weight == 1.5F));
    CHECK((purse.debt == -70000 && purse.savings == 4000000000U && purse.owner == Key("Ann")));
    CHECK((purse.tallies[0] == -300 && purse.tallies[1] == 301 && purse.coins == 60000));
    CHECK((purse.luck == -3 && purse.keys == 200 && purse.metal == story::Metal::gold && purse.is_open));
}

void check_ragdoll(const Snapshot& snapshot) {
    const Character& walker = fixture_cast()[0];
    StateBlock copy(walker.layout());
    std::ranges::copy(snapshot.state(1), State(copy).begin());
    CHECK(core_memory(walker.ragdoll_state(copy)).attached == story::module_bit(walker, "hits"));
}

/// A field may be added. None may be lost, and no definition may seem to have changed.
void check_is_whole(const Errors& warnings) {
    for (const Error& warning : warnings) CHECK(contains(warning.cause, "not stored, so at the default"));
}

}  // namespace

TEST_CASE("0.1's snapshot opens, and goes on") {
    const Result<Snapshot> snapshot = read_snapshot(fixture_bytes("story.snapshot"), fixture_cast());
    must(snapshot);
    check_is_whole(snapshot.warnings());
    check_places(*snapshot, 72);
    check_walkers(*snapshot);
    check_ragdoll(*snapshot);
    CHECK(fixture_cast()[0].motion_value(snapshot->state(2), "walk_speed") == 1.0F);

    World world = story::make_world();
    world.shift_origin({100, 0, 0});
    Simulation simulation = must(Simulation::create());
    simulation.set_saved_world(&world);
    must(simulation.restore(*snapshot));
    for (int i = 0; i < 18; ++i) simulation.tick(world);
    const auto height = [&](CharacterId id) {
        return simulation.character(id)->body(simulation.state(id)).position.y();
    };
    CHECK(height(1) == within(30 - 5 * 1.5 * 1.5, 0.003));
    // The push that was queued.
    CHECK(height(2) == within(5 * 0.3 - 5 * 0.3 * 0.3, 0.02));
}

// A release that corrects a result in this story may allow the warning of a mismatch, and nothing else.
TEST_CASE("0.1's replay plays to its end") {
    const story::Bytes replay = fixture_bytes("story.replay");
    CHECK(must(read_replay_notes(replay)).at(0).text == "three walkers and an athlete");
    World world = story::make_world();
    ReplayPlayer player = must(ReplayPlayer::create(replay, fixture_cast(), world));
    Snapshot now;
    for (Tick tick = 1; tick <= 72; ++tick) {
        const Status step = player.step();
        must(step);
        check_is_whole(step.warnings());
        player.simulation().save(now);
        if (tick >= 40) check_places(now, tick);
    }
    CHECK(player.is_done());
    check_walkers(now);
    check_ragdoll(now);
}

// Packets are for one build to another like it. Once a release changes a field or the packets' version, this
// is to check that these are refused, and its own folder holds the ones that are read.
TEST_CASE("0.1's packets are read, whole and as a delta") {
    const PacketForm form = GENERATE(PacketForm::exact, PacketForm::light);
    const std::string name = form == PacketForm::exact ? "exact" : "light";
    PacketReader reader = must(PacketReader::create(fixture_cast(), {form}));
    CHECK(contains(refusal(reader.read(fixture_bytes(name + ".delta.packet"))), "builds on tick 66"));
    must(reader.read(fixture_bytes(name + ".whole.packet")));
    check_places(reader.snapshot(), 66);
    must(reader.read(fixture_bytes(name + ".delta.packet")));
    check_places(reader.snapshot(), 72);
    check_walkers(reader.snapshot());
}

}  // namespace lope::test
