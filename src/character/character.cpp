#include <lope/character/character.hpp>
#include <lope/core/origin.hpp>
#include <lope/trajectory/path.hpp>
#include <lope/trajectory/spring.hpp>

#include "character/change.hpp"
#include "character/identity.hpp"
#include "character/own_move.hpp"
#include "character/own_settings.hpp"
#include "character/parameter_links.hpp"
#include "character/rehearsal.hpp"
#include "character/soundness.hpp"
#include "collision/boxes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

namespace lope {
namespace {

struct Placing {
    std::uint8_t ticks = 0;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(Placing, ticks)};
        static constexpr auto table = make_table<Placing>(list);
        return table;
    }
};

Transform placement(const ControllerState& body) {
    return {body.position, body_rotation(body)};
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

StateLayout ragdoll_layout(const CharacterDescription& parts) {
    StateLayout layout = parts.ragdoll->layout();
    for (const RagdollBehaviour& behaviour : parts.behaviours) layout.add(behaviour.name, behaviour.layout);
    return layout;
}

Errors check_figure(const CharacterDescription& parts) {
    const std::size_t joints = parts.model ? parts.model->skeleton.size() : 0;
    Errors errors;
    const auto check = [&](const char* place, std::size_t count) {
        if (count == joints) return;
        errors.push_back({"", place,
                          parts.model ? fmt::format("is for {} joints, but the model has {}", count, joints)
                                      : "needs a model"});
    };
    if (parts.model) check("model.reference_pose", parts.model->reference_pose.size());
    if (parts.animation) check("animation", parts.animation->joint_count());
    if (parts.ragdoll) check("ragdoll", parts.ragdoll->skeleton().size());
    return errors;
}

}  // namespace

struct Character::Definition {
    CharacterDescription parts;
    Controller controller;
    MotionData motion_data;
    ParameterLinks links;
    OwnSettings own_settings;
    StateLayout layout;
    std::uint32_t placing_at = 0;
    Slice settings;
    Locomotion locomotion;
    std::uint64_t identity = 0;

    Slice graph;
    Slice trajectory;
    Slice triggers;
    Slice animation;
    Slice game;
    Slice ragdoll;
    StateLayout ragdoll_parts;
    StateLayout ticked;  ///< All but the ragdoll.

    Slice add(std::string_view name, const StateLayout& inner) {
        return {layout.add(name, inner), inner.size()};
    }

    State graph_parameters(State state) const { return parts.graph.parameter_state(graph.of(state)); }
    State animation_parameters(State state) const {
        return parts.animation->parameter_state(animation.of(state));
    }

    /// Calls `use` with the state machine's context. Only a motion source is worth extracting a trajectory
    /// for.
    template <typename Use>
    auto animate(State state, const ControllerContext& scene, Trace* trace, const Use& use) const {
        AnimationContext context{scene.dt,   placement(body_in(state)), scene.events,
                                 scene.tick, scene.character,           trace};
        if (!parts.animation->has_sources()) return use(context);
        const Trajectory path = parts.trajectory->extract(trajectory.of(state), context.placement);
        context.trajectory = &path;
        return use(context);
    }

    const char* play(const Change& change, State state, const ControllerContext& scene, Trace* trace) const {
        if (!parts.animation) return "change.play";
        return animate(state, scene, trace, [&](const AnimationContext& context) {
            return change_animation(change, *parts.animation, animation.of(state), context);
        });
    }

    const char* apply(const Change& change, State state, ControllerInput& input) const {
        if (change.type == ChangeType::add_override) {
            return parts.graph.add_override(graph.of(state), change.parameter, motion_data);
        }
        if (change.type == ChangeType::remove_override) {
            return parts.graph.remove_override(graph.of(state), change.parameter, motion_data);
        }
        if (change.type == ChangeType::set_controller) {
            return own_settings.change(change, settings.of(state), body_in(state), input);
        }
        if (change.type == ChangeType::add_waypoint || change.type == ChangeType::clear_path) {
            return change_path(change, parts.trajectory->path_follower(), trajectory.of(state));
        }
        if (!names_parameter(change)) return change_body(change, body_in(state), input);
        if (parts.animation && !parts.graph.parameters().find(change.parameter)) {
            return change_parameter(change, parts.animation->parameters(), animation_parameters(state));
        }
        return change_parameter(change, parts.graph.parameters(), graph_parameters(state));
    }

