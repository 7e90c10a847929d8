#include "io/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace lope {

std::optional<std::string_view> Lines::next() {
    if (rest_.empty()) return std::nullopt;
    const auto end = std::find_if(rest_.begin(), rest_.end(), [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line(rest_.begin(), end);
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    ++number_;
    return line;
}

std::string_view take_word(std::string_view& line) {
    const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; };
    const auto start = std::find_if_not(line.begin(), line.end(), blank);
    const auto end = std::find_if(start, line.end(), blank);
    const std::string_view word(start, end);
    line = {end, line.end()};
    return word;
}

std::optional<double> parse_number(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    double value = 0;
    const auto [end, fault] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (fault != std::errc() || end != word.data() + word.size()) return std::nullopt;
    if (!(std::abs(value) <= std::numeric_limits<float>::max())) return std::nullopt;
    return std::abs(value) < std::numeric_limits<float>::min() ? 0 : value;
}

}  // namespace lope
