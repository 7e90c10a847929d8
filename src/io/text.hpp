#pragma once

#include <optional>
#include <string>
#include <string_view>

// Scanning the line-based text formats.
namespace lope {

/// Gives out a text's lines, whichever of LF, CRLF and CR ends them. No-break spaces, which a web page or a
/// word processor leaves, become plain ones.
class Lines {
public:
    explicit Lines(std::string_view text) : rest_(text) {}

    /// It lasts until the next is given out.
    std::optional<std::string_view> next();
    /// Of the line given out last, from 1.
    std::size_t number() const { return number_; }

private:
    std::string_view rest_;
    std::size_t number_ = 0;
    std::string mended_;
};

/// Removes the first word from `line`, and returns it. Empty when there is none.
std::string_view take_word(std::string_view& line);

/// A whole word as a number that a float can hold, whatever the locale.
std::optional<double> parse_number(std::string_view word);

/// What to say of a word that would be a number with a point for its comma. Empty for any other.
std::string decimal_comma_fault(std::string_view word);

/// A word in quotes, short and printable even if the file is not text at all.
std::string quote_word(std::string_view word);

/// The text if it is UTF-8. Otherwise it is taken for Latin-1, as old Windows programs write, and converted.
std::string utf8_text(std::string_view text);

}  // namespace lope
