#include "pose/foot_rig.hpp"

#include <algorithm>
#include <cmath>

// All the work is in model space, where up is +Y. What must stay put in the world is stored in the space of
// the body that the foot is on, so moving ground and a shifted origin need nothing more.
namespace lope {
namespace {

/// s. How far ahead a swinging foot looks, so that it is up before it meets a stair.
constexpr float foot_foresight = 0.07F;
/// The least upward part of a normal that a foot stands on: 60 degrees.
constexpr float foothold_steepest = 0.5F;
/// s. A foot that has rested this long away from its animated place steps back to it.
constexpr float foot_patience = 0.12F;
/// The share of a leg's length by which a sole may be animated below the floor, and be left there.
constexpr float foot_give = 0.003F;
/// s in which a foot rises to its clearance, or comes down from it.
constexpr float clearance_time = 0.06F;

Vector3f level_part(const Vector3f& vector) {
    return {vector.x(), 0, vector.z()};
}

Vector3f upwards(float height) {
    return {0, height, 0};
}

/// How much a plane rises along a level move.
float rise_along(const Vector3f& normal, const Vector3f& move) {
    return -(normal.x() * move.x() + normal.z() * move.z()) / std::max(normal.y(), foothold_steepest);
}

Vector3f limit_tilt(const Vector3f& normal, float most) {
    if (normal.y() >= cos(most)) return normal;
    return normalized(level_part(normal)) * sin(most) + upwards(cos(most));
}

/// What is left of a lock's offset, as its release goes from 0 to 1.
float left_of_release(float release) {
    return (1 - release) * (1 - release) * (1 + 2 * release);
}

/// One foot, in one call.
class FootSolver {
public:
    FootSolver(const Skeleton& skeleton, std::span<const JointTransform> local, const LegMeasures& leg,
               const FootSettings& settings, const FeetInput& input, FootState& state)
        : leg_(leg),
          settings_(settings),
          input_(input),
          state_(state),
          hip_(joint_to_model(skeleton, local, leg.chain.root).position),
          ankle_(joint_to_model(skeleton, local, leg.chain.end)),
          heel_(ankle_.position + rotate(ankle_.rotation, leg.heel)),
          ball_(ankle_.position + rotate(ankle_.rotation, leg.ball)),
          heading_(
              normalized(cross(rotate(ankle_.rotation, leg.side), Vector3f::UnitY()), Vector3f::UnitZ())),
          lift_(std::min(heel_.y(), ball_.y() - leg.ball_height)) {}

    bool is_finite_pose() const { return is_finite(hip_) && is_finite(ball_) && is_finite(heel_); }

    void update(const std::optional<float>& contact, bool started, bool may_step) {
        const float last_ball = started ? state_.ball.y() + state_.raised : ball_.y();
        if (started) recall();
        sense(contact, started, may_step);
        if (state_.locked && state_.contact) hold();
        if (state_.locked && (!state_.contact || !body_ || (may_step && restless()) || must_step())) {
            state_.locked = false;
            state_.stepping = state_.contact && body_.has_value();
            state_.release = 0;
        }
        if (!state_.locked) let_go();
        follow_ground(started);
        const bool arrives = !state_.stepping || state_.release >= 1;
        const bool locks = settings_.lock && !state_.locked && state_.contact && state_.on_ground && arrives;
        if (locks) state_.locked = true;
        keep_clear(last_ball);
        remember(locks);
    }

    float ground_height() const {
        return state_.height + rise_along(state_.tilt, hip_ - ball_ - state_.slip);
    }

    /// The highest that the pelvis can be raised with the ankle in reach.
    float pelvis_limit() const {
        const float reach = std::max(length(Vector3f(ankle_.position - hip_)), 0.975F * leg_.length);
        const auto limit = [&](const Vector3f& ankle) {
            const float across = length_squared(level_part(ankle - hip_));
            return ankle.y() - hip_.y() + std::sqrt(std::max(reach * reach - across, 0.0F));
        };
        // A lock may pull the body down only a little: it is better that the foot comes up.
        const Vector3f ankle = placed(ankle_.position);
        return std::max(limit(ankle), limit(ankle - state_.slip) - 0.08F * leg_.length);
    }

