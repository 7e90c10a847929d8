#include "io/file_stamps.hpp"

#include <lope/io/reload.hpp>

#include <algorithm>

namespace lope {
namespace {

/// Lists the files that are read while it lives. The alternative is an argument to every loader.
class ReadingLog {
public:
    ReadingLog() { innermost = this; }
    ReadingLog(const ReadingLog&) = delete;
    ReadingLog& operator=(const ReadingLog&) = delete;
    ~ReadingLog() { innermost = outer_; }

    static void note(const std::filesystem::path& path) {
        for (ReadingLog* log = innermost; log != nullptr; log = log->outer_) {
            if (std::ranges::count(log->files, path, &FileStamp::path) == 0)
                log->files.push_back(FileStamp::of(path));
        }
    }

    std::vector<FileStamp> files;

private:
    static inline thread_local ReadingLog* innermost = nullptr;

    ReadingLog* outer_ = innermost;
};

}  // namespace

void note_reading(const std::filesystem::path& path) {
    ReadingLog::note(path);
}

FileStamp FileStamp::of(const std::filesystem::path& path) {
    // On failure, each gives a value that no file has.
    std::error_code ignored;
    return {path, std::filesystem::last_write_time(path, ignored), std::filesystem::file_size(path, ignored)};
}

std::vector<FileStamp> files_read_by(const std::function<void()>& load) {
    ReadingLog log;
    load();
    return std::move(log.files);
}

}  // namespace lope
