#include "fuzz/fuzz.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>
#include <utility>

namespace lope::fuzz {
namespace {

const Target*& last_target() noexcept {
    static const Target* last = nullptr;
    return last;
}

struct ScratchFolder {
    ScratchFolder() {
        std::random_device random;
        do {
            path = std::filesystem::temp_directory_path() / ("lope-fuzz-" + std::to_string(random()));
        } while (!std::filesystem::create_directory(path));
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::filesystem::path path;
};

}  // namespace

Target::Target(std::string_view its_name, Play its_play, Seeds its_seeds) noexcept
    : name(its_name), play(its_play), seeds(its_seeds), next(std::exchange(last_target(), this)) {}

std::vector<const Target*> targets() {
    std::vector<const Target*> all;
    for (const Target* target = last_target(); target != nullptr; target = target->next)
        all.push_back(target);
    std::ranges::sort(all, {}, &Target::name);
    return all;
}

void expect(bool truth, std::string_view what) {
    if (truth) return;
    std::cerr << "ERROR: expected that " << what << '\n';
    std::abort();
}

std::string_view as_text(Input input) {
    return {reinterpret_cast<const char*>(input.data()), input.size()};
}

Bytes as_bytes(std::string_view text) {
    const Input bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
}

Bytes read_file(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    expect(file.is_open(), path.string() + " can be read from the current folder");
    return as_bytes(std::string(std::istreambuf_iterator<char>(file), {}));
}

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder, std::string_view ending) {
    std::vector<std::filesystem::path> paths;
    if (!std::filesystem::is_directory(folder)) return paths;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.is_regular_file() && entry.path().string().ends_with(ending)) paths.push_back(entry.path());
    }
    std::ranges::sort(paths);
    return paths;
}

std::filesystem::path write_scratch_file(std::string_view name, Input bytes) {
    static const ScratchFolder folder;
    std::filesystem::path path = folder.path / name;
    std::ofstream(path, std::ios::binary) << as_text(bytes);
    return path;
}

}  // namespace lope::fuzz