    TwoBoneGoal goal(float weight) const {
        const Quaternionf rotation = compose(turn(), ankle_.rotation);
        return {ankle_.position + (placed(ankle_.position) - ankle_.position) * weight,
                nlerp(ankle_.rotation, rotation, weight)};
    }

private:
    Quaternionf turn() const {
        return compose(rotation_between(Vector3f::UnitY(), state_.tilt),
                       axis_angle(Vector3f::UnitY(), state_.twist));
    }

    /// Where a point of the animated foot goes. The foot turns about the sole under its ball.
    Vector3f placed(const Vector3f& point) const {
        const Vector3f pivot = level_part(ball_) + upwards(lift_);
        return pivot + state_.slip + upwards(state_.height + step_lift_ + state_.raised) +
               rotate(turn(), point - pivot);
    }

    /// Finds where the body that the foot was on is now, in model space.
    void recall() {
        if (!state_.on_ground || !input_.grounded) return;
        const float range = leg_.length + settings_.max_lock_distance + settings_.max_step;
        const std::optional<Transform> pose = collider_pose(state_.collider, range);
        if (!pose) return;
        const Transform body = in_model(*pose);
        // Any further, and the character or the body was teleported.
        if (!(length(Vector3f(transform_point(body, state_.ground) - ball_)) < range)) return;
        body_ = body;
        if (state_.collider == input_.belt)
            state_.anchor += rotate(inverse(pose->rotation), input_.belt_velocity * input_.dt);
        state_.tilt = limit_tilt(rotate(body.rotation, state_.normal), settings_.max_tilt);
    }

    std::optional<Transform> collider_pose(std::uint32_t collider, float range) const {
        if (!input_.ground) return Transform{};
        return input_.ground->collider_pose(collider, transform_point(input_.place, ball_), range);
    }

    Transform in_model(const Transform& world) const {
        const Quaternionf back = inverse(input_.place.rotation);
        return {rotate(back, world.position - input_.place.position), compose(back, world.rotation)};
    }

    /// Measures how the animation moves the foot, and decides whether it is planted.
    void sense(const std::optional<float>& contact, bool started, bool may_step) {
        const bool timed = started && input_.dt > 0;
        const Vector3f travel = level_part(rotate(inverse(input_.place.rotation), input_.velocity));
        const auto velocity = [&](const Vector3f& now, const Vector3f& before) {
            return timed ? Vector3f(level_part(now - before) / input_.dt) : Vector3f(-travel);
        };
        const Vector3f stride = velocity(ball_, state_.ball);
        velocity_ = stride + travel;
        const float speed =
            std::min(length(velocity_), length(Vector3f(velocity(heel_, state_.heel) + travel)));
        state_.rest = length(stride) < 0.1F * leg_.length ? state_.rest + input_.dt : 0;
        state_.heel = heel_;
        state_.ball = ball_;

        const float slack = state_.contact ? 4.0F / 3 : 1.0F;
        // Capture's stance feet drift more at speed, but only a swinging one keeps up with the body.
        const float fastest = std::max(settings_.contact_speed, keeps_clear() ? 0.5F * length(travel) : 0.0F);
        // While the game is paused there is no speed to measure.
        const bool slow = started && !timed ? state_.contact : speed < slack * fastest;
        const bool planted = slow && lift_ < slack * settings_.contact_height;
        bool down = contact ? *contact > 0.5F : planted;
        if (keeps_clear()) {
            const bool could_stand = started && !timed ? state_.contact : speed < 3 * fastest;
            // Just after a jump between clips, the curve speaks of a pose that is not showing yet.
            const bool lands = could_stand && lift_ < 2 * settings_.clearance;
            // The only foot that is down bears the body until it really leaves, or both would hover.
            const bool bears =
                state_.locked && !may_step && could_stand && lift_ < 1.5F * settings_.clearance;
            down = planted || bears || (down && (state_.contact || lands));
        }
        state_.contact = input_.grounded && down;
    }

