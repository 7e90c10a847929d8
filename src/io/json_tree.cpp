#include "io/json_tree.hpp"

#include "io/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace lope {
namespace {

constexpr std::size_t deepest_nesting = 64;
constexpr std::size_t most_keys = 10000;

std::string line_and_column(std::string_view text, std::size_t offset) {
    const std::string_view before = text.substr(0, offset);
    const std::size_t start = before.find_last_of("\r\n") + 1;
    Lines lines(before.substr(0, start));
    while (lines.next()) continue;
    return fmt::format("line {}, column {}", lines.number() + 1, before.size() - start + 1);
}

/// What someone did, if it is one of the usual slips. The parser's `message` is about the byte at `offset`.
std::string usual_slip(std::string_view text, std::size_t offset, std::string_view message) {
    const auto says = [&](std::string_view words) { return message.find(words) != std::string_view::npos; };
    const std::string_view before = text.substr(0, offset);
    const std::string_view rest = text.substr(before.size());
    // Versions of the parser word this differently.
    if (text.empty() || text.front() == '\0') return "unexpected end of input; the text is empty";
    if (says("ill-formed UTF-8")) return "the text is not UTF-8; save it as UTF-8";
    if (says("after backslash") || says("must be followed by 4 hex digits"))
        return R"(a backslash starts an escape; write a path with / or \\)";
    if (says("unexpected number literal")) {
        constexpr std::string_view letters = "0123456789,-";
        std::string_view word = text.substr(before.find_last_not_of(letters) + 1);
        word = word.substr(0, word.find_first_not_of(letters));
        if (word.ends_with(',')) word.remove_suffix(1);
        return decimal_comma_fault(word);
    }
    if ((says("unexpected '}'") || says("unexpected ']'")) &&
        before.substr(0, before.find_last_not_of(" \t\r\n") + 1).ends_with(',')) {
        return "a comma follows the last entry; remove it";
    }
    if (!says("invalid literal")) return {};
    if (rest.starts_with("\xC2\xA0")) return "this is a no-break space; write a plain one";
    for (const char* quote : {"'", "\xE2\x80\x9C", "\xE2\x80\x9D", "\xE2\x80\x9E", "\xE2\x80\x98"}) {
        if (rest.starts_with(quote)) return "a string needs straight double quotes";
    }
    // The parser stops at the first letter that cannot belong to "true", "false" or "null".
    constexpr std::string_view breaks = " \t\r\n,:[]{}\"";
    const std::string_view word = text.substr(before.find_last_of(breaks) + 1);
    return quote_word(word.substr(0, word.find_first_of(breaks))) +
           " is not a finite number, true, false, null or a string in quotes";
}

/// Takes the parser's events. It stops at the first fault, and at what the parser would take silently.
class TreeBuilder {
public:
    using Json = nlohmann::json;
    using Kind = JsonTree::Kind;

    TreeBuilder(std::string_view text, const JsonLimits& limits) : text_(text), limits_(limits) {}

    JsonTree tree;
    Error fault;

    bool null() { return add(Kind::null); }
    bool boolean(bool value) { return add(Kind::boolean, value ? 1 : 0); }
    bool number_integer(std::int64_t value) { return add(Kind::number, static_cast<double>(value)); }
    bool number_unsigned(std::uint64_t value) { return add(Kind::number, static_cast<double>(value)); }
    bool number_float(double value, const std::string& /*text*/) { return add(Kind::number, value); }
    bool binary(const Json::binary_t& /*value*/) { return add(Kind::null); }
    bool start_object(std::size_t /*size*/) { return open(Kind::object); }
    bool start_array(std::size_t /*size*/) { return open(Kind::array); }
    bool end_object() { return close() && has_distinct_keys(); }
    bool end_array() { return close(); }

    bool string(const std::string& value) {
        if (!add(Kind::string)) return false;
        tree.values.back().text = keep(value);
        return true;
    }

