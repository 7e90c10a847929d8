#include <lope/character/character.hpp>
#include <lope/core/origin.hpp>
#include <lope/trajectory/path.hpp>
#include <lope/trajectory/spring.hpp>

#include "character/definition.hpp"
#include "character/figure.hpp"
#include "character/identity.hpp"
#include "character/rehearsal.hpp"
#include "character/soundness.hpp"
#include "collision/boxes.hpp"
#include "ragdoll/attached.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope {
namespace {

StateLayout ragdoll_layout(const CharacterDescription& parts) {
    StateLayout layout = parts.ragdoll->layout();
    for (const RagdollBehaviour& behaviour : parts.ragdoll_behaviours)
        layout.add(behaviour.name, behaviour.layout);
    return layout;
}

}  // namespace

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
    self.ranges = BlockRanges(self.layout, self.trajectory.offset, self.trajectory.size);

    Character character;
    character.definition_ = std::make_shared<const Definition>(std::move(self));
    Result<Character> made = character;
    for (Error& warning : figure_warnings(character.description())) made.warn(std::move(warning));
    return made;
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
    if (self.parts.ragdoll) {
        const State part = self.ragdoll.of(state);
        lope::shift_origin(self.ragdoll_parts, part, offset);
        core_memory(part).place.position += offset;
        call_modules(*self.parts.ragdoll, part, &RagdollModule::shift_origin, offset);
    }
    return true;
}

std::uint64_t Character::hash(ConstState state) const {
    return definition_->ticked.hash(state);
}

const char* Character::fault(ConstState state) const {
    const Definition& self = *definition_;
    if (state.size() < self.layout.size()) return "size";
    if (!self.ranges.hold(state)) {
        if (const char* name = layout_fault(self.layout, state)) return name;
        if (const char* name = trajectory_fault(self.parts.trajectory->layout(), self.trajectory.of(state)))
            return name;
    }
    if (const char* name = body_fault(body(state))) return name;
    if (!self.own_settings.is_sound(self.settings.of(state))) return "settings";
    if (const char* name = self.parts.graph.fault(self.graph.of(state))) return name;
    if (const std::optional<Rig>& rig = self.parts.ragdoll) {
        if (const char* name = ragdoll_fault(*rig, self.ragdoll.of(state))) return name;
    }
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

ConstState Character::parameter_state(ConstState state) const {
    return description().graph.parameter_state(graph_state(state));
}

std::optional<float> Character::motion_value(ConstState state, std::string_view name) const {
    return description().graph.motion_value(graph_state(state), name, definition_->motion_data);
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

Transform Character::place_of(ConstState state) const {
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
