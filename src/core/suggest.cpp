#include "core/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

namespace lope {
namespace {

constexpr std::size_t longest_name = 80;

char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// Two letters that are swapped count as one slip. It gives up, with `enough`, once there are that many.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t enough) {
    if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) >= enough) return enough;
    std::array<std::array<std::uint8_t, longest_name + 1>, 3> rows{};
    std::iota(rows[0].begin(), rows[0].end(), std::uint8_t{0});
    const auto same = [&](std::size_t i, std::size_t j) { return lower(a[i]) == lower(b[j]); };
    for (std::size_t i = 0; i < a.size(); ++i) {
        const auto& before_last = rows[(i + 2) % 3];
        const auto& last = rows[i % 3];
        auto& row = rows[(i + 1) % 3];
        std::size_t fewest = row[0] = static_cast<std::uint8_t>(i + 1);
        for (std::size_t j = 0; j < b.size(); ++j) {
            int slips = std::min({last[j] + (same(i, j) ? 0 : 1), row[j] + 1, last[j + 1] + 1});
            if (i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j))
                slips = std::min(slips, before_last[j - 1] + 1);
            row[j + 1] = static_cast<std::uint8_t>(slips);
            fewest = std::min<std::size_t>(fewest, row[j + 1]);
        }
        if (fewest >= enough) return enough;
    }
    return rows[a.size() % 3][b.size()];
}

}  // namespace

const std::string* nearest_name(std::string_view name, std::span<const std::string> known) {
    name = name.substr(0, longest_name);
    const std::string* nearest = nullptr;
    std::size_t least = 2 + (name.size() + 1) / 4;
    for (const std::string& candidate : known) {
        // A name that only lacks its ending, such as "_degrees", counts as one slip.
        const bool begins = name.size() > 2 && candidate.starts_with(name);
        const std::size_t distance =
            begins ? 1 : edit_distance(name, std::string_view(candidate).substr(0, longest_name), least);
        if (distance < least) {
            least = distance;
            nearest = &candidate;
        }
    }
    return nearest;
}

std::string unknown_name(std::string_view what, std::string_view name, std::span<const std::string> known) {
    name = name.substr(0, longest_name);
    const std::string* nearest = nearest_name(name, known);
    if (!nearest) return fmt::format("unknown {} \"{}\"", what, name);
    return fmt::format(R"(unknown {} "{}"; did you mean "{}"?)", what, name, *nearest);
}

}  // namespace lope
