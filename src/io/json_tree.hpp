#pragma once

#include <lope/core/error.hpp>

#include "io/limits.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Only json_tree.cpp includes the parser, which is slow to compile.
namespace lope {

/// By default, those of Lope's own files.
struct JsonLimits {
    std::size_t bytes = std::size_t{1} << 26U;
    std::size_t values = std::size_t{1} << 22U;
};

/// A file's values, in its order. Each knows its parent, so a path is spelt out only for an error.
struct JsonTree {
    using Index = std::uint32_t;
    enum class Kind : std::uint8_t { null, boolean, number, string, array, object };

    /// In `strings`.
    struct Text {
        std::uint32_t start = 0;
        std::uint32_t size = 0;
    };

    struct Value {
        double number = 0;  ///< Or 1 for true.
        Text key;
        Text text;
        Index parent = 0;
        /// Its children follow it. This is the value after the last of them, and of theirs.
        Index end = 0;
        std::uint32_t children = 0;
        /// How many of its parent's children come before it.
        std::uint32_t order = 0;
        Kind kind = Kind::null;
    };

    /// `text` has no byte-order mark. The error names no file.
    static Result<JsonTree> parse(std::string_view text, const JsonLimits& limits);

    std::string_view view(Text text) const { return std::string_view(strings).substr(text.start, text.size); }
    std::string_view key(Index value) const { return view(values[value].key); }
    /// Such as "states.walk.connections[2]". The root's is empty.
    std::string path(Index value) const;

    template <typename Visit>
    void for_each_child(Index parent, const Visit& visit) const {
        for (Index child = parent + 1; child < values[parent].end; child = values[child].end) visit(child);
    }

    std::vector<Value> values;
    std::string strings;
};

}  // namespace lope
