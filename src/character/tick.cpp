#include <lope/trajectory/path.hpp>

#include "animation/definition.hpp"
#include "character/change.hpp"
#include "character/definition.hpp"
#include "character/own_move.hpp"
#include "character/rehearsal.hpp"
#include "collision/boxes.hpp"

#include <algorithm>
#include <cassert>

namespace lope {
namespace {

const char* refusal_of(OverrideResult result) {
    if (result == OverrideResult::done) return nullptr;
    return result == OverrideResult::full ? "override_capacity" : "override";
}

const char* change_path(const Change& change, const PathFollower* follower, State state) {
    if (!follower) return "change.type";
    if (change.type == ChangeType::clear_path) {
        follower->clear_path(state);
        return nullptr;
    }
    if (!in_range(change.vector)) return "change.vector";
    return follower->add_waypoint(state, change.vector) ? nullptr : "path_capacity";
}

}  // namespace

/// Calls `use` with the state machine's context. Only a motion source is worth extracting a trajectory
/// for.
template <typename Use>
auto Character::Definition::animate(State state, const TickScene& scene, Trace* trace, const Use& use) const {
    AnimationContext context{scene.dt, {}, scene.events, scene.tick, scene.character, trace};
    if (MachineDefinition::of(*parts.animation).needs_place) context.place = placement(body_in(state));
    if (!parts.animation->has_sources()) return use(context);
    const Trajectory path = parts.trajectory->extract(trajectory.of(state), context.place);
    context.trajectory = &path;
    return use(context);
}

const char* Character::Definition::play(const Change& change, State state, const TickScene& scene,
                                        Trace* trace) const {
    if (!parts.animation) return "change.play";
    return animate(state, scene, trace, [&](const AnimationContext& context) {
        return change_animation(change, *parts.animation, animation.of(state), context);
    });
}

const char* Character::Definition::apply(const Change& change, State state, ControllerInput& input) const {
    if (change.type == ChangeType::add_override) {
        return refusal_of(parts.graph.add_override(graph.of(state), change.name, motion_data));
    }
    if (change.type == ChangeType::remove_override) {
        return refusal_of(parts.graph.remove_override(graph.of(state), change.name, motion_data));
    }
    if (change.type == ChangeType::set_controller) {
        return own_settings.change(change, settings.of(state), body_in(state), input);
    }
    if (change.type == ChangeType::add_waypoint || change.type == ChangeType::clear_path) {
        return change_path(change, parts.trajectory->path_follower(), trajectory.of(state));
    }
    if (!names_parameter(change)) return change_body(change, body_in(state), input);
    if (parts.animation && !parts.graph.parameters().find(change.name)) {
        return change_parameter(change, parts.animation->parameters(), animation_parameters(state));
    }
    return change_parameter(change, parts.graph.parameters(), graph_parameters(state));
}

/// After a move: records it, and predicts from where it ended.
void Character::Definition::end_trajectory(State state, TrajectoryInput& wish, const ControllerInput& input,
                                           float dt) const {
    const ControllerState& body = body_in(state);
    const State own = trajectory.of(state);
    take_body(wish, body, input.fly);
    if (input.teleport) {
        parts.trajectory->reset(own, wish.place);
    } else if (body.grounded && input.ride && length_squared(body.ground.velocity) > 0) {
        parts.trajectory->carry(own, body.ground.velocity * dt);
    }
    parts.trajectory->update(own, wish, dt);
}

MoveReport Character::tick(State state, const Command& command, std::span<const Change> changes,
                           const TickScene& scene, const TickHooks& hooks) const {
    const Definition& self = *definition_;
    const CharacterDescription& parts = self.parts;
    assert(state.size() >= self.layout.size());
    if (!(scene.dt >= 1e-4F && scene.dt <= 1)) return {.refused = "dt"};
    ControllerState& body = body_in(state);

    ControllerInput input;
    const char* refused = nullptr;
    Key refused_name;
    for (const Change& change : changes) {
        const char* fault = change.type == ChangeType::play ? self.play(change, state, scene, hooks.trace)
                                                            : self.apply(change, state, input);
        if (refused != nullptr || fault == nullptr) continue;
        refused = fault;
        refused_name = change.name;
    }

    const std::optional<Controller> varied = self.own_settings.controller(self.settings.of(state));
    const Controller& controller = varied ? *varied : self.controller;
    Command steered = command;
    const MotionContext context{steered,    controller.settings(), body, scene, &self.motion_data, hooks.host,
                                hooks.trace};
    const char* unanswered = self.locomotion.decide(state, steered, context, input);
    if (!refused) refused = unanswered;
    Rehearsal rehearsal(self.locomotion, controller, state, command, context, parts.animation.has_value());
    TrajectoryInput wish = self.locomotion.wish(state, input);
    wish.rehearsal = &rehearsal;
    const bool has_sources = parts.animation && parts.animation->has_sources();
    if (has_sources) {
        // A motion source answers the command in this very tick, so it needs the future before the move.
        take_body(wish, body, input.fly);
        rehearsal.pending = &input;
        parts.trajectory->update(self.trajectory.of(state), wish, 0);
        rehearsal.pending = nullptr;
    }
    RootMotion root_motion;
    if (parts.animation) {
        self.links.copy(self.triggers.of(state), self.graph_parameters(state),
                        self.animation_parameters(state));
        root_motion = self.animate(state, scene, hooks.trace, [&](const AnimationContext& each) {
            return parts.animation->advance(self.animation.of(state), each);
        });
    }
    parts.graph.update(self.graph.of(state), context, input, root_motion);
    self.links.end_tick(self.triggers.of(state), self.graph_parameters(state));

    const bool follows = has_sources && !input.teleport;
    const std::optional<OwnMove> own = follows ? std::optional(OwnMove(body, input)) : std::nullopt;
    MoveReport report = controller.move(body, input, scene);
    if (own) parts.animation->follow(self.animation.of(state), own->end(body, scene.dt));
    std::uint8_t& age = state_at<Placing>(state, self.placing_at).ticks;
    age = static_cast<std::uint8_t>(input.teleport ? 1 : std::min(age + 1, 255));

    self.end_trajectory(state, wish, input, scene.dt);
    if (refused) report.refused = refused;
    report.name = refused_name;
    return report;
}

}  // namespace lope
