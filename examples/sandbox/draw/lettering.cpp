#include "draw/lettering.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

namespace lope::sandbox {
namespace {

/// Each is a character and its strokes, with spaces between. A point is two digits, x and y, and a capital is
/// 8 tall. A point after `~` is the corner that a curve rounds off.
constexpr std::array<std::string_view, 42> glyphs{"A 003860 1252",
                                                  "B 000828~5856~542404 24~6462~603000",
                                                  "C 67~5838~0804~0030~5061",
                                                  "D 000828~6864~602000",
                                                  "E 50000858 0444",
                                                  "F 000858 0444",
                                                  "G 67~5838~0804~0030~606444",
                                                  "H 0008 6068 0464",
                                                  "I 0008",
                                                  "J 01~0020~404248",
                                                  "K 0008 5803 2550",
                                                  "L 080050",
                                                  "M 0008428880",
                                                  "N 00086068",
                                                  "O 38~0804~0030~6064~6838",
                                                  "P 000828~6866~632303",
                                                  "Q 38~0804~0030~6064~6838 4270",
                                                  "R 000828~5856~542404 2450",
                                                  "S 57~4828~0806~0534~5352~5020~1001",
                                                  "T 0868 3830",
                                                  "U 0803~0030~606368",
                                                  "V 083068",
                                                  "W 0820476088",
                                                  "X 0068 0860",
                                                  "Y 083468 3430",
                                                  "Z 08680060",
                                                  "0 28~0804~0020~4044~4828",
                                                  "1 062820",
                                                  "2 07~1828~5856~55330050",
                                                  "3 085825~5553~5020~1001",
                                                  "4 40480262",
                                                  "5 58180425~5553~5020~1001",
                                                  "6 48~0803~0020~5053~5525~1504",
                                                  "7 085820",
                                                  "8 34~1416~1838~5856~5434~0402~0030~6062~6434",
                                                  "9 10~5055~5838~0805~0333~4354",
                                                  "- 0333",
                                                  ". 0000",
                                                  ": 0101 0505",
                                                  "' 0806",
                                                  "/ 0048",
                                                  "+ 0464 3137"};

struct Point {
    float x = 0;
    float y = 0;
};

using Segment = std::array<Point, 2>;

Point between(const Point& from, const Point& to, float share) {
    return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

/// Adds a glyph's strokes, with its left edge at `left`. Returns its right edge.
float add_strokes(std::string_view path, float left, std::vector<Segment>& segments) {
    float right = left;
    const auto take = [&] {
        const Point point{left + static_cast<float>(path[0] - '0'), static_cast<float>(path[1] - '0')};
        path.remove_prefix(2);
        right = std::max(right, point.x);
        return point;
    };
    Point pen;
    while (!path.empty()) {
        const char mark = path.front();
        if (mark == ' ' || mark == '~') path.remove_prefix(1);
        const Point from = pen;
        const Point point = take();
        if (mark == '~') {
            const Point to = take();
            for (const float share : {0.2F, 0.4F, 0.6F, 0.8F, 1.0F}) {
                segments.push_back(
                    {pen, between(between(from, point, share), between(point, to, share), share)});
                pen = segments.back()[1];
            }
        } else {
            if (mark != ' ') segments.push_back({from, point});
            pen = point;
        }
    }
    return right;
}

float distance_to(const Segment& segment, const Point& point) {
    const auto& [from, to] = segment;
    const Point way{to.x - from.x, to.y - from.y};
    const float along =
        ((point.x - from.x) * way.x + (point.y - from.y) * way.y) / (way.x * way.x + way.y * way.y + 1e-6F);
    const Point nearest = between(from, to, std::clamp(along, 0.0F, 1.0F));
    return std::hypot(point.x - nearest.x, point.y - nearest.y);
}

}  // namespace

Lettering write_capitals(std::string_view text) {
    // In the glyphs' units.
    constexpr float tall = 17;
    constexpr float margin = 6;
    constexpr float spacing = 3;
    constexpr float scale = Lettering::height / tall;

    std::vector<Segment> segments;
    float left = margin;
    for (const char letter : text) {
        const auto capital = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
        const auto* const glyph =
            std::ranges::find(glyphs, capital, [](std::string_view known) { return known[0]; });
        left = spacing + (glyph == glyphs.end() ? left + 1 : add_strokes(glyph->substr(1), left, segments));
    }

    Lettering lettering{static_cast<int>((left - spacing + margin) * scale), {}};
    const auto width = static_cast<std::size_t>(lettering.width);
    lettering.distances.assign(width * Lettering::height, 255);
    for (const Segment& segment : segments) {
        const auto first =
            static_cast<std::size_t>((std::min(segment[0].x, segment[1].x) - tall / 4) * scale);
        const auto last = static_cast<std::size_t>((std::max(segment[0].x, segment[1].x) + tall / 4) * scale);
        for (std::size_t y = 0; y < Lettering::height; ++y) {
            for (std::size_t x = first; x <= last; ++x) {
                const Point point{(static_cast<float>(x) + 0.5F) / scale,
                                  (static_cast<float>(y) + 0.5F) / scale - (tall - 8) / 2};
                std::uint8_t& distance = lettering.distances[y * width + x];
                distance = static_cast<std::uint8_t>(
                    std::min<float>(distance, distance_to(segment, point) * 255 * 4 / tall));
            }
        }
    }
    return lettering;
}

}  // namespace lope::sandbox
