#pragma once

#include <lope/matching/database.hpp>

namespace lope::examples {

/// The mannequin's idle, its turns on the spot, and its walks and runs in eight directions at several rates.
/// The tags are "idle", "walk" and "run", and "strafe" for all that does not go straight ahead. Change it,
/// and give it to `MatchingDatabase::create`.
MatchingDescription mannequin_takes();

/// The database of those takes. It is built on the first call, and later calls share it.
MatchingDatabase mannequin_database();

}  // namespace lope::examples
