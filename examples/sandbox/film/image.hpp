#pragma once

#include <lope/core/error.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace lope::sandbox {

/// Red, green and blue, in sRGB.
using Pixel = std::array<std::uint8_t, 3>;

struct Image {
    std::size_t width = 0;
    std::size_t height = 0;
    /// A row at a time, from the top.
    std::vector<Pixel> pixels;
};

/// The middle of an image, in the shape of a new size and scaled to it. Each pixel is the mean of the light
/// that it covers. Neither may be empty.
Image scale_down(const Image& image, std::size_t width, std::size_t height);

/// Frames of one size, in rows, with `gap` white pixels between them. There must be at least one.
Image contact_sheet(std::span<const Image> frames, std::size_t columns, std::size_t gap = 2);

}  // namespace lope::sandbox
