// Motion matching with no Character: a database, a state machine, and a trajectory that is filled by hand.
#include <lope/animation/state_machine.hpp>
#include <lope/character/library.hpp>
#include <lope/matching/source.hpp>

#include "mannequin/database.hpp"
#include "mannequin/mannequin.hpp"

#include <cmath>
#include <cstdio>

namespace {

/// A walk along +X, as a character that has turned by `yaw` sees it.
lope::Trajectory eastwards(float yaw) {
    const lope::Vector3f way(lope::cos(yaw), 0, lope::sin(yaw));
    lope::Trajectory path;
    for (const float time : {0.33F, 0.67F, 1.0F}) path.points[path.size++] = {time, way * 1.4F * time, way};
    return path;
}

struct JumpPrinter final : lope::Trace {
    void add(const lope::TraceEntry& entry) override {
        if (entry.taken) std::puts(to_string(entry).c_str());
    }
};

}  // namespace

int main() {
    lope::Model model = lope::examples::make_mannequin();
    if (!attach(model, "locomotion", lope::examples::mannequin_database())) return 1;
    lope::StateMachineDescription description;
    description.layer().states = {{.name = "move", .source = lope::MotionMatching{}}};
    const auto machine = lope::StateMachine::create(description, model, lope::character_library());
    if (!machine) return 1;

    lope::StateBlock state(machine->layout());
    lope::StateBlock inertia(machine->inertia_layout());
    std::vector<lope::JointTransform> pose(machine->joint_count());
    std::vector<lope::JointTransform> scratch(machine->scratch_size());
    machine->initialise(state);

    JumpPrinter printer;
    lope::RootMotion place;
    for (int tick = 0; tick < 240; ++tick) {
        const lope::Trajectory path = eastwards(place.yaw);
        const lope::AnimationContext context{.trace = &printer, .trajectory = &path};
        place = compose(place, machine->advance(state, context));
        machine->pose(state, pose, scratch);
        machine->inertialise(inertia, state, context.dt, pose);
    }
    std::printf("%.1f m east, facing %.0f degrees left\n", place.translation.x(), place.yaw / lope::degree);
    return place.translation.x() > 4 && std::abs(place.yaw - 90 * lope::degree) < 0.1F ? 0 : 1;
}
