#pragma once

namespace lope {

/// In its own unit. Sums and products of inputs up to this size stay finite.
inline constexpr float largest_input = 1e6F;

// Metres.
inline constexpr float smallest_radius = 0.01F;
inline constexpr float largest_size = 100;
inline constexpr float longest_move = 500;
/// Slopes are felt as tiny steps, so a step height never counts as less than this.
inline constexpr float smallest_step = 0.02F;

}  // namespace lope
