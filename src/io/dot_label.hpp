#pragma once

#include <string>
#include <string_view>

namespace lope {

/// For Graphviz: in quotes, with each line break kept as one.
std::string dot_label(std::string_view text);

}  // namespace lope
