#include "game/workshop.hpp"

#include <lope/io/character.hpp>

#include "game/doll.hpp"
#include "mannequin/mannequin.hpp"

#include <algorithm>

namespace lope::sandbox {
namespace {

std::filesystem::path character_file(const std::string& name, const std::filesystem::path& assets) {
    std::error_code ignored;
    const bool bare =
        name.find_first_of("./\\") == std::string::npos && !std::filesystem::is_regular_file(name, ignored);
    return bare ? assets / (name + ".json") : std::filesystem::path(name);
}

/// One spelling for each file.
std::filesystem::path true_name(const std::filesystem::path& file) {
    std::error_code fault;
    const std::filesystem::path name = std::filesystem::weakly_canonical(file, fault);
    return fault ? file : name;
}

Result<Character> load_equipped(const std::filesystem::path& file, const std::filesystem::path& data,
                                std::vector<FileStamp>& stamps) {
    Result<Character> loaded = Error{};
    stamps = files_read_by(
        [&] { loaded = load_character(file, {.model = examples::make_mannequin(), .data_folder = data}); });
    if (!loaded) return loaded;
    const Result<Character> equipped = with_ragdoll(*loaded);
    if (!equipped) return located(equipped.errors(), file.string());
    *loaded = *equipped;
    for (const Error& warning : located(equipped.warnings(), file.string())) loaded.warn(warning);
    return loaded;
}

}  // namespace

Result<Workshop> Workshop::open(const std::string& name, std::filesystem::path assets,
                                std::filesystem::path data) {
    const std::filesystem::path file = character_file(name, assets);
    std::vector<FileStamp> stamps;
    const Result<Character> loaded = load_equipped(file, data, stamps);
    if (!loaded) return loaded.errors();

    Workshop workshop(*loaded);
    workshop.file_ = workshop.first_file_ = file;
    workshop.first_data_ = std::move(data);
    workshop.assets_ = std::move(assets);
    workshop.stamps_ = std::move(stamps);
    workshop.warnings_ = loaded.warnings();
    return workshop;
}

Result<Character> Workshop::load(const std::filesystem::path& file, std::vector<FileStamp>& stamps) const {
    return load_equipped(file, true_name(file) == true_name(first_file_) ? first_data_ : "", stamps);
}

/// Makes a character that has just been loaded the current one, with what still stands of earlier edits. One
/// that cannot be matched keeps its state machine, unless it `needs_matching`.
Status Workshop::take(const Result<Character>& loaded, const Shelved* earlier, bool needs_matching) {
    if (!loaded) return loaded.errors();
    Errors warnings = loaded.warnings();
    Edits edits = earlier ? earlier->edits.rebased(earlier->loaded, *loaded, warnings) : Edits();
    std::optional<MatchingDatabase> database;
    databases_.forget_model();
    if (matching_) {
        const Result<MatchingDatabase> found = databases_.find(*loaded->description().model, assets_);
        const Result<Character> tried = found ? dress(*loaded, edits, *found) : found.errors();
        if (!tried && needs_matching) return tried.errors();
        warnings.insert(warnings.end(), tried.errors().begin(), tried.errors().end());
        if (tried) database = *found;
    }
    const Result<Character> dressed = dress(*loaded, edits, database);
    if (!dressed) return dressed.errors();

    loaded_ = *loaded;
    edits_ = std::move(edits);
    database_ = std::move(database);
    character_ = *dressed;
    warnings_ = std::move(warnings);
    return success;
}

Result<Character> Workshop::dress(const Character& loaded, const Edits& edits,
                                  const std::optional<MatchingDatabase>& database) {
    Result<Character> edited = edits.apply(loaded);
    if (edited && database) edited = with_matching(*edited, *database);
    return edited ? edits.mute(*edited) : edited;
}

void Workshop::report(const Errors& errors) {
    errors_ = located(errors, file_.string());
    errors_.insert(errors_.end(), file_errors_.begin(), file_errors_.end());
}

void Workshop::poll() {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_check_) return;
    next_check_ = now + std::chrono::milliseconds(200);
    check_files();
}

void Workshop::check_files() {
    if (std::ranges::none_of(stamps_, &FileStamp::is_stale) && !(matching_ && databases_.is_stale())) return;
    const Shelved earlier{loaded_, edits_};
    // A load that fails has stamps too: those of the files that could mend it.
    const Status taken = take(load(file_, stamps_), &earlier, database_.has_value());
    if (taken) ++reloads_;
    // Even if the load failed before it came to the database.
    if (databases_.is_stale()) databases_ = {};
    file_errors_ = located(taken.errors(), file_.string());
    report({});
}

void Workshop::choose(const std::string& name) {
    const std::filesystem::path file = character_file(name, assets_);
    shelf_.insert_or_assign(true_name(file_), Shelved{loaded_, edits_});
    const auto earlier = shelf_.find(true_name(file));
    std::vector<FileStamp> stamps;
    const Status taken =
        take(load(file, stamps), earlier == shelf_.end() ? nullptr : &earlier->second, false);
    if (taken) {
        file_ = file;
        stamps_ = std::move(stamps);
        file_errors_.clear();
        ++choices_;
    }
    report(located(taken.errors(), file.string()));
}

void Workshop::set_matching(bool matching) {
    if (matching == matching_) return;
    std::optional<MatchingDatabase> database;
    if (matching) {
        const Result<MatchingDatabase> found = databases_.find(*loaded_.description().model, assets_);
        if (!found) return report(found.errors());
        database = *found;
    }
    const Result<Character> dressed = dress(loaded_, edits_, database);
    report(dressed.errors());
    if (!dressed) return;
    character_ = *dressed;
    database_ = std::move(database);
    matching_ = matching;
    ++choices_;
}

void Workshop::edit(Edits edits) {
    const Result<Character> dressed = dress(loaded_, edits, database_);
    report(dressed.errors());
    if (!dressed) return;
    character_ = *dressed;
    edits_ = std::move(edits);
}

void Workshop::set_motion_value(const std::string& name, float value) {
    Edits edits = edits_;
    edits.set_motion_value(loaded_, name, value);
    edit(std::move(edits));
}

void Workshop::set_controller(const ControllerSettings& settings) {
    Edits edits = edits_;
    edits.set_controller(loaded_, settings);
    edit(std::move(edits));
}

void Workshop::set_muted(const std::string& owner, bool entry, std::size_t index, bool muted) {
    Edits edits = edits_;
    if (const Status set = edits.set_muted(character_, {owner, entry, index, muted}); !set)
        return report(set.errors());
    edit(std::move(edits));
}

void Workshop::save() {
    const Result<Character> edited = edits_.apply(loaded_);
    if (!edited) return report(edited.errors());
    const bool was_stale = std::ranges::any_of(stamps_, &FileStamp::is_stale);
    const Status saved = save_edits(file_, loaded_, *edited);
    report(saved.errors());
    if (!saved) return;
    loaded_ = *edited;
    edits_.forget_values();
    // Unless someone else has had a hand in them, the files now say what is running.
    if (was_stale || !file_errors_.empty()) return;
    for (FileStamp& stamp : stamps_) stamp = FileStamp::of(stamp.path);
}

}  // namespace lope::sandbox
