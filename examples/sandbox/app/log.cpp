#include "app/log.hpp"

#include <fmt/format.h>

#include <cstdio>

namespace lope::sandbox {

void Log::write(const Game& game, const Shown& shown) {
    const Workshop& workshop = game.workshop();
    const Tick tick = game.timeline().shown().tick();
    std::string doing =
        fmt::format("{} {} {}", workshop.file().stem().string(), game.graph_state(), game.animation_state());
    if (game.station()) doing += ", at " + game.level().stations[*game.station()].name;
    if (game.doll() && game.doll()->state().down) doing += ", down";
    if (shown.first_person) doing += ", first person";
    if (game.playback() != Playback::live)
        doing +=
            fmt::format(", paused {} from the end", game.timeline().size() - 1 - game.timeline().cursor());
    if (!workshop.errors().empty()) doing += ", refused: " + workshop.errors().front().message();
    if (std::exchange(last_, doing) == doing) return;

    const ControllerState& body = game.body();
    fmt::print("tick {} x {:.2f} y {:.2f} z {:.2f} yaw {:.0f}: {}\n", tick, body.position.x(),
               body.position.y(), body.position.z(), body.look_yaw / degree, doing);
    std::fflush(stdout);
}

}  // namespace lope::sandbox
