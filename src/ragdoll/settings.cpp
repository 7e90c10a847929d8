#include <lope/ragdoll/humanoid.hpp>
#include <lope/ragdoll/rig.hpp>

#include "ragdoll/memory.hpp"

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
        LOPE_FIELD(DriveSettings, stiffness, .unit = "N m/rad", .min = 0, .max = 1e12F),
        LOPE_FIELD(DriveSettings, damping, .unit = "N m s/rad", .min = 0, .max = 1e12F),
        LOPE_FIELD(DriveSettings, max_torque, .unit = "N m", .min = 0, .max = 1e12F),
        LOPE_FIELD(DriveSettings, gravity_compensation, .min = 0, .max = 1)};
    static constexpr auto table = make_table<DriveSettings>(list);
    return table;
}

const FieldTable& BodyDescription::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(BodyDescription, name),
        LOPE_FIELD(BodyDescription, joint),
        LOPE_FIELD(BodyDescription, from, .unit = "m", .min = -1000, .max = 1000),
        LOPE_FIELD(BodyDescription, to, .unit = "m", .min = -1000, .max = 1000),
        LOPE_FIELD(BodyDescription, radius, .unit = "m", .min = 0.001F, .max = 100),
        LOPE_FIELD(BodyDescription, mass, .unit = "kg", .min = 0.001F, .max = 1e6F),
        LOPE_FIELD(BodyDescription, min_inertia, .unit = "kg m^2", .min = 0, .max = 1e9F),
        LOPE_FIELD(BodyDescription, axes),
        LOPE_FIELD(BodyDescription, centre),
        LOPE_FIELD(BodyDescription, limits),
        LOPE_FIELD(BodyDescription, drive),
        LOPE_FIELD(BodyDescription, parent)};
    static constexpr auto table = make_table<BodyDescription>(list);
    return table;
}

const FieldTable& CoreMemory::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(CoreMemory, place),           LOPE_FIELD(CoreMemory, root),
        LOPE_FIELD(CoreMemory, dt, .unit = "s"), LOPE_FIELD(CoreMemory, attached),
        LOPE_FIELD(CoreMemory, started),         LOPE_FIELD(CoreMemory, placed)};
    static constexpr auto table = make_table<CoreMemory>(list);
    return table;
}

const FieldTable& BodyMemory::fields() {
    static constexpr Field list[] = {LOPE_FIELD(BodyMemory, target),
                                     LOPE_FIELD(BodyMemory, impulse, .unit = "N s"),
                                     LOPE_FIELD(BodyMemory, angular_impulse, .unit = "N m s"),
                                     LOPE_FIELD(BodyMemory, strength, .min = 0, .max = 10),
                                     LOPE_FIELD(BodyMemory, tone, .min = 0, .max = 1)};
    static constexpr auto table = make_table<BodyMemory>(list);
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

const FieldTable& HumanoidSettings::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(HumanoidSettings, mass, .unit = "kg", .min = 0.5F, .max = 1e5F),
        LOPE_FIELD(HumanoidSettings, joints),
        LOPE_FIELD(HumanoidSettings, frequency, .unit = "Hz", .min = 0, .max = 1000),
        LOPE_FIELD(HumanoidSettings, damping_ratio, .min = 0, .max = 100),
        LOPE_FIELD(HumanoidSettings, torque_scale, .min = 0, .max = 100),
        LOPE_FIELD(HumanoidSettings, gravity_compensation, .min = 0, .max = 1),
        LOPE_FIELD(HumanoidSettings, abdomen)};
    static constexpr auto table = make_table<HumanoidSettings>(list);
    return table;
}

}  // namespace lope
