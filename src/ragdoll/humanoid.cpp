#include <lope/ragdoll/humanoid.hpp>

#include "ragdoll/reference.hpp"
#include "ragdoll/roles.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope {
namespace {

/// One kind of body, for a person of 70 kg whose shoulders are 1.44 m up.
struct Anatomy {
    const char* name;
    float mass;    ///< kg
    float radius;  ///< m
    float torque;  ///< N·m
    JointLimits limits;
};

constexpr float typical_mass = 70;
constexpr float typical_min_inertia = 0.05F;
constexpr float typical_shoulder_height = 1.44F;

/// In degrees. X runs along the bone and Y to its front, so `sideways` is about Y and `forwards` about Z.
constexpr JointLimits ball_limits(float twist, float sideways, float forwards) {
    return {JointType::ball, -twist * degree, twist * degree, sideways * degree, forwards * degree};
}

constexpr JointLimits hinge_limits{JointType::hinge, -5 * degree, 150 * degree};

constexpr Anatomy pelvis_anatomy{"pelvis", 10.0F, 0.105F, 0, {}};
constexpr Anatomy abdomen_anatomy{"abdomen", 9.0F, 0.1F, 450, ball_limits(25, 25, 40)};
constexpr Anatomy chest_anatomy{"chest", 14.0F, 0.115F, 400, ball_limits(35, 25, 35)};
constexpr Anatomy head_anatomy{"head", 4.8F, 0.09F, 60, ball_limits(75, 40, 55)};
// The hand is half as heavy again as a real one, so that the body can land on it without crushing it into the
// floor.
constexpr Anatomy arm_anatomy[] = {{"upper_arm", 2.0F, 0.045F, 120, ball_limits(90, 110, 110)},
                                   {"forearm", 1.3F, 0.038F, 90, hinge_limits},
                                   {"hand", 0.8F, 0.04F, 25, ball_limits(90, 70, 70)}};
constexpr Anatomy leg_anatomy[] = {{"thigh", 7.6F, 0.07F, 350, ball_limits(50, 50, 75)},
                                   {"shin", 3.3F, 0.05F, 300, hinge_limits},
                                   {"foot", 1.1F, 0.04F, 200, ball_limits(35, 35, 55)}};

/// The axes with X along `x`, and Y as near to `y` as that allows.
Quaternionf axes_from(const Vector3f& x, const Vector3f& y) {
    const Quaternionf aim = rotation_between(Vector3f::UnitX(), normalized(x, Vector3f::UnitX()));
    const Vector3f wanted = rotate(inverse(aim), y);
    return compose(aim, axis_angle(Vector3f::UnitX(), atan2(wanted.z(), wanted.y())));
}

/// The axis about which a limb folds. One that is bent by under 30 degrees folds towards `fold`: a real elbow
/// or knee also angles sideways by up to 15 degrees, so a slight bend says little of its hinge.
Vector3f fold_axis(const Vector3f& upper, const Vector3f& lower, const Vector3f& fold) {
    const Vector3f usual = normalized(cross(upper, fold), Vector3f::UnitX());
    const Vector3f bend = cross(upper, lower);
    const bool clearly_bent = length(bend) > 0.5F && dot(bend, usual) > 0;
    return clearly_bent ? normalized(bend) : usual;
}

/// The gap between two capsules, to within a tenth of the first one's length.
float capsule_gap(const BodyDescription& a, const BodyDescription& b) {
    const Vector3f axis = b.to - b.from;
    float least = length(Vector3f(a.from - b.from));
    for (int i = 0; i <= 10; ++i) {
        const Vector3f point = a.from + (a.to - a.from) * (static_cast<float>(i) / 10) - b.from;
        const float along = std::clamp(dot(point, axis) / std::max(length_squared(axis), 1e-12F), 0.0F, 1.0F);
        least = std::min(least, length(Vector3f(point - axis * along)));
    }
    return least - a.radius - b.radius;
}

class HumanoidBuilder {
public:
    HumanoidBuilder(const Skeleton& skeleton, std::span<const JointTransform> model,
                    const HumanoidRoles& roles, const HumanoidSettings& settings)
        : skeleton_(skeleton), model_(model), roles_(roles), settings_(settings) {}

    Result<RigDescription> build() {
        if (std::string fault = stance_fault(); !fault.empty()) return Error{"", "reference pose", fault};
        size_ = between(roles_.arms).y() / typical_shoulder_height;
        add_trunk();
        add_arm("left_", roles_.arms[0], 1);
        add_arm("right_", roles_.arms[1], -1);
        add_leg("left_", roles_.legs[0], 1);
        add_leg("right_", roles_.legs[1], -1);
        float total = 0;
        for (const BodyDescription& body : rig_.bodies) total += body.mass;
        for (BodyDescription& body : rig_.bodies) body.mass *= settings_.mass / total;
        excuse_near_pairs();
        // A swinging hand brushes its thigh, and is too light to push past it.
        rig_.no_collision.push_back({"left_hand", "left_thigh"});
        rig_.no_collision.push_back({"right_hand", "right_thigh"});
        name_parts();
        rig_.max_joint_gap *= size_;
        return std::move(rig_);
    }

private:
    const Vector3f& at(std::size_t joint) const { return model_[joint].position; }

