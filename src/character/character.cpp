#include <lope/character/character.hpp>
#include <lope/trajectory/spring.hpp>

#include "character/change.hpp"
#include "character/identity.hpp"
#include "character/own_settings.hpp"
#include "character/parameter_links.hpp"
#include "character/soundness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

namespace lope {
namespace {

/// The controller's state comes first in a block.
ControllerState& body_in(State state) {
    return state_at<ControllerState>(state, 0);
}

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

Vector3f wished_facing(const ControllerState& body, const ControllerInput& input) {
    if (input.face == Face::travel) return input.velocity;
    if (input.face == Face::direction) return input.face_direction;
    const float yaw = input.face == Face::look ? body.look_yaw + input.look_yaw : body.facing + input.turn;
    return rotate(body.frame, Vector3f(sin(yaw), 0, cos(yaw)));
}

TrajectoryInput trajectory_input(const ControllerState& body, const ControllerInput& input) {
    Vector3f velocity = body.velocity;
    if (body.grounded) velocity -= body.ground.velocity;
    TrajectoryInput result{placement(body), velocity, input.velocity, wished_facing(body, input)};
    // The controller refuses what a game's own state got wrong; the trajectory must not keep it either.
    if (!is_finite(result.wished_velocity)) result.wished_velocity = Vector3f::Zero();
    if (!is_finite(result.wished_facing)) result.wished_facing = Vector3f::Zero();
    if (!input.fly) {
        result.velocity = flatten(result.velocity, up_direction(body));
        result.wished_velocity = flatten(result.wished_velocity, up_direction(body));
    }
    return result;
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
    /// Where one module's state is in a block.
    struct Slice {
        std::size_t offset = 0;
        std::size_t size = 0;

        State of(State state) const { return state.subspan(offset, size); }
        ConstState of(ConstState state) const { return state.subspan(offset, size); }
    };

    CharacterDescription parts;
    Controller controller;
    MotionData motion_data;
    ParameterLinks links;
    OwnSettings own_settings;
    std::uint64_t identity = 0;

    StateLayout layout;
    std::uint32_t placing_at = 0;
    Slice settings;
    Slice graph;
    Slice trajectory;
    Slice triggers;
    Slice animation;
    Slice game;
    Slice ragdoll;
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
        if (!names_parameter(change)) return change_body(change, body_in(state), input);
        if (parts.animation && !parts.graph.parameters().find(change.parameter)) {
            return change_parameter(change, parts.animation->parameters(), animation_parameters(state));
        }
        return change_parameter(change, parts.graph.parameters(), graph_parameters(state));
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

    Definition self{std::move(description), *controller, *data, *links, *own};
    self.identity = identity_of(self.parts);
    self.layout.add("controller", ControllerState::fields());
    self.placing_at = self.layout.add("placing", Placing::fields());
    self.settings = self.add("settings", self.own_settings.layout());
    self.graph = self.add("graph", self.parts.graph.layout());
    self.trajectory = self.add("trajectory", self.parts.trajectory->layout());
    self.triggers = self.add("triggers", self.links.layout());
    if (self.parts.animation) self.animation = self.add("animation", self.parts.animation->layout());
    self.game = self.add("game", self.parts.game);
    self.ticked = self.layout;
    if (self.parts.ragdoll) self.ragdoll = self.add("ragdoll", ragdoll_layout(self.parts));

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
    const MotionContext context{command,    controller.settings(), body, scene, &self.motion_data, hooks.host,
                                hooks.trace};
    const char* unanswered = parts.graph.decide(self.graph.of(state), context, input);
    if (!refused) refused = unanswered;
    parts.trajectory->update(self.trajectory.of(state), trajectory_input(body, input), scene.dt);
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

    MoveReport report = controller.move(body, input, scene);
    if (input.teleport) parts.trajectory->reset(self.trajectory.of(state), placement(body));
    std::uint8_t& age = state_at<Placing>(state, self.placing_at).ticks;
    age = static_cast<std::uint8_t>(input.teleport ? 1 : std::min(age + 1, 255));
    if (refused) report.refused = refused;
    return report;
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
