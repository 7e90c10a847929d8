#include <lope/character/wobbler.hpp>
#include <lope/ragdoll/balance.hpp>
#include <lope/ragdoll/reach.hpp>

#include "character/escort.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope {

struct WobblerDefinition {
    Character character;
    const Rig* rig = nullptr;  ///< The character's.
    WobblerSettings settings;
    std::uint32_t offset = 0;
    BodySet trunk = 0;
    BodySet legs = 0;
    std::array<BodySet, 2> arms{};
};

namespace {

constexpr const char* wobbler_name = "wobbler";
/// Seconds. With no foot down for longer, it is in the air and not just between two steps.
constexpr float longest_stride_flight = 0.2F;
/// Seconds in which the body makes up a gap to the capsule, and the capsule a gap beyond the leash.
constexpr float catch_up_time = 0.3F;
constexpr float rein_time = 0.08F;
/// Metres, and the seconds in which it makes up any more.
constexpr float usual_sag = 0.05F;
constexpr float lifting_time = 0.1F;
/// Seconds from limp to full strength.
constexpr float waking_time = 0.8F;
/// The share of its balance and of its legs' strength that it keeps while it hangs.
constexpr float hanging_tone = 0.15F;
/// m/s. A capsule that means to go more slowly is standing.
constexpr float slowest_walk = 0.05F;

struct WobblerState {
    Escort escort;
    Vector3f rein = Vector3f::Zero();  ///< m/s, for the capsule's next tick.
    float strength = 1;
    std::array<bool, 2> grabbing{};
    bool capsule_grounded = false;

    static const FieldTable& fields() {
        static constexpr Field list[] = {
            LOPE_FIELD(WobblerState, escort), LOPE_FIELD(WobblerState, rein, .unit = "m/s"),
            LOPE_FIELD(WobblerState, strength, .min = 0, .max = 1), LOPE_FIELD(WobblerState, grabbing),
            LOPE_FIELD(WobblerState, capsule_grounded)};
        static constexpr auto table = make_table<WobblerState>(list);
        return table;
    }
};

/// One character's wobbler, for the length of a call. It attaches the modules that are missing.
class WobblerView {
public:
    WobblerView(const WobblerDefinition& definition, const RagdollActor& actor)
        : definition_(definition),
          settings_(definition.settings),
          actor_(actor),
          capsule_(definition.character.body(actor.state)),
          up_(up_direction(capsule_)),
          state_(state_at<WobblerState>(actor.ragdoll, definition.offset)),
          ragdoll_(*definition.rig, actor.ragdoll, actor.bodies),
          balance_(attached<BalanceModule>()),
          reach_(attached<ReachModule>()),
          look_(attached<LookModule>()),
          grip_(attached<GripModule>()) {}

    bool drive(const TickScene& scene, std::span<JointTransform> pose, const WobblerInput& input) {
        state_.escort.catch_up(definition_.character, actor_.state, scene.dt, false, ragdoll_);
        state_.strength =
            std::clamp(input.strength, 0.0F, std::min(state_.strength + scene.dt / waking_time, 1.0F));
        for (std::size_t side = 0; side < 2; ++side) use_hand(side, input.hands[side]);
        look_.weight = input.look && is_finite(*input.look) ? 1.0F : 0.0F;
        if (look_.weight > 0) look_.target = *input.look;
        ragdoll_.set_strength(definition_.trunk, settings_.trunk_strength);
        ragdoll_.set_strength(definition_.legs, settings_.leg_strength * (is_hanging() ? hanging_tone : 1));
        balance_.frequency = settings_.balance_frequency;
        balance_.max_torque = settings_.max_balance_torque;
        balance_.strength = state_.strength * (is_hanging() ? hanging_tone : 1);
        if (is_standing() || has_sunk()) push_off(scene.dt);
        state_.capsule_grounded = capsule_.grounded;
        const Transform place = definition_.character.place_of(actor_.state);
        return ragdoll_.drive({.pose = pose, .place = place, .strength = state_.strength}, scene.dt);
    }

