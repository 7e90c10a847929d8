#include "character/puppet.hpp"

#include <lope/ragdoll/hits.hpp>
#include <lope/ragdoll/pins.hpp>

#include <algorithm>

// A puppet's phases, and what leads from each to the next.
namespace lope {
namespace {

/// Seconds.
constexpr float shock_half_life = 0.15F;
constexpr float going_limp_time = 1;
constexpr float lying_still_time = 0.25F;
constexpr float room_retry_time = 0.5F;
constexpr float hand_over_time = 0.2F;
constexpr float longest_drop = 0.35F;
/// m/s.
constexpr float still_speed = 0.3F;
constexpr float hand_over_speed = 0.7F;
constexpr float return_speed = 1;
constexpr float fastest_hit = 8;
/// Hz, of the pins. Firm ones would hide a flinch.
constexpr float flinching_frequency = 7;
constexpr float rising_frequency = 10;
/// m/s², of the pins. More would drag a limb through whatever it has caught on.
constexpr float rising_acceleration = 35;
/// The most that a blow weakens the root and the legs of a puppet that stays on its feet.
constexpr float stance_weakness = 0.35F;

/// As the character has it now, if it has such a parameter.
std::optional<std::int32_t> parameter_value(const Character& character, ConstState state, Key name) {
    if (name == Key()) return std::nullopt;
    const CharacterDescription& parts = character.description();
    if (const Parameter own = parts.graph.parameters().find(name))
        return get_int(character.parameter_state(state), own);
    return get_int(parts.animation->parameter_state(character.animation_state(state)),
                   parts.animation->parameters().find(name));
}

bool lies_still(const PuppetView& puppet) {
    const Vector3f ground = puppet.capsule.grounded ? puppet.capsule.ground.velocity : Vector3f(0, 0, 0);
    for (std::size_t i = 0; i < puppet.rig.bodies().size(); ++i) {
        const float most = has_body(puppet.definition.trunk, i) ? still_speed : 3 * still_speed;
        if (length(Vector3f(puppet.actor.bodies.body(i).velocity - ground)) > most) return false;
    }
    return true;
}

/// Only pins hold up legs that pass through the ground, so those must never go slack.
void keep_stance(const PuppetView& puppet) {
    auto* hits = puppet.ragdoll.find<HitModule>();
    for (std::size_t i = 0; hits != nullptr && i < puppet.rig.bodies().size(); ++i) {
        if (i > 0 && !has_body(puppet.definition.legs, i)) continue;
        hits->weakness[i] = std::min(hits->weakness[i], stance_weakness);
    }
}

void sense_pinned(PuppetView& puppet, float seconds) {
    PuppetState& state = puppet.state;
    if (state.calm_time < puppet.settings.recover_time) {
        state.weight = std::min(state.weight + 2 * seconds / hand_over_time, 1.0F);
        if (puppet.stray(body_set(0)) > puppet.settings.max_stray) puppet.enter(PuppetPhase::fallen);
        return;
    }
    // The further a limb has been kept from its place, the longer it takes to show there.
    const float time = std::max(hand_over_time, puppet.stray(all_bodies) / hand_over_speed);
    state.weight = std::max(state.weight - seconds / time, 0.0F);
    if (state.weight == 0) puppet.enter(PuppetPhase::animated);
}

void sense_fallen(PuppetView& puppet, const TickScene& scene) {
    PuppetState& state = puppet.state;
    const PuppetSettings& settings = puppet.settings;
    state.weight = std::min(state.weight + 2 * scene.dt / hand_over_time, 1.0F);
    if (state.time < settings.max_down_time && !lies_still(puppet))
        state.calm_time = std::min(state.calm_time, 0.0F);
    if (!state.limp && state.time >= settings.min_down_time && state.calm_time >= lying_still_time) {
        if (try_to_rise(puppet, scene)) return;
        state.calm_time = lying_still_time - room_retry_time;
    }
    state.escort.fetch(puppet.definition.character, puppet.actor.state, scene,
                       puppet.actor.bodies.body(0).pose.position);
}

void sense_rising(PuppetView& puppet) {
    if (!puppet.capsule.grounded && puppet.capsule.ground.air_time > longest_drop) {
        puppet.enter(PuppetPhase::fallen);
    } else if (puppet.state.time >= rise_time(puppet)) {
        puppet.enter(PuppetPhase::pinned);
    }
}

}  // namespace

PuppetView::PuppetView(const PuppetDefinition& shared, const RagdollActor& whose)
    : definition(shared),
      settings(shared.settings),
      rig(*shared.rig),
      actor(whose),
      capsule(shared.character.body(whose.state)),
      state(state_at<PuppetState>(whose.ragdoll, shared.offset)),
      ragdoll(rig, whose.ragdoll, whose.bodies) {}

void PuppetView::enter(PuppetPhase phase) {
    if (phase == state.phase) return;
    // Kinematic bodies are in the pose that is shown, so there is nothing to fade.
    if (state.phase == PuppetPhase::animated) state.weight = 1;
    if (phase == PuppetPhase::animated || phase == PuppetPhase::fallen) {
        ragdoll.detach<PinModule>();
        ragdoll.detach<HitModule>();
        state.calm_time = 0;
    } else if (ragdoll.find<PinModule>() == nullptr) {
        ragdoll.attach(PinModule{.max_return_speed = return_speed});
        ragdoll.attach(HitModule{.full_impulse = settings.flinch_impulse,
                                 .recover_time = settings.recover_time,
                                 .min_drive = 0.03F});
    }
    if (auto* pins = ragdoll.find<PinModule>()) {
        pins->weight = 1;
        pins->frequency = phase == PuppetPhase::rising ? rising_frequency : flinching_frequency;
        pins->max_acceleration =
            phase == PuppetPhase::rising ? rising_acceleration : PinModule{}.max_acceleration;
    }
    if (phase == PuppetPhase::rising) state.shock = 0;
    state.phase = phase;
    state.time = 0;
}

float PuppetView::stray(BodySet bodies) const {
    std::array<Transform, Rig::capacity> animated;
    ragdoll.read_animated_bodies(animated);
    float furthest = 0;
    for (std::size_t i = 0; i < rig.bodies().size(); ++i) {
        if (!has_body(bodies, i)) continue;
        furthest =
            std::max(furthest, length(Vector3f(actor.bodies.body(i).pose.position - animated[i].position)));
    }
    return furthest;
}

ChangeList Puppet::changes(const RagdollActor& actor) const {
    const PuppetDefinition& self = *definition_;
    const auto& state = state_at<PuppetState>(actor.ragdoll, self.offset);
    const bool rising = state.phase == PuppetPhase::rising;
    ChangeList list;
    if (state.escort.moves) add_change(list, Change::teleport(state.escort.destination));
    if (rising && !state.lying_read) add_change(list, Change::face_body(state.yaw));
    const auto keep = [&](Key name, std::int32_t value) {
        const std::optional<std::int32_t> now = parameter_value(self.character, actor.state, name);
        if (now.value_or(value) != value) add_change(list, Change::set_int(name, value));
    };
    keep(self.fallen, rising || state.phase == PuppetPhase::fallen ? 1 : 0);
    const std::size_t way = state.face_down ? 1 : 0;
    const bool plays = rising && !state.dragging && self.get_ups[way].has_clip;
    keep(self.get_up, plays ? static_cast<std::int32_t>(way) + 1 : 0);
    return list;
}

bool Puppet::drive(const RagdollActor& actor, const TickScene& scene, std::span<JointTransform> pose) const {
    PuppetView puppet(*definition_, actor);
    PuppetState& state = puppet.state;
    if (pose.size() < puppet.rig.skeleton().size() || !(scene.dt > 0 && scene.dt <= 1)) return false;
    RagdollInput input{.pose = pose, .place = definition_->character.place_of(actor.state)};
    if (!state.escort.started) puppet.ragdoll.start({pose, input.place}, {pose, input.place}, scene.dt);

    const bool lands = state.phase == PuppetPhase::rising && !state.lying_read;
    const bool stands = state.phase != PuppetPhase::fallen && !lands;
    if (state.escort.catch_up(definition_->character, actor.state, scene.dt, stands, puppet.ragdoll) &&
        lands) {
        // The place that it chose to rise in is no longer where it is.
        puppet.enter(PuppetPhase::fallen);
    }
    if (state.phase == PuppetPhase::animated) {
        input.kinematic = all_bodies;
    } else if (state.phase == PuppetPhase::pinned) {
        // Clips are made for level ground, and would trip on any other. Once it is calm, nothing may hold it.
        input.ghosts = state.calm_time < puppet.settings.recover_time ? definition_->legs : all_bodies;
    } else if (state.phase == PuppetPhase::fallen) {
        input.strength = puppet.settings.falling_strength * std::max(1 - state.time / going_limp_time, 0.0F);
    } else {
        lead_rise(puppet, scene.dt, input);
    }
    keep_stance(puppet);
    return puppet.ragdoll.drive(input, scene.dt);
}

void Puppet::sense(const RagdollActor& actor, const TickScene& scene, std::span<JointTransform> pose) const {
    PuppetView puppet(*definition_, actor);
    PuppetState& state = puppet.state;
    if (!state.escort.started || !(scene.dt > 0 && scene.dt <= 1)) return;
    const bool whole = puppet.ragdoll.sense(scene.events, scene.character, scene.tick);
    if (state.phase != PuppetPhase::animated) {
        puppet.ragdoll.read_pose(definition_->character.place_of(actor.state), pose, state.weight);
        if (state.phase != PuppetPhase::rising || !state.dragging) state.time += scene.dt;
        state.calm_time += scene.dt;
        state.shock *= decay(shock_half_life, scene.dt);
        if (state.shock < 1e-3F) state.shock = 0;
    }
    if (whole) feel_contacts(puppet, scene);

    if (state.phase == PuppetPhase::pinned) {
        sense_pinned(puppet, scene.dt);
    } else if (state.phase == PuppetPhase::fallen) {
        sense_fallen(puppet, scene);
    } else if (state.phase == PuppetPhase::rising) {
        sense_rising(puppet);
    }
    if (state.reported != state.phase && scene.events != nullptr) {
        scene.events->push({.type = events::puppet_phase,
                            .tick = scene.tick,
                            .character = scene.character,
                            .subject = static_cast<std::uint32_t>(state.phase),
                            .point = actor.bodies.body(0).pose.position});
    }
    state.reported = state.phase;
}

void Puppet::hit(const RagdollActor& actor, std::size_t body, const Vector3f& impulse,
                 const Vector3f& point) const {
    PuppetView puppet(*definition_, actor);
    if (body >= puppet.rig.bodies().size() || !is_finite(point) || !std::isfinite(length(impulse))) return;
    strike(puppet, body, impulse, point, fastest_hit);
}

void Puppet::knock_down(const RagdollActor& actor) const {
    PuppetView(*definition_, actor).enter(PuppetPhase::fallen);
}

void Puppet::set_limp(const RagdollActor& actor, bool limp) const {
    state_at<PuppetState>(actor.ragdoll, definition_->offset).limp = limp;
    if (limp) knock_down(actor);
}

void Puppet::reset(const RagdollActor& actor) const {
    PuppetView puppet(*definition_, actor);
    puppet.enter(PuppetPhase::animated);
    const PuppetPhase reported = puppet.state.reported;
    puppet.state = {};
    puppet.state.reported = reported;
}

PuppetPhase Puppet::phase(const RagdollActor& actor) const {
    return state_at<PuppetState>(actor.ragdoll, definition_->offset).phase;
}

}  // namespace lope
