#include "film/gif.hpp"
#include "film/palette.hpp"
#include "support/test.hpp"

#include <stb_image.h>

#include <cmath>
#include <functional>
#include <random>

namespace lope::sandbox {
namespace {

using test::contains;
using test::must;
using test::refusal;

Image paint(std::size_t width, std::size_t height,
            const std::function<Pixel(std::size_t, std::size_t)>& colour) {
    Image image{width, height, {}};
    for (std::size_t at = 0; at < width * height; ++at)
        image.pixels.push_back(colour(at % width, at / width));
    return image;
}

Pixel rgb(std::size_t red, std::size_t green, std::size_t blue) {
    return {static_cast<std::uint8_t>(red), static_cast<std::uint8_t>(green),
            static_cast<std::uint8_t>(blue)};
}

struct Played {
    std::vector<Image> frames;
    std::vector<int> milliseconds;
};

Played play_gif(const std::string& gif) {
    int* delays = nullptr;
    int width = 0;
    int height = 0;
    int count = 0;
    int channels = 0;
    stbi_uc* bytes =
        stbi_load_gif_from_memory(reinterpret_cast<const stbi_uc*>(gif.data()), static_cast<int>(gif.size()),
                                  &delays, &width, &height, &count, &channels, 4);
    REQUIRE(bytes != nullptr);
    Played played{{}, {delays, delays + count}};
    const stbi_uc* next = bytes;
    const auto take = [&](std::size_t /*x*/, std::size_t /*y*/) {
        const stbi_uc* pixel = std::exchange(next, next + 4);
        return rgb(pixel[0], pixel[1], pixel[2]);
    };
    for (int frame = 0; frame < count; ++frame)
        played.frames.push_back(
            paint(static_cast<std::size_t>(width), static_cast<std::size_t>(height), take));
    stbi_image_free(bytes);
    stbi_image_free(delays);
    return played;
}

/// In steps of grey.
double worst_error(const Image& a, const Image& b) {
    int worst = 0;
    for (std::size_t at = 0; at < a.pixels.size(); ++at)
        worst = std::max(worst, colour_error(a.pixels[at], b.pixels.at(at)));
    return std::sqrt(worst) / 3;
}

/// A red square that crosses the top half of a grainy slope of over a thousand colours.
std::vector<Image> sliding_square() {
    std::vector<Image> frames;
    for (std::size_t frame = 0; frame < 6; ++frame) {
        std::minstd_rand dice(1);
        frames.push_back(paint(96, 64, [&](std::size_t x, std::size_t y) {
            const Pixel slope = rgb(60 + x + dice() % 6, 90 + y + dice() % 6, 200);
            return x / 16 == frame && y / 16 == 1 ? rgb(255, 0, 0) : slope;
        }));
    }
    return frames;
}

TEST_CASE("A GIF of few colours, with no tolerance, plays back exactly") {
    // Noise fills the table of codes several times. The small sizes end at every code around its first
    // widening.
    const std::size_t width = GENERATE(1, range(250, 262), 12000);
    std::minstd_rand dice(7);
    const auto noise = [&](std::size_t /*x*/, std::size_t /*y*/) {
        return Pixel{static_cast<std::uint8_t>(dice() % 6 * 51), static_cast<std::uint8_t>(dice() % 6 * 51),
                     static_cast<std::uint8_t>(dice() % 7 * 42)};
    };
    const std::vector frames{paint(width, 1, noise), paint(width, 1, noise)};
    const std::string gif = must(encode_gif(frames, {.delay = 4, .tolerance = 0}));
    const Played played = play_gif(gif);
    REQUIRE(played.milliseconds == std::vector{40, 40});
    CHECK((played.frames[0].pixels == frames[0].pixels && played.frames[1].pixels == frames[1].pixels));
    CHECK(contains(gif, std::string("NETSCAPE2.0\3\1\0\0", 15)));
}

TEST_CASE("A GIF stays within its tolerance, and what stands still neither flickers nor costs") {
    const std::vector<Image> frames = sliding_square();
    const std::string gif = must(encode_gif(frames, {.tolerance = 8}));
    const Played played = play_gif(gif);
    REQUIRE(played.frames.size() == frames.size());
    const auto lower_half = [](const Image& image) {
        return std::vector(image.pixels.begin() + std::ssize(image.pixels) / 2, image.pixels.end());
    };
    for (std::size_t index = 0; index < frames.size(); ++index) {
        CHECK(worst_error(played.frames[index], frames[index]) <= 8);
        CHECK((lower_half(played.frames[index]) == lower_half(played.frames[0])));
    }
    CHECK(gif.size() < must(encode_gif(frames, {.tolerance = 0})).size());
    // A twelfth of each later frame changes, so all five cost less than the first.
    CHECK(gif.size() < 2 * must(encode_gif(std::span(frames).first(1), {.tolerance = 8})).size());
}

TEST_CASE("A slow fade in a GIF does not fall behind") {
    std::vector<Image> frames;
    for (std::size_t grey = 0; grey < 60; ++grey) frames.push_back({1, 1, {rgb(grey, grey, grey)}});
    CHECK(worst_error(play_gif(must(encode_gif(frames, {.tolerance = 6}))).frames.at(59), frames[59]) <= 6);
}

TEST_CASE("A GIF needs frames of one size") {
    CHECK(contains(refusal(encode_gif({})), "no frames"));
    CHECK(contains(refusal(encode_gif(std::vector<Image>(1))), "from 1 to"));
    CHECK(contains(refusal(encode_gif(std::vector<Image>{{1, 1, {{}}}, {1, 2, {{}, {}}}})), "one size"));
}

TEST_CASE("Scaling down keeps the middle of an image, and its light") {
    // Red margins, around black and white stripes.
    const Image wide = paint(10, 3, [](std::size_t x, std::size_t /*y*/) {
        return x < 2 || x >= 8 ? rgb(255, 0, 0) : rgb(x % 2 * 255, x % 2 * 255, x % 2 * 255);
    });
    // A third and two thirds of white's light, at a gamma of 2.2.
    CHECK((scale_down(wide, 2, 1).pixels == std::vector{rgb(155, 155, 155), rgb(212, 212, 212)}));
    CHECK((scale_down(wide, 10, 3).pixels == wide.pixels));
}

TEST_CASE("A contact sheet has its frames in rows") {
    const std::vector<Image> frames{{1, 1, {rgb(1, 1, 1)}}, {1, 1, {rgb(2, 2, 2)}}, {1, 1, {rgb(3, 3, 3)}}};
    const Image sheet = contact_sheet(frames, 2, 1);
    std::vector<int> greys;
    for (const Pixel& pixel : sheet.pixels) greys.push_back(pixel[0]);
    CHECK(sheet.width == 3);
    CHECK(greys == std::vector{1, 255, 2, 255, 255, 255, 3, 255, 255});
}

}  // namespace
}  // namespace lope::sandbox
