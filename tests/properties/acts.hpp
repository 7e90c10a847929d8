#pragma once

#include <lope/character/change.hpp>
#include <lope/input/command.hpp>

#include "properties/worlds.hpp"

namespace lope::test {

/// What the player and the game do in one tick.
struct Cue {
    Command command;
    std::vector<Change> changes;
};

/// A cue for each tick of the case's acts. Each character has a script of its own.
std::vector<Cue> random_script(const Case& trial, const RandomWorld& yard, CharacterId id);

/// The same, for a bare controller.
std::vector<ControllerInput> random_inputs(const Case& trial, const RandomWorld& yard);

}  // namespace lope::test
