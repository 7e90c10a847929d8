#include "io/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace lope {

std::optional<std::string_view> Lines::next() {
    if (rest_.empty()) return std::nullopt;
    std::size_t size = 0;
    while (size < rest_.size() && rest_[size] != '\n' && rest_[size] != '\r') ++size;
    const std::string_view line = rest_.substr(0, size);
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    ++number_;
    return line;
}

std::string_view take_word(std::string_view& line) {
    const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; };
    while (!line.empty() && blank(line.front())) line.remove_prefix(1);
    std::size_t size = 0;
    while (size < line.size() && !blank(line[size])) ++size;
    const std::string_view word = line.substr(0, size);
    line.remove_prefix(size);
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
