#include "io/json.hpp"

#include "core/suggest.hpp"
#include "io/file.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

namespace lope {

using Json = nlohmann::ordered_json;

struct JsonDocument {
    struct Visit {
        const Json* object = nullptr;
        std::string path;
        std::vector<std::string> known;
        bool any_key = false;
    };

    std::string name;
    std::filesystem::path folder;
    Json root;
    Errors errors;
    bool too_new = false;  ///< What looks like a fault in a newer file may be none.
    std::vector<Visit> visits;
    std::unordered_map<const Json*, std::size_t> visit_of;

    Visit& visit(const Json* object, const std::string& path) {
        const auto [entry, added] = visit_of.try_emplace(object, visits.size());
        if (added) visits.push_back({object, path, {}});
        return visits[entry->second];
    }
};

namespace {

constexpr std::size_t deepest_nesting = 64;
constexpr std::size_t most_keys = 10000;
constexpr std::size_t most_errors = 100;

const Json& json_of(const void* value) {
    return *static_cast<const Json*>(value);
}

std::string member_path(const std::string& path, std::string_view key) {
    return fmt::format("{}{}{}", path, path.empty() ? "" : ".", key);
}

std::string line_and_column(std::string_view text, std::size_t offset) {
    const std::string_view before = text.substr(0, offset);
    const std::size_t column = before.size() - (before.rfind('\n') + 1) + 1;
    return fmt::format("line {}, column {}", std::count(before.begin(), before.end(), '\n') + 1, column);
}

/// A first pass that builds nothing, and finds what the parser would throw on or take silently.
class SyntaxCheck final : public Json::json_sax_t {
public:
    explicit SyntaxCheck(std::string_view text) : text_(text) {}

    Error fault;

    bool null() override { return value(); }
    bool boolean(bool /*value*/) override { return value(); }
    bool number_integer(number_integer_t /*value*/) override { return value(); }
    bool number_unsigned(number_unsigned_t /*value*/) override { return value(); }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return value(); }
    bool string(string_t& /*value*/) override { return value(); }
    bool binary(binary_t& /*value*/) override { return value(); }
    bool start_object(std::size_t /*size*/) override { return open(false); }
    bool start_array(std::size_t /*size*/) override { return open(true); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        Level& level = levels_.back();
        level.key = name;
        if (!level.keys.insert(name).second) return refuse("this key appears twice");
        return level.keys.size() <= most_keys || refuse(fmt::format("an object has over {} keys", most_keys));
    }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const Json::exception& error) override {
        fault.place = line_and_column(text_, position > 0 ? position - 1 : 0);
        // The parser's message starts with its own code and position.
        const std::string_view message = error.what();
        const std::size_t dash = message.find(" - ");
        fault.cause = message.substr(dash == std::string_view::npos ? message.find("] ") + 2 : dash + 3, 160);
        return false;
    }

private:
    struct Level {
        bool array = false;
        std::size_t count = 0;
        std::string key;
        std::unordered_set<std::string> keys;
    };

    bool value() {
        if (!levels_.empty()) ++levels_.back().count;
        return true;
    }

    bool open(bool array) {
        value();
        if (levels_.size() == deepest_nesting)
            return refuse(fmt::format("nested over {} deep", deepest_nesting));
        levels_.push_back({array, 0, {}, {}});
        return true;
    }

    bool close() {
        levels_.pop_back();
        return true;
    }

    bool refuse(std::string cause) {
        for (const Level& level : levels_) {
            fault.place = level.array ? fmt::format("{}[{}]", fault.place, level.count - 1)
                                      : member_path(fault.place, level.key);
        }
        fault.cause = std::move(cause);
        return false;
    }

    std::string_view text_;
    std::vector<Level> levels_;
};

}  // namespace

bool JsonNode::is_object() const {
    return exists() && json_of(value_).is_object();
}

bool JsonNode::is_array() const {
    return exists() && json_of(value_).is_array();
}

bool JsonNode::is_string() const {
    return exists() && json_of(value_).is_string();
}

bool JsonNode::is_number() const {
    return exists() && json_of(value_).is_number();
}

bool JsonNode::is_bool() const {
    return exists() && json_of(value_).is_boolean();
}

