#pragma once

#include <lope/core/api.hpp>
#include <lope/core/fields.hpp>

#include <array>
#include <cstdint>

namespace lope {

/// A bit for each button. The game chooses what they mean.
using Buttons = std::uint16_t;
inline constexpr std::uint32_t button_count = 16;

/// All that a player asks for in one tick. It is whole numbers, so a client and a server simulate the very
/// same one, and every value of it is legal. The defaults ask for nothing.
struct Command {
    /// The value of `move` for a stick pushed all the way.
    static constexpr std::int8_t full_stick = 127;
    /// rad. The unit of `look`: about 0.0055°.
    static constexpr float look_step = pi / 32768;

    /// Right, then forward.
    std::array<std::int8_t, 2> move{};
    /// How far the look turns in this tick: left, then up.
    std::array<std::int16_t, 2> look{};
    /// What is down as the tick ends.
    Buttons held = 0;
    /// What went down, and came up, in the tick. A quick tap is in both, and not in `held`.
    Buttons pressed = 0;
    Buttons released = 0;
    /// The game's own: a weapon, a throttle, more buttons. A game's own motion states can read them.
    std::array<std::int16_t, 6> game{};

    friend bool operator==(const Command&, const Command&) = default;
    LOPE_API static const FieldTable& fields();
};

/// The move stick, right and forward. It is never longer than 1.
LOPE_API Vector2f get_move(const Command& command);
/// In radians, left and up.
LOPE_API Vector2f get_look(const Command& command);

/// Shortens a stick that is longer than 1, and rounds it. One that is not finite counts as zero.
LOPE_API void set_move(Command& command, const Vector2f& stick);
/// Rounds each angle, and limits it to half a turn. One that is not finite counts as zero.
LOPE_API void set_look(Command& command, const Vector2f& radians);

}  // namespace lope
