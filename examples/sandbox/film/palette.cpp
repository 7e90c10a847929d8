#include "film/palette.hpp"

#include <algorithm>
#include <cmath>

namespace lope::sandbox {
namespace {

constexpr std::array<int, 3> channel_weights{3, 4, 2};
constexpr std::size_t cube_count = std::size_t{1} << 18U;

std::size_t cube_of(const Pixel& colour) {
    return (colour[0] / 4U * 64 + colour[1] / 4U) * 64 + colour[2] / 4U;
}

struct Mean {
    std::array<double, 3> sum{};
    double weight = 0;

    void add(const Pixel& colour, double share) {
        for (std::size_t k = 0; k < 3; ++k) sum[k] += share * colour[k];
        weight += share;
    }
    Pixel colour() const {
        const auto channel = [&](std::size_t k) {
            return static_cast<std::uint8_t>(std::lround(sum[k] / weight));
        };
        return {channel(0), channel(1), channel(2)};
    }
};

/// The pixels in one cube.
struct Swatch {
    Pixel colour{};
    double weight = 0;
    std::size_t cube = 0;
};

std::vector<Swatch> count_colours(std::span<const Image> frames) {
    std::vector<Mean> cubes(cube_count);
    for (const Image& frame : frames) {
        for (const Pixel& pixel : frame.pixels) cubes[cube_of(pixel)].add(pixel, 1);
    }
    std::vector<Swatch> swatches;
    for (std::size_t cube = 0; cube < cube_count; ++cube) {
        // By the count alone, a floor would take the colours that a small figure needs.
        if (cubes[cube].weight > 0)
            swatches.push_back({cubes[cube].colour(), std::pow(cubes[cube].weight, 0.7), cube});
    }
    return swatches;
}

/// Swatches that share a colour, and the channel in which they are furthest from it.
struct Cluster {
    std::span<Swatch> swatches;
    Pixel colour{};
    std::size_t channel = 0;
    double error = 0;

    explicit Cluster(std::span<Swatch> members) : swatches(members) {
        Mean mean;
        for (const Swatch& swatch : swatches) mean.add(swatch.colour, swatch.weight);
        colour = mean.colour();
        for (std::size_t k = 0; k < 3; ++k) {
            double sum = 0;
            for (const Swatch& swatch : swatches) {
                const int gap = swatch.colour[k] - colour[k];
                sum += swatch.weight * channel_weights[k] * gap * gap;
            }
            if (sum > error) channel = k;
            error = std::max(error, sum);
        }
    }
};

/// Halves the worst cluster until there are enough.
std::vector<Pixel> split_colours(std::span<Swatch> swatches, std::size_t most) {
    std::vector<Cluster> clusters{Cluster(swatches)};
    while (clusters.size() < most) {
        Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::error);
        if (worst.error == 0) break;
        const std::span<Swatch> all = worst.swatches;
        const auto value = [&](const Swatch& swatch) { return swatch.colour[worst.channel]; };
        std::ranges::stable_sort(all, {}, value);
        const auto below =
            std::ranges::upper_bound(all, worst.colour[worst.channel], {}, value) - all.begin();
        const std::size_t cut = std::min(static_cast<std::size_t>(below), all.size() - 1);
        worst = Cluster(all.first(cut));
        clusters.emplace_back(all.subspan(cut));
    }
    std::vector<Pixel> colours;
    for (const Cluster& cluster : clusters) colours.push_back(cluster.colour);
    return colours;
}

std::uint8_t nearest_colour(std::span<const Pixel> colours, const Pixel& wanted) {
    const auto error = [&](const Pixel& colour) { return colour_error(colour, wanted); };
    return static_cast<std::uint8_t>(std::ranges::min_element(colours, {}, error) - colours.begin());
}

}  // namespace

int colour_error(const Pixel& a, const Pixel& b) {
    const int red = a[0] - b[0];
    const int green = a[1] - b[1];
    const int blue = a[2] - b[2];
    return channel_weights[0] * red * red + channel_weights[1] * green * green +
           channel_weights[2] * blue * blue;
}

Palette::Palette(std::span<const Image> frames, std::size_t most_colours) : nearest_(cube_count) {
    std::vector<Swatch> swatches = count_colours(frames);
    colours_ = split_colours(swatches, most_colours);
    // Lloyd's rounds move each colour to the middle of those that it stands for.
    for (int round = 0; round < 3; ++round) {
        std::vector<Mean> means(colours_.size());
        for (const Swatch& swatch : swatches)
            means[nearest_colour(colours_, swatch.colour)].add(swatch.colour, swatch.weight);
        for (std::size_t index = 0; index < means.size(); ++index) {
            if (means[index].weight > 0) colours_[index] = means[index].colour();
        }
    }
    for (const Swatch& swatch : swatches) nearest_[swatch.cube] = nearest_colour(colours_, swatch.colour);
}

std::uint8_t Palette::find(const Pixel& colour) const {
    return nearest_[cube_of(colour)];
}

}  // namespace lope::sandbox
