#include "game/poser.hpp"

#include <lope/collision/queries.hpp>

#include "game/props.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace lope::sandbox {
namespace {

/// With no weight if it does not show.
PlayingClip find_playing(const StateMachine& machine, const Moment& moment, std::string_view name) {
    std::array<PlayingClip, 32> clips;
    machine.clips(moment, clips);
    PlayingClip found;
    for (const PlayingClip& each : clips) {
        if (each.clip && each.clip->name() == name)
            found = {each.clip, each.time, found.weight + each.weight};
    }
    return found;
}

/// From the child of `above` to `last`. Empty if `last` is not below it.
std::vector<std::size_t> joints_down_to(const Skeleton& skeleton, std::size_t above, std::size_t last) {
    std::vector<std::size_t> joints;
    while (last != above) {
        joints.insert(joints.begin(), last);
        const int parent = skeleton.joints()[last].parent;
        if (parent == Joint::no_parent) return {};
        last = static_cast<std::size_t>(parent);
    }
    return joints;
}

/// From 0 at `from` to 1 at `to`, smoothly.
float ramp(float value, float from, float to) {
    const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
    return t * t * (3 - 2 * t);
}

}  // namespace

Poser::Poser(const Character& character) : lean_(character) {
    const CharacterDescription& parts = character.description();
    if (!parts.animation || !parts.ragdoll) return;
    const Model& model = *parts.model;
    const Rig& rig = *parts.ragdoll;
    const std::vector<TwoBoneChain> arms = find_limbs(rig, "upper_arm", "forearm", "hand");
    const std::optional<std::size_t> head = rig.find("head");
    if (arms.empty() || !head) return;

    // The back is what both arms hang from, but for the pelvis, which would take the legs with it.
    const std::size_t pelvis = rig.bodies().front().joint;
    const std::vector<std::size_t> left = joints_down_to(model.skeleton, pelvis, arms[0].root);
    const std::vector<std::size_t> right = joints_down_to(model.skeleton, pelvis, arms[1].root);
    const std::vector<std::size_t> back(left.begin(), std::ranges::mismatch(left, right).in1);
    if (back.empty()) return;
    const std::vector<std::size_t> neck =
        joints_down_to(model.skeleton, back.back(), rig.bodies()[*head].joint);
    if (neck.empty()) return;
    arms_ = arms;
    back_ = make_pointer(model, back, 60 * degree, 20 * degree);
    neck_ = make_pointer(model, neck, 60 * degree, 60 * degree);

    const std::vector<AnimationLayer>& layers = parts.animation->description().layers;
    const auto layer = std::ranges::find(layers, "upper_body", &AnimationLayer::name);
    if (layer != layers.end()) aim_layer_ = static_cast<std::size_t>(layer - layers.begin());
}

Poser::Pointer Poser::make_pointer(const Model& model, std::span<const std::size_t> joints, float max_yaw,
                                   float max_pitch) {
    const Quaternionf reference =
        joint_to_model(model.skeleton, model.reference_pose, joints.back()).rotation;
    Pointer pointer{.forward = rotate(inverse(reference), Vector3f::UnitZ())};
    const auto count = static_cast<float>(joints.size());
    for (const std::size_t joint : joints) {
        const float share = 1 / (count - static_cast<float>(pointer.links.size()));
        pointer.links.push_back({joint, share, max_yaw / count, max_pitch / count});
    }
    return pointer;
}

void Poser::adjust(const Character& character, ConstState state, const TickScene& scene,
                   const Appearance& shown, const std::optional<Held>& crate) {
    lean_.follow(character, state, scene);
    lean_.apply(character, shown);
    if (arms_.empty()) return;
    const StateMachine& machine = *character.description().animation;
    const PlayingClip climb = find_playing(machine, shown.animation, "climb");
    meet_rungs(character, shown, climb);
    top_out(character, scene, shown, climb.weight);
    hold_ledge(character, state, shown);
    hold_rope(character, state, shown, find_playing(machine, shown.animation, "hang").weight);
    if (aim_layer_) aim(character, shown);
    if (crate) hold_crate(character.description().model->skeleton, shown, *crate);
}

