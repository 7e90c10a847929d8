#pragma once

#include "app/screen.hpp"

namespace lope::sandbox {

/// A window of this size is enough for it.
inline constexpr Size showreel_window{960, 540};

/// Films a wall run, a knock-down that is rewound, and the crowd, on the built-in course. A path that ends in
/// .png gets the frames side by side, and any other a GIF.
Status film_showreel(Game& game, Screen& screen, const std::filesystem::path& path);

}  // namespace lope::sandbox
