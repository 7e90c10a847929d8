#pragma once

#include "game/game.hpp"
#include "panels/shown.hpp"

namespace lope::sandbox {

/// Prints a line whenever what the player is doing, or what the sandbox shows, has changed.
class Log {
public:
    void write(const Game& game, const Shown& shown);

private:
    std::string last_;
};

}  // namespace lope::sandbox
