#pragma once

#include "network/net/bot.hpp"
#include "network/net/match.hpp"
#include "support/test.hpp"

namespace lope::test {

using namespace network;

inline constexpr Conditions slow_line{.latency = 0.1, .jitter = 0.02};
inline constexpr Conditions lossy_line{.latency = 0.1, .jitter = 0.02, .loss = 0.1};

inline const Cast& cast() {
    static const Cast loaded = must(load_cast(source_path("examples/assets")));
    return loaded;
}

inline const ControllerState& body_in(const Simulation& simulation, CharacterId id) {
    REQUIRE(simulation.character(id) != nullptr);
    return simulation.character(id)->body(simulation.state(id));
}

}  // namespace lope::test
