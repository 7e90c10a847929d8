#include "game/replay_file.hpp"

#include "game/game.hpp"

#include <algorithm>
#include <fstream>

namespace lope::sandbox {
namespace {

namespace fs = std::filesystem;

/// So that a replay can be moved along with its files. A shipped character goes by its name.
std::string name_from(const fs::path& replay, const fs::path& file, const fs::path& assets) {
    std::error_code ignored;
    if (fs::equivalent(file.parent_path(), assets, ignored)) return file.stem().string();
    return (fs::path(".") / fs::proximate(file, fs::absolute(replay, ignored).parent_path(), ignored))
        .generic_string();
}

Result<std::vector<std::byte>> read_replay(const fs::path& path) {
    constexpr std::uintmax_t largest = std::uintmax_t{1} << 30U;
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) return Error{path.string(), "", "cannot be read: " + error.message()};
    if (size > largest) return Error{path.string(), "", "it is over 1 GiB"};
    std::vector<std::byte> bytes(size);
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes)))
        return Error{path.string(), "", "cannot be read"};
    return bytes;
}

Result<std::size_t> play_to_end(std::vector<std::byte> replay, std::span<const Character> cast,
                                World& world) {
    Result<ReplayPlayer> playing = ReplayPlayer::create(std::move(replay), cast, world, OnMismatch::stop);
    if (!playing) return playing.errors();
    Result<std::size_t> ticks = std::size_t{0};
    for (; !playing->is_done(); ++*ticks) {
        const Status stepped = playing->step();
        for (const Error& warning : stepped.warnings()) ticks.warn(warning);
        if (stepped) continue;
        Errors faults = ticks.warnings();
        faults.insert(faults.end(), stepped.errors().begin(), stepped.errors().end());
        return faults;
    }
    return ticks;
}

}  // namespace

std::vector<ReplayNote> replay_notes(const fs::path& path, const Level& level, const Workshop& workshop) {
    std::vector<ReplayNote> notes{{"sandbox_character", name_from(path, workshop.file(), workshop.assets())}};
    if (workshop.matching()) notes.push_back({"sandbox_matching", "on"});
    if (!level.file.empty()) notes.push_back({"level", name_from(path, level.file, {})});
    return notes;
}

Result<std::size_t> check_replay(const fs::path& path, const fs::path& assets, const fs::path& data) {
    Result<std::vector<std::byte>> replay = read_replay(path);
    if (!replay) return replay.errors();
    const Result<std::vector<ReplayNote>> notes = read_replay_notes(*replay);
    if (!notes) return located(notes.errors(), path.string());
    const auto note = [&](std::string_view name) {
        const auto found = std::ranges::find(*notes, name, &ReplayNote::name);
        if (found == notes->end()) return std::string();
        return found->text.starts_with('.') ? (path.parent_path() / found->text).string() : found->text;
    };
    if (note("sandbox_character").empty()) {
        return Error{path.string(), "", "the sandbox did not save it; `lope replay` checks others"};
    }

    Result<Workshop> workshop = Workshop::open(note("sandbox_character"), assets, data);
    if (!workshop) return workshop.errors();
    workshop->set_matching(!note("sandbox_matching").empty());
    const Result<Character> stroller = load_stroller(assets);
    if (!stroller) return stroller.errors();
    Result<Level> level = open_level(note("level"), workshop->character().description().controller);
    if (!level) return level.errors();

    const Character cast[] = {workshop->character(), *stroller};
    Result<std::size_t> ticks = play_to_end(*std::move(replay), cast, level->world);
    if (!ticks) return located(ticks.errors(), path.string());
    return ticks;
}

}  // namespace lope::sandbox
