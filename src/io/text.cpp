#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

namespace lope {
namespace {

bool is_utf8(std::string_view text) {
    constexpr unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    for (std::size_t at = 0; at < text.size();) {
        const auto lead = static_cast<unsigned char>(text[at++]);
        const auto size = static_cast<unsigned>(std::countl_one(lead));
        if (size == 0) continue;
        if (size == 1 || size > 4 || text.size() - at < size - 1) return false;
        unsigned code = lead & (0x7FU >> size);
        for (unsigned k = 1; k < size; ++k) {
            const auto next = static_cast<unsigned char>(text[at++]);
            if (std::countl_one(next) != 1) return false;
            code = code << 6U | (next & 0x3FU);
        }
        if (code < least[size] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return false;
    }
    return true;
}

}  // namespace

std::optional<std::string_view> Lines::next() {
    if (rest_.empty()) return std::nullopt;
    std::size_t size = 0;
    while (size < rest_.size() && rest_[size] != '\n' && rest_[size] != '\r') ++size;
    std::string_view line = rest_.substr(0, size);
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    ++number_;

    constexpr std::string_view no_break = "\xC2\xA0";
    mended_.clear();
    for (std::size_t at = line.find(no_break); at != std::string_view::npos; at = line.find(no_break)) {
        mended_.append(line.substr(0, at)).push_back(' ');
        line.remove_prefix(at + no_break.size());
    }
    return mended_.empty() ? line : mended_.append(line);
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

std::string decimal_comma_fault(std::string_view word) {
    const std::size_t comma = word.find(',');
    if (comma == std::string_view::npos || word.ends_with(',')) return {};
    std::string dotted(word);
    dotted[comma] = '.';
    if (!parse_number(dotted)) return {};
    return quote_word(word) + " has a decimal comma; write " + quote_word(dotted);
}

std::string quote_word(std::string_view word) {
    constexpr std::size_t longest = 40;
    std::string text = "\"";
    for (const char c : word.substr(0, longest)) {
        text += c >= ' ' && c <= '~' ? std::string(1, c)
                                     : fmt::format("\\x{:02X}", static_cast<unsigned char>(c));
    }
    return text + (word.size() > longest ? "...\"" : "\"");
}

std::string utf8_text(std::string_view text) {
    if (is_utf8(text)) return std::string(text);
    std::string converted;
    for (const char c : text) {
        const unsigned code = static_cast<unsigned char>(c);
        if (code >= 0x80) converted += static_cast<char>(0xC0U | code >> 6U);
        converted += static_cast<char>(code >= 0x80 ? code & 0xBFU : code);
    }
    return converted;
}

}  // namespace lope
