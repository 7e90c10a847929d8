#include <lope/core/trace.hpp>

#include <fmt/format.h>

namespace lope {

std::string to_string(const TraceEntry& entry) {
    return fmt::format("{}{}{} -> {}: {}", entry.layer, entry.layer.empty() ? "" : ": ", entry.from, entry.to,
                       entry.taken && entry.reason.empty() ? "taken" : entry.reason);
}

}  // namespace lope
