#pragma once

#include "game/game.hpp"
#include "support/test.hpp"

#include <algorithm>

namespace lope::sandbox {

inline std::unique_ptr<Game> game_at(std::string_view station, const std::string& character = "sandbox") {
    Result<Workshop> workshop = Workshop::open(character, test::source_path("examples/assets"));
    REQUIRE(workshop);
    Result<Level> level = open_level({}, workshop->character().description().controller);
    REQUIRE(level);
    Result<std::unique_ptr<Game>> made = Game::create(*std::move(level), *std::move(workshop));
    REQUIRE(made);
    Game& game = **made;
    const std::vector<Station>& stations = game.level().stations;
    const auto found = std::ranges::find(stations, station, &Station::name);
    REQUIRE(found != stations.end());
    game.go_to_station(static_cast<std::size_t>(found - stations.begin()));
    game.advance(0.1, Vector2f::Zero(), Vector2f::Zero());
    return *std::move(made);
}

/// Runs exactly that many ticks, a frame each.
inline void play_ticks(Game& game, int ticks, const Vector2f& stick = Vector2f::Zero()) {
    const Tick end = game.simulation().last_tick() + static_cast<Tick>(ticks);
    while (game.simulation().last_tick() < end) game.advance(0.999 * game.dt(), stick, Vector2f::Zero());
}

}  // namespace lope::sandbox
