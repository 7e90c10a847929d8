#pragma once

#include "film/image.hpp"

namespace lope::sandbox {

/// The square of how unlike two colours look. Greys that are n apart give 9 n².
int colour_error(const Pixel& a, const Pixel& b);

/// A few colours that stand for all those in some frames.
class Palette {
public:
    /// The frames must have a pixel between them.
    Palette(std::span<const Image> frames, std::size_t most_colours);

    const std::vector<Pixel>& colours() const { return colours_; }
    /// For a colour that is in the frames, the index of one that is as good as the nearest.
    std::uint8_t find(const Pixel& colour) const;

private:
    std::vector<Pixel> colours_;
    /// For each small cube of colours.
    std::vector<std::uint8_t> nearest_;
};

}  // namespace lope::sandbox
