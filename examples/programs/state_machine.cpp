// An animation state machine alone, for a game that moves its characters itself: a speed in, and poses out.
#include <lope/animation/state_machine.hpp>

#include "mannequin/mannequin.hpp"

#include <algorithm>
#include <cstdio>

int main() {
    const lope::Model model = lope::examples::make_mannequin();
    lope::StateMachineDescription description;
    description.parameters = {{"speed"}};
    lope::AnimationLayer& base = description.layer();
    base.states = {{"idle"}, {"walk", {.rate_parameter = "speed", .match_speed = true}}};
    base.transition("idle", "walk").when({"speed", lope::Compare::greater, 0.2F});
    base.transition("walk", "idle").when({"speed", lope::Compare::less, 0.1F}).over(0.3F);
    const auto machine = lope::StateMachine::create(description, model);
    const auto left = model.skeleton.find("LeftFoot");
    const auto right = model.skeleton.find("RightFoot");
    if (!machine || !left || !right) return 1;

    lope::StateBlock state(machine->layout());
    std::vector<lope::JointTransform> pose(machine->joint_count());
    std::vector<lope::JointTransform> scratch(machine->scratch_size());
    machine->initialise(state);

    // Plays two seconds at a speed, and gives the longest step of the last one, in metres.
    const auto play = [&](float speed) {
        set_float(machine->parameter_state(state), machine->parameters().find("speed"), speed);
        float step = 0;
        for (int tick = 0; tick < 120; ++tick) {
            machine->advance(state, {.dt = 1.0F / 60});
            machine->pose(state, pose, scratch);
            local_to_model(model.skeleton, pose, pose);
            if (tick >= 60) step = std::max(step, pose[*left].position.z() - pose[*right].position.z());
        }
        const std::string name(machine->current_state(state));
        std::printf("%.1f m/s: %s, with steps of %.2f m\n", speed, name.c_str(), step);
        return step;
    };
    const bool walks = play(1.4F) > 0.4F && machine->current_state(state) == "walk";
    const bool stops = play(0) < 0.2F && machine->current_state(state) == "idle";
    return walks && stops ? 0 : 1;
}
