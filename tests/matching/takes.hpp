#pragma once

#include <lope/matching/database.hpp>

// Takes whose answers follow from geometry.
namespace lope::test {

/// The mannequin's skeleton, with no takes.
MatchingDescription no_takes();
RawClip mannequin_clip(std::string_view name);

/// A loop of the mannequin's as a studio would have caught it: `seconds` long at 60 keys a second, travelling
/// in its keys from `start`, with no tracks.
RawClip captured(std::string_view name, float seconds, const Transform& start = {});
/// The reference pose, carried round a circle by its root track.
RawClip gliding(float seconds, float speed, float turn_rate = 0);
/// With every length multiplied.
MatchingDescription scaled(MatchingDescription description, float factor);

/// A steady velocity, facing ahead, at the default features' times.
Trajectory going(const Vector3f& velocity);
/// Where a joint is, with the root motion.
Vector3f joint_at(const MatchingDatabase& database, std::size_t clip, float time, std::string_view joint);

}  // namespace lope::test
