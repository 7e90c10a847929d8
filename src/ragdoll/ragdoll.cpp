#include <lope/ragdoll/ragdoll.hpp>

#include "ragdoll/follow_state.hpp"
#include "ragdoll/mapping.hpp"

#include <algorithm>
#include <cassert>

namespace lope {
namespace {

/// A limp joint keeps these shares of its drive's damping and torque, as friction that brings it to rest.
constexpr float limp_damping = 0.1F;
constexpr float limp_torque = 0.02F;
/// m/s. A root that is far from the animation closes in no faster than this.
constexpr float fastest_return = 4;
/// Physics engines cap the turn of one step, so a character that turns further in a tick has teleported.
constexpr float sharpest_turn = 40 * degree;

/// Slower, with the same damping ratio.
Spring weakened(const Spring& spring, float strength) {
    return {spring.stiffness * strength * strength, spring.damping * strength, spring.limit * strength};
}

Vector3f turn_rate(const Quaternionf& from, const Quaternionf& to, float seconds) {
    return to_rotation_vector(compose(to, inverse(from))) / seconds;
}

bool is_usable(const Rig& rig, const RagdollInput& input, float seconds) {
    const auto finite = [](const JointTransform& joint) {
        return is_finite(joint.rotation) && is_finite(joint.position) && is_finite(joint.scale);
    };
    return seconds > 1e-6F && std::isfinite(seconds) && std::isfinite(input.strength) &&
           is_finite(input.place.position) && is_finite(input.place.rotation) &&
           input.pose.size() >= rig.skeleton().size() &&
           std::all_of(input.pose.begin(), input.pose.end(), finite);
}

/// One tick of one ragdoll.
class RagdollTick {
public:
    RagdollTick(const Rig& rig, const RagdollInput& input, float seconds, State state, RagdollBodies& bodies)
        : rig_(rig),
          input_(input),
          seconds_(seconds),
          state_(state),
          follow_(state_at<FollowState>(state, 0)),
          bodies_(bodies),
          place_{input.place.position, normalized(input.place.rotation)},
          root_(animated_root(rig, input.pose)) {}

    RagdollOutcome run() {
        RagdollOutcome outcome = follow_.started ? RagdollOutcome::driven : RagdollOutcome::started;
        if (follow_.started) {
            for (std::size_t i = 0; i < rig_.bodies().size(); ++i) now_[i] = bodies_.body(i);
            if (is_lost()) outcome = RagdollOutcome::reset;
        }
        fade_strength();
        if (outcome != RagdollOutcome::driven) {
            start();
        } else if (input_.teleported || has_jumped()) {
            teleport();
        }
        carry();
        pin_root();
        for (std::size_t i = 1; i < rig_.bodies().size(); ++i) drive_joint(i);
        follow_.place = place_;
        follow_.root = root_;
        return outcome;
    }

private:
    Quaternionf& last_target(std::size_t body) {
        return state_at<JointMemory>(state_, joint_memory_offset(body)).target;
    }

    Quaternionf target_of(const RigBody& body) const {
        return clamp_to_limits(body.limits, animated_joint(rig_, input_.pose, body));
    }

    bool is_lost() const {
        const float far = rig_.follow().snap_distance;
        for (std::size_t i = 0; i < rig_.bodies().size(); ++i) {
            const RigBody& body = rig_.bodies()[i];
            const Vector3f gap = transform_point(now_[i].pose, body.frame.position) -
                                 transform_point(now_[body.parent].pose, body.parent_frame.position);
            if (!(length(gap) < far) || !is_finite(now_[i].velocity) ||
                !is_finite(now_[i].angular_velocity)) {
                return true;
            }
        }
        const Vector3f stray = now_[0].pose.position - transform_point(follow_.place, follow_.root.position);
        return follow_.strength == 1 && length(stray) > far;
    }

    void fade_strength() {
        const float wanted = std::clamp(input_.strength, 0.0F, 1.0F);
        const float gap = wanted - follow_.strength;
        const float time = gap < 0 ? rig_.follow().weaken_time : rig_.follow().recover_time;
        if (!follow_.started || std::abs(gap) * time <= seconds_) {
            follow_.strength = wanted;
        } else {
            follow_.strength += std::copysign(seconds_ / time, gap);
        }
    }

    /// Puts the bodies in the pose, at rest. Each hangs from its parent, so every joint starts closed.
    void start() {
        follow_ = {.place = place_, .root = root_, .strength = follow_.strength, .started = true};
        now_[0] = {compose(place_, root_)};
        for (std::size_t i = 1; i < rig_.bodies().size(); ++i) {
            const RigBody& body = rig_.bodies()[i];
            last_target(i) = target_of(body);
            const Transform pivot = compose(now_[body.parent].pose, body.parent_frame);
            now_[i] = {compose(Transform{pivot.position, compose(pivot.rotation, last_target(i))},
                               inverse(body.frame))};
        }
        for (std::size_t i = 0; i < rig_.bodies().size(); ++i) bodies_.place(i, now_[i]);
    }

