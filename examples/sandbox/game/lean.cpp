#include "game/lean.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

namespace lope::sandbox {
namespace {

// A game's character gathers speed several times as fast as a person, so it leans by far less than balance
// would need. These are in radians for each m/s².
constexpr float lean_along = 0.9F * degree;
constexpr float lean_across = 1.8F * degree;
constexpr float most_lean = 17 * degree;
/// rad/s, and a share of critical damping that lets the body follow through a little.
constexpr float sway_frequency = 12;
constexpr float sway_damping = 0.65F;
/// m/s. Any slower, and a clip has the landing.
constexpr float moving_speed = 0.5F;

Vector3f wished_lean(const Vector3f& velocity, const Vector3f& acceleration) {
    const Vector3f across =
        flatten(acceleration, normalized(velocity)) * std::min(length(velocity) / 3, 1.0F);
    return move_towards(Vector3f::Zero(), (acceleration - across) * lean_along + across * lean_across,
                        most_lean);
}

}  // namespace

std::vector<TwoBoneChain> find_limbs(const Rig& rig, const char* root, const char* middle, const char* end) {
    std::vector<TwoBoneChain> limbs;
    for (const std::string side : {"left_", "right_"}) {
        const std::array found{rig.find(side + root), rig.find(side + middle), rig.find(side + end)};
        if (!found[0] || !found[1] || !found[2]) return {};
        const std::span<const RigBody> bodies = rig.bodies();
        limbs.push_back({bodies[*found[0]].joint, bodies[*found[1]].joint, bodies[*found[2]].joint});
    }
    return limbs;
}

void displace(const Skeleton& skeleton, std::span<JointTransform> pose, std::size_t joint,
              const Quaternionf& turn, const Vector3f& move) {
    const int above = skeleton.joints()[joint].parent;
    const JointTransform parent =
        above < 0 ? JointTransform{} : joint_to_model(skeleton, pose, static_cast<std::size_t>(above));
    const JointTransform was = joint_to_model(skeleton, pose, joint);
    pose[joint].position += rotate(inverse(parent.rotation), move).cwiseQuotient(parent.scale);
    pose[joint].rotation = compose(inverse(parent.rotation), compose(turn, was.rotation));
}

Lean::Lean(const Character& character) {
    const CharacterDescription& parts = character.description();
    // A model with a matching database plays starts, stops and turns that lean already.
    if (!parts.animation || !parts.ragdoll || !parts.model->attachments.empty()) return;
    const std::optional<std::size_t> head = parts.ragdoll->find("head");
    if (!head) return;
    legs_ = find_limbs(*parts.ragdoll, "thigh", "shin", "foot");
    pelvis_ = parts.ragdoll->bodies().front().joint;
    head_ = *head;
}

void Lean::follow(const Character& character, ConstState state, const TickScene& scene) {
    if (scene.tick == tick_) return;
    const ControllerState& body = character.body(state);
    const Vector3f up = up_direction(body);
    const Vector3f velocity = body.grounded ? Vector3f(body.velocity - body.ground.velocity) : body.velocity;
    const Vector3f level = flatten(velocity, up);
    const float seconds = static_cast<float>(scene.tick - tick_) * scene.dt;
    before_ = now_;
    if (scene.tick < tick_ || seconds > 0.25F || character.ticks_since_placed(state) <= scene.tick - tick_) {
        before_ = now_ = rate_ = {};
    } else {
        if (body.grounded && !grounded_ && length(level) > moving_speed)
            rate_.dip += 0.5F * std::clamp(-dot(velocity_, up) - 1, 0.0F, 6.0F);
        const Vector3f acceleration = (level - flatten(velocity_, up)) / seconds;
        spring_towards(body.grounded && grounded_ ? wished_lean(level, acceleration) : Vector3f::Zero(),
                       seconds);
    }
    tick_ = scene.tick;
    velocity_ = velocity;
    grounded_ = body.grounded;
}

void Lean::spring_towards(const Vector3f& lean, float seconds) {
    constexpr float stiffness = sway_frequency * sway_frequency;
    constexpr float drag = 2 * sway_damping * sway_frequency;
    const int steps = static_cast<int>(std::ceil(seconds * 240));
    const float dt = seconds / static_cast<float>(steps);
    for (int step = 0; step < steps; ++step) {
        rate_.lean += ((lean - now_.lean) * stiffness - rate_.lean * drag) * dt;
        now_.lean += rate_.lean * dt;
        rate_.dip -= (now_.dip * stiffness + rate_.dip * drag) * dt;
        now_.dip += rate_.dip * dt;
    }
}

float Lean::excess_height(const Character& character, const Appearance& shown) const {
    const CharacterDescription& parts = character.description();
    if (shown.height > 0.95F * parts.controller.height) return 0;
    const RigBody& head = parts.ragdoll->bodies()[head_];
    const JointTransform joint = joint_to_model(parts.model->skeleton, shown.pose, head.joint);
    const float top = transform_point({joint.position, joint.rotation}, head.in_joint.position).y() +
                      head.radius + head.half_length;
    // It fades out for a body that is still on its way down, and so does not jump as the capsule shrinks.
    const float excess = top - shown.height - 0.1F;
    return std::max(std::min(excess, 0.5F * (parts.controller.height - 0.1F - top)), 0.0F);
}

void Lean::apply(const Character& character, const Appearance& shown) const {
    if (legs_.empty()) return;
    const Skeleton& skeleton = character.description().model->skeleton;
    const float fraction = shown.animation.fraction;
    const float dip = std::max(std::lerp(before_.dip, now_.dip, fraction), 0.0F);
    const float duck = excess_height(character, shown);
    // A body that is low has less room to lean in, and less need.
    const float upright = std::min(shown.height / character.description().controller.height, 1.0F);
    const Vector3f lean =
        upright * upright *
        rotate(inverse(shown.place.rotation), Vector3f(before_.lean + (now_.lean - before_.lean) * fraction));
    if (length(lean) + dip + duck < 1e-4F) return;

    const std::array feet{joint_to_model(skeleton, shown.pose, legs_[0].end),
                          joint_to_model(skeleton, shown.pose, legs_[1].end)};
    const auto tipping = [](const Vector3f& way) {
        return from_rotation_vector(cross(Vector3f::UnitY(), way));
    };
    // The hips go a little way with the lean, and sink so that the legs still reach.
    const float height = joint_to_model(skeleton, shown.pose, pelvis_).position.y();
    const Vector3f move =
        lean * (0.3F * height) - Vector3f::UnitY() * (0.25F * height * length(lean) + dip + 0.45F * duck);
    const Vector3f bow = lean + Vector3f::UnitZ() * (1.2F * dip + duck);
    displace(skeleton, shown.pose, pelvis_, tipping(bow), move);
    // The head stays nearer to level.
    const std::size_t head = character.description().ragdoll->bodies()[head_].joint;
    displace(skeleton, shown.pose, head, tipping(-0.5F * bow));
    for (std::size_t side = 0; side < 2; ++side) {
        solve_two_bone(skeleton, legs_[side],
                       {.position = feet[side].position, .rotation = feet[side].rotation}, shown.pose);
    }
}

}  // namespace lope::sandbox
