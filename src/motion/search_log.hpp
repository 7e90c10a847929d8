#pragma once

#include "motion/definition.hpp"

#include <string>
#include <vector>

namespace lope {

/// Turns what a LinkSearch tests into trace entries. They wait until `flush`, since whether a connection is
/// taken depends on the entries that are tested after it.
class SearchLog {
public:
    using Index = MotionDefinition::Index;

    SearchLog(const MotionDefinition& graph, ConstState state, const MotionTick& tick, Trace& trace)
        : graph_(graph), state_(state), tick_(tick), trace_(trace) {}

    /// All connections out of a state, with those that `skips` then passes over.
    static std::vector<MotionDefinition::Exit> exits(const MotionDefinition& graph, Index state);
    bool skips(std::uint32_t connection, Index state);
    void muted(std::uint32_t connection);
    /// Its conditions do not hold.
    void failed(std::uint32_t connection);
    /// They hold, and its destination is about to be entered. Returns the line for `close`.
    std::size_t open(std::uint32_t connection);
    std::size_t open_default(Index sub_graph);
    void close(std::size_t line, Index destination, Index reached);
    /// The link that was found is not taken after all. `circle` holds the states that it would pass again.
    void circle(std::span<const Index> circle);
    void flush();

private:
    struct Line {
        std::string from;
        std::string_view to;
        std::uint32_t index = 0;
        std::string reason;  ///< Empty if it is taken.
    };

    std::size_t add(std::uint32_t connection, std::string reason);
    /// Why a condition does not hold, or nothing if it does.
    std::string fault(std::uint32_t index) const;

    const MotionDefinition& graph_;
    ConstState state_;
    const MotionTick& tick_;
    Trace& trace_;
    std::vector<Line> lines_;
};

/// Takes a SearchLog's place when no one is listening.
struct NoLog {
    using Index = MotionDefinition::Index;

    static std::span<const MotionDefinition::Exit> exits(const MotionDefinition& graph, Index state) {
        return graph.exits_of(state);
    }
    static bool skips(std::uint32_t /*connection*/, Index /*state*/) { return false; }
    static void muted(std::uint32_t /*connection*/) {}
    static void failed(std::uint32_t /*connection*/) {}
    static std::size_t open(std::uint32_t /*connection*/) { return 0; }
    static std::size_t open_default(Index /*sub_graph*/) { return 0; }
    static void close(std::size_t /*line*/, Index /*destination*/, Index /*reached*/) {}
    static void circle(std::span<const Index> /*circle*/) {}
    static void flush() {}
};

}  // namespace lope
