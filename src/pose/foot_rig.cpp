#include "pose/foot_rig.hpp"

#include "pose/ancestry.hpp"

#include <fmt/format.h>

#include <vector>

namespace lope {
namespace {

std::size_t first_child_or_self(const Skeleton& skeleton, std::size_t parent) {
    for (std::size_t joint = parent + 1; joint < skeleton.size(); ++joint) {
        if (skeleton.joints()[joint].parent == static_cast<int>(parent)) return joint;
    }
    return parent;
}

/// The ball of the foot in model space. It is guessed if `toe` is not ahead of the ankle.
Vector3f find_ball(std::span<const JointTransform> model, const LegMeasures& leg, std::size_t toe) {
    const Vector3f below = flatten(model[leg.chain.end].position, Vector3f::UnitY());
    if (model[toe].position.z() - below.z() > 0.02F * leg.length) return model[toe].position;
    return below + Vector3f::UnitZ() * (0.16F * leg.length);
}

Result<LegMeasures> measure_leg(const Skeleton& skeleton, std::span<const JointTransform> model,
                                const LegNames& names) {
    Errors errors;
    std::optional<std::size_t> above;
    const auto find = [&](const char* role, const std::string& name) {
        const std::optional<std::size_t> joint = skeleton.find(name);
        if (!joint) {
            errors.push_back({"", role, fmt::format("the skeleton has no joint \"{}\"", name)});
        } else if (above && (joint == above || !carries(skeleton, *above, *joint))) {
            errors.push_back(
                {"", role,
                 fmt::format(R"("{}" is not a descendant of "{}")", name, skeleton.joints()[*above].name)});
        }
        above = joint;
        return joint.value_or(0);
    };
    LegMeasures leg{{find("hip", names.hip), find("knee", names.knee), find("ankle", names.ankle)}};
    const std::size_t toe =
        names.toe.empty() ? first_child_or_self(skeleton, leg.chain.end) : find("toe", names.toe);
    if (!errors.empty()) return errors;

    const JointTransform& knee = model[leg.chain.middle];
    const JointTransform& ankle = model[leg.chain.end];
    const float thigh = length(Vector3f(knee.position - model[leg.chain.root].position));
    const float shin = length(Vector3f(ankle.position - knee.position));
    if (!(thigh > 1e-4F && shin > 1e-4F)) return Error{"", "knee", "the thigh or the shin has no length"};
    leg.length = thigh + shin;

    const Vector3f ball = find_ball(model, leg, toe);
    const Vector3f forward = flatten(ball - ankle.position, Vector3f::UnitY());
    const Vector3f side = normalized(cross(Vector3f::UnitY(), forward));
    const Quaternionf to_ankle = inverse(ankle.rotation);
    // Skeletons mark neither the heel nor the tips of the toes. Each is about this share of the instep.
    constexpr float overhang = 0.43F;
    leg.heel = rotate(to_ankle, -overhang * forward - Vector3f::UnitY() * ankle.position.y());
    leg.ball = rotate(to_ankle, ball - ankle.position);
    leg.side = rotate(to_ankle, side);
    leg.ball_height = ball.y();
    leg.toe_length = overhang * length(forward);
    // A knee that is clearly bent shows its own axis. A straight one bends over the toes.
    const Vector3f bend =
        cross(knee.position - model[leg.chain.root].position, ankle.position - knee.position);
    const bool bent = dot(bend, side) > 0.25F * thigh * shin;
    leg.chain.hinge = rotate(inverse(knee.rotation), bent ? normalized(bend) : side);
    return leg;
}

}  // namespace

const FieldTable& LegNames::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(LegNames, hip, .help = "The joint at the top of the thigh"),
        LOPE_FIELD(LegNames, knee, .help = "The joint at the top of the shin"),
        LOPE_FIELD(LegNames, ankle, .help = "The joint at the top of the foot"),
        LOPE_FIELD(LegNames, toe,
                   .help = "The joint at the ball of the foot. By default, the ankle's first child"),
        LOPE_FIELD(LegNames, contact, .help = "The clips' curve that is 1 while the foot is planted"),
    };
    static constexpr auto table = make_table<LegNames>(list);
    return table;
}

