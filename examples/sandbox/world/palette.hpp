#pragma once

#include "world/shapes.hpp"

/// The course's paints. Teal is to walk on, blue to climb, yellow moves or is to be aimed at, and red hurts.
namespace lope::sandbox::paints {

inline constexpr Paint lawn{0x8DB478, Finish::plain};
inline constexpr Paint avenue{0xCFC9BD};
inline constexpr Paint paving{0xB4BBC4};
inline constexpr Paint plaster{0xE2DCD0};
inline constexpr Paint teal{0x4FA8A8};
inline constexpr Paint blue{0x5F8ACB};
inline constexpr Paint yellow{0xE8BE58};
inline constexpr Paint red{0xCC5E58};

inline constexpr Paint steel{0x4A525E, Finish::plain};
inline constexpr Paint chrome{0xC4CAD2, Finish::plain};
inline constexpr Paint wood{0x9A6A40, Finish::plain};
inline constexpr Paint white_line{0xF6F4EE, Finish::plain};
inline constexpr Paint red_line{0xCC5E58, Finish::plain};
inline constexpr Paint yellow_line{0xE8BE58, Finish::plain};
inline constexpr Paint hazard{0xF2C230, Finish::stripes};
inline constexpr Paint beacon{0x62E8D0, Finish::glow};

}  // namespace lope::sandbox::paints