    bool key(const std::string& name) {
        if (name.size() > most_name_bytes)
            return refuse(open_.back(), fmt::format("a key has over {} bytes", most_name_bytes));
        if (tree.values[open_.back()].children == most_keys)
            return refuse(open_.back(), fmt::format("an object has over {} keys", most_keys));
        key_ = keep(name);
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) {
        const std::size_t offset = position > 0 ? position - 1 : 0;
        // The parser's message starts with its own code and position.
        std::string_view message = error.what();
        const std::size_t dash = message.find(" - ");
        message = message.substr(dash == std::string_view::npos ? message.find("] ") + 2 : dash + 3, 160);
        fault = {"", line_and_column(text_, offset), usual_slip(text_, offset, message)};
        if (fault.cause.empty()) fault.cause = utf8_text(message);
        return false;
    }

private:
    JsonTree::Text keep(const std::string& text) {
        const auto start = static_cast<std::uint32_t>(tree.strings.size());
        tree.strings += text;
        return {start, static_cast<std::uint32_t>(text.size())};
    }

    bool add(Kind kind, double number = 0) {
        const auto index = static_cast<JsonTree::Index>(tree.values.size());
        if (index == limits_.values)
            return refuse(open_.back(), fmt::format("the file has over {} values", limits_.values));
        tree.values.push_back(
            {.number = number, .key = std::exchange(key_, {}), .end = index + 1, .kind = kind});
        if (open_.empty()) return true;
        tree.values.back().parent = open_.back();
        tree.values.back().order = tree.values[open_.back()].children++;
        return true;
    }

    bool open(Kind kind) {
        if (!add(kind)) return false;
        open_.push_back(static_cast<JsonTree::Index>(tree.values.size() - 1));
        return open_.size() <= deepest_nesting ||
               refuse(open_.back(), fmt::format("nested over {} deep", deepest_nesting));
    }

    bool close() {
        closed_ = open_.back();
        open_.pop_back();
        tree.values[closed_].end = static_cast<JsonTree::Index>(tree.values.size());
        return true;
    }

    bool has_distinct_keys() {
        members_.clear();
        tree.for_each_child(closed_,
                            [&](JsonTree::Index child) { members_.emplace_back(tree.key(child), child); });
        std::sort(members_.begin(), members_.end());
        const auto twin = std::adjacent_find(members_.begin(), members_.end(),
                                             [](const auto& a, const auto& b) { return a.first == b.first; });
        return twin == members_.end() || refuse(twin->second, "this key appears twice");
    }

    bool refuse(JsonTree::Index value, std::string cause) {
        fault = {"", value == 0 ? "top level" : tree.path(value), std::move(cause)};
        return false;
    }

    std::string_view text_;
    JsonLimits limits_;
    /// The arrays and objects around the next value, and the one that ended last.
    std::vector<JsonTree::Index> open_;
    JsonTree::Index closed_ = 0;
    JsonTree::Text key_;
    std::vector<std::pair<std::string_view, JsonTree::Index>> members_;
};

}  // namespace

Result<JsonTree> JsonTree::parse(std::string_view text, const JsonLimits& limits) {
    // The parser takes a zero byte for the end, and would ignore the rest. Zeros that only pad are harmless.
    if (const std::size_t zero = text.find('\0'); text.find_first_not_of('\0', zero) != std::string::npos) {
        return Error{"", line_and_column(text, zero), "unexpected zero byte; is the text UTF-8?"};
    }
    TreeBuilder builder(text, limits);
    if (!nlohmann::json::sax_parse(text, &builder, nlohmann::json::input_format_t::json, true, true))
        return std::move(builder.fault);
    return std::move(builder.tree);
}

std::string JsonTree::path(Index value) const {
    if (value == 0) return {};
    const Index parent = values[value].parent;
    if (values[parent].kind == Kind::array) return fmt::format("{}[{}]", path(parent), values[value].order);
    return fmt::format("{}{}{}", path(parent), parent == 0 ? "" : ".", key(value));
}

}  // namespace lope
