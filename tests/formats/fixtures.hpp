#pragma once

#include "formats/story.hpp"
#include "io/file.hpp"
#include "support/test.hpp"

// The files in 0.1, and in the folder of each later release that changed a format, are never changed or made
// again: only added to. docs/compatibility.md says what to do when a test here fails.
namespace lope::test {

inline std::filesystem::path fixture(const std::string& name) {
    return source_path("tests/formats/0.1") / name;
}

inline story::Bytes fixture_bytes(const std::string& name) {
    const std::string text = must(read_file(fixture(name)));
    const std::span<const std::byte> bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

inline std::span<const Character> fixture_cast() {
    static const std::vector<Character> cast = story::load_cast(fixture(""));
    return cast;
}

/// A line for each setting and each field of state that Lope has: its name, type, count, unit, default and
/// range.
std::string list_fields();

}  // namespace lope::test
