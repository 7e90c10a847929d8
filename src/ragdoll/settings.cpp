#include <lope/ragdoll/humanoid.hpp>
#include <lope/ragdoll/rig.hpp>

namespace lope {

const FieldTable& JointLimits::fields() {
    static constexpr const char* types[] = {"ball", "hinge"};
    // A twist has no meaning at a swing of half a turn.
    constexpr float widest = 160 * degree;
    static constexpr Field list[] = {
        LOPE_FIELD(JointLimits, type, .choices = types),
        LOPE_FIELD(JointLimits, min_twist, .unit = "rad", .min = -pi, .max = pi),
        LOPE_FIELD(JointLimits, max_twist, .unit = "rad", .min = -pi, .max = pi),
        LOPE_FIELD(JointLimits, swing_y, .unit = "rad", .min = degree, .max = widest),
        LOPE_FIELD(JointLimits, swing_z, .unit = "rad", .min = degree, .max = widest)};
    static constexpr auto table = make_table<JointLimits>(list);
    return table;
}

const FieldTable& DriveSettings::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(DriveSettings, frequency, .unit = "Hz", .min = 0, .max = 1000),
        LOPE_FIELD(DriveSettings, damping_ratio, .min = 0, .max = 100),
        LOPE_FIELD(DriveSettings, max_torque, .unit = "N m", .min = 0, .max = 1e12F)};
    static constexpr auto table = make_table<DriveSettings>(list);
    return table;
}

const FieldTable& BodyDefinition::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(BodyDefinition, name),
        LOPE_FIELD(BodyDefinition, joint),
        LOPE_FIELD(BodyDefinition, from, .unit = "m", .min = -1000, .max = 1000),
        LOPE_FIELD(BodyDefinition, to, .unit = "m", .min = -1000, .max = 1000),
        LOPE_FIELD(BodyDefinition, radius, .unit = "m", .min = 0.001F, .max = 100),
        LOPE_FIELD(BodyDefinition, mass, .unit = "kg", .min = 0.001F, .max = 1e6F),
        LOPE_FIELD(BodyDefinition, min_inertia, .unit = "kg m^2", .min = 0, .max = 1e9F),
        LOPE_FIELD(BodyDefinition, axes),
        LOPE_FIELD(BodyDefinition, centre),
        LOPE_FIELD(BodyDefinition, limits),
        LOPE_FIELD(BodyDefinition, drive)};
    static constexpr auto table = make_table<BodyDefinition>(list);
    return table;
}

const FieldTable& FollowSettings::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(FollowSettings, max_acceleration, .unit = "m/s^2", .min = 0, .max = 10000),
        LOPE_FIELD(FollowSettings, carry, .min = 0, .max = 1),
        LOPE_FIELD(FollowSettings, weaken_time, .unit = "s", .min = 0, .max = 60),
        LOPE_FIELD(FollowSettings, recover_time, .unit = "s", .min = 0, .max = 60),
        LOPE_FIELD(FollowSettings, snap_distance, .unit = "m", .min = 0.01F)};
    static constexpr auto table = make_table<FollowSettings>(list);
    return table;
}

const FieldTable& HumanoidJoints::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(HumanoidJoints, pelvis),         LOPE_FIELD(HumanoidJoints, abdomen),
        LOPE_FIELD(HumanoidJoints, chest),          LOPE_FIELD(HumanoidJoints, head),
        LOPE_FIELD(HumanoidJoints, left_upper_arm), LOPE_FIELD(HumanoidJoints, left_forearm),
        LOPE_FIELD(HumanoidJoints, left_hand),      LOPE_FIELD(HumanoidJoints, right_upper_arm),
        LOPE_FIELD(HumanoidJoints, right_forearm),  LOPE_FIELD(HumanoidJoints, right_hand),
        LOPE_FIELD(HumanoidJoints, left_thigh),     LOPE_FIELD(HumanoidJoints, left_shin),
        LOPE_FIELD(HumanoidJoints, left_foot),      LOPE_FIELD(HumanoidJoints, right_thigh),
        LOPE_FIELD(HumanoidJoints, right_shin),     LOPE_FIELD(HumanoidJoints, right_foot)};
    static constexpr auto table = make_table<HumanoidJoints>(list);
    return table;
}

const FieldTable& HumanoidOptions::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(HumanoidOptions, mass, .unit = "kg", .min = 0.5F, .max = 1e5F),
        LOPE_FIELD(HumanoidOptions, joints),
        LOPE_FIELD(HumanoidOptions, frequency, .unit = "Hz", .min = 0, .max = 1000),
        LOPE_FIELD(HumanoidOptions, damping_ratio, .min = 0, .max = 100),
        LOPE_FIELD(HumanoidOptions, torque_scale, .min = 0, .max = 100),
        LOPE_FIELD(HumanoidOptions, follow)};
    static constexpr auto table = make_table<HumanoidOptions>(list);
    return table;
}

}  // namespace lope
