#include "animation/definition.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

// Inertialisation. At a jump, each joint's offset from the new pose to what would have been shown is taken,
// with its rate, and a cubic brings both to zero. Only poses are needed: the new one's rate is known a frame
// later.
namespace lope {
namespace {

/// From one JointTransform to another, or the rate of that. The turn is in the parent's space.
struct JointOffset {
    Vector3f turn = Vector3f::Zero();
    Vector3f position = Vector3f::Zero();
    Vector3f scale = Vector3f::Zero();

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(JointOffset, turn), LOPE_FIELD(JointOffset, position),
                                         LOPE_FIELD(JointOffset, scale)};
        static constexpr auto table = make_table<JointOffset>(list);
        return table;
    }
};

struct ShownJoint {
    Quaternionf rotation = Quaternionf::Identity();
    Vector3f position = Vector3f::Zero();
    Vector3f scale = Vector3f::Ones();

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(ShownJoint, rotation), LOPE_FIELD(ShownJoint, position),
                                         LOPE_FIELD(ShownJoint, scale)};
        static constexpr auto table = make_table<ShownJoint>(list);
        return table;
    }
};

struct JointInertia {
    ShownJoint last;
    ShownJoint before_last;
    JointOffset offset;
    JointOffset rate;

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(JointInertia, last),
                                         LOPE_FIELD(JointInertia, before_last),
                                         LOPE_FIELD(JointInertia, offset), LOPE_FIELD(JointInertia, rate)};
        static constexpr auto table = make_table<JointInertia>(list);
        return table;
    }
};

struct InertiaHead {
    float elapsed = 0;
    float duration = 0;
    /// Between the last two poses. Zero unless there have been two since the last cut.
    float last_dt = 0;
    std::uint32_t jumps = 0;
    std::uint32_t cuts = 0;
    bool has_pose = false;
    bool needs_rates = false;

    /// How many of the last frame's length fit in `dt`, up to a few.
    float frames_in(float dt) const { return last_dt > 0 ? std::min(dt / last_dt, 4.0F) : 0.0F; }
    float progress() const { return elapsed < duration ? elapsed / duration : 1.0F; }

    static const FieldTable& fields() {
        static constexpr Field list[] = {LOPE_FIELD(InertiaHead, elapsed, .unit = "s"),
                                         LOPE_FIELD(InertiaHead, duration, .unit = "s"),
                                         LOPE_FIELD(InertiaHead, last_dt, .unit = "s"),
                                         LOPE_FIELD(InertiaHead, jumps),
                                         LOPE_FIELD(InertiaHead, cuts),
                                         LOPE_FIELD(InertiaHead, has_pose),
                                         LOPE_FIELD(InertiaHead, needs_rates)};
        static constexpr auto table = make_table<InertiaHead>(list);
        return table;
    }
};

JointOffset offset_between(const ShownJoint& from, const ShownJoint& to) {
    return {to_rotation_vector(compose(to.rotation, inverse(from.rotation))), to.position - from.position,
            to.scale - from.scale};
}

JointOffset combined(const JointOffset& a, float of_a, const JointOffset& b = {}, float of_b = 0) {
    return {a.turn * of_a + b.turn * of_b, a.position * of_a + b.position * of_b,
            a.scale * of_a + b.scale * of_b};
}

ShownJoint shifted(const ShownJoint& joint, const JointOffset& offset) {
    return {normalized(compose(from_rotation_vector(offset.turn), joint.rotation)),
            joint.position + offset.position, joint.scale + offset.scale};
}

/// From the new pose to where the joint would be if it had gone on as it was going.
JointOffset coasting_offset(const JointInertia& joint, const ShownJoint& pose, float frames) {
    return offset_between(
        pose, shifted(joint.last, combined(offset_between(joint.before_last, joint.last), frames)));
}

JointOffset offset_rate(const JointInertia& joint, const ShownJoint& pose, float frames, float dt) {
    JointOffset coasting = coasting_offset(joint, pose, frames);
    // An offset of about half a turn may have come out the other way round.
    const float angle = length(coasting.turn);
    if (length_squared(coasting.turn - joint.offset.turn) > pi * pi && angle > 0)
        coasting.turn *= 1 - 2 * pi / angle;
    return combined(coasting, 1 / dt, joint.offset, -1 / dt);
}

std::uint32_t count_cuts(const MachineDefinition& definition, ConstState state) {
    std::uint32_t cuts = 0;
    for (const BoundLayer& layer : definition.layers) cuts += layer.head(state).cuts;
    return cuts;
}

}  // namespace

StateLayout make_inertia_layout(std::size_t joint_count) {
    StateLayout layout;
    layout.add("inertia", InertiaHead::fields());
    layout.add("joints", JointInertia::fields(), static_cast<std::uint32_t>(joint_count));
    return layout;
}

const StateLayout& StateMachine::inertia_layout() const {
    return definition_->inertia_layout;
}

void StateMachine::inertialise(State inertia, const Moment& moment, float dt,
                               std::span<JointTransform> local) const {
    assert(inertia.size() >= inertia_layout().size() && local.size() >= joint_count());
    if (joint_count() == 0) return;
    auto& head = state_at<InertiaHead>(inertia, 0);
    const std::span joints(&state_at<JointInertia>(inertia, inertia_layout().sections()[1].offset),
                           joint_count());
    const ConstState shown = moment.fraction < 1 ? moment.previous : moment.state;
    const auto& machine = state_at<MachineHead>(shown, definition_->head_at);
    const std::uint32_t cuts = count_cuts(*definition_, shown);

    // A pose that is shown again, as in a pause, says nothing of rates.
    const bool moves = dt > 1e-6F && std::isfinite(dt);
    if (!moves) dt = 0;
    const float frames = head.frames_in(dt);
    const bool jumped = head.has_pose && machine.jumps != head.jumps;
    // Nor does a plain cut. Taken for a velocity, it would fling the joints far past both poses.
    const bool starts_afresh = !head.has_pose || (!jumped && cuts != head.cuts);
    if (starts_afresh) head.needs_rates = false;
    const bool finds_rates = !jumped && head.needs_rates && moves;
    head.elapsed = jumped ? 0.0F : std::min(head.elapsed + dt, head.duration);
    if (jumped) head.duration = machine.jump_duration;

    const float t = head.progress();
    const float of_offset = (1 - t) * (1 - t) * (1 + 2 * t);
    const float of_rate = (1 - t) * (1 - t) * head.elapsed;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        JointInertia& joint = joints[i];
        ShownJoint pose{local[i].rotation, local[i].position, local[i].scale};
        if (jumped) {
            joint.offset = coasting_offset(joint, pose, frames);
            joint.rate = {};
        }
        if (finds_rates) joint.rate = offset_rate(joint, pose, frames, dt);
        if (t < 1) {
            pose = shifted(pose, combined(joint.offset, of_offset, joint.rate, of_rate));
            local[i] = {pose.rotation, pose.position, pose.scale};
        }
        if (!moves && !starts_afresh) continue;
        joint.before_last = joint.last;
        joint.last = pose;
    }
    head.needs_rates = jumped || (head.needs_rates && !moves);
    if (moves) head.last_dt = dt;
    if (starts_afresh) head.last_dt = 0;
    head.cuts = cuts;
    head.jumps = machine.jumps;
    head.has_pose = true;
}

}  // namespace lope
