#include "io/json_edit.hpp"

#include "io/json.hpp"

#include <algorithm>

namespace lope {
namespace {

/// Finds places in text that is known to parse.
class JsonScanner {
public:
    struct Member {
        std::size_t key = 0;
        std::size_t key_end = 0;
        std::size_t value = 0;
        std::size_t end = 0;
    };

    explicit JsonScanner(std::string_view text) : text_(text) {}

    /// Past blanks and comments.
    std::size_t token(std::size_t at) const {
        while (true) {
            at = std::min(text_.find_first_not_of(" \t\r\n", at), text_.size());
            if (!text_.substr(at).starts_with('/')) return at;
            at = comment_end(at);
        }
    }

    std::vector<Member> members(std::size_t object) const {
        std::vector<Member> found;
        for (std::size_t at = token(object + 1); text_[at] == '"';) {
            const std::size_t key_end = string_end(at);
            const std::size_t value = token(token(key_end) + 1);
            found.push_back({at, key_end, value, value_end(value)});
            at = token(found.back().end);
            if (text_[at] == ',') at = token(at + 1);
        }
        return found;
    }

    bool is_named(const Member& member, const std::string& name) const {
        // The parser knows the escapes.
        const Result<JsonFile> key =
            JsonFile::parse(text_.substr(member.key, member.key_end - member.key), "");
        std::string spelt;
        return key && key->root().read(spelt) && spelt == name;
    }

    /// The line break and the indent before a place that starts its line, or else nothing.
    std::string line_start(std::size_t at) const {
        std::size_t start = text_.find_last_not_of(" \t", at - 1);
        if (text_[start] != '\n') return {};
        if (text_[start - 1] == '\r') --start;
        return std::string(text_.substr(start, at - start));
    }

    /// Past the comments that follow on the same line.
    std::size_t remarks_end(std::size_t at) const {
        while (true) {
            const std::size_t next = text_.find_first_not_of(" \t", at);
            if (text_[next] != '/') return at;
            at = comment_end(next);
        }
    }

private:
    std::size_t comment_end(std::size_t at) const {
        if (text_[at + 1] == '*') return text_.find("*/", at + 2) + 2;
        return std::min(text_.find_first_of("\r\n", at), text_.size());
    }

    std::size_t string_end(std::size_t at) const {
        for (++at; text_[at] != '"'; ++at) {
            if (text_[at] == '\\') ++at;
        }
        return at + 1;
    }

    std::size_t value_end(std::size_t at) const {
        if (text_[at] == '"') return string_end(at);
        if (text_[at] != '{' && text_[at] != '[') return text_.find_first_of(",}/ \t\r\n", at);
        for (std::size_t depth = 0;; at = token(at)) {
            const char letter = text_[at];
            at = letter == '"' ? string_end(at) : at + 1;
            if (letter == '{' || letter == '[') ++depth;
            if ((letter == '}' || letter == ']') && --depth == 0) return at;
        }
    }

    std::string_view text_;
};

std::string member_text(std::span<const std::string> keys, const JsonValue& value) {
    std::string key = JsonValue(keys.front()).text();
    key.resize(key.rfind('"') + 1);
    return key + ": " + (keys.size() == 1 ? value.plain() : "{" + member_text(keys.subspan(1), value) + "}");
}

void append_member(std::string& text, std::size_t object, const std::string& member) {
    const JsonScanner scanner(text);
    const std::vector<JsonScanner::Member> members = scanner.members(object);
    if (members.empty()) {
        text.insert(object + 1, member);
        return;
    }
    const std::size_t end = members.back().end;
    const std::string line_start = scanner.line_start(members.back().key);
    // A comment stays beside the member that it is about.
    const std::size_t remarks_end = scanner.remarks_end(end);
    if (line_start.empty()) {
        text.insert(end, ", " + member);
    } else {
        text.insert(remarks_end, line_start + member);
        text.insert(end, ",");
    }
}

}  // namespace

bool set_member(std::string& text, std::span<const std::string> keys, const JsonValue& value) {
    const JsonScanner scanner(text);
    JsonScanner::Member place{.value = scanner.token(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)};
    for (; !keys.empty(); keys = keys.subspan(1)) {
        if (text[place.value] != '{') return false;
        const std::vector<JsonScanner::Member> members = scanner.members(place.value);
        const auto found = std::ranges::find_if(
            members, [&](const JsonScanner::Member& each) { return scanner.is_named(each, keys.front()); });
        if (found == members.end()) {
            append_member(text, place.value, member_text(keys, value));
            return true;
        }
        place = *found;
    }
    text.replace(place.value, place.end - place.value, value.plain());
    return true;
}

}  // namespace lope