    void sense(const TickScene& scene, std::span<JointTransform> pose) {
        if (!state_.escort.started) return;
        ragdoll_.sense(scene.events, scene.character, scene.tick);
        ragdoll_.read_pose(definition_.character.place_of(actor_.state), pose);
        state_.rein = Vector3f::Zero();
        const Vector3f gap = ragdoll_.followed_place().position - capsule_.position;
        const Vector3f level = flatten(gap, up_);
        Vector3f taut = level - move_towards(Vector3f::Zero(), level, settings_.leash);
        // A capsule that was pulled along would play a walk, which would take the body further still. So one
        // that stands is fetched, and one that walks is only ever held back.
        const bool drifts = length_squared(taut) > 0 && length(capsule_.kinematic_velocity) < slowest_walk;
        if (drifts || is_hanging() || state_.strength < 0.5F || length(gap) > capsule_.height / 2) {
            state_.escort.fetch(definition_.character, actor_.state, scene,
                                actor_.bodies.body(0).pose.position);
            return;
        }
        const Vector3f way = normalized(capsule_.kinematic_velocity);
        taut -= way * std::max(dot(taut, way), 0.0F);
        if (length_squared(taut) == 0) return;
        state_.rein = taut / std::max(rein_time, 2 * scene.dt) - flatten(capsule_.dynamic_velocity, up_);
    }

    bool is_hanging() const {
        const auto holds_fixed = [](const GripHand& hand) { return hand.holding && !hand.dynamic; };
        return std::ranges::any_of(grip_.hands, holds_fixed) &&
               balance_.sensed.air_time > longest_stride_flight;
    }

private:
    template <typename Module>
    Module& attached() {
        auto* module = ragdoll_.find<Module>();
        return module != nullptr ? *module : *ragdoll_.attach<Module>();
    }

    bool is_standing() const { return balance_.sensed.air_time < longest_stride_flight; }

    /// Metres by which it is lower than a bent knee or a loose joint would explain.
    float sag() const { return dot(capsule_.position - ragdoll_.followed_place().position, up_) - usual_sag; }
    bool has_sunk() const { return capsule_.grounded && !is_hanging() && sag() > 0; }

    void use_hand(std::size_t side, const WobblerHand& wish) {
        ReachGoal& limb = reach_.limbs[side];
        limb.weight = wish.reach && is_finite(*wish.reach) ? 1.0F : 0.0F;
        if (limb.weight > 0) limb.target = *wish.reach;
        // Elbows go out, down and back.
        limb.pole = rotate(body_rotation(capsule_), Vector3f(side == 0 ? 0.7F : -0.7F, -0.6F, -0.3F));
        GripHand& hand = grip_.hands[side];
        hand.break_force = settings_.break_force;
        if (std::exchange(state_.grabbing[side], wish.grab) != wish.grab) hand.closed = wish.grab;
        // An arm that holds something and reaches nowhere just hangs on.
        const float idle = settings_.idle_arm_strength;
        ragdoll_.set_strength(definition_.arms[side], idle + (settings_.arm_strength - idle) * limb.faded);
    }

    /// What the feet can add to the walk: bounded pushes after the capsule, and the capsule's jump.
    void push_off(float seconds) {
        const BalanceSenses& sensed = balance_.sensed;
        const Vector3f gap = capsule_.position - ragdoll_.followed_place().position;
        const Vector3f wanted = flatten(capsule_.velocity + gap / catch_up_time - sensed.velocity, up_);
        Vector3f change = move_towards(Vector3f::Zero(), wanted, settings_.assist * seconds);
        if (has_sunk()) {
            const float short_by =
                sag() / lifting_time - dot(sensed.velocity - capsule_.ground.velocity, up_);
            change += up_ * std::clamp(short_by, 0.0F, settings_.lift * seconds);
        }
        if (state_.capsule_grounded && !capsule_.grounded && dot(capsule_.dynamic_velocity, up_) > 0) {
            change += up_ * std::max(dot(capsule_.velocity - sensed.velocity, up_), 0.0F);
        }
        const std::span<const RigBody> bodies = definition_.rig->bodies();
        for (std::size_t i = 0; i < bodies.size(); ++i) {
            ragdoll_.add_impulse(i, change * (bodies[i].mass * state_.strength));
        }
    }

    const WobblerDefinition& definition_;
    const WobblerSettings& settings_;
    const RagdollActor& actor_;
    const ControllerState& capsule_;
    Vector3f up_;
    WobblerState& state_;
    Ragdoll ragdoll_;
    BalanceModule& balance_;
    ReachModule& reach_;
    LookModule& look_;
    GripModule& grip_;
};

Errors check_wobbler_rig(const Rig& rig) {
    Errors errors;
    for (const char* part :
         {"torso", "feet", "left_leg", "right_leg", "left_arm", "right_arm", "left_hand", "right_hand"}) {
        if (rig.part(Key(part)) == 0)
            errors.push_back({"", wobbler_name, fmt::format(R"(the rig has no "{}")", part)});
    }
    for (const FieldTable* table :
         {&BalanceModule::fields(), &ReachModule::fields(), &LookModule::fields(), &GripModule::fields()}) {
        if (std::ranges::count(rig.description().modules, table, &RagdollModule::table) > 0) continue;
        errors.push_back(
            {"", wobbler_name, "the rig needs room for the balance, reach, look and grip modules"});
        break;
    }
    return errors;
}

}  // namespace

