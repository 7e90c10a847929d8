#pragma once

#include <lope/core/error.hpp>

#include <filesystem>
#include <fstream>
#include <string>

namespace lope::cli {

/// A file that appears whole or not at all, so that a failed run leaves an older one as it was.
class OutputFile {
public:
    OutputFile() = default;
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    Status open(const std::string& path);
    bool is_open() const { return stream_.is_open(); }
    void write(std::string_view text) { stream_ << text; }
    Status commit();

private:
    Error failure(const std::error_code& cause) const;

    std::filesystem::path path_;
    /// Empty when writing straight to a pipe, a device or a link.
    std::filesystem::path draft_;
    std::ofstream stream_;
};

}  // namespace lope::cli
