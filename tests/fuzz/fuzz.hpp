#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// What a fuzz target is. `./dev fuzz` gives each to libFuzzer, and the ordinary tests play each over its
// seeds and over the files in findings/<name>. Both run in the project's top folder.
namespace lope::fuzz {

using Bytes = std::vector<std::byte>;
using Input = std::span<const std::byte>;

/// A constant of this type in any file of targets/ adds a target.
struct Target {
    /// Gives the input to a reader, and uses what the reader accepts. Returns whether it accepted it.
    using Play = bool (*)(Input input);
    /// Inputs to start from, all of which must be accepted.
    using Seeds = std::vector<Bytes> (*)();

    Target(std::string_view its_name, Play its_play, Seeds its_seeds) noexcept;

    std::string_view name;
    Play play;
    Seeds seeds;
    const Target* next;
};

/// In the order of their names.
std::vector<const Target*> targets();

/// Ends the program, which makes a finding, unless `truth` holds.
void expect(bool truth, std::string_view what);

std::string_view as_text(Input input);
Bytes as_bytes(std::string_view text);

Bytes read_file(const std::filesystem::path& path);
/// The files of a folder whose names end in `ending`, in the order of their names.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                            std::string_view ending = {});
/// For a reader that takes only a path. The file is in a folder of this process's own, which goes at its end.
std::filesystem::path write_scratch_file(std::string_view name, Input bytes);

}  // namespace lope::fuzz
