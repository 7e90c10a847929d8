#include <lope/pose/ik.hpp>

#include "character/puppet.hpp"

#include <fmt/format.h>

namespace lope {
namespace {

constexpr const char* puppet_name = "puppet";

Transform body_in_model(const Rig& rig, std::span<const JointTransform> pose, const RigBody& body) {
    const JointTransform joint = joint_to_model(rig.skeleton(), pose, body.joint);
    return compose(Transform{joint.position, joint.rotation}, body.in_joint);
}

/// With no clip unless the state machine has a state of that name which plays one forwards.
GetUp find_get_up(const CharacterDescription& parts, const std::string& name) {
    if (!parts.animation) return {};
    for (const AnimationLayer& layer : parts.animation->description().layers) {
        for (const AnimationState& state : layer.states) {
            if (state.name != name) continue;
            const Clip* clip =
                parts.model->find_clip(state.playback.clip.empty() ? name : state.playback.clip);
            if (clip == nullptr || state.playback.rate <= 0 || clip->timing().duration <= 0) return {};
            if (clip->joint_count() != parts.model->skeleton.size()) return {};
            std::vector<JointTransform> pose(clip->joint_count());
            clip->sample(0, pose);
            GetUp get_up{true, clip->timing().duration / state.playback.rate};
            for (const RigBody& body : parts.ragdoll->bodies()) {
                get_up.bodies.push_back(body_in_model(*parts.ragdoll, pose, body).position);
            }
            return get_up;
        }
    }
    return {};
}

bool has_parameter(const CharacterDescription& parts, Key name, ParameterType type) {
    Parameter parameter = parts.graph.parameters().find(name);
    if (!parameter && parts.animation) parameter = parts.animation->parameters().find(name);
    return parameter && parameter.type == type;
}

/// Finds what the settings name, and returns a warning for each that is missing.
Errors bind_names(PuppetDefinition& self) {
    const CharacterDescription& parts = self.character.description();
    const PuppetSettings& settings = self.settings;
    Errors warnings;
    const auto missing = [&](const char* field, const char* kind, const std::string& name,
                             const char* effect) {
        if (name.empty()) return;
        warnings.push_back({"", fmt::format("{}.{}", puppet_name, field),
                            fmt::format(R"(there is no {} "{}", so {})", kind, name, effect)});
    };
    if (has_parameter(parts, Key(settings.fallen), ParameterType::toggle)) {
        self.fallen = Key(settings.fallen);
    } else {
        missing("fallen", "switch", settings.fallen, "the character can move as it gets up");
    }
    constexpr const char* no_clip = "it gets up without a clip";
    if (!has_parameter(parts, Key(settings.get_up), ParameterType::integer)) {
        missing("get_up", "int", settings.get_up, no_clip);
        return warnings;
    }
    self.get_up = Key(settings.get_up);
    self.get_ups = {find_get_up(parts, settings.face_up), find_get_up(parts, settings.face_down)};
    if (!self.get_ups[0].has_clip) missing("face_up", "state with a clip", settings.face_up, no_clip);
    if (!self.get_ups[1].has_clip) missing("face_down", "state with a clip", settings.face_down, no_clip);
    return warnings;
}

}  // namespace

void add_puppet(CharacterDescription& description, const PuppetSettings& settings) {
    RagdollBehaviour behaviour{puppet_name, settings};
    behaviour.layout.add("state", PuppetState::fields());
    set_behaviour(description, std::move(behaviour));
}

Result<Puppet> Puppet::create(const Character& character) {
    const Result<FoundBehaviour> found = require_behaviour(character, puppet_name, PuppetSettings::fields());
    if (!found) return found.errors();
    const Rig& rig = *character.description().ragdoll;
    PuppetDefinition self{character, &rig,
                          *static_cast<const PuppetSettings*>(found->behaviour->settings.data()),
                          found->offset};
    self.trunk = rig.part("torso") | body_set(0);
    self.legs = rig.part("left_leg") | rig.part("right_leg") | rig.part("feet");
    for (const RigBody& body : rig.bodies()) {
        const Quaternionf rotation = body_in_model(rig, rig.reference_pose(), body).rotation;
        self.fronts.push_back(rotate(inverse(rotation), Vector3f::UnitZ()));
    }
    const Errors warnings = bind_names(self);

    Puppet puppet;
    puppet.definition_ = std::make_shared<const PuppetDefinition>(std::move(self));
    Result<Puppet> result = puppet;
    for (const Error& warning : warnings) result.warn(warning);
    return result;
}

const FieldTable& PuppetSettings::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(PuppetSettings, knock_down_speed, .unit = "m/s", .min = 0,
                   .help = "It falls when blows in quick succession come to its mass times this. While it "
                           "rises, half does"),
        LOPE_FIELD(PuppetSettings, max_stray, .unit = "m", .min = 0.05F,
                   .help = "It also falls when its root is pushed this far from the animation"),
        LOPE_FIELD(PuppetSettings, flinch_impulse, .unit = "N·s", .min = 0.001F,
                   .help = "The blow that takes all the strength of the body that is hit. Less makes "
                           "larger flinches"),
        LOPE_FIELD(PuppetSettings, recover_time, .unit = "s", .min = 0, .max = 60,
                   .help = "How long a flinch lasts"),
        LOPE_FIELD(PuppetSettings, falling_strength, .min = 0, .max = 1,
                   .help = "The drives' strength as it starts to fall. It fades away within a second"),
        LOPE_FIELD(PuppetSettings, min_down_time, .unit = "s", .min = 0,
                   .help = "After this it gets up as soon as it lies still"),
        LOPE_FIELD(PuppetSettings, max_down_time, .unit = "s", .min = 0,
                   .help = "After this it gets up, still or not"),
        LOPE_FIELD(PuppetSettings, room_range, .unit = "m", .min = 0, .max = 20,
                   .help = "How far it will drag itself to find room to stand. With none that near, it "
                           "stays down"),
        LOPE_FIELD(PuppetSettings, fallen, .help = "The switch that is on from the fall until it has risen"),
        LOPE_FIELD(PuppetSettings, get_up,
                   .help = "The int that chooses the get-up: 1 from face up, 2 from face down, and "
                           "otherwise 0"),
        LOPE_FIELD(PuppetSettings, face_up, .help = "The animation state that gets up from lying face up"),
        LOPE_FIELD(PuppetSettings, face_down,
                   .help = "The animation state that gets up from lying face down"),
    };
    static constexpr auto table = make_table<PuppetSettings>(list);
    return table;
}

