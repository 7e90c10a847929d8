#pragma once

#include "matching/body.hpp"

// Finding where a take's feet are on the ground. Its keys are valid, and hold no jump.
namespace lope {

/// Raises and lowers a raw take, smoothly, so that planted feet are as high as in the reference pose. Toes
/// that would still be under the floor are lifted.
void level_floor(const MatchingBody& body, const MatchingSettings& settings, RawClip& clip);

/// Adds the curves "left_contact" and "right_contact", unless the clip has its own.
void mark_contacts(const MatchingBody& body, const MatchingSettings& settings, RawClip& clip);

}  // namespace lope
