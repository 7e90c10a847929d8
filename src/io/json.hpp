#pragma once

#include <lope/core/error.hpp>
#include <lope/core/fields.hpp>
#include <lope/core/parameters.hpp>

#include "io/json_tree.hpp"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Reading JSON with errors that name the path.
namespace lope {

struct JsonDocument;

/// A file's faults are listed up to this many. Reading then winds down: lists seem empty.
inline constexpr std::size_t most_json_errors = 100;

/// A place in a JsonFile, which must outlive it. Faults go to the file, so reading goes on after one.
///
/// A `read` of an absent value does nothing and returns false, which leaves the default. A `read` of a value
/// of the wrong kind records a fault and returns false.
class JsonNode {
public:
    /// In a list that states no limit of its own.
    static constexpr std::size_t most_items = 65536;

    bool exists() const { return missing_.empty(); }
    bool is_object() const { return is(JsonTree::Kind::object); }
    bool is_array() const { return is(JsonTree::Kind::array); }
    bool is_string() const { return is(JsonTree::Kind::string); }
    bool is_number() const { return is(JsonTree::Kind::number); }
    bool is_bool() const { return is(JsonTree::Kind::boolean); }
    bool is_empty_array() const { return is_array() && value().children == 0; }
    std::string path() const;

    /// An optional member. Asking for a key, present or not, makes it a known one.
    JsonNode operator[](std::string_view key) const;
    /// A member whose absence is a fault.
    JsonNode required(std::string_view key) const;
    /// The elements of an array. Over `most` is a fault, and gives none.
    std::vector<JsonNode> items(std::size_t most = most_items) const;
    /// The members of an object whose keys the author chooses, in the file's order.
    std::vector<std::pair<std::string, JsonNode>> members(std::size_t most = most_items) const;
    /// Lets this object have keys that nobody asked for: when its type is unknown, say.
    void allow_any_key() const;

    bool read(bool& out) const;
    bool read(double& out) const;
    bool read(float& out) const;
    /// Takes `1.0` for `1`.
    bool read(std::int64_t& out, std::int64_t least, std::int64_t most) const;
    bool read(std::string& out) const;
    /// An array of exactly that many numbers.
    bool read(std::span<double> out) const;
    bool read(Vector3f& out) const;
    /// `[x, y, z, w]`, normalised.
    bool read(Quaternionf& out) const;
    /// One of `names`, as its index.
    bool read(std::size_t& out, std::span<const char* const> names) const;
    /// A path, taken relative to the folder of this file.
    bool read(std::filesystem::path& out) const;

    /// As plain JSON, without the members that have these keys, however deep. Whole numbers have no point.
    void write(std::string& out, std::span<const std::string_view> without) const;

    void fail(std::string cause) const;
    /// Records errors from a builder, with their places under this one.
    void fail(const Errors& errors) const;
    /// Whether the file takes no more faults, so that none is worth the work of describing.
    bool is_given_up() const;

private:
    friend class JsonFile;
    JsonNode(JsonDocument* document, JsonTree::Index index) : document_(document), index_(index) {}
    const JsonTree::Value& value() const;
    bool is(JsonTree::Kind kind) const { return exists() && value().kind == kind; }
    bool expect(bool found, std::string_view kind) const;
    bool has_room(std::size_t most) const;

    JsonDocument* document_;
    /// If it is absent: the nearest value above it that is there, and each key from there, after a dot.
    JsonTree::Index index_;
    std::string missing_;
};

/// A parsed file. Comments and a byte-order mark are fine; a repeated key, or nesting over 64 deep, is not.
class JsonFile {
public:
    static Result<JsonFile> load(const std::filesystem::path& path);
    /// `path` names the text in errors, and is where relative paths start.
    static Result<JsonFile> parse(std::string_view text, const std::filesystem::path& path,
                                  const JsonLimits& limits = {});

    JsonNode root() const;
    const std::string& name() const;
    /// Reads the optional "version", and records a fault if it is newer than `newest`. Allows "$schema".
    void check_version(int newest) const;
    /// Whether no fault has been recorded so far.
    bool ok() const;
    /// The keys that nobody asked for, in the objects that were read, and then every recorded fault.
    Errors finish() const;

private:
    std::shared_ptr<JsonDocument> document_;
};

/// Writes a file's text, unless that would not parse: what is built in code may have a name that is not
/// UTF-8, or pass a limit.
Status write_json_file(const std::filesystem::path& path, std::string_view text);

/// Reads the members of `node` that `table` names into `object`, and checks their ranges.
void read_fields(const JsonNode& node, const FieldTable& table, void* object);

template <typename T>
void read_fields(const JsonNode& node, T& object) {
    read_fields(node, T::fields(), &object);
}

/// `{"speed": "float", "jump": {"type": "trigger", "lifetime": 0.12}}`
std::vector<ParameterDeclaration> read_parameters(const JsonNode& node);

}  // namespace lope
