#pragma once

#include <span>
#include <string>
#include <string_view>

namespace lope {

/// The one of `known` that `name` is most likely a slip for, or null if none is close.
const std::string* nearest_name(std::string_view name, std::span<const std::string> known);

/// `unknown <what> "<name>"`, with `; did you mean "<nearest>"?` when one of `known` is close.
std::string unknown_name(std::string_view what, std::string_view name, std::span<const std::string> known);

}  // namespace lope
