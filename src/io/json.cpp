#include "io/json.hpp"

#include <lope/io/file.hpp>

#include "core/suggest.hpp"
#include "io/file.hpp"
#include "io/json_writer.hpp"
#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

namespace lope {

struct JsonDocument {
    /// What the readers have made of a value.
    struct Use {
        /// Of an object: how many of its members were asked for, and whether any key was.
        std::uint16_t members_asked = 0;
        bool searched = false;
        bool any_key = false;
        /// Of a member.
        bool asked = false;
    };

    std::string name;
    std::filesystem::path folder;
    JsonTree tree;
    std::vector<Use> uses;
    /// For suggestions: the keys that were asked of each object that still has a member of another name.
    std::map<JsonTree::Index, std::vector<std::string>> known_keys;
    Errors errors;
    bool too_new = false;  ///< What looks like a fault in a newer file may be none.

    bool is_given_up() const { return too_new || errors.size() >= most_json_errors; }

    bool has_unasked_members(JsonTree::Index object) const {
        const Use& use = uses[object];
        return use.searched && !use.any_key && use.members_asked < tree.values[object].children;
    }

    /// Zero if there is no such member.
    JsonTree::Index ask(JsonTree::Index object, std::string_view key) {
        JsonTree::Index found = 0;
        tree.for_each_child(object, [&](JsonTree::Index child) {
            if (tree.key(child) == key) found = child;
        });
        uses[object].searched = true;
        if (found != 0 && !std::exchange(uses[found].asked, true)) ++uses[object].members_asked;
        if (!has_unasked_members(object)) {
            known_keys.erase(object);
        } else if (known_keys.size() < 2 * most_json_errors || known_keys.contains(object)) {
            known_keys[object].emplace_back(key);
        }
        return found;
    }
};

namespace {

/// A denormal would read differently in a host that flushes them to zero.
double without_denormal(double value) {
    return std::abs(value) < std::numeric_limits<float>::min() ? 0 : value;
}

}  // namespace

const JsonTree::Value& JsonNode::value() const {
    return document_->tree.values[index_];
}

std::string JsonNode::path() const {
    return index_ == 0 && !exists() ? missing_.substr(1) : document_->tree.path(index_) + missing_;
}

bool JsonNode::expect(bool found, std::string_view kind) const {
    if (found || !exists()) return found;
    constexpr const char* names[] = {"null", "boolean", "number", "string", "array", "object"};
    fail(fmt::format("expected {}, found {}", kind, names[static_cast<std::size_t>(value().kind)]));
    return false;
}

bool JsonNode::has_room(std::size_t most) const {
    if (value().children > most)
        fail(fmt::format("has {} entries, but there is room for {}", value().children, most));
    return value().children <= most && !document_->is_given_up();
}

JsonNode JsonNode::operator[](std::string_view key) const {
    const JsonTree::Index found = expect(is_object(), "an object") ? document_->ask(index_, key) : 0;
    if (found != 0) return {document_, found};
    JsonNode absent = *this;
    absent.missing_.append(".").append(key);
    return absent;
}

JsonNode JsonNode::required(std::string_view key) const {
    JsonNode member = (*this)[key];
    if (is_object() && !member.exists()) member.fail("is missing");
    return member;
}

std::vector<JsonNode> JsonNode::items(std::size_t most) const {
    std::vector<JsonNode> nodes;
    if (!expect(is_array(), "an array") || !has_room(most)) return nodes;
    nodes.reserve(value().children);
    document_->tree.for_each_child(index_, [&](JsonTree::Index item) { nodes.push_back({document_, item}); });
    return nodes;
}

std::vector<std::pair<std::string, JsonNode>> JsonNode::members(std::size_t most) const {
    std::vector<std::pair<std::string, JsonNode>> nodes;
    allow_any_key();
    if (!expect(is_object(), "an object") || !has_room(most)) return nodes;
    document_->tree.for_each_child(index_, [&](JsonTree::Index member) {
        nodes.emplace_back(document_->tree.key(member), JsonNode(document_, member));
    });
    return nodes;
}

void JsonNode::allow_any_key() const {
    if (!is_object()) return;
    document_->uses[index_].any_key = true;
    document_->known_keys.erase(index_);
}

bool JsonNode::read(bool& out) const {
    if (!expect(is_bool(), "true or false")) return false;
    out = value().number != 0;
    return true;
}

bool JsonNode::read(double& out) const {
    if (std::string fault = is_string() ? decimal_comma_fault(document_->tree.view(value().text)) : "";
        !fault.empty()) {
        fail(fault + ", without the quotes");
        return false;
    }
    if (!expect(is_number(), "a number")) return false;
    if (std::abs(value().number) > std::numeric_limits<float>::max()) {
        fail(fmt::format("{:g} is too large", value().number));
        return false;
    }
    out = without_denormal(value().number);
    return true;
}

bool JsonNode::read(float& out) const {
    double number = 0;
    if (!read(number)) return false;
    out = static_cast<float>(number);
    return true;
}

bool JsonNode::read(std::int64_t& out, std::int64_t least, std::int64_t most) const {
    double number = 0;
    if (!read(number)) return false;
    constexpr double exact = 9007199254740992.0;
    if (number != std::floor(number) || number < std::max(static_cast<double>(least), -exact) ||
        number > std::min(static_cast<double>(most), exact)) {
        fail(fmt::format("expected a whole number from {} to {}, found {}", least, most, number));
        return false;
    }
    out = static_cast<std::int64_t>(number);
    return true;
}

bool JsonNode::read(std::string& out) const {
    if (!expect(is_string(), "a string")) return false;
    out = document_->tree.view(value().text);
    return true;
}

bool JsonNode::read(std::span<double> out) const {
    if (!is_array()) return exists() && expect(false, fmt::format("an array of {} numbers", out.size()));
    if (const std::size_t found = value().children; found != out.size()) {
        const bool may_be_split = found > out.size() && found <= 2 * out.size();
        fail(fmt::format("expected {} numbers, found {}{}", out.size(), found,
                         may_be_split ? "; does one have a decimal comma?" : ""));
        return false;
    }
    bool good = true;
    auto number = out.begin();
    document_->tree.for_each_child(
        index_, [&](JsonTree::Index item) { good = JsonNode(document_, item).read(*number++) && good; });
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
    if (text.empty()) {
        fail("is not the name of a file");
        return false;
    }
    // The system would cut a name short at a zero, and open another file.
    if (std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; })) {
        fail(R"(is not the name of a file, since it holds an escape such as \r; write a path with / or \\)");
        return false;
    }
    out = document_->folder / portable_path(std::move(text));
    return true;
}

