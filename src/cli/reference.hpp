#pragma once

#include <lope/core/error.hpp>

namespace lope::cli {

/// Prints docs/reference.md.
Status print_reference();

}  // namespace lope::cli
