#pragma once

#include <lope/io/reload.hpp>
#include <lope/matching/database.hpp>

namespace lope::sandbox {

/// The same character, with one motion-matching state, "matching", for the first layer's states that stand,
/// walk or run on the ground. It knows those by the first word of their names, such as "idle" or "run". A
/// character whose first layer has a motion source already stays as it is.
Result<Character> with_matching(const Character& character, const MatchingDatabase& database);

/// Finds a model's matching database, and keeps those that it had to build.
class DatabaseStore {
public:
    /// The model's own; or for the mannequin, the one among `assets`; or else one of its "idle", "walk" and
    /// "run" clips.
    Result<MatchingDatabase> find(const Model& model, const std::filesystem::path& assets);
    /// Call it when `find` is going to be given another model. The mannequin never changes.
    void forget_model() { of_clips_.reset(); }
    /// Whether the mannequin's files have changed since they were read.
    bool is_stale() const;

private:
    std::optional<Result<MatchingDatabase>> of_mannequin_;
    std::vector<FileStamp> stamps_;
    std::optional<Result<MatchingDatabase>> of_clips_;
};

}  // namespace lope::sandbox
