#include "game/doll.hpp"

#include <lope/pose/blend.hpp>
#include <lope/ragdoll/humanoid.hpp>
#include <lope/ragdoll/ragdoll.hpp>

#include "game/props.hpp"

#include <algorithm>
#include <utility>

namespace lope::sandbox {
namespace {

/// Whether `Character::carry_over` keeps the ragdoll's memory.
bool have_alike_ragdolls(const CharacterDescription& a, const CharacterDescription& b) {
    using std::ranges::equal;
    using Section = StateLayout::Section;
    return a.ragdoll && b.ragdoll &&
           equal(a.model->skeleton.joints(), b.model->skeleton.joints(), {}, &Joint::name, &Joint::name) &&
           equal(a.ragdoll->bodies(), b.ragdoll->bodies(), {}, &RigBody::joint, &RigBody::joint) &&
           equal(a.ragdoll->layout().sections(), b.ragdoll->layout().sections(), {}, &Section::table,
                 &Section::table) &&
           equal(a.ragdoll_behaviours, b.ragdoll_behaviours, {}, &RagdollBehaviour::name,
                 &RagdollBehaviour::name);
}

/// Of all that the physics engine was told when it made the bodies.
std::vector<std::uint64_t> build_of(const Rig& rig) {
    std::vector<std::uint64_t> build;
    for (const RigBody& body : rig.bodies()) {
        const Transform shape{{body.radius, body.half_length, body.mass}};
        for (const Transform& each : {shape, Transform{body.inertia}, body.frame, body.parent_frame})
            build.push_back(hash_fields(transform_fields(), &each));
        build.push_back(hash_fields(JointLimits::fields(), &body.limits));
    }
    return build;
}

}  // namespace

Result<Character> with_ragdoll(const Character& character) {
    CharacterDescription parts = character.description();
    if (!parts.ragdoll) {
        const Result<Rig> rig = make_humanoid_rig(parts.model->skeleton, parts.model->reference_pose);
        if (!rig) {
            Result<Character> unchanged = character;
            unchanged.warn({"", "model", "it has no ragdoll: " + rig.errors().front().message()});
            return unchanged;
        }
        parts.ragdoll = *rig;
    }
    if (!find_behaviour(parts, "puppet")) add_puppet(parts);
    if (!find_behaviour(parts, "wobbler")) add_wobbler(parts);
    return Character::create(std::move(parts));
}

Doll::Doll(Simulation& simulation, CharacterId id, Physics& physics)
    : simulation_(simulation), id_(id), physics_(physics), character_(*simulation.character(id)) {
    physics_.set_ragdoll(&rig());
    StateBlock fresh = character_.spawn(Vector3f::Zero());
    std::ranges::copy(character_.ragdoll_state(fresh), simulation.ragdoll_state(id).begin());
}

Doll::~Doll() {
    physics_.set_ragdoll(nullptr);
}

std::unique_ptr<Doll> Doll::create(DollMode mode, Simulation& simulation, CharacterId id, Physics* physics) {
    const Character& character = *simulation.character(id);
    if (mode == DollMode::off || !physics || !character.description().ragdoll) return nullptr;
    std::unique_ptr<Doll> doll(new Doll(simulation, id, *physics));
    if (mode == DollMode::wobbler) {
        if (const Result<Wobbler> made = Wobbler::create(character)) doll->wobbler_ = *made;
    } else if (const Result<Puppet> made = Puppet::create(character)) {
        doll->puppet_ = *made;
    }
    if (!doll->puppet_ && !doll->wobbler_) doll.reset();
    return doll;
}

bool Doll::redefine(const Character& character) {
    if (!have_alike_ragdolls(character_.description(), character.description())) return false;
    if (puppet_) {
        const Result<Puppet> made = Puppet::create(character);
        if (!made) return false;
        puppet_ = *made;
    } else {
        const Result<Wobbler> made = Wobbler::create(character);
        if (!made) return false;
        wobbler_ = *made;
    }
    const Character was = std::exchange(character_, character);
    const Rig& old = *was.description().ragdoll;
    if (build_of(old) != build_of(rig()) ||
        old.description().no_collision != rig().description().no_collision) {
        physics_.set_ragdoll(&rig());
        restore(DollState(state_));
    }
    return true;
}

ChangeList Doll::changes() const {
    return puppet_ ? puppet_->changes(actor()) : wobbler_->changes(actor());
}

void Doll::drive(const TickScene& scene, std::span<const JointTransform> target, WobblerInput input) {
    target_.assign(target.begin(), target.end());
    pose_ = target_;
    const std::size_t earlier = scene.events->events().size();
    if (puppet_) puppet_->set_limp(actor(), state_.limp);
    input.strength = state_.limp ? 0 : 1;
    DriveTap tap(*physics_.ragdoll());
    const RagdollActor tapped{simulation_.state(id_), simulation_.ragdoll_state(id_), tap};
    const bool driven =
        puppet_ ? puppet_->drive(tapped, scene, pose_) : wobbler_->drive(tapped, scene, pose_, input);
    state_.drives = tap.drives(rig(), tapped.ragdoll);
    state_.lost = !driven || std::ranges::count(scene.events->events().subspan(earlier),
                                                events::ragdoll_reset, &Event::type) > 0;
}

void Doll::sense(const TickScene& scene, bool cut) {
    if (puppet_) puppet_->sense(actor(), scene, pose_);
    if (wobbler_) wobbler_->sense(actor(), scene, pose_);
    state_.lost =
        state_.lost || std::ranges::count(scene.events->events(), events::ragdoll_reset, &Event::type) > 0;
    state_.down = puppet_ ? puppet_->phase(actor()) >= PuppetPhase::fallen : state_.limp;
    state_.tracking_error = furthest_joint();

    state_.bodies.resize(rig().bodies().size());
    for (std::size_t index = 0; index < state_.bodies.size(); ++index)
        state_.bodies[index] = bodies().body(index);
    state_.previous_sway = std::exchange(state_.sway, target_);
    difference(pose_, target_, state_.sway);
    if (cut || state_.previous_sway.empty()) state_.previous_sway = state_.sway;
}

float Doll::furthest_joint() const {
    std::vector<JointTransform> animated(target_.size());
    std::vector<JointTransform> physical(target_.size());
    local_to_model(rig().skeleton(), target_, animated);
    local_to_model(rig().skeleton(), pose_, physical);
    float furthest = 0;
    for (const RigBody& body : rig().bodies()) {
        furthest = std::max(furthest,
                            length(Vector3f(physical[body.joint].position - animated[body.joint].position)));
    }
    return furthest;
}

void Doll::stand_up() {
    state_.limp = false;
    if (puppet_) puppet_->reset(actor());
}

std::optional<PuppetPhase> Doll::phase() const {
    return puppet_ ? std::optional(puppet_->phase(actor())) : std::nullopt;
}

int Doll::hands_on(ColliderId collider) const {
    int hands = 0;
    for (std::size_t side = 0; wobbler_ && side < 2; ++side) {
        const GripHand hand = wobbler_->hand(actor(), side);
        if (hand.holding && hand.collider == collider) ++hands;
    }
    return hands;
}

WobblerInput Doll::carry(const Held& crate) const {
    const ControllerState& body = character_.body(simulation_.state(id_));
    const Quaternionf facing = body_rotation(body);
    const Vector3f up = up_direction(body);
    const Vector3f left = rotate(facing, Vector3f::UnitX());
    const Vector3f ahead = rotate(facing, Vector3f::UnitZ());
    const bool has_it = hands_on(crate.id) == 2;
    Transform place = has_it ? carrying_place(body, crate.size) : crate.pose;
    // The grips are high and near, which is as far as arms reach over a table. A load makes them sag.
    place.position += has_it ? Vector3f(0.17F * up) : Vector3f(0.07F * up - 0.25F * crate.size.z() * ahead);
    const std::array<Vector3f, 2> grips = handles(place, crate.size, left);

    WobblerInput input;
    for (std::size_t side = 0; side < 2; ++side) {
        const GripHand grip = wobbler_->hand(actor(), side);
        const Vector3f out = normalized(grips[side] - place.position);
        const Vector3f gap = bodies().body(*rig().find(grip.body)).pose.position - grips[side];
        // A hand holds the first thing that it touches, so it comes up clear of the table, and in from the
        // side.
        if (grip.holding) {
            input.hands[side] = {grips[side] + 0.02F * out, grip.collider == crate.id};
        } else if (dot(gap, up) < -0.1F) {
            const Vector3f shoulder = body.position + 0.72F * body.height * up;
            input.hands[side] = {shoulder + 0.4F * out + 0.15F * ahead};
        } else if (length(flatten(gap, out)) > 0.13F) {
            input.hands[side] = {grips[side] + 0.16F * out + 0.06F * up};
        } else {
            input.hands[side] = {grips[side] - 0.05F * out + 0.03F * up, true};
        }
    }
    return input;
}

void Doll::restore(const DollState& state) {
    if (state.bodies.size() != rig().bodies().size() || state.sway.size() != rig().skeleton().size()) return;
    state_ = state;
    for (std::size_t index = 0; index < state.bodies.size(); ++index) {
        physics_.ragdoll()->place(index, state.bodies[index]);
    }
}

void Doll::add_sway(std::span<JointTransform> pose, float fraction) const {
    if (state_.sway.empty()) return;
    std::vector<JointTransform> sway(pose.size());
    blend(state_.previous_sway, state_.sway, fraction, sway);
    add_difference(pose, sway, 1, pose);
}

}  // namespace lope::sandbox
