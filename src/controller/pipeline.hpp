#pragma once

#include "controller/solver.hpp"

namespace lope {

/// The processors that act on one character in one tick, in order.
class Pipeline {
public:
    Pipeline(const ControllerSettings& settings, const ControllerState& state, const TickScene& scene)
        : settings_(settings), state_(state), scene_(scene) {}

    /// Takes the character's own, and those of the colliders that it touches.
    void collect(Solver& solver);
    bool empty() const { return size_ == 0; }
    bool overflow() const { return overflow_; }

    template <typename Subject>
    void run(Flow (Processor::*hook)(const ProcessorCall&, Subject&) const, Subject& subject) const {
        for (const Entry& entry : std::span(entries_, size_)) {
            const ProcessorCall call{settings_, state_, scene_, entry.collider};
            if ((entry.processor->*hook)(call, subject) == Flow::suppress) return;
        }
    }

private:
    struct Entry {
        const Processor* processor;
        ColliderId collider;
    };

    void add(Entry entry);
    void collect_from_colliders(Solver& solver);

    const ControllerSettings& settings_;
    const ControllerState& state_;
    const TickScene& scene_;
    Entry entries_[Processor::capacity];
    std::size_t size_ = 0;
    bool overflow_ = false;
};

}  // namespace lope
