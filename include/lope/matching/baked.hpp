#pragma once

#include <lope/core/api.hpp>
#include <lope/matching/database.hpp>

#include <cstddef>

// docs/layouts.md gives the format.
namespace lope {

/// The database as one file's bytes, which are the same on every machine. The file is also a baked model, of
/// the database's skeleton and clips.
LOPE_API Result<std::vector<std::byte>> bake_database(const MatchingDatabase& database);

/// The database that was baked, bit for bit. It keeps no pointer into `bytes`, which need no alignment and no
/// trust. An error gives `file`, the byte and the cause.
LOPE_API Result<MatchingDatabase> read_baked_database(std::span<const std::byte> bytes,
                                                      std::string_view file = {});

}  // namespace lope
