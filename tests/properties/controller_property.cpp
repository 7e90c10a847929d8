#include "properties/acts.hpp"
#include "properties/definitions.hpp"
#include "properties/properties.hpp"
#include "properties/watchdog.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope::test {

std::string try_controller(const Case& trial, Lab& lab) {
    RandomWorld yard(trial);
    const Controller controller = *Controller::create(random_controller(trial));
    Roll roll(trial, trial.setup);
    ControllerState body = controller.spawn(yard.spawn_place(roll));
    ControllerCache cache;
    std::array<Event, 64> storage;
    Referee referee;
    Tick tick = 0;
    for (const ControllerInput& input : random_inputs(trial, yard)) {
        yard.move(++tick);
        ControllerState uncached = body;
        TickScene scene{
            .world = yard.world, .dt = yard.dt, .tick = tick, .filter = {.layers = ~lab.unseen_layers}};
        controller.move(uncached, input, scene);
        EventBuffer events(storage);
        scene.cache = &cache;
        scene.events = &events;
        controller.move(body, input, scene);
        heartbeat();

        std::string wrong = to_string(check_fields(ControllerState::fields(), &body));
        if (wrong.empty()) wrong = judge_events(events.events());
        if (wrong.empty())
            wrong = referee.judge(yard, body, controller.settings(), input.teleport, events.events(), 0);
        if (hash_fields(ControllerState::fields(), &body) !=
            hash_fields(ControllerState::fields(), &uncached))
            wrong = "the cache changes the result";
        if (!wrong.empty()) return fmt::format("tick {}: {}", tick, wrong);
        ++lab.seen[body.crushed ? "crushed" : "free"];
        if (body.grounded) ++lab.seen[length_squared(body.ground.velocity) > 0 ? "riding" : "grounded"];
        if (body.hit_wall) ++lab.seen["wall"];
        if (body.hit_ceiling) ++lab.seen["ceiling"];
        if (body.support == Support::wedge) ++lab.seen["wedged"];
    }
    return {};
}

}  // namespace lope::test
