#include <lope/ragdoll/humanoid.hpp>
#include <lope/ragdoll/rig.hpp>

#include "ragdoll/memory.hpp"

namespace lope {

const FieldTable& JointLimits::fields() {
    static constexpr const char* types[] = {"ball", "hinge"};
    // A twist has no meaning at a swing of half a turn.
    constexpr float widest = 160 * degree;
    static constexpr Field list[] = {
        LOPE_FIELD(JointLimits, type, .help = "A ball joint twists and swings, and a hinge only twists",
                   .choices = types),
        LOPE_FIELD(JointLimits, min_twist, .unit = "rad", .min = -pi, .max = pi,
                   .help = "The least turn about the joint's X"),
        LOPE_FIELD(JointLimits, max_twist, .unit = "rad", .min = -pi, .max = pi,
                   .help = "The most turn about the joint's X"),
        LOPE_FIELD(JointLimits, swing_y, .unit = "rad", .min = degree, .max = widest,
                   .help = "Half the cone's width, for a turn about Y"),
        LOPE_FIELD(JointLimits, swing_z, .unit = "rad", .min = degree, .max = widest,
                   .help = "Half the cone's width, for a turn about Z"),
    };
    static constexpr auto table = make_table<JointLimits>(list);
    return table;
}

const FieldTable& DriveSettings::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(DriveSettings, frequency, .unit = "Hz", .min = 0, .max = 1000,
                   .help = "On the inertia of all that hangs from the joint"),
        LOPE_FIELD(DriveSettings, damping_ratio, .min = 0, .max = 100,
                   .help = "At 1 it settles soonest without overshooting"),
        LOPE_FIELD(DriveSettings, stiffness, .unit = "N·m/rad", .min = 0, .max = 1e12F,
                   .help = "If this or the damping is above zero, the two replace the frequency and the "
                           "damping ratio"),
        LOPE_FIELD(DriveSettings, damping, .unit = "N·m·s/rad", .min = 0, .max = 1e12F,
                   .help = "Goes with the stiffness"),
        LOPE_FIELD(DriveSettings, max_torque, .unit = "N·m", .min = 0, .max = 1e12F,
                   .help = "About each axis"),
        LOPE_FIELD(DriveSettings, gravity_compensation, .min = 0, .max = 1,
                   .help = "The share of the hanging weight that the joint bears without sagging"),
    };
    static constexpr auto table = make_table<DriveSettings>(list);
    return table;
}

const FieldTable& BodyDescription::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(BodyDescription, name, .help = "The body's own"),
        LOPE_FIELD(BodyDescription, joint, .help = "The skeleton's joint that it moves and turns about"),
        LOPE_FIELD(BodyDescription, from, .unit = "m", .min = -1000, .max = 1000,
                   .help = "The centre of one end of the capsule"),
        LOPE_FIELD(BodyDescription, to, .unit = "m", .min = -1000, .max = 1000,
                   .help = "The centre of the other"),
        LOPE_FIELD(BodyDescription, radius, .unit = "m", .min = 0.001F, .max = 100, .help = "Of the capsule"),
        LOPE_FIELD(BodyDescription, mass, .unit = "kg", .min = 0.001F, .max = 1e6F, .help = "Of the body"),
        LOPE_FIELD(BodyDescription, min_inertia, .unit = "kg·m²", .min = 0, .max = 1e9F,
                   .help = "A small body that is harder to spin keeps its limits better in a fall"),
        LOPE_FIELD(BodyDescription, axes, .help = "The joint's frame, with the twist or hinge axis as X"),
        LOPE_FIELD(BodyDescription, centre, .help = "Where that frame lies at the middle of the limits"),
        LOPE_FIELD(BodyDescription, limits, .help = "How far the joint can turn"),
        LOPE_FIELD(BodyDescription, drive, .help = "The joint's motor"),
        LOPE_FIELD(BodyDescription, parent,
                   .help = "The body that it hangs from. If given, it is checked against the skeleton"),
    };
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
                                     LOPE_FIELD(BodyMemory, impulse, .unit = "N·s"),
                                     LOPE_FIELD(BodyMemory, angular_impulse, .unit = "N m s"),
                                     LOPE_FIELD(BodyMemory, strength, .min = 0, .max = 10),
                                     LOPE_FIELD(BodyMemory, tone, .min = 0, .max = 1)};
    static constexpr auto table = make_table<BodyMemory>(list);
    return table;
}

const FieldTable& HumanoidJoints::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(HumanoidJoints, pelvis, .help = "The hips"),
        LOPE_FIELD(HumanoidJoints, abdomen, .help = "The lower spine. Naming one gives the rig an abdomen"),
        LOPE_FIELD(HumanoidJoints, chest, .help = "The upper spine"),
        LOPE_FIELD(HumanoidJoints, head, .help = "The joint that the head turns about"),
        LOPE_FIELD(HumanoidJoints, left_upper_arm, .help = "The left shoulder"),
        LOPE_FIELD(HumanoidJoints, left_forearm, .help = "The left elbow"),
        LOPE_FIELD(HumanoidJoints, left_hand, .help = "The left wrist"),
        LOPE_FIELD(HumanoidJoints, right_upper_arm, .help = "The right shoulder"),
        LOPE_FIELD(HumanoidJoints, right_forearm, .help = "The right elbow"),
        LOPE_FIELD(HumanoidJoints, right_hand, .help = "The right wrist"),
        LOPE_FIELD(HumanoidJoints, left_thigh, .help = "The left hip"),
        LOPE_FIELD(HumanoidJoints, left_shin, .help = "The left knee"),
        LOPE_FIELD(HumanoidJoints, left_foot, .help = "The left ankle"),
        LOPE_FIELD(HumanoidJoints, right_thigh, .help = "The right hip"),
        LOPE_FIELD(HumanoidJoints, right_shin, .help = "The right knee"),
        LOPE_FIELD(HumanoidJoints, right_foot, .help = "The right ankle"),
    };
    static constexpr auto table = make_table<HumanoidJoints>(list);
    return table;
}

const FieldTable& HumanoidSettings::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(HumanoidSettings, mass, .unit = "kg", .min = 0.5F, .max = 1e5F,
                   .help = "Of the whole body"),
        LOPE_FIELD(HumanoidSettings, joints,
                   .help = "The skeleton's joint for any body whose name is not recognised"),
        LOPE_FIELD(HumanoidSettings, frequency, .unit = "Hz", .min = 0, .max = 1000,
                   .help = "Of every drive"),
        LOPE_FIELD(HumanoidSettings, damping_ratio, .min = 0, .max = 100, .help = "Of every drive"),
        LOPE_FIELD(HumanoidSettings, torque_scale, .min = 0, .max = 100,
                   .help = "Multiplies the torque limits. At 70 kg and 1.8 m they go from 25 N·m at a "
                           "wrist to 450 at the waist"),
        LOPE_FIELD(HumanoidSettings, gravity_compensation, .min = 0, .max = 1, .help = "Of every drive"),
        LOPE_FIELD(HumanoidSettings, abdomen, .help = "Adds a 16th body, if the spine has a joint to spare"),
    };
    static constexpr auto table = make_table<HumanoidSettings>(list);
    return table;
}

}  // namespace lope