    /// Sets the slip and the twist that keep the foot where it was locked.
    void hold() {
        if (!body_) return;
        const Vector3f held = rotate(body_->rotation, state_.heading);
        const float twist = atan2(cross(heading_, held).y(), dot(heading_, held));
        state_.twist = std::clamp(twist, -settings_.max_lock_twist, settings_.max_lock_twist);
        state_.slip +=
            level_part(transform_point(*body_, state_.anchor) - placed(state_.on_heel ? heel_ : ball_));
        const float distance = length(state_.slip);
        const bool far = distance > settings_.max_lock_distance;
        if (far) state_.slip *= settings_.max_lock_distance / distance;
        dragged_ = far || state_.twist != twist;
    }

    bool restless() const {
        return state_.rest > foot_patience &&
               (length(state_.slip) > 0.07F * leg_.length || std::abs(state_.twist) > 25 * degree);
    }

    bool keeps_clear() const { return settings_.lock && settings_.clearance > 0; }
    bool must_step() const { return keeps_clear() && dragged_; }

    /// `last_ball` is how high the ball was shown.
    void keep_clear(float last_ball) {
        if (!keeps_clear()) {
            // A blend of a straight leg and a bent one is too long, and puts the foot through the floor.
            state_.raised = state_.on_ground ? std::max(-lift_ - foot_give * leg_.length, 0.0F) : 0.0F;
            return;
        }
        const float most = settings_.clearance / clearance_time * input_.dt;
        if (state_.locked || !state_.on_ground) {
            const float sunk = state_.on_ground ? leg_.ball_height - ball_.y() : 0.0F;
            state_.raised = std::max({state_.raised - most, sunk, 0.0F});
            return;
        }
        // A low swing keeps a third of its arc, so it meets the animation at 1.5 times the clearance.
        const float arc = std::max(ball_.y() - leg_.ball_height, -settings_.clearance / 2) / 3;
        const float wanted = std::min(leg_.ball_height + settings_.clearance + arc, last_ball + most);
        state_.raised = std::max(wanted - ball_.y(), 0.0F);
    }

    void let_go() {
        const float before = left_of_release(state_.release);
        state_.release = std::min(state_.release + input_.dt / settings_.release_time, 1.0F);
        const float kept = before > 0 ? left_of_release(state_.release) / before : 0;
        state_.slip *= kept;
        state_.twist *= kept;
        // A foot that the animation leaves on the ground is lifted over it, not scraped along it.
        if (state_.stepping) step_lift_ = 0.2F * leg_.length * state_.release * (1 - state_.release);
    }

    /// In model space.
    std::optional<Footing> probe(const Vector3f& at) const {
        if (!input_.grounded) return std::nullopt;
        if (!input_.ground) return Footing{level_part(at)};
        const Transform& place = input_.place;
        const std::optional<Footing> hit =
            input_.ground->probe(transform_point(place, level_part(at) + upwards(settings_.max_step)),
                                 rotate(place.rotation, upwards(-2 * settings_.max_step)));
        if (!hit || !is_finite(hit->point)) return std::nullopt;
        const Quaternionf back = inverse(place.rotation);
        const Vector3f normal = normalized(rotate(back, hit->normal));
        if (!(normal.y() > foothold_steepest)) return std::nullopt;
        return Footing{rotate(back, hit->point - place.position), normal, hit->collider};
    }

