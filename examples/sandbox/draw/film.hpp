#pragma once

#include "app/window.hpp"
#include "film/gif.hpp"

/// Pictures of what has been drawn, and not yet presented. Each file appears whole or not at all.
#include <filesystem>

namespace lope::sandbox {

/// A PNG file.
Status save_screenshot(const std::filesystem::path& path, Size window);

/// Successive frames, scaled down.
class Film {
public:
    /// A frame of another shape than the window's is cut from its middle.
    explicit Film(Size frame) : frame_(frame) {}

    void shoot(Size window);
    std::size_t size() const { return frames_.size(); }

    /// One PNG file, with the frames in rows.
    Status save_strip(const std::filesystem::path& path, std::size_t columns) const;
    Status save_gif(const std::filesystem::path& path, const GifSettings& settings = {}) const;

private:
    Status check(const std::filesystem::path& path) const;

    Size frame_;
    std::vector<Image> frames_;
};

}  // namespace lope::sandbox