// The clip keeps pace with the climb, but a ladder can be caught at any height. The course's rungs are at
// whole spacings above y = 0, as the clip's are above where it starts.
void Poser::meet_rungs(const Character& character, const Appearance& shown, const PlayingClip& climb) {
    if (climb.weight <= 0) {
        rung_shift_ = 0;
        return;
    }
    constexpr float spacing = 0.3F;
    const float miss = climb.time * climb.clip->timing().speed - shown.place.position.y();
    // It keeps to the rungs that it has, even once others are a little nearer.
    rung_shift_ += std::remainder(miss - rung_shift_, spacing);
    if (std::abs(rung_shift_) > 0.8F * spacing) rung_shift_ = std::remainder(miss, spacing);
    const CharacterDescription& parts = character.description();
    displace(parts.model->skeleton, shown.pose, parts.ragdoll->bodies().front().joint,
             Quaternionf::Identity(), Vector3f::UnitY() * (rung_shift_ * climb.weight));
}

// Where the ladder ends, it bends over the floor above and presses on that, as there are no more rungs to
// hold.
void Poser::top_out(const Character& character, const TickScene& scene, const Appearance& shown,
                    float weight) const {
    if (weight <= 0) return;
    constexpr float overhead = 2.1F;
    constexpr float ahead = 0.42F;
    const auto cast = [&](const Vector3f& from, const Vector3f& move) {
        return cast_ray(scene.world, transform_point(shown.place, from), rotate(shown.place.rotation, move),
                        {scene.tick, scene.filter});
    };
    const std::optional<Hit> floor = cast({0, overhead, ahead}, {0, -overhead - 0.2F, 0});
    if (!floor) return;
    const float height = overhead - floor->distance;
    // Inside a wall that is a mesh, the ray finds the ground that the wall stands on.
    if (cast({0, height + 0.2F, 0}, {0, 0, ahead})) return;

    const Skeleton& skeleton = character.description().model->skeleton;
    const float bend = 50 * degree * weight * ramp(height, 1.4F, 0.7F) * ramp(height, -0.2F, 0.5F);
    displace(skeleton, shown.pose, back_.links.front().joint, axis_angle(Vector3f::UnitX(), bend));
    for (const TwoBoneChain& arm : arms_) {
        const JointTransform wrist = joint_to_model(skeleton, shown.pose, arm.end);
        // Below their reach, the hands hang ahead of the body.
        const Vector3f hold(wrist.position.x(), std::max(height + 0.04F, 1 - height), ahead - 0.08F);
        solve_two_bone(skeleton, arm, {.position = hold, .weight = weight * ramp(height, 2, 1.5F)},
                       shown.pose);
    }
}

// The body swings into line with the rope, and the right arm reaches up it.
void Poser::hold_rope(const Character& character, ConstState state, const Appearance& shown,
                      float weight) const {
    if (weight <= 0) return;
    const CharacterDescription& parts = character.description();
    const Parameter anchor = parts.graph.parameters().find("anchor");
    if (!anchor || anchor.type != ParameterType::vector) return;

    const Skeleton& skeleton = parts.model->skeleton;
    const auto at = [&](std::size_t joint) { return joint_to_model(skeleton, shown.pose, joint).position; };
    const Vector3f top =
        transform_point(inverse(shown.place), get_vector(character.parameter_state(state), anchor));
    const std::size_t pelvis = parts.ragdoll->bodies().front().joint;
    // It rights itself as it swings above the anchor.
    const Vector3f way = normalized(Vector3f(top - at(pelvis)));
    const float hung = weight * ramp(way.y(), -0.9F, 0.4F);
    const Vector3f trunk = normalized(Vector3f(at(neck_.links.front().joint) - at(pelvis)));
    const Quaternionf swing = slerp(Quaternionf::Identity(), rotation_between(trunk, way), hung);
    displace(skeleton, shown.pose, pelvis, swing);

    const TwoBoneChain& arm = arms_[1];
    const float reach =
        length(Vector3f(at(arm.end) - at(arm.middle))) + length(Vector3f(at(arm.middle) - at(arm.root)));
    const Vector3f grip = move_towards(at(arm.root), top, 0.97F * reach);
    solve_two_bone(skeleton, arm, {.position = grip, .weight = weight}, shown.pose);
}