const FieldTable& PuppetState::fields() {
    static constexpr const char* phases[] = {"animated", "pinned", "fallen", "rising"};
    static constexpr Field list[] = {LOPE_FIELD(PuppetState, escort),
                                     LOPE_FIELD(PuppetState, lie),
                                     LOPE_FIELD(PuppetState, lying_rotations),
                                     LOPE_FIELD(PuppetState, lying_root),
                                     LOPE_FIELD(PuppetState, time, .unit = "s", .min = 0),
                                     LOPE_FIELD(PuppetState, calm_time, .unit = "s"),
                                     LOPE_FIELD(PuppetState, gather_time, .unit = "s", .min = 0),
                                     LOPE_FIELD(PuppetState, shock, .unit = "N·s", .min = 0),
                                     LOPE_FIELD(PuppetState, weight, .min = 0, .max = 1),
                                     LOPE_FIELD(PuppetState, yaw, .unit = "rad"),
                                     LOPE_FIELD(PuppetState, phase, .choices = phases),
                                     LOPE_FIELD(PuppetState, reported, .choices = phases),
                                     LOPE_FIELD(PuppetState, face_down),
                                     LOPE_FIELD(PuppetState, lying_read),
                                     LOPE_FIELD(PuppetState, dragging),
                                     LOPE_FIELD(PuppetState, limp)};
    static constexpr auto table = make_table<PuppetState>(list);
    return table;
}

}  // namespace lope