    /// Halfway between the shoulders, or the hips.
    Vector3f between(const std::array<LimbJoints, 2>& limbs) const {
        return (at(limbs[0][0]) + at(limbs[1][0])) / 2;
    }

    std::string stance_fault() const {
        const float shoulders = between(roles_.arms).y();
        const float ankle = std::min(at(roles_.legs[0][2]).y(), at(roles_.legs[1][2]).y());
        const Vector3f trunk = normalized(between(roles_.arms) - between(roles_.legs));
        const Vector3f leg = normalized(between(roles_.legs) - at(roles_.legs[0][2]));
        if (trunk.y() < 0.7F || leg.y() < 0.7F) return "it must stand upright, along +Y";
        if (normalized(at(roles_.legs[0][0]) - at(roles_.legs[1][0])).x() < 0.7F) {
            return "it must face +Z, with its left hip towards +X";
        }
        if (std::abs(ankle) > 0.25F * shoulders) {
            return fmt::format("it must stand on y = 0, but its ankles are at {:.3g}", ankle);
        }
        if (shoulders < 0.1F || shoulders > 30) {
            return fmt::format("its shoulders are {:.3g} m up; is it in metres?", shoulders);
        }
        return {};
    }

    /// A capsule whose tips are at `from` and `to`.
    BodyDescription& add(const std::string& side, const Anatomy& anatomy, std::size_t joint,
                         const Vector3f& from, const Vector3f& to) {
        const float radius = anatomy.radius * size_;
        const Vector3f middle = (from + to) / 2;
        const float heft = settings_.mass / typical_mass;
        // Torque goes with weight times lever.
        const float torque = anatomy.torque * settings_.torque_scale * heft * size_;
        rig_.bodies.push_back({.name = side + anatomy.name,
                               .joint = skeleton_.joints()[joint].name,
                               .from = move_towards(from, middle, radius),
                               .to = move_towards(to, middle, radius),
                               .radius = radius,
                               .mass = anatomy.mass,
                               .min_inertia = typical_min_inertia * heft * size_ * size_,
                               .limits = anatomy.limits,
                               .drive = {.frequency = settings_.frequency,
                                         .damping_ratio = settings_.damping_ratio,
                                         .max_torque = torque,
                                         .gravity_compensation = settings_.gravity_compensation}});
        return rig_.bodies.back();
    }

    /// A spine bends further forwards than back, so the centre of its limits leans by `lean`.
    static void stand_upright(BodyDescription& body, float lean) {
        body.axes = axes_from(Vector3f::UnitY(), Vector3f::UnitZ());
        body.centre = compose(axis_angle(Vector3f::UnitX(), lean), body.axes);
    }

    /// The trunk's capsules lie across it, so that it does not roll like a log.
    void add_trunk() {
        const Vector3f hips = between(roles_.legs);
        const Vector3f shoulders = between(roles_.arms);
        const auto add_across = [&](const Anatomy& anatomy, std::size_t joint, float height, float width) {
            const Vector3f centre = hips + (shoulders - hips) * height;
            const Vector3f half = Vector3f::UnitX() * (width * size_ / 2);
            stand_upright(add("", anatomy, joint, centre - half, centre + half), 12 * degree);
        };
        add_across(pelvis_anatomy, roles_.pelvis, 0.08F, 0.32F);
        Anatomy chest = chest_anatomy;
        if (roles_.abdomen) {
            add_across(abdomen_anatomy, *roles_.abdomen, 0.42F, 0.28F);
        } else {
            // One joint then does the work of two.
            chest = {chest.name, chest.mass + abdomen_anatomy.mass, 0.13F, abdomen_anatomy.torque,
                     ball_limits(50, 40, 60)};
        }
        add_across(chest, roles_.chest, roles_.abdomen ? 0.8F : 0.7F, 0.31F);

        // Skeletons put the head's joint anywhere from the base of the neck to the ears.
        const Vector3f& neck = at(roles_.head);
        const float crown = std::max(shoulders.y() + 0.32F * size_, neck.y() + 0.12F * size_);
        const Vector3f top(neck.x(), crown, neck.z() + 0.02F * size_);
        stand_upright(add("", head_anatomy, roles_.head, top - Vector3f::UnitY() * (0.23F * size_), top), 0);
    }

