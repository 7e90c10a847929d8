#include "core/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace lope {
namespace {

constexpr std::size_t longest_name = 80;

char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// Two letters that are swapped count as one slip.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> last = row;
    std::vector<std::size_t> before_last = row;
    const auto same = [&](std::size_t i, std::size_t j) { return lower(a[i]) == lower(b[j]); };
    for (std::size_t i = 0; i < a.size(); ++i) {
        before_last.swap(last);
        last.swap(row);
        row[0] = i + 1;
        for (std::size_t j = 0; j < b.size(); ++j) {
            row[j + 1] = std::min({last[j] + (same(i, j) ? 0 : 1), row[j] + 1, last[j + 1] + 1});
            if (i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j)) {
                row[j + 1] = std::min(row[j + 1], before_last[j - 1] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

const std::string* nearest_name(std::string_view name, std::span<const std::string> known) {
    name = name.substr(0, longest_name);
    const std::string* nearest = nullptr;
    std::size_t least = 2 + (name.size() + 1) / 4;
    for (const std::string& candidate : known) {
        // A name that only lacks its ending, such as "_degrees", counts as one slip.
        const bool begins = name.size() > 2 && candidate.starts_with(name);
        const std::size_t distance = begins ? 1 : edit_distance(name, candidate.substr(0, longest_name));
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
