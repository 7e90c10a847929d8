#include "core/suggest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace lope {
namespace {

constexpr std::size_t longest_name = 80;

char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const std::size_t replace = diagonal + (lower(letter) == lower(b[j]) ? 0 : 1);
            diagonal = row[j + 1];
            row[j + 1] = std::min({replace, row[j] + 1, row[j + 1] + 1});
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
