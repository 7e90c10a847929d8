#pragma once

#include <lope/motion/graph.hpp>
#include <lope/trajectory/generator.hpp>

#include <optional>

namespace lope {

/// Where one module's state is in a block.
struct Slice {
    std::size_t offset = 0;
    std::size_t size = 0;

    State of(State state) const { return state.subspan(offset, size); }
    ConstState of(ConstState state) const { return state.subspan(offset, size); }
};

/// The controller's state comes first in a block.
inline ControllerState& body_in(State state) {
    return state_at<ControllerState>(state, 0);
}

/// What a character wishes to do, as its graph and its trajectory generator settle it between them. A tick
/// and a rehearsal of one both go through this.
class Locomotion {
public:
    /// Appends the state of both to `layout`.
    Locomotion(MotionGraph motion_graph, std::shared_ptr<const TrajectoryGenerator> generator,
               StateLayout& layout);

    /// How much of a block, from its start, it and the controller use.
    std::size_t size() const { return size_; }
    const MotionGraph& motion_graph() const { return graph_; }

    /// `MotionGraph::decide`, with the generator's say. `command` is the context's. A generator that steers
    /// pushes its stick all the way, and then holds the state to its own speed.
    const char* decide(State state, Command& command, const MotionContext& context,
                       ControllerInput& input) const;
    /// What to predict from, just after `decide`.
    TrajectoryInput wish(ConstState state, const ControllerInput& input) const;

    Slice graph;
    Slice trajectory;

private:
    std::optional<float> steer(State state, Command& command, const ControllerInput& input,
                               const TickScene& scene) const;

    MotionGraph graph_;
    std::shared_ptr<const TrajectoryGenerator> generator_;
    bool steers_ = false;
    std::uint32_t top_speed_offset_ = 0;
    std::size_t size_ = 0;
};

/// Gives `input` the body's place, and its velocity over the ground: level, unless it flies.
void take_body(TrajectoryInput& input, const ControllerState& body, bool flies);

}  // namespace lope