    /// After a move: records it, and predicts from where it ended.
    void end_trajectory(State state, TrajectoryInput& wish, const ControllerInput& input, float dt) const {
        const ControllerState& body = body_in(state);
        const State own = trajectory.of(state);
        take_body(wish, body, input.fly);
        if (input.teleport) {
            parts.trajectory->reset(own, wish.character);
        } else if (body.grounded && input.ride && length_squared(body.ground.velocity) > 0) {
            parts.trajectory->carry(own, body.ground.velocity * dt);
        }
        parts.trajectory->update(own, wish, dt);
    }
};

Result<Character> Character::create(CharacterDescription description) {
    const Result<Controller> controller = Controller::create(description.controller);
    const Result<MotionData> data =
        description.graph.make_data(description.motion_data, description.overrides);
    const Result<ParameterLinks> links =
        ParameterLinks::create(description.graph.parameters(),
                               description.animation ? description.animation->parameters() : Parameters());
    const Result<OwnSettings> own = OwnSettings::create(description.controller, description.own_settings);
    Errors errors = located(controller.errors(), "", "controller");
    for (const Errors& more : {data.errors(), links.errors(), own.errors(), check_game(description.game),
                               check_figure(description)}) {
        errors.insert(errors.end(), more.begin(), more.end());
    }
    if (!errors.empty()) return errors;
    if (!description.trajectory) description.trajectory = *make_spring_generator();

    StateLayout layout;
    layout.add("controller", ControllerState::fields());
    const std::uint32_t placing_at = layout.add("placing", Placing::fields());
    const Slice settings{layout.add("settings", own->layout()), own->layout().size()};
    const Locomotion locomotion(description.graph, description.trajectory, layout);
    if (description.trajectory->rehearses() && locomotion.size() > Rehearsal::largest_state) {
        return Error{"", "trajectory",
                     fmt::format("would simulate {} bytes of state, which is more than the limit, {}",
                                 locomotion.size(), Rehearsal::largest_state)};
    }

    Definition self{
        std::move(description), *controller, *data, *links, *own, layout, placing_at, settings, locomotion};
    self.identity = identity_of(self.parts);
    self.graph = locomotion.graph;
    self.trajectory = locomotion.trajectory;
    self.triggers = self.add("triggers", self.links.layout());
    if (self.parts.animation) self.animation = self.add("animation", self.parts.animation->layout());
    self.game = self.add("game", self.parts.game);
    self.ticked = self.layout;
    if (self.parts.ragdoll) {
        self.ragdoll_parts = ragdoll_layout(self.parts);
        self.ragdoll = self.add("ragdoll", self.ragdoll_parts);
    }

    Character character;
    character.definition_ = std::make_shared<const Definition>(std::move(self));
    return character;
}

const CharacterDescription& Character::description() const {
    return definition_->parts;
}

const StateLayout& Character::layout() const {
    return definition_->layout;
}

std::uint64_t Character::identity() const {
    return definition_->identity;
}

void Character::spawn(State state, const Vector3f& position, float yaw) const {
    const Definition& self = *definition_;
    self.layout.construct(state);
    body_in(state) = self.controller.spawn(position, yaw);
    self.own_settings.initialise(self.settings.of(state));
    self.parts.graph.initialise(self.graph.of(state));
    self.parts.trajectory->reset(self.trajectory.of(state), placement(body_in(state)));
    if (self.parts.animation) self.parts.animation->initialise(self.animation.of(state));
}

StateBlock Character::spawn(const Vector3f& position, float yaw) const {
    StateBlock block(layout());
    spawn(block, position, yaw);
    return block;
}

