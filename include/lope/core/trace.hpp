#pragma once

#include <lope/core/api.hpp>

#include <cstdint>
#include <string>
#include <string_view>

namespace lope {

struct MatchTrace;

/// One connection of a motion graph or transition of a state machine that a tick tested, or one search of a
/// motion matcher. What it points to lasts only for the call that it is passed to.
struct TraceEntry {
    /// The animation layer. Empty for a motion graph.
    std::string_view layer{};
    /// The state or sub-graph that owns the connection, and its destination as the definition spells it.
    std::string_view from{};
    std::string_view to{};
    /// Which of its owner's it is, from 0.
    std::uint32_t index = 0;
    bool taken = false;
    /// Why it was not taken, with the values: "speed 3.1 is not > 4.0". A search always gives its costs.
    std::string_view reason{};
    /// For a search, the same as data: see <lope/matching/trace.hpp>.
    const MatchTrace* match = nullptr;
};

/// "Grounded/Move -> Slide: speed 3.1 is not > 4.0", or "Grounded/Move -> Slide: taken".
LOPE_API std::string to_string(const TraceEntry& entry);

/// Is told why. Passing one never changes a result, but the tick then allocates. It is called on the
/// tick's thread.
class Trace {
public:
    virtual ~Trace() = default;
    virtual void add(const TraceEntry& entry) = 0;
};

}  // namespace lope