    /// The ground that holds the foot highest, as a plane through a point under its ball.
    std::optional<Footing> support(const Vector3f& ball) const {
        const Vector3f front = ball_ - upwards(leg_.ball_height);
        const Vector3f sole[] = {front + heading_ * leg_.toe_length, front, (front + heel_) / 2, heel_};
        std::optional<Footing> best;
        for (const Vector3f& point : sole) {
            std::optional<Footing> hit = probe(placed(point));
            if (!hit) continue;
            hit->normal = limit_tilt(hit->normal, settings_.max_tilt);
            // A part that the animation has raised needs that much less.
            const float height =
                hit->point.y() + rise_along(hit->normal, ball - hit->point) - (point.y() - lift_);
            hit->point = level_part(ball) + upwards(height);
            if (!best || height > best->point.y()) best = hit;
        }
        return best;
    }

    /// How high the foot should be for what it is about to swing over.
    float height_ahead(const Vector3f& ball, float height) const {
        if (state_.contact) return height;
        const Vector3f move = move_towards(Vector3f::Zero(), velocity_ * foot_foresight, 0.3F * leg_.length);
        const std::optional<Footing> hit = probe(ball + heading_ * leg_.toe_length + move);
        return hit ? std::max(height, hit->point.y() + rise_along(hit->normal, ball - hit->point)) : height;
    }

    void follow_ground(bool started) {
        const Vector3f ball = level_part(ball_) + state_.slip;
        const std::optional<Footing> footing = support(ball);
        const float wanted = footing ? height_ahead(ball, footing->point.y()) : 0;
        // Only a break in the ground is smoothed: a slope, or the body's own rise, is followed at once.
        float before = state_.height - state_.lag;
        if (body_) {
            const Vector3f ground = transform_point(*body_, state_.ground);
            before = ground.y() + rise_along(state_.tilt, ball - ground);
        }
        const float kept = started ? decay(settings_.foot_half_life, input_.dt) : 0;
        state_.lag = (state_.lag + before - wanted) * kept;
        if (footing) state_.lag = std::max(state_.lag, footing->point.y() - std::max(lift_, 0.0F) - wanted);
        if (std::abs(state_.lag) < 1e-5F) state_.lag = 0;
        state_.height = wanted + state_.lag;

        const Vector3f normal = footing ? footing->normal : Vector3f::UnitY();
        const Vector3f off = (state_.tilt - normal) * kept;
        state_.tilt = length_squared(off) > 1e-10F ? normalized(normal + off, normal) : normal;

        state_.on_ground = footing.has_value();
        if (!footing || (body_ && footing->collider == state_.collider)) return;
        const std::optional<Transform> pose =
            collider_pose(footing->collider, leg_.length + settings_.max_step);
        state_.on_ground = pose.has_value();
        state_.collider = footing->collider;
        body_ = in_model(pose.value_or(Transform{}));
        dragged_ = true;
    }

    void remember(bool newly_locked) {
        if (!state_.on_ground || !body_) return;
        const Transform to_body = inverse(*body_);
        state_.ground =
            transform_point(to_body, level_part(ball_) + state_.slip + upwards(state_.height - state_.lag));
        state_.normal = rotate(to_body.rotation, state_.tilt);
        // The foot rolls from its heel to its ball. An anchor is otherwise left alone, or rounding would
        // make it creep.
        const bool on_heel = heel_.y() < ball_.y() - leg_.ball_height - 0.003F * leg_.length;
        if (newly_locked || dragged_ || on_heel != state_.on_heel) {
            state_.anchor = transform_point(to_body, placed(on_heel ? heel_ : ball_));
        }
        if (newly_locked || dragged_) {
            state_.heading =
                rotate(to_body.rotation, rotate(axis_angle(Vector3f::UnitY(), state_.twist), heading_));
        }
        state_.on_heel = on_heel;
    }

    const LegMeasures& leg_;
    const FootSettings& settings_;
    const FeetInput& input_;
    FootState& state_;

