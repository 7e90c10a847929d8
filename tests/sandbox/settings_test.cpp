#include "play.hpp"

namespace lope::sandbox {
namespace {

void heed(Game& game) {
    game.advance(0, Vector2f::Zero(), Vector2f::Zero());
}

}  // namespace

TEST_CASE("A change of tick rate keeps the place and the speed") {
    const auto game = game_at("Runway", "parkour");
    play_ticks(*game, 30, {0, 1});
    const float rate = GENERATE(20.0F, 240.0F);
    const Vector3f from = game->body().position;
    const Tick first = game->simulation().last_tick();
    game->settings().tick_rate = rate;
    game->advance(0, {0, 1}, Vector2f::Zero());
    play_ticks(*game, static_cast<int>(rate), {0, 1});
    const float seconds = static_cast<float>(game->simulation().last_tick() - first) / rate;
    CHECK(length(Vector3f(game->body().position - from)) == Approx(3.5F * seconds).margin(0.01));
}

TEST_CASE("With latency, a predicted player moves at once, and one that is not waits for the round trip") {
    const auto game = game_at("Runway", "parkour");
    play_ticks(*game, 10);
    const bool predict = GENERATE(true, false);
    game->settings().latency = 0.2F;
    game->settings().predict = predict;
    heed(*game);
    int waited = 0;
    for (play_ticks(*game, 1, {0, 1}); game->speed() < 0.01F && waited < 30; ++waited)
        play_ticks(*game, 1, {0, 1});
    CHECK(waited == (predict ? 0 : 12));
}

TEST_CASE(
    "A shove that arrives late ends where it would have with no latency, and its correction is not seen") {
    const auto prompt = game_at("Runway", "parkour");
    const auto late = game_at("Runway", "parkour");
    late->settings().latency = 0.2F;
    heed(*late);
    for (Game* game : {prompt.get(), late.get()}) {
        play_ticks(*game, 30);
        game->shove();
        play_ticks(*game, 10);
    }
    CHECK(prompt->speed() > 3);
    CHECK(late->speed() == 0);

    float correction = 0;
    float largest_move = 0;
    for (int tick = 0; tick < 20; ++tick) {
        const Vector3f drawn = late->stance().place.position;
        play_ticks(*late, 1);
        correction = std::max(correction, late->timeline().shown().correction);
        largest_move = std::max(largest_move, length(Vector3f(late->stance().place.position - drawn)));
    }
    play_ticks(*prompt, 20);
    CHECK(late->body().position == prompt->body().position);
    // It had gone about 4 m/s for 0.2 s.
    CHECK(correction > 0.7F);
    CHECK(largest_move < correction / 2);
}

TEST_CASE("Switching the ragdoll's behaviour while it lies fallen hands control back") {
    const auto game = game_at("Turntable");
    if (!game->has_physics()) return;
    REQUIRE(game->doll());
    game->set_limp(true);
    play_ticks(*game, 60);
    REQUIRE(game->graph_state() == "Fallen");
    game->settings().doll = GENERATE(DollMode::off, DollMode::wobbler);
    play_ticks(*game, 60, {0, -1});
    CHECK(game->graph_state() == "Grounded/Move");
    CHECK(game->speed() > 0.5F);
}

}  // namespace lope::sandbox
