#pragma once

#include "film/image.hpp"

#include <string>

namespace lope::sandbox {

struct GifSettings {
    /// Hundredths of a second for each frame. Browsers slow down anything under 2.
    std::uint16_t delay = 5;
    /// How far a pixel may be from its colour, in steps of grey, if that makes the file smaller. Much over 10
    /// shows as streaks.
    int tolerance = 5;
};

/// A GIF that loops. All frames share a palette, with no dithering, and each holds only the pixels that have
/// changed; so what stands still does not flicker. An error has only a cause.
Result<std::string> encode_gif(std::span<const Image> frames, const GifSettings& settings = {});

}  // namespace lope::sandbox