void add_wobbler(CharacterDescription& description, const WobblerSettings& settings) {
    RagdollBehaviour behaviour{wobbler_name, settings};
    behaviour.layout.add("state", WobblerState::fields());
    set_behaviour(description, std::move(behaviour));
}

Result<Wobbler> Wobbler::create(const Character& character) {
    const Result<FoundBehaviour> found =
        require_behaviour(character, wobbler_name, WobblerSettings::fields());
    if (!found) return found.errors();
    const Rig& rig = *character.description().ragdoll;
    if (Errors errors = check_wobbler_rig(rig); !errors.empty()) return errors;
    Wobbler wobbler;
    wobbler.definition_ = std::make_shared<const WobblerDefinition>(
        WobblerDefinition{character,
                          &rig,
                          *static_cast<const WobblerSettings*>(found->behaviour->settings.data()),
                          found->offset,
                          rig.part("torso") | rig.part("head"),
                          rig.part("left_leg") | rig.part("right_leg"),
                          {rig.part("left_arm"), rig.part("right_arm")}});
    return wobbler;
}

ChangeList Wobbler::changes(const RagdollActor& actor) const {
    const auto& state = state_at<WobblerState>(actor.ragdoll, definition_->offset);
    ChangeList list;
    if (state.escort.moves) add_change(list, Change::teleport(state.escort.destination));
    if (length_squared(state.rein) > 0) add_change(list, Change::add_velocity(state.rein));
    return list;
}

bool Wobbler::drive(const RagdollActor& actor, const TickScene& scene, std::span<JointTransform> pose,
                    const WobblerInput& input) const {
    if (!(scene.dt > 0 && scene.dt <= 1) || !std::isfinite(input.strength)) return false;
    return WobblerView(*definition_, actor).drive(scene, pose, input);
}

void Wobbler::sense(const RagdollActor& actor, const TickScene& scene, std::span<JointTransform> pose) const {
    WobblerView(*definition_, actor).sense(scene, pose);
}

GripHand Wobbler::hand(const RagdollActor& actor, std::size_t side) const {
    const auto* grip = Ragdoll(*definition_->rig, actor.ragdoll, actor.bodies).find<GripModule>();
    return grip != nullptr && side < 2 ? grip->hands[side] : GripHand{};
}

bool Wobbler::is_hanging(const RagdollActor& actor) const {
    return state_at<WobblerState>(actor.ragdoll, definition_->offset).escort.started &&
           WobblerView(*definition_, actor).is_hanging();
}

const FieldTable& WobblerSettings::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(WobblerSettings, balance_frequency, .unit = "Hz", .min = 0, .max = 1000,
                   .help = "Of the stabiliser that keeps it upright. Under about 1.5 it topples"),
        LOPE_FIELD(WobblerSettings, max_balance_torque, .unit = "N·m", .min = 0,
                   .help = "The most that the stabiliser applies"),
        LOPE_FIELD(WobblerSettings, assist, .unit = "m/s²", .min = 0,
                   .help = "The most that it is pushed after its capsule, while a foot is down. With "
                           "none, only its feet move it"),
        LOPE_FIELD(WobblerSettings, lift, .unit = "m/s²", .min = 0,
                   .help = "The most that it is lifted while it has sunk over 5 cm below its capsule's "
                           "pose, as when it trips"),
        LOPE_FIELD(WobblerSettings, trunk_strength, .min = 0, .max = 1,
                   .help = "Of the drives in the trunk and the head"),
        LOPE_FIELD(WobblerSettings, leg_strength, .min = 0, .max = 1,
                   .help = "Of the drives in the legs. Near 1 they fight the ground, and the body shakes"),
        LOPE_FIELD(WobblerSettings, arm_strength, .min = 0, .max = 1,
                   .help = "Of the drives in an arm that reaches"),
        LOPE_FIELD(WobblerSettings, idle_arm_strength, .min = 0, .max = 1,
                   .help = "Of the drives in an arm that does not"),
        LOPE_FIELD(WobblerSettings, break_force, .unit = "N", .min = 0,
                   .help = "The force that breaks a hand's grip"),
        LOPE_FIELD(WobblerSettings, leash, .unit = "m", .min = 0,
                   .help = "How far the capsule can lead the body before it is held back"),
    };
    static constexpr auto table = make_table<WobblerSettings>(list);
    return table;
}

}  // namespace lope