const FieldTable& FootSettings::fields() {
    using S = FootSettings;
    static constexpr Field list[] = {
        LOPE_FIELD(S, left, .help = "The left leg"),
        LOPE_FIELD(S, right, .help = "The right leg"),
        LOPE_FIELD(S, max_step, .unit = "m", .min = 0.001F, .max = 100,
                   .help = "How far above and below the model's origin a foot looks for ground"),
        LOPE_FIELD(S, max_tilt, .unit = "rad", .min = 0, .max = 60 * degree,
                   .help = "The most that a sole tilts. On steeper ground it stands on its toes or its "
                           "heel"),
        LOPE_FIELD(S, max_pelvis_drop, .unit = "m", .min = 0, .max = 100,
                   .help = "The most that the pelvis sinks to let a foot reach"),
        LOPE_FIELD(S, foot_half_life, .unit = "s", .min = 0, .max = 10,
                   .help = "How quickly a foot takes a new height and tilt"),
        LOPE_FIELD(S, pelvis_half_life, .unit = "s", .min = 0, .max = 10,
                   .help = "How quickly the pelvis takes a new height"),
        LOPE_FIELD(S, lock, .help = "Whether planted feet are held still"),
        LOPE_FIELD(S, max_lock_distance, .unit = "m", .min = 0, .max = 100,
                   .help = "Further than this from its animated place, a locked foot is dragged"),
        LOPE_FIELD(S, max_lock_twist, .unit = "rad", .min = 0, .max = pi,
                   .help = "Turned further than this, a locked foot pivots"),
        LOPE_FIELD(S, release_time, .unit = "s", .min = 0.001F, .max = 10,
                   .help = "How long a foot takes to rejoin the animation"),
        LOPE_FIELD(S, contact_height, .unit = "m", .min = 0, .max = 100,
                   .help = "Without a curve, how low a planted foot is"),
        LOPE_FIELD(S, contact_speed, .unit = "m/s", .min = 0, .max = 1000,
                   .help = "Without a curve, how slow a planted foot is"),
        LOPE_FIELD(S, clearance, .unit = "m", .min = 0, .max = 100,
                   .help = "Above zero, how high a foot that is not locked is carried"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

Result<FootRig> FootRig::create(const Skeleton& skeleton, std::span<const JointTransform> reference_pose,
                                const FootSettings& settings) {
    if (reference_pose.size() != skeleton.size()) {
        return Error{
            "", "reference_pose",
            fmt::format("has {} joints, but the skeleton has {}", reference_pose.size(), skeleton.size())};
    }
    std::vector<JointTransform> model(skeleton.size());
    local_to_model(skeleton, reference_pose, model);
    const Result<LegMeasures> left = measure_leg(skeleton, model, settings.left);
    const Result<LegMeasures> right = measure_leg(skeleton, model, settings.right);
    Errors errors = check_fields(FootSettings::fields(), &settings);
    for (const Errors& more : {located(left.errors(), "", "left"), located(right.errors(), "", "right")}) {
        errors.insert(errors.end(), more.begin(), more.end());
    }
    if (!errors.empty()) return errors;

    int pelvis = static_cast<int>(left->chain.root);
    while (pelvis != Joint::no_parent &&
           !carries(skeleton, static_cast<std::size_t>(pelvis), right->chain.root)) {
        pelvis = skeleton.joints()[static_cast<std::size_t>(pelvis)].parent;
    }
    if (pelvis == Joint::no_parent || pelvis == static_cast<int>(left->chain.root) ||
        pelvis == static_cast<int>(right->chain.root)) {
        return Error{"", "right.hip", "the two legs must hang side by side from one joint"};
    }
    FootRig rig;
    rig.definition_ = std::make_shared<const Definition>(
        Definition{skeleton, settings, {*left, *right}, static_cast<std::size_t>(pelvis)});
    return rig;
}

const FootSettings& FootRig::settings() const {
    return definition_->settings;
}

std::size_t FootRig::joint_count() const {
    return definition_->skeleton.size();
}

}  // namespace lope
