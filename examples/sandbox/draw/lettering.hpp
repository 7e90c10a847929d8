#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace lope::sandbox {

/// A line of capitals with a margin, as each pixel's distance from the middle of the nearest stroke. So it is
/// sharp at any size. 255 is a quarter of the height, or more.
struct Lettering {
    static constexpr int height = 48;

    int width = 0;
    /// A row at a time, from the bottom.
    std::vector<std::uint8_t> distances;
};

/// It knows ASCII letters, digits and a little punctuation, and leaves a space for the rest.
Lettering write_capitals(std::string_view text);

}  // namespace lope::sandbox
