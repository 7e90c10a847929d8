#pragma once

#include <lope/core/key.hpp>
#include <lope/core/trace.hpp>

#include <vector>

namespace lope::sandbox {

/// A TraceEntry that owns its text.
struct Verdict {
    std::string layer;
    std::string from;
    std::string to;
    std::uint32_t index = 0;
    bool taken = false;
    std::string reason;
};

/// Why the player did what it did in a tick. The timeline keeps a copy for each.
class Report final : public Trace {
public:
    void begin_tick(Tick /*tick*/) { verdicts_.clear(); }
    void add(const TraceEntry& entry) override {
        verdicts_.push_back({std::string(entry.layer), std::string(entry.from), std::string(entry.to),
                             entry.index, entry.taken, std::string(entry.reason)});
    }

    const std::vector<Verdict>& verdicts() const { return verdicts_; }

private:
    std::vector<Verdict> verdicts_;
};

}  // namespace lope::sandbox
