#include "game/replay_file.hpp"
#include "play.hpp"

namespace lope::sandbox {
namespace {

struct Seen {
    std::uint64_t hash = 0;
    std::size_t events = 0;
    std::size_t verdicts = 0;
    std::vector<Vector3f> props;

    friend bool operator==(const Seen&, const Seen&) = default;
};

Seen seen_in(const Game& game) {
    Seen seen{game.simulation().hash(), game.events().size(),
              game.timeline().shown().report.verdicts().size()};
    for (std::size_t index = 0; index < game.level().props.size(); ++index) {
        seen.props.push_back(game.prop_pose(index).position);
    }
    return seen;
}

Vector3f pelvis_of(const Game& game) {
    return transform_point(game.stance().place,
                           game.stance().physical[game.rig()->bodies().front().joint].position);
}

}  // namespace

TEST_CASE("The timeline holds ten seconds, at any tick rate") {
    const float rate = GENERATE(20.0F, 50.0F);
    const auto game = game_at("Lifts");
    game->settings() = {.tick_rate = rate, .doll = DollMode::off};
    game->advance(0, Vector2f::Zero(), Vector2f::Zero());
    play_ticks(*game, static_cast<int>(11 * rate));
    const Timeline& timeline = game->timeline();
    CHECK(static_cast<float>(timeline.shown().tick() - timeline[0].tick()) == 10 * rate);
}

TEST_CASE("Scrubbing shows each tick as it was, with its events, reasons and props") {
    const auto game = game_at(GENERATE("Lifts", "Crates", "Crowd"));
    std::vector<Seen> live;
    game->advance(0, {0, 1}, Vector2f::Zero());
    for (int tick = 0; tick < 120; ++tick) {
        game->resume();
        game->advance(0, {0, 1}, Vector2f::Zero());
        game->step(1);
        live.push_back(seen_in(*game));
    }
    REQUIRE(live.front().hash != live.back().hash);
    const std::size_t first = game->timeline().size() - live.size();
    for (const std::size_t index : {60U, 0U, 1U, 2U, 119U, 30U}) {
        game->seek(first + index);
        CHECK(seen_in(*game) == live[index]);
    }
}

TEST_CASE("Resuming from the past forgets what came after, and the same input gives the same future") {
    const auto game = game_at("Lifts");
    play_ticks(*game, 150, {0, 1});
    const std::uint64_t first_time = game->character().hash(game->state());
    const std::size_t length = game->timeline().size();

    game->step(-100);
    game->advance(1, {0, 1}, Vector2f::Zero());
    CHECK(game->timeline().cursor() == length - 101);
    game->resume();
    play_ticks(*game, 1, {0, 1});
    CHECK(game->timeline().size() == length - 99);
    play_ticks(*game, 99, {0, 1});
    CHECK(game->character().hash(game->state()) == first_time);

    game->step(-100);
    game->resume();
    play_ticks(*game, 100, {0, -1});
    CHECK(game->character().hash(game->state()) != first_time);
}

TEST_CASE("A fall can be scrubbed back, and resumed from half way down") {
    const auto game = game_at("Turntable");
    if (!game->has_physics()) return;
    REQUIRE(game->doll());
    play_ticks(*game, 30);
    const float standing = pelvis_of(*game).y();
    game->set_limp(true);
    play_ticks(*game, 25);
    game->step(1);
    const Vector3f falling = pelvis_of(*game);
    game->resume();
    play_ticks(*game, 90);
    const Vector3f lying = pelvis_of(*game);
    REQUIRE(lying.y() < 0.3F);
    REQUIRE(falling.y() < standing - 0.05F);

    game->step(-90);
    CHECK(length(Vector3f(pelvis_of(*game) - falling)) < 0.02F);
    game->resume();
    play_ticks(*game, 90);
    // Bullet's contacts start afresh, so it does not land to the bit.
    CHECK(length(Vector3f(pelvis_of(*game) - lying)) < 0.15F);

    game->step(-130);
    game->resume();
    play_ticks(*game, 60);
    CHECK(pelvis_of(*game).y() == Approx(standing).margin(0.03));
}

TEST_CASE("A review plays the timeline at its own pace, and stops at its end") {
    const auto game = game_at("Lifts");
    play_ticks(*game, 60, {0, 1});
    const Tick last = game->simulation().last_tick();
    game->step(-30);
    game->review();
    game->advance(0.1, Vector2f::Zero(), Vector2f::Zero());
    CHECK(game->simulation().last_tick() == last - 24);
    for (int frame = 0; frame < 10; ++frame) game->advance(0.1, Vector2f::Zero(), Vector2f::Zero());
    CHECK(game->simulation().last_tick() == last);
    CHECK(game->playback() == Playback::paused);
}

TEST_CASE("A saved replay holds the timeline up to the shown tick, and plays back to the same bits") {
    const auto game = game_at(GENERATE("Crates", "Crowd"));
    game->settings().latency = GENERATE(0.0F, 0.1F);
    play_ticks(*game, 30, {0, 1});
    game->shove();
    play_ticks(*game, 60, {0, 1});
    game->step(-10);
    const std::uint64_t before = game->simulation().hash();

    const test::TempFolder folder;
    const std::filesystem::path file = folder.path() / "run.replay";
    REQUIRE(game->save_replay(file));
    CHECK(game->simulation().hash() == before);
    const Result<std::size_t> ticks = check_replay(file, game->workshop().assets(), {});
    INFO(to_string(ticks.errors()));
    REQUIRE(ticks);
    CHECK(*ticks == game->timeline().cursor() + 1);

    std::filesystem::resize_file(file, std::filesystem::file_size(file) - 3);
    CHECK(test::contains(test::refusal(check_replay(file, game->workshop().assets(), {})), "run.replay"));
    CHECK(test::contains(test::refusal(game->save_replay(folder.path() / "absent/run.replay")),
                         "cannot write"));
}

}  // namespace lope::sandbox