    // As animated.
    Vector3f hip_;
    JointTransform ankle_;
    Vector3f heel_;
    Vector3f ball_;
    Vector3f heading_;
    float lift_;                            ///< Of the sole's lowest point.
    Vector3f velocity_ = Vector3f::Zero();  ///< Over the ground.

    std::optional<Transform> body_;
    float step_lift_ = 0;
    bool dragged_ = false;
};

bool is_usable(const FeetInput& input) {
    return is_finite(input.place.position) && is_finite(input.place.rotation) && is_finite(input.velocity) &&
           is_finite(input.belt_velocity) && std::isfinite(input.dt) && input.dt >= 0 &&
           std::isfinite(input.weight);
}

/// Rides at the feet's mean height, but no higher than lets both reach.
float pelvis_height(const std::array<FootSolver, 2>& feet, const FeetState& state,
                    const FootSettings& settings, float dt) {
    const std::array<float, 2> limits = {feet[0].pelvis_limit(), feet[1].pelvis_limit()};
    const float mean = (feet[0].ground_height() + feet[1].ground_height()) / 2;
    const float wanted = std::min({mean, limits[0], limits[1]});
    const float kept = state.started ? decay(settings.pelvis_half_life, dt) : 0;
    const float lag = (state.pelvis - wanted) * kept;
    float height = std::abs(lag) > 1e-5F ? wanted + lag : wanted;
    // A planted foot cannot wait for the smoothing, but even for one the body sinks no faster than this.
    constexpr float fastest = 3;
    for (std::size_t side = 0; side < 2; ++side) {
        if (state.feet[side].contact)
            height = std::min(height, std::max(limits[side], height - fastest * dt));
    }
    return std::max(height, -settings.max_pelvis_drop);
}

void raise_joint(const Skeleton& skeleton, std::size_t joint, float height, std::span<JointTransform> local) {
    Vector3f move = upwards(height);
    if (const int parent = skeleton.joints()[joint].parent; parent != Joint::no_parent) {
        const JointTransform outer = joint_to_model(skeleton, local, static_cast<std::size_t>(parent));
        move = rotate(inverse(outer.rotation), move).cwiseQuotient(outer.scale);
    }
    if (is_finite(move)) local[joint].position += move;
}

}  // namespace

bool FootRig::place(const FeetInput& input, FeetState& state, std::span<JointTransform> local) const {
    const Definition& self = *definition_;
    if (local.size() < self.skeleton.size() || !is_usable(input)) return false;
    std::array<FootSolver, 2> feet = {
        FootSolver(self.skeleton, local, self.legs[0], self.settings, input, state.feet[0]),
        FootSolver(self.skeleton, local, self.legs[1], self.settings, input, state.feet[1])};
    if (!feet[0].is_finite_pose() || !feet[1].is_finite_pose()) return false;

    for (std::size_t side = 0; side < 2; ++side) {
        const FootState& other = state.feet[1 - side];
        feet[side].update(input.contact[side], state.started, other.locked || !other.on_ground);
    }
    state.pelvis = pelvis_height(feet, state, self.settings, input.dt);
    state.started = true;

    const float weight = std::min(input.weight, 1.0F);
    if (weight <= 0) return true;
    raise_joint(self.skeleton, self.pelvis, state.pelvis * weight, local);
    for (std::size_t side = 0; side < 2; ++side) {
        // The knee goes half way round with a foot that is held in a twist.
        const TwoBoneChain& chain = self.legs[side].chain;
        const Quaternionf thigh = joint_to_model(self.skeleton, local, chain.root).rotation;
        const Vector3f up = rotate(inverse(thigh), Vector3f::UnitY());
        local[chain.root].rotation =
            compose(local[chain.root].rotation, axis_angle(up, state.feet[side].twist * weight / 2));
        solve_two_bone(self.skeleton, chain, feet[side].goal(weight), local);
    }
    return true;
}

}  // namespace lope