    /// The two long bones of a limb, and the hinge between them. `middle` points along the middle of the
    /// upper bone's cone. The limb folds to the `front` if `fold` is 1, and away from it if -1. Returns the
    /// axes of the lower bone, with Y to the front.
    Quaternionf add_long_bones(const std::string& side, std::span<const Anatomy> anatomy,
                               const LimbJoints& joints, const Vector3f& middle, const Vector3f& front,
                               float fold) {
        const Vector3f upper = normalized(at(joints[1]) - at(joints[0]), -Vector3f::UnitY());
        const Vector3f lower = normalized(at(joints[2]) - at(joints[1]), upper);
        const Vector3f axis = fold_axis(upper, lower, front * fold);
        // Each reaches a little past the hinge, which leaves no notch there when it folds.
        const float overlap = anatomy[1].radius * size_;

        BodyDescription& first =
            add(side, anatomy[0], joints[0], at(joints[0]), at(joints[1]) + upper * overlap);
        first.axes = axes_from(upper, cross(axis, upper) * fold);
        first.centre = axes_from(middle, Vector3f::UnitZ());
        BodyDescription& second =
            add(side, anatomy[1], joints[1], at(joints[1]) - lower * overlap, at(joints[2]));
        second.axes = axes_from(axis, lower);
        second.centre = axes_from(axis, upper);
        return axes_from(lower, cross(axis, lower) * fold);
    }

    /// `outwards` is the sign of X on this side.
    void add_arm(const std::string& side, const LimbJoints& joints, float outwards) {
        const Quaternionf axes =
            add_long_bones(side, arm_anatomy, joints, {0.85F * outwards, -0.4F, 0.3F}, Vector3f::UnitZ(), 1);
        const Vector3f& wrist = at(joints[2]);
        const Vector3f fingertips = wrist + rotate(axes, Vector3f::UnitX()) * (0.17F * size_);
        BodyDescription& hand = add(side, arm_anatomy[2], joints[2], wrist, fingertips);
        hand.axes = hand.centre = axes;
    }

    void add_leg(const std::string& side, const LimbJoints& joints, float outwards) {
        const Vector3f toes = toe_direction(joints[2]);
        const Quaternionf axes =
            add_long_bones(side, leg_anatomy, joints, {0.2F * outwards, -1, 1}, toes, -1);
        const Vector3f& ankle = at(joints[2]);
        // The sole just clears the ground, so that a planted foot does not fight it.
        const Vector3f under(ankle.x(), (leg_anatomy[2].radius + 0.01F) * size_, ankle.z());
        const Vector3f forward = toes * size_;
        BodyDescription& foot =
            add(side, leg_anatomy[2], joints[2], under - forward * 0.06F, under + forward * 0.17F);
        foot.axes = foot.centre = axes;
    }

    /// Level, and towards the foot's first child if that lies ahead.
    Vector3f toe_direction(std::size_t foot) const {
        for (std::size_t i = foot + 1; i < skeleton_.size(); ++i) {
            if (parent_joint(skeleton_, i) != foot) continue;
            Vector3f direction = normalized(flatten(at(i) - at(foot), Vector3f::UnitY()));
            if (direction.z() > 0.7F) return direction;
        }
        return Vector3f::UnitZ();
    }

    void name_parts() {
        rig_.parts = {{"head", {"head"}}, {"torso", {"pelvis", "chest"}}};
        if (roles_.abdomen) rig_.parts.back().bodies.emplace_back("abdomen");
        for (const std::string side : {"left_", "right_"}) {
            rig_.parts.push_back({side + "arm", {side + "upper_arm", side + "forearm", side + "hand"}});
            rig_.parts.push_back({side + "leg", {side + "thigh", side + "shin", side + "foot"}});
        }
        rig_.parts.push_back({"hands", {"left_hand", "right_hand"}});
        rig_.parts.push_back({"feet", {"left_foot", "right_foot"}});
    }

    /// Bodies that all but touch when standing would rub in every animation.
    void excuse_near_pairs() {
        for (std::size_t a = 0; a < rig_.bodies.size(); ++a) {
            for (std::size_t b = 0; b < a; ++b) {
                if (capsule_gap(rig_.bodies[a], rig_.bodies[b]) > 0.02F * size_) continue;
                rig_.no_collision.push_back({rig_.bodies[b].name, rig_.bodies[a].name});
            }
        }
    }

    const Skeleton& skeleton_;
    std::span<const JointTransform> model_;
    const HumanoidRoles& roles_;
    const HumanoidSettings& settings_;
    float size_ = 1;  ///< Against the person whom the anatomy describes.
    RigDescription rig_;
};

}  // namespace

Result<RigDescription> describe_humanoid(const Skeleton& skeleton, std::span<const JointTransform> reference,
                                         const HumanoidSettings& settings) {
    if (Errors errors = check_fields(HumanoidSettings::fields(), &settings); !errors.empty()) return errors;
    const Result<std::vector<JointTransform>> model = reference_in_model(skeleton, reference);
    if (!model) return model.errors();
    const Result<HumanoidRoles> roles = find_roles(skeleton, *model, settings.joints, settings.abdomen);
    if (!roles) return roles.errors();
    return HumanoidBuilder(skeleton, *model, *roles, settings).build();
}

Result<Rig> make_humanoid_rig(const Skeleton& skeleton, std::span<const JointTransform> reference,
                              const HumanoidSettings& settings) {
    const Result<RigDescription> description = describe_humanoid(skeleton, reference, settings);
    if (!description) return description.errors();
    return Rig::create(skeleton, reference, *description);
}

}  // namespace lope
