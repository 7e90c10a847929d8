// Character::carry_over: hot reload.
#include "animation/carry.hpp"

#include <lope/collision/world.hpp>
#include <lope/trajectory/path.hpp>

#include "character/definition.hpp"
#include "core/carry.hpp"
#include "motion/carry.hpp"
#include "trajectory/history.hpp"

#include <algorithm>

namespace lope {
namespace {

void carry_trajectory(const TrajectoryGenerator& old, ConstState from, const TrajectoryGenerator& generator,
                      State to) {
    if (are_alike(old.layout(), generator.layout())) {
        std::ranges::copy(from, to.begin());
    } else if (old.path_follower() && generator.path_follower()) {
        for (const Vector3f& point : old.path_follower()->waypoints(from))
            generator.path_follower()->add_waypoint(to, point);
    }
    const auto& past = state_at<PastPlaces>(from, 0);
    const float old_interval = PastPlaces::interval_for(old.sampling().times());
    const float interval = PastPlaces::interval_for(generator.sampling().times());
    state_at<PastPlaces>(to, 0) = interval == old_interval ? past : past.resampled(old_interval, interval);
}

/// As `Change::set_controller` does it: the capsule changes once there is room, or once it stands up.
void take_size(ControllerState& body, const ControllerSettings& before, const ControllerSettings& after) {
    if (after.radius != before.radius) body.wished_radius = after.radius;
    if (body.wished_height == before.height) body.wished_height = after.height;
}

/// A state machine's parameter that the graph no longer feeds would keep its last value for ever.
void reset_unfed(const Parameters& old_graph, const Parameters& graph, const Parameters& machine,
                 State state) {
    for (const ParameterDeclaration& each : machine.declarations()) {
        if (old_graph.find(each.name) && !graph.find(each.name))
            machine.reset(state, machine.find(each.name));
    }
}

bool have_same_bodies(const Rig& a, const Rig& b) {
    return std::ranges::equal(a.skeleton().joints(), b.skeleton().joints(), {}, &Joint::name, &Joint::name) &&
           std::ranges::equal(a.bodies(), b.bodies(), {}, &RigBody::joint, &RigBody::joint);
}

/// Copies a struct that belongs to no module, if both have it.
void carry_section(std::string_view name, const StateLayout& old_layout, ConstState from,
                   const StateLayout& layout, State to) {
    const auto old = std::ranges::find(old_layout.sections(), name, &StateLayout::Section::name);
    const auto section = std::ranges::find(layout.sections(), name, &StateLayout::Section::name);
    if (old != old_layout.sections().end() && section != layout.sections().end())
        carry_bytes(from, old->offset, to, section->offset, section->table->size);
}

}  // namespace

StateBlock Character::carry_over(const Character& from, ConstState state) const {
    const Definition& old = *from.definition_;
    const Definition& self = *definition_;
    // Leaving what has gone changes the old block, so that is done to a copy.
    StateBlock copy(old.layout);
    const State was = copy;
    std::ranges::copy(state.first(was.size()), was.begin());
    StateBlock block = spawn(from.body(was).position, from.body(was).facing);
    const State is = block;
    for (const char* name : {"controller", "placing", "top_speed"})
        carry_section(name, old.layout, was, self.layout, is);
    self.own_settings.carry(old.own_settings, old.settings.of(was), self.settings.of(is));

    // There is no tick: the hooks find nothing in the world, and raise no events.
    const World nowhere;
    const TickScene scene{nowhere};
    const Command command;
    const ControllerSettings before = from.controller_settings(was);
    const ControllerSettings after = controller_settings(is);
    ControllerState& body = body_in(is);
    ControllerInput leaving;
    ControllerInput entering;
    carry_graph({MotionDefinition::of(old.parts.graph),
                 old.graph.of(was),
                 {command, before, body, scene, &old.motion_data},
                 leaving},
                {MotionDefinition::of(self.parts.graph),
                 self.graph.of(is),
                 {command, after, body, scene, &self.motion_data},
                 entering});
    // Of all that a hook asks of the controller, only these outlast the tick.
    if (leaving.height == before.height) body.wished_height = before.height;
    if (leaving.radius == before.radius) body.wished_radius = before.radius;
    take_size(body, before, after);
    if (entering.height == after.height) body.wished_height = after.height;

    carry_trajectory(*old.parts.trajectory, old.trajectory.of(was), *self.parts.trajectory,
                     self.trajectory.of(is));
    carry_sections(old.links.layout(), old.triggers.of(was), self.links.layout(), self.triggers.of(is));
    if (old.parts.animation && self.parts.animation) {
        carry_machine(MachineDefinition::of(*old.parts.animation), old.animation.of(was),
                      MachineDefinition::of(*self.parts.animation), self.animation.of(is));
        reset_unfed(old.parts.graph.parameters(), self.parts.graph.parameters(),
                    self.parts.animation->parameters(), self.animation_parameters(is));
    }
    carry_sections(old.parts.game, old.game.of(was), self.parts.game, self.game.of(is));
    if (old.parts.ragdoll && self.parts.ragdoll && are_alike(old.ragdoll_parts, self.ragdoll_parts) &&
        have_same_bodies(*old.parts.ragdoll, *self.parts.ragdoll)) {
        std::ranges::copy(old.ragdoll.of(was), self.ragdoll.of(is).begin());
    }
    return block;
}

}  // namespace lope