MoveReport Character::tick(State state, const Command& command, std::span<const Change> changes,
                           const ControllerContext& scene, const TickHooks& hooks) const {
    const Definition& self = *definition_;
    const CharacterDescription& parts = self.parts;
    assert(state.size() >= self.layout.size());
    if (!(scene.dt >= 1e-4F && scene.dt <= 1)) return {.refused = "dt"};
    ControllerState& body = body_in(state);

    ControllerInput input;
    const char* refused = nullptr;
    for (const Change& change : changes) {
        const char* fault = change.type == ChangeType::play ? self.play(change, state, scene, hooks.trace)
                                                            : self.apply(change, state, input);
        if (!refused) refused = fault;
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
    return report;
}

bool Character::shift_origin(State state, const Vector3f& offset) const {
    const Definition& self = *definition_;
    if (!in_range(offset) || !in_range(Vector3f(body(state).position + offset))) return false;
    lope::shift_origin(body_in(state), offset);
    self.parts.graph.shift_origin(self.graph.of(state), offset);
    self.parts.trajectory->shift_origin(self.trajectory.of(state), offset);
    if (const std::optional<StateMachine>& machine = self.parts.animation) {
        lope::shift_origin(machine->layout(), self.animation.of(state), offset);
        lope::shift_origin(machine->parameters(), self.animation_parameters(state), offset);
    }
    lope::shift_origin(self.parts.game, self.game.of(state), offset);
    lope::shift_origin(self.ragdoll_parts, self.ragdoll.of(state), offset);
    return true;
}

std::uint64_t Character::hash(ConstState state) const {
    return definition_->ticked.hash(state);
}

const char* Character::fault(ConstState state) const {
    const Definition& self = *definition_;
    if (state.size() < self.layout.size()) return "size";
    if (const char* name = layout_fault(self.layout, state)) return name;
    if (const char* name = body_fault(body(state))) return name;
    if (!self.own_settings.is_sound(self.settings.of(state))) return "settings";
    if (const char* name = self.parts.graph.fault(self.graph.of(state))) return name;
    if (const char* name = trajectory_fault(self.parts.trajectory->layout(), self.trajectory.of(state)))
        return name;
    return self.parts.animation ? animation_fault(*self.parts.animation, self.animation.of(state)) : nullptr;
}

ControllerSettings Character::controller_settings(ConstState state) const {
    return definition_->own_settings.settings(definition_->settings.of(state));
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): where it lies is the definition's affair.
const ControllerState& Character::body(ConstState state) const {
    return state_at<ControllerState>(state, 0);
}

ConstState Character::graph_state(ConstState state) const {
    return definition_->graph.of(state);
}

ConstState Character::animation_state(ConstState state) const {
    return definition_->animation.of(state);
}

ConstState Character::parameters(ConstState state) const {
    return description().graph.parameter_state(graph_state(state));
}

std::optional<float> Character::motion_value(ConstState state, std::string_view name) const {
    return description().graph.data_value(graph_state(state), name, definition_->motion_data);
}

State Character::ragdoll_state(State state) const {
    return definition_->ragdoll.of(state);
}

State Character::game_state(State state) const {
    return definition_->game.of(state);
}

ConstState Character::game_state(ConstState state) const {
    return definition_->game.of(state);
}

Trajectory Character::trajectory(ConstState state) const {
    return description().trajectory->extract(definition_->trajectory.of(state), placement(body(state)));
}

std::uint8_t Character::ticks_since_placed(ConstState state) const {
    return state_at<Placing>(state, definition_->placing_at).ticks;
}

std::span<const Vector3f> Character::waypoints(ConstState state) const {
    const PathFollower* follower = description().trajectory->path_follower();
    return follower ? follower->waypoints(definition_->trajectory.of(state)) : std::span<const Vector3f>();
}

Transform Character::model_transform(ConstState state) const {
    return {visual_position(body(state)), body_rotation(body(state))};
}

std::size_t Character::pose_memory() const {
    const CharacterDescription& parts = description();
    return (parts.model ? parts.model->skeleton.size() : 0) +
           (parts.animation ? parts.animation->scratch_size() : 0);
}

std::span<JointTransform> Character::pose(ConstState state, std::span<JointTransform> memory) const {
    const CharacterDescription& parts = description();
    if (!parts.model || memory.size() < pose_memory()) return {};
    const std::span<JointTransform> local = memory.first(parts.model->skeleton.size());
    if (parts.animation) {
        parts.animation->pose(animation_state(state), local, memory.subspan(local.size()));
    } else {
        std::ranges::copy(parts.model->reference_pose, local.begin());
    }
    return local;
}

}  // namespace lope