    bool has_jumped() const {
        return length(Vector3f(place_.position - follow_.place.position)) > rig_.follow().snap_distance ||
               length(turn_rate(follow_.place.rotation, place_.rotation, 1)) > sharpest_turn;
    }

    /// Moves the last tick to just behind the new place, as if the character had been going there all along.
    /// Unless told, a weakened ragdoll stays: its character may well be jumping to where it lies.
    void teleport() {
        const Transform expected{
            follow_.place.position + follow_.velocity * seconds_,
            compose(from_rotation_vector(follow_.angular_velocity * seconds_), follow_.place.rotation)};
        const Quaternionf turn = normalized(compose(place_.rotation, inverse(expected.rotation)));
        const auto moved = [&](const Transform& pose) -> Transform {
            return {place_.position + rotate(turn, pose.position - expected.position),
                    normalized(compose(turn, pose.rotation))};
        };
        follow_.place = moved(follow_.place);
        follow_.velocity = rotate(turn, follow_.velocity);
        follow_.angular_velocity = rotate(turn, follow_.angular_velocity);
        if (!input_.teleported && follow_.strength < 1) return;
        for (std::size_t i = 0; i < rig_.bodies().size(); ++i) {
            now_[i] = {moved(now_[i].pose), rotate(turn, now_[i].velocity),
                       rotate(turn, now_[i].angular_velocity)};
            bodies_.place(i, now_[i]);
        }
    }

    /// Gives each body the change in velocity of the point of model space where it is.
    void carry() {
        const Vector3f velocity = (place_.position - follow_.place.position) / seconds_;
        const Vector3f spin = turn_rate(follow_.place.rotation, place_.rotation, seconds_);
        const Quaternionf ahead = from_rotation_vector(spin * seconds_);
        const Quaternionf behind = from_rotation_vector(follow_.angular_velocity * -seconds_);
        const float share = rig_.follow().carry * follow_.strength;
        for (std::size_t i = 0; i < rig_.bodies().size() && share > 0; ++i) {
            const Vector3f arm = now_[i].pose.position - follow_.place.position;
            const Vector3f swing = (rotate(ahead, arm) - arm * 2 + rotate(behind, arm)) / seconds_;
            bodies_.add_velocity(i, (velocity - follow_.velocity + swing) * share,
                                 (spin - follow_.angular_velocity) * share);
        }
        follow_.velocity = velocity;
        follow_.angular_velocity = spin;
    }

    void pin_root() {
        const Transform from = compose(follow_.place, follow_.root);
        const Transform to = compose(place_, root_);
        Pin pin{.target = {to, (to.position - from.position) / seconds_,
                           turn_rate(from.rotation, to.rotation, seconds_)},
                .pull = weakened(rig_.root_pull(), follow_.strength),
                .turn = weakened(rig_.bodies()[0].drive, follow_.strength)};
        if (pin.pull.stiffness > 0) {
            // A damped spring closes a gap in about this time, so a short lead bounds its speed.
            const float lead = fastest_return * (pin.pull.damping / pin.pull.stiffness + seconds_);
            pin.target.pose.position +=
                move_towards(now_[0].pose.position, from.position, lead) - from.position;
        }
        bodies_.set_pin(0, pin);
    }

    void drive_joint(std::size_t index) {
        const RigBody& body = rig_.bodies()[index];
        const Quaternionf target = target_of(body);
        Spring spring = weakened(body.drive, follow_.strength);
        spring.damping = std::max(spring.damping, body.drive.damping * limp_damping);
        spring.limit = std::max(spring.limit, body.drive.limit * limp_torque);
        // The damping that is only friction must not drag the joint along with the animation.
        const float share = std::min(1.0F, follow_.strength / limp_damping);
        bodies_.set_drive(index, {target, turn_rate(last_target(index), target, seconds_) * share, spring});
        last_target(index) = target;
    }

    const Rig& rig_;
    const RagdollInput& input_;
    float seconds_;
    State state_;
    FollowState& follow_;
    RagdollBodies& bodies_;
    Transform place_;
    Transform root_;  ///< The animated root body, in model space.
    std::array<BodyState, Rig::capacity> now_;
};

}  // namespace

RagdollOutcome drive_ragdoll(const Rig& rig, const RagdollInput& input, float seconds, State state,
                             RagdollBodies& bodies) {
    assert(state.size() >= rig.layout().size());
    if (!is_usable(rig, input, seconds)) return RagdollOutcome::refused;
    return RagdollTick(rig, input, seconds, state, bodies).run();
}

float ragdoll_strength(ConstState state) {
    return state_at<FollowState>(state, 0).strength;
}

void draw_ragdoll(DebugDraw& draw, const Rig& rig, const RagdollBodies& bodies, Colour colour) {
    for (std::size_t i = 0; i < rig.bodies().size(); ++i) {
        const RigBody& body = rig.bodies()[i];
        const Transform pose = bodies.body(i).pose;
        const Vector3f end = Vector3f::UnitY() * body.half_length;
        draw_capsule(draw, transform_point(pose, -end), transform_point(pose, end), body.radius, colour);
    }
}

}  // namespace lope
