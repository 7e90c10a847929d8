#pragma once

#include <lope/core/error.hpp>
#include <lope/core/fields.hpp>
#include <lope/core/parameters.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Reading JSON with errors that name the path. Only json.cpp includes the parser, which is slow to compile.
namespace lope {

struct JsonDocument;

/// A place in a JsonFile, which must outlive it. Faults go to the file, so reading goes on after one.
///
/// A `read` of an absent value does nothing and returns false, which leaves the default. A `read` of a value
/// of the wrong kind records a fault and returns false.
class JsonNode {
public:
    bool exists() const { return value_ != nullptr; }
    bool is_object() const;
    bool is_array() const;
    bool is_string() const;
    bool is_number() const;
    bool is_bool() const;
    const std::string& path() const { return path_; }

    /// An optional member. Asking for a key, present or not, makes it a known one.
    JsonNode operator[](std::string_view key) const;
    /// A member whose absence is a fault.
    JsonNode required(std::string_view key) const;
    /// The elements of an array.
    std::vector<JsonNode> items() const;
    /// The members of an object whose keys the author chooses, in the file's order.
    std::vector<std::pair<std::string, JsonNode>> members() const;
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

    void fail(std::string cause) const;
    /// Records errors from a builder, with their places under this one.
    void fail(const Errors& errors) const;

private:
    friend class JsonFile;
    JsonNode(JsonDocument* document, const void* value, std::string path)
        : document_(document), value_(value), path_(std::move(path)) {}
    bool expect(bool found, std::string_view kind) const;

    JsonDocument* document_;
    const void* value_;
    std::string path_;
};

/// A parsed file. Comments and a byte-order mark are fine; a repeated key, or nesting over 64 deep, is not.
class JsonFile {
public:
    static Result<JsonFile> load(const std::filesystem::path& path);
    /// `path` names the text in errors, and is where relative paths start.
    static Result<JsonFile> parse(std::string_view text, const std::filesystem::path& path);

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

/// Reads the members of `node` that `table` names into `object`, and checks their ranges.
void read_fields(const JsonNode& node, const FieldTable& table, void* object);

template <typename T>
void read_fields(const JsonNode& node, T& object) {
    read_fields(node, T::fields(), &object);
}

/// `{"speed": "float", "jump": {"type": "trigger", "lifetime": 0.12}}`
std::vector<ParameterDeclaration> read_parameters(const JsonNode& node);

}  // namespace lope
