#pragma once

#include "world/level.hpp"

namespace lope::sandbox {

/// The built-in level: an avenue with a row of stations along each side, a planet over one end and a plaza at
/// the other.
Result<Level> make_course();

}  // namespace lope::sandbox
