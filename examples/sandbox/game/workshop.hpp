#pragma once

#include <lope/io/reload.hpp>

#include "game/matching_variant.hpp"
#include "game/workshop_edits.hpp"

#include <chrono>
#include <map>

namespace lope::sandbox {

/// The characters among the assets that the course is built for.
inline constexpr std::string_view shipped_graphs[] = {"sandbox", "shooter", "parkour", "third_person"};

/// The character as its files and the designer's edits have it. Whatever goes wrong leaves the last good one.
class Workshop {
public:
    /// `name` is a file, or the name of one of `assets`. `data` is where its model's files are.
    static Result<Workshop> open(const std::string& name, std::filesystem::path assets,
                                 std::filesystem::path data = {});

    /// It has a model, and if that is human, a ragdoll with both behaviours.
    const Character& character() const { return character_; }
    const std::filesystem::path& file() const { return file_; }
    /// The one that it was opened with.
    const std::filesystem::path& first_file() const { return first_file_; }
    const std::filesystem::path& assets() const { return assets_; }
    /// Goes up when the character becomes another, but not when it is edited or reloaded.
    std::uint32_t choices() const { return choices_; }
    /// Goes up when a saved file has been applied.
    std::uint32_t reloads() const { return reloads_; }
    /// Of the last edit, choice or save, and then of the files, for as long as those are broken.
    const Errors& errors() const { return errors_; }
    const Errors& warnings() const { return warnings_; }

    /// Call it once a frame. It calls `check_files` a few times a second.
    void poll();
    /// Reloads the character if any of its files has been saved.
    void check_files();
    /// Takes another character, named as for `open`. Edits wait for the return of their character.
    void choose(const std::string& name);
    /// Whether motion matching stands in for the first layer's idle, walk and run.
    bool matching() const { return matching_; }
    void set_matching(bool matching);

    /// In the file's units: degrees for an angle.
    void set_motion_value(const std::string& name, float value);
    void set_controller(const ControllerSettings& settings);
    /// Of a state or a sub-graph, by a path that is empty for the root. `entry` picks its entries instead of
    /// its connections. This is for trying things out: it outlasts a reload, but is not saved.
    void set_muted(const std::string& owner, bool entry, std::size_t index, bool muted);
    /// Whether there is anything to save.
    bool has_edits() const { return edits_.has_values(); }
    /// Writes the edits into the files that the values came from.
    void save();
    /// Mutes too.
    void discard_edits() { edit({}); }

private:
    /// A character that is not in use, as it was last loaded.
    struct Shelved {
        Character loaded;
        Edits edits;
    };

    explicit Workshop(const Character& character) : loaded_(character), character_(character) {}

    Result<Character> load(const std::filesystem::path& file, std::vector<FileStamp>& stamps) const;
    Status take(const Result<Character>& loaded, const Shelved* earlier, bool needs_matching);
    static Result<Character> dress(const Character& loaded, const Edits& edits,
                                   const std::optional<MatchingDatabase>& database);
    void edit(Edits edits);
    void report(const Errors& errors);

    Character loaded_;
    Edits edits_;
    /// What matching plays, while it is on.
    std::optional<MatchingDatabase> database_;
    /// Made of those three.
    Character character_;

    std::filesystem::path file_;
    std::filesystem::path assets_;
    std::filesystem::path first_file_;
    std::filesystem::path first_data_;
    std::vector<FileStamp> stamps_;
    std::chrono::steady_clock::time_point next_check_;
    std::map<std::filesystem::path, Shelved> shelf_;
    DatabaseStore databases_;

    std::uint32_t choices_ = 0;
    std::uint32_t reloads_ = 0;
    bool matching_ = false;
    Errors file_errors_;
    Errors errors_;
    Errors warnings_;
};

}  // namespace lope::sandbox
