#pragma once

#include "core/field_values.hpp"
#include "simulation/image.hpp"
#include "simulation/snapshot_parts.hpp"

#include <fmt/format.h>

namespace lope {

/// Adds a definition's kind, unless one of that name is there.
void add_definition(Kinds& kinds, const Character& character, Kind (*make)(const Character&));
/// The kinds of a snapshot's other rows.
void add_scenery_kinds(Kinds& kinds);

/// Every definition must have a kind. A group that has none is left out.
void make_image(const Snapshot& snapshot, const Kinds& kinds, Image& image);

/// Checks all that it takes. On a failure `snapshot` is of no use. With `in_place`, those who are in it
/// already keep the fields that their kinds lack; otherwise those are as on spawning.
Status make_snapshot(const Image& image, const Kinds& kinds, bool in_place, Snapshot& snapshot);

/// The struct in a row that is not a character's. It may be out of range.
template <typename T>
Result<T> row_value(const Image& image, const Kinds& kinds, const Row& row) {
    T value;
    const Status unpacked = kinds[row.kind].unpack(image.words.data() + row.at, &value);
    if (!unpacked) return unpacked.errors();
    return value;
}

}  // namespace lope
