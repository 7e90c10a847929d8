#pragma once

#include "formats/story.hpp"
#include "fuzz/fuzz.hpp"

// What the targets of the binary formats share.
namespace lope::fuzz {

/// The story's walker, and then its athlete.
std::span<const Character> story_cast();

/// Poses everyone in it, and if it is exact restores it and ticks on.
void use_snapshot(const Snapshot& snapshot);

/// A stored snapshot or replay with each chunk's checksum put right, and the last one's size.
Bytes with_sound_chunks(Input file);

}  // namespace lope::fuzz
