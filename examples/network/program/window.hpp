#pragma once

#include "options.hpp"

namespace lope::network {

/// Plays a client by keyboard and mouse, in wire frame, until it fails or its window is closed.
Status play_in_window(Client& client, const Options& options);

}  // namespace lope::network
