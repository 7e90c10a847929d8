#pragma once

#include <optional>
#include <string>
#include <string_view>

// Scanning the line-based text formats.
namespace lope {

/// Gives out a text's lines, whichever of LF, CRLF and CR ends them.
class Lines {
public:
    explicit Lines(std::string_view text) : rest_(text) {}

    std::optional<std::string_view> next();
    /// Of the line given out last, from 1.
    std::size_t number() const { return number_; }

private:
    std::string_view rest_;
    std::size_t number_ = 0;
};

/// Removes the first word from `line`, and returns it. Empty when there is none.
std::string_view take_word(std::string_view& line);

/// A whole word as a number that a float can hold, whatever the locale.
std::optional<double> parse_number(std::string_view word);

/// The text if it is UTF-8. Otherwise it is taken for Latin-1, as old Windows programs write, and converted.
std::string utf8_text(std::string_view text);

}  // namespace lope
