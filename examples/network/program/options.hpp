#pragma once

#include "network/net/client.hpp"
#include "network/net/server.hpp"

namespace lope::network {

enum class Mode : std::uint8_t { server, client, bot, match };

struct Options {
    Mode mode = Mode::match;
    Address address{.port = 27960};
    ServerSettings server;
    ClientSettings client;
    std::uint16_t bots = 1;
    /// Zero is until it is stopped.
    double seconds = 0;
    std::string assets;
    /// Where a client saves its last frame, as a BMP.
    std::string screenshot;
};

/// An exit status if the program should end here, as after --help.
std::optional<int> read_options(int argc, const char* const* argv, Options& options);

}  // namespace lope::network
