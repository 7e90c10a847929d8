#pragma once

#include "core/internal.hpp"

#include <span>
#include <string>
#include <string_view>

namespace lope {

/// A check stops looking for faults once it has this many, since each may cost a search of all known names.
inline constexpr std::size_t enough_faults = 100;

/// The one of `known` that `name` is most likely a slip for, or null if none is close.
LOPE_INTERNAL const std::string* nearest_name(std::string_view name, std::span<const std::string> known);

/// `unknown <what> "<name>"`, with `; did you mean "<nearest>"?` when one of `known` is close.
LOPE_INTERNAL std::string unknown_name(std::string_view what, std::string_view name,
                                       std::span<const std::string> known);

}  // namespace lope
