#pragma once

#include <lope/collision/world.hpp>
#include <lope/io/graph.hpp>
#include <lope/motion/types.hpp>

#include "support/test.hpp"

#include <array>
#include <string>
#include <vector>

namespace lope::test {

/// Ticks one character's graph. `tick` leaves the body alone; `move` has the controller move it as well.
struct Runner {
    explicit Runner(MotionGraph motion_graph) : graph(std::move(motion_graph)) { graph.initialise(state); }

    ControllerInput tick(const Command& command = {}) {
        events.clear();
        const TickScene scene{.world = world, .dt = dt, .events = &events};
        const MotionContext context{command, controller.settings(), body, scene, &data, host, trace};
        ControllerInput input;
        unanswered = graph.decide(state, context, input);
        graph.update(state, context, input, root_motion);
        return input;
    }

    void move(const Command& command = {}) {
        controller.move(body, tick(command), {.world = world, .dt = dt});
    }

    State values() { return graph.parameter_state(state); }
    Parameter find(Key name) const { return graph.parameters().find(name); }
    void set(Key name, bool value = true) { set_bool(values(), find(name), value); }
    bool is_set(Key name) { return get_bool(values(), find(name)); }
    std::string current() const { return std::string(graph.current_state(state)); }

    /// The states that the last tick's events of one type name, with a space after each.
    std::string named_by(Key type) const {
        std::string names;
        for (const Event& event : events.events()) {
            if (event.type == type) names += std::string(graph.name_of(event.subject)) + " ";
        }
        return names;
    }

    MotionGraph graph;
    StateBlock state{graph.layout()};
    MotionData data;
    const MotionHost* host = nullptr;
    const char* unanswered = nullptr;
    Trace* trace = nullptr;
    RootMotion root_motion;
    float dt = 1.0F / 60;
    World world;
    Controller controller = *Controller::create();
    ControllerState body = controller.spawn({0, 0, 0});
    std::array<Event, 64> storage;
    EventBuffer events{storage};
};

}  // namespace lope::test
