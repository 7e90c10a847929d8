#include "film/image.hpp"

#include <algorithm>
#include <cmath>

namespace lope::sandbox {
namespace {

/// An old pixel's share of a new one, along one axis.
struct Share {
    std::size_t index = 0;
    double weight = 0;
};

/// For each of `count` new pixels, `step` old ones wide, which lie in the middle of `old_count`.
std::vector<std::vector<Share>> shares_of(std::size_t old_count, std::size_t count, double step) {
    const auto whole = static_cast<double>(old_count);
    const double margin = std::max(whole - step * static_cast<double>(count), 0.0) / 2;
    std::vector<std::vector<Share>> shares(count);
    for (std::size_t index = 0; index < count; ++index) {
        const double from = margin + step * static_cast<double>(index);
        const double to = std::min(from + step, whole);
        for (auto old = static_cast<std::size_t>(from); static_cast<double>(old) < to; ++old) {
            const auto edge = static_cast<double>(old);
            shares[index].push_back({old, (std::min(to, edge + 1) - std::max(from, edge)) / step});
        }
    }
    return shares;
}

}  // namespace

Image scale_down(const Image& image, std::size_t width, std::size_t height) {
    constexpr double gamma = 2.2;
    std::array<double, 256> light{};
    for (std::size_t value = 0; value < light.size(); ++value)
        light[value] = std::pow(static_cast<double>(value) / 255, gamma);
    const auto value_of = [](double sum) {
        return static_cast<std::uint8_t>(std::lround(255 * std::pow(sum, 1 / gamma)));
    };

    const double step = std::min(static_cast<double>(image.width) / static_cast<double>(width),
                                 static_cast<double>(image.height) / static_cast<double>(height));
    const auto columns = shares_of(image.width, width, step);
    Image scaled{width, height, {}};
    for (const std::vector<Share>& rows : shares_of(image.height, height, step)) {
        for (const std::vector<Share>& column : columns) {
            std::array<double, 3> sum{};
            for (const Share& y : rows) {
                for (const Share& x : column) {
                    const Pixel& pixel = image.pixels[y.index * image.width + x.index];
                    for (std::size_t k = 0; k < 3; ++k) sum[k] += x.weight * y.weight * light[pixel[k]];
                }
            }
            scaled.pixels.push_back({value_of(sum[0]), value_of(sum[1]), value_of(sum[2])});
        }
    }
    return scaled;
}

Image contact_sheet(std::span<const Image> frames, std::size_t columns, std::size_t gap) {
    columns = std::clamp<std::size_t>(columns, 1, frames.size());
    const std::size_t rows = (frames.size() + columns - 1) / columns;
    const std::size_t width = frames.front().width;
    const std::size_t height = frames.front().height;
    Image sheet{columns * (width + gap) - gap, rows * (height + gap) - gap, {}};
    sheet.pixels.assign(sheet.width * sheet.height, {255, 255, 255});
    for (std::size_t index = 0; index < frames.size(); ++index) {
        const std::size_t left = index % columns * (width + gap);
        const std::size_t top = index / columns * (height + gap);
        for (std::size_t y = 0; y < height; ++y)
            std::copy_n(&frames[index].pixels[y * width], width,
                        &sheet.pixels[(top + y) * sheet.width + left]);
    }
    return sheet;
}

}  // namespace lope::sandbox
