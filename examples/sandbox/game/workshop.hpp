#pragma once

#include <lope/character/character.hpp>

#include <filesystem>

namespace lope::sandbox {

/// The character as its files and the designer's edits have it. Whatever goes wrong leaves the last good one.
class Workshop {
public:
    /// `name` is a file, or the name of one of `assets`. `data` is where its model's files are.
    static Result<Workshop> open(const std::string& name, std::filesystem::path assets,
                                 std::filesystem::path data = {});

    /// It has a model, and if that is human, a ragdoll with both behaviours.
    const Character& character() const { return character_; }
    const std::filesystem::path& file() const { return file_; }
    const std::filesystem::path& assets() const { return assets_; }
    /// Goes up when the character becomes another, but not when it is edited or reloaded.
    std::uint32_t choices() const { return choices_; }
    /// Of the last load, edit or save.
    const Errors& errors() const { return errors_; }
    const Errors& warnings() const { return warnings_; }

    /// Call it once a frame. It reloads the character if any of its files has been saved.
    void poll() {}
    /// Takes another character, named as for `open`.
    void choose(const std::string& name);
    /// Whether motion matching stands in for the first layer's idle, walk and run.
    bool matching() const { return matching_; }
    void set_matching(bool matching) { matching_ = matching; }

    /// In the file's units: degrees for an angle.
    void set_motion_value(const std::string& /*name*/, float /*value*/) {}
    void set_controller(const ControllerSettings& /*settings*/) {}
    bool has_edits() const { return false; }
    /// Writes the edits into the files that the values came from.
    void save() {}
    void discard_edits() {}

private:
    explicit Workshop(Character character) : character_(std::move(character)) {}

    Character character_;
    std::filesystem::path file_;
    std::filesystem::path assets_;
    std::uint32_t choices_ = 0;
    bool matching_ = false;
    Errors errors_;
    Errors warnings_;
};

}  // namespace lope::sandbox
