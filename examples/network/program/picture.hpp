#pragma once

#include "network/net/client.hpp"

namespace lope::network {

using Colour = std::array<std::uint8_t, 3>;

/// A line on the screen, right and down from its centre, in halves of its height.
struct Stroke {
    Vector2f from = Vector2f::Zero();
    Vector2f to = Vector2f::Zero();
    Colour colour{};
};

/// Through the eyes of a client's own agent, or from behind the one that it watches.
std::vector<Stroke> picture_of(const Client& client);
/// The player's name and score, and its agent's health and fuel or whom it watches.
std::string caption_of(const Client& client);

}  // namespace lope::network
