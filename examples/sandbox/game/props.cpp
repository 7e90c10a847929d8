#include "game/props.hpp"

#include <algorithm>
#include <cmath>

namespace lope::sandbox {
namespace {

constexpr float heaviest_carried = 12;  // kg
/// m from the chest to the middle of a crate.
constexpr float carrying_reach = 1.5F;

Vector3f chest_of(const ControllerState& body) {
    return body.position + 0.68F * body.height * up_direction(body);
}

bool is_crate(const Prop& prop) {
    return prop.mass > 0 && prop.solid;
}

}  // namespace

Props::Props(Level& level, Physics* physics) : level_(level), physics_(physics) {
    for (const Prop& prop : level.props) {
        state_.from.push_back(prop.home);
        state_.bodies.push_back({prop.home});
    }
}

void Props::begin_tick(Tick tick, float dt, bool lifted) {
    state_.seconds += dt;
    for (std::size_t index = 0; index < level_.props.size(); ++index) {
        const Prop& prop = level_.props[index];
        Transform& pose = state_.bodies[index].pose;
        state_.from[index] = pose;
        if (prop.path) {
            pose = prop.path(state_.seconds);
            if (physics_) physics_->move_prop(index, pose);
        }
        if (!prop.solid) continue;

        const Transform& known = level_.world.find(prop.id)->pose;
        if (lifted && state_.carried == index) {
            level_.world.place(prop.id,
                               {{prop.home.position.x(), level_.lowest - 100, prop.home.position.z()}});
        } else if (length(Vector3f(pose.position - known.position)) > 2) {
            level_.world.place(prop.id, pose);
        } else if (pose.position != known.position || pose.rotation.coeffs() != known.rotation.coeffs()) {
            level_.world.move(prop.id, pose, tick);
        }
    }
}

void Props::lift_carried(const ControllerState& carrier, float dt) {
    if (!state_.carried) return;
    BodyState body = state_.bodies[*state_.carried];
    const Transform goal = carrying_place(carrier, level_.props[*state_.carried].size);
    const Vector3f gap = goal.position - body.pose.position;
    // By velocity, so that walls still stop it.
    const float rate = (1 - decay(0.04F, dt)) / dt;
    body.velocity = carrier.velocity + rate * (gap - dt * carrier.velocity) + Vector3f(0, 9.81F * dt, 0);
    body.angular_velocity = rate * to_rotation_vector(compose(goal.rotation, inverse(body.pose.rotation)));
    physics_->place_prop(*state_.carried, body);
}

void Props::aim_at(const ControllerState& target, bool down, float dt) {
    if (!physics_ || !level_.cannon) return;
    const Cannon& cannon = *level_.cannon;
    state_.reload -= dt;
    if (down || !target.triggers.contains(cannon.trigger))
        state_.reload = std::max(state_.reload, cannon.period / 2.0);
    if (state_.reload > 0) return;
    state_.reload = cannon.period;

    const ColliderId ball = cannon.balls[state_.shots++ % cannon.balls.size()];
    const auto index = std::ranges::find(level_.props, ball, &Prop::id) - level_.props.begin();
    const Vector3f way = chest_of(target) - cannon.muzzle;
    const float flight = std::max(length(way) / cannon.speed, 0.05F);
    const Vector3f velocity = way / flight + target.velocity + Vector3f(0, 9.81F * flight / 2, 0);
    place(static_cast<std::size_t>(index), {{cannon.muzzle}, velocity});
}

void Props::set_crates_meet_ragdoll(bool meet) {
    for (std::size_t index = 0; physics_ && index < level_.props.size(); ++index) {
        if (is_crate(level_.props[index])) physics_->set_meets_ragdoll(index, meet);
    }
}

void Props::end_tick() {
    for (std::size_t index = 0; physics_ && index < level_.props.size(); ++index) {
        const Prop& prop = level_.props[index];
        if (prop.mass == 0) continue;
        state_.bodies[index] = physics_->prop(index);
        if (state_.bodies[index].pose.position.y() < level_.lowest - 20) place(index, {prop.home});
    }
}

void Props::toggle_carry(const ControllerState& carrier) {
    if (std::exchange(state_.carried, std::nullopt).has_value() || physics_ == nullptr) return;
    const Vector3f ahead = rotate(body_rotation(carrier), Vector3f::UnitZ());
    float nearest = carrying_reach;
    for (std::size_t index = 0; index < level_.props.size(); ++index) {
        const Prop& prop = level_.props[index];
        const Vector3f way = state_.bodies[index].pose.position - chest_of(carrier);
        if (is_crate(prop) && prop.mass <= heaviest_carried && dot(way, ahead) > 0 && length(way) < nearest) {
            nearest = length(way);
            state_.carried = index;
        }
    }
}

void Props::drop_if_far(const ControllerState& carrier) {
    if (!state_.carried) return;
    const Transform goal = carrying_place(carrier, level_.props[*state_.carried].size);
    if (length(Vector3f(goal.position - state_.bodies[*state_.carried].pose.position)) > carrying_reach)
        drop();
}

void Props::tidy() {
    drop();
    state_.shots = 0;
    state_.reload = 0;
    for (std::size_t index = 0; physics_ && index < level_.props.size(); ++index) {
        if (level_.props[index].mass > 0) place(index, {level_.props[index].home});
    }
}

void Props::restore(const PropsState& state) {
    state_ = state;
    for (std::size_t index = 0; physics_ && index < level_.props.size(); ++index) {
        physics_->place_prop(index, state.bodies[index]);
    }
}

Transform Props::pose(std::size_t index, float fraction) const {
    const Transform& from = state_.from[index];
    const Transform& to = state_.bodies[index].pose;
    return {from.position + fraction * (to.position - from.position),
            nlerp(from.rotation, to.rotation, fraction)};
}

void Props::place(std::size_t index, const BodyState& body) {
    state_.from[index] = body.pose;
    state_.bodies[index] = body;
    physics_->place_prop(index, body);
}

Transform carrying_place(const ControllerState& carrier, const Vector3f& size) {
    const Quaternionf facing = body_rotation(carrier);
    const Vector3f offset(0, 0.62F * carrier.height, 0.75F * carrier.radius + size.z() / 2);
    return {carrier.position + rotate(facing, offset), facing};
}

std::array<Vector3f, 2> handles(const Transform& box, const Vector3f& size, const Vector3f& left) {
    const Vector3f local = rotate(inverse(box.rotation), left);
    Eigen::Index axis = 0;
    local.cwiseAbs().maxCoeff(&axis);
    const Vector3f side = std::copysign(size[axis] / 2, local[axis]) * Vector3f::Unit(axis);
    return {transform_point(box, side), transform_point(box, -side)};
}

}  // namespace lope::sandbox
