#pragma once

#include <lope/character/character.hpp>

namespace lope {

/// Parts that were made for another skeleton than the model's.
Errors check_figure(const CharacterDescription& parts);

/// Signs that a model is still in another engine's unit or axes. The description has passed `check_figure`.
Errors figure_warnings(const CharacterDescription& parts);

}  // namespace lope