bool JsonNode::expect(bool found, std::string_view kind) const {
    if (exists() && !found) fail(fmt::format("expected {}, found {}", kind, json_of(value_).type_name()));
    return found;
}

JsonNode JsonNode::operator[](std::string_view key) const {
    JsonNode member(document_, nullptr, member_path(path_, key));
    if (!expect(is_object(), "an object")) return member;
    const Json& object = json_of(value_);
    document_->visit(&object, path_).known.emplace_back(key);
    if (const auto found = object.find(std::string(key)); found != object.end()) member.value_ = &*found;
    return member;
}

JsonNode JsonNode::required(std::string_view key) const {
    JsonNode member = (*this)[key];
    if (is_object() && !member.exists()) member.fail("is missing");
    return member;
}

std::vector<JsonNode> JsonNode::items() const {
    std::vector<JsonNode> nodes;
    if (!expect(is_array(), "an array")) return nodes;
    for (const Json& item : json_of(value_)) {
        nodes.push_back({document_, &item, fmt::format("{}[{}]", path_, nodes.size())});
    }
    return nodes;
}

std::vector<std::pair<std::string, JsonNode>> JsonNode::members() const {
    std::vector<std::pair<std::string, JsonNode>> nodes;
    if (!expect(is_object(), "an object")) return nodes;
    allow_any_key();
    for (const auto& [key, value] : json_of(value_).get_ref<const Json::object_t&>()) {
        nodes.emplace_back(key, JsonNode(document_, &value, member_path(path_, key)));
    }
    return nodes;
}

void JsonNode::allow_any_key() const {
    if (is_object()) document_->visit(&json_of(value_), path_).any_key = true;
}

bool JsonNode::read(bool& out) const {
    if (!expect(is_bool(), "true or false")) return false;
    out = json_of(value_).get<bool>();
    return true;
}

bool JsonNode::read(double& out) const {
    if (!expect(is_number(), "a number")) return false;
    const auto value = json_of(value_).get<double>();
    if (std::abs(value) > std::numeric_limits<float>::max()) {
        fail(fmt::format("{:g} is too large", value));
        return false;
    }
    // A denormal would read differently in a host that flushes them to zero.
    out = std::abs(value) < std::numeric_limits<float>::min() ? 0 : value;
    return true;
}

bool JsonNode::read(float& out) const {
    double value = 0;
    if (!read(value)) return false;
    out = static_cast<float>(value);
    return true;
}

bool JsonNode::read(std::int64_t& out, std::int64_t least, std::int64_t most) const {
    double value = 0;
    if (!read(value)) return false;
    constexpr double exact = 9007199254740992.0;
    if (value != std::floor(value) || value < std::max(static_cast<double>(least), -exact) ||
        value > std::min(static_cast<double>(most), exact)) {
        fail(fmt::format("expected a whole number from {} to {}, found {}", least, most, value));
        return false;
    }
    out = static_cast<std::int64_t>(value);
    return true;
}

bool JsonNode::read(std::string& out) const {
    if (!expect(is_string(), "a string")) return false;
    out = json_of(value_).get<std::string>();
    return true;
}

bool JsonNode::read(std::span<double> out) const {
    if (!expect(is_array(), fmt::format("an array of {} numbers", out.size()))) return false;
    const std::vector<JsonNode> numbers = items();
    if (numbers.size() != out.size()) {
        fail(fmt::format("expected {} numbers, found {}", out.size(), numbers.size()));
        return false;
    }
    bool good = true;
    for (std::size_t i = 0; i < out.size(); ++i) good = numbers[i].read(out[i]) && good;
    return good;
}

bool JsonNode::read(Vector3f& out) const {
    double v[3] = {};
    if (!read(v)) return false;
    out = Vector3f(static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2]));
    return true;
}

bool JsonNode::read(Quaternionf& out) const {
    double v[4] = {};
    if (!read(v)) return false;
    const double size = std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + v[3] * v[3]);
    if (std::abs(size - 1) > 0.05) {
        fail(fmt::format("expected a unit quaternion [x, y, z, w], but its length is {:g}", size));
        return false;
    }
    // One that is as near to unit length as floats get is kept, so that saving and loading changes no bit.
    const double scale = std::abs(size - 1) < 1.2e-7 ? 1 : size;
    for (int i = 0; i < 4; ++i) out.coeffs()[i] = static_cast<float>(v[i] / scale);
    return true;
}