void JsonNode::write(std::string& out, std::span<const std::string_view> without) const {
    const JsonTree& tree = document_->tree;
    if (is_string()) return write_quoted(out, tree.view(value().text));
    if (!is_array() && !is_object()) {
        const char* word = is_bool() ? (value().number != 0 ? "true" : "false") : "null";
        out += is_number() ? fmt::to_string(without_denormal(value().number)) : word;
        return;
    }
    out += is_array() ? '[' : '{';
    const std::size_t start = out.size();
    tree.for_each_child(index_, [&](JsonTree::Index child) {
        if (is_object() && std::ranges::count(without, tree.key(child)) > 0) return;
        if (out.size() > start) out += ',';
        if (is_object()) {
            write_quoted(out, tree.key(child));
            out += ':';
        }
        JsonNode(document_, child).write(out, without);
    });
    out += is_array() ? ']' : '}';
}

bool JsonNode::is_given_up() const {
    return document_->is_given_up();
}

void JsonNode::fail(std::string cause) const {
    fail(Errors{{"", "", std::move(cause)}});
}

void JsonNode::fail(const Errors& errors) const {
    if (errors.empty() || document_->is_given_up()) return;
    Errors& all = document_->errors;
    for (Error& error : located(errors, document_->name, path())) {
        if (error.place.empty()) error.place = "top level";
        // Each key asked of something that is no object finds the same fault.
        const bool repeated = !all.empty() && all.back().message() == error.message();
        if (!repeated && all.size() < most_json_errors) all.push_back(std::move(error));
    }
}

Result<JsonFile> JsonFile::load(const std::filesystem::path& path) {
    const Result<std::string> bytes = read_file(path, JsonLimits().bytes);
    if (!bytes) return bytes.errors();
    return parse(*bytes, path);
}

Result<JsonFile> JsonFile::parse(std::string_view text, const std::filesystem::path& path,
                                 const JsonLimits& limits) {
    const std::string name = path_text(path);
    const Result<std::string_view> plain = plain_text(text, name, limits.bytes);
    if (!plain) return plain.errors();
    Result<JsonTree> tree = JsonTree::parse(*plain, limits);
    if (!tree) return located(tree.errors(), name);
    JsonFile file;
    file.document_ = std::make_shared<JsonDocument>();
    file.document_->name = name;
    file.document_->folder = path.parent_path();
    file.document_->uses.resize(tree->values.size());
    file.document_->tree = *std::move(tree);
    return file;
}

JsonNode JsonFile::root() const {
    return {document_.get(), 0};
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
    const JsonTree& tree = document_->tree;
    for (JsonTree::Index member = 1; member < tree.values.size() && errors.size() < most_json_errors;
         ++member) {
        const JsonTree::Index object = tree.values[member].parent;
        if (document_->uses[member].asked || !document_->has_unasked_members(object)) continue;
        const std::vector<std::string>& known = document_->known_keys[object];
        errors.push_back({name(), tree.path(member), unknown_name("key", tree.key(member), known)});
        if (const std::string* meant = nearest_name(tree.key(member), known))
            misspelt.insert(object == 0 ? *meant : tree.path(object) + "." + *meant);
    }
    // A misspelt key is one fault, though it is both unknown and missing.
    for (const Error& error : document_->errors) {
        if (error.cause != "is missing" || !misspelt.contains(error.place)) errors.push_back(error);
    }
    errors.resize(std::min(errors.size(), most_json_errors));
    return errors;
}

Status write_json_file(const std::filesystem::path& path, std::string_view text) {
    const Result<JsonFile> parsed = JsonFile::parse(text, path);
    if (parsed) return write_file(path, text);
    return Error{path_text(path), "cannot write",
                 "it would not load again: " + parsed.errors().front().cause};
}

}  // namespace lope