void Poser::hold_crate(const Skeleton& skeleton, const Appearance& shown, const Held& crate) const {
    // The wrists are a little outside the crate, and behind its middle.
    const Transform place = compose(inverse(shown.place), crate.pose);
    const auto wrists = handles(place, crate.size + Vector3f::Constant(0.06F), Vector3f::UnitX());
    for (std::size_t side = 0; side < 2; ++side) {
        solve_two_bone(skeleton, arms_[side], {.position = wrists[side] - 0.12F * Vector3f::UnitZ()},
                       shown.pose);
    }
}

// Warping takes the body to a ledge of any height, but leaves the hands where the clip's own ledge was.
void Poser::hold_ledge(const Character& character, ConstState state, const Appearance& shown) const {
    const CharacterDescription& parts = character.description();
    const Parameter ledge = parts.graph.parameters().find("ledge");
    const float grip = parts.animation->curve(shown.animation, "grip");
    if (!ledge || ledge.type != ParameterType::transform || grip <= 0) return;

    // The parameter is where the feet will end up, a little way in from the edge.
    const Transform top =
        compose(inverse(shown.place), get_transform(character.parameter_state(state), ledge));
    for (const TwoBoneChain& arm : arms_) {
        const JointTransform wrist = joint_to_model(parts.model->skeleton, shown.pose, arm.end);
        const Vector3f hold(wrist.position.x(), 0.02F, -0.7F * character.body(state).radius);
        solve_two_bone(parts.model->skeleton, arm,
                       {.position = transform_point(top, hold), .rotation = wrist.rotation, .weight = grip},
                       shown.pose);
    }
}

void Poser::aim(const Character& character, const Appearance& shown) const {
    const CharacterDescription& parts = character.description();
    const Quaternionf look = compose(inverse(shown.place.rotation), shown.look);
    constexpr float range = 100;
    const Skeleton& skeleton = parts.model->skeleton;
    const LookGoal goal{rotate(look, Vector3f(0, 0, range)),
                        parts.animation->layer_weight(shown.animation, *aim_layer_)};
    if (goal.weight <= 0) return;
    for (const Pointer* pointer : {&back_, &neck_}) {
        const LookChain chain{pointer->links, pointer->links.back().joint, Vector3f::Zero(),
                              pointer->forward};
        solve_look_at(skeleton, chain, goal, shown.pose);
    }
    // The back bends only so far, and in a crouch it points at the floor. The shoulders make up the rest.
    const Vector3f ahead =
        rotate(joint_to_model(skeleton, shown.pose, back_.links.back().joint).rotation, back_.forward);
    const Vector3f across = joint_to_model(skeleton, shown.pose, arms_[0].root).position -
                            joint_to_model(skeleton, shown.pose, arms_[1].root).position;
    const Vector3f axis = normalized(across);
    const float pitch = atan2(dot(cross(ahead, goal.position), axis), dot(ahead, goal.position));
    const float facing = ramp(dot(ahead, goal.position) / range, -0.7F, -0.3F);
    for (const TwoBoneChain& arm : arms_)
        displace(skeleton, shown.pose, arm.root, axis_angle(axis, pitch * facing * goal.weight));
}

}  // namespace lope::sandbox
