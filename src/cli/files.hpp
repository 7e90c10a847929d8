#pragma once

#include <lope/core/error.hpp>

#include <string>
#include <vector>

// The commands that look at Lope's own files.
namespace lope::cli {

struct FileOptions {
    std::vector<std::string> files;
    /// Where character files' models are, if not beside them.
    std::string data;
    /// What `schema` describes.
    std::string kind;
};

/// Says what each sound file is. The faults of all the others are the result's.
Status check(const FileOptions& options);
/// Each prints to standard output.
Status graph(const FileOptions& options);
Status schema(const FileOptions& options);

/// To standard output.
Status print_whole(std::string_view text);
void print_warnings(const Errors& warnings);

}  // namespace lope::cli