bool JsonNode::read(std::size_t& out, std::span<const char* const> names) const {
    std::string name;
    if (!read(name)) return false;
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) {
        std::string list;
        for (const char* known : names) list += fmt::format("{}\"{}\"", list.empty() ? "" : ", ", known);
        fail(fmt::format("expected one of {}, found \"{:.80}\"", list, name));
        return false;
    }
    out = static_cast<std::size_t>(found - names.begin());
    return true;
}

bool JsonNode::read(std::filesystem::path& out) const {
    std::string text;
    if (!read(text)) return false;
    // The system would cut a name short at a zero, and open another file.
    if (text.empty() || text.find('\0') != std::string::npos) {
        fail("is not the name of a file");
        return false;
    }
    out = document_->folder / text_path(text);
    return true;
}

void JsonNode::fail(std::string cause) const {
    fail(Errors{{"", "", std::move(cause)}});
}

void JsonNode::fail(const Errors& errors) const {
    if (document_->too_new) return;
    Errors& all = document_->errors;
    for (Error& error : located(errors, document_->name, path_)) {
        if (error.place.empty()) error.place = "top level";
        // Each key asked of something that is no object finds the same fault.
        const bool repeated = !all.empty() && all.back().message() == error.message();
        if (!repeated && all.size() < most_errors) all.push_back(std::move(error));
    }
}

Result<JsonFile> JsonFile::load(const std::filesystem::path& path) {
    const Result<std::string> bytes = read_file(path);
    if (!bytes) return bytes.errors();
    return parse(*bytes, path);
}

Result<JsonFile> JsonFile::parse(std::string_view text, const std::filesystem::path& path) {
    const std::string name = path_text(path);
    const Result<std::string_view> plain = plain_text(text, name);
    if (!plain) return plain.errors();
    // The parser takes a zero byte for the end, and would ignore the rest. Zeros that only pad are harmless.
    if (const std::size_t zero = plain->find('\0');
        plain->find_first_not_of('\0', zero) != std::string::npos) {
        return Error{name, line_and_column(*plain, zero), "unexpected zero byte; is the text UTF-8?"};
    }
    SyntaxCheck check(*plain);
    if (!Json::sax_parse(*plain, &check, Json::input_format_t::json, true, true)) {
        return located({check.fault}, name);
    }
    JsonFile file;
    file.document_ = std::make_shared<JsonDocument>();
    file.document_->name = name;
    file.document_->folder = path.parent_path();
    file.document_->root = Json::parse(*plain, nullptr, false, true);
    return file;
}

JsonNode JsonFile::root() const {
    return {document_.get(), &document_->root, ""};
}

const std::string& JsonFile::name() const {
    return document_->name;
}

void JsonFile::check_version(int newest) const {
    std::string schema;
    root()["$schema"].read(schema);
    std::int64_t version = 1;
    const JsonNode node = root()["version"];
    if (node.read(version, 1, std::numeric_limits<int>::max()) && version > newest) {
        node.fail(fmt::format("{} is newer than this Lope reads, which is {}", version, newest));
        document_->too_new = true;
    }
}

bool JsonFile::ok() const {
    return document_->errors.empty();
}

Errors JsonFile::finish() const {
    if (document_->too_new) return document_->errors;
    Errors errors;
    std::unordered_set<std::string> misspelt;
    for (const JsonDocument::Visit& visit : document_->visits) {
        if (visit.any_key) continue;
        for (const auto& [key, value] : visit.object->get_ref<const Json::object_t&>()) {
            if (errors.size() == most_errors) break;
            if (std::find(visit.known.begin(), visit.known.end(), key) != visit.known.end()) continue;
            errors.push_back({name(), member_path(visit.path, key), unknown_name("key", key, visit.known)});
            if (const std::string* meant = nearest_name(key, visit.known)) {
                misspelt.insert(member_path(visit.path, *meant));
            }
        }
    }
    // A misspelt key is one fault, though it is both unknown and missing.
    for (const Error& error : document_->errors) {
        if (error.cause != "is missing" || !misspelt.contains(error.place)) errors.push_back(error);
    }
    return errors;
}

}  // namespace lope
