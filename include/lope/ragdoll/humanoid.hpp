#pragma once

#include <lope/core/api.hpp>
#include <lope/ragdoll/rig.hpp>

#include <span>
#include <string>

namespace lope {

/// The skeleton's joint for each body. One left empty is found by its name, or for the trunk by its place.
struct HumanoidJoints {
    std::string pelvis{};
    std::string abdomen{};  ///< Naming one gives the rig an abdomen.
    std::string chest{};
    std::string head{};
    std::string left_upper_arm{};
    std::string left_forearm{};
    std::string left_hand{};
    std::string right_upper_arm{};
    std::string right_forearm{};
    std::string right_hand{};
    std::string left_thigh{};
    std::string left_shin{};
    std::string left_foot{};
    std::string right_thigh{};
    std::string right_shin{};
    std::string right_foot{};

    LOPE_API static const FieldTable& fields();
};

struct HumanoidSettings {
    float mass = 70;  ///< kg, in all.
    HumanoidJoints joints{};
    float frequency = DriveSettings{}.frequency;          ///< Hz, of every drive.
    float damping_ratio = DriveSettings{}.damping_ratio;  ///< Of every drive.
    /// Multiplies the torque limits, which are those of an athlete of this mass and height.
    float torque_scale = 1;
    float gravity_compensation = 0;  ///< Of every drive.
    /// Adds a 16th body between the pelvis and the chest, if the spine has a joint to spare.
    bool abdomen = false;

    LOPE_API static const FieldTable& fields();
};

/// 15 bodies, named as in HumanoidJoints. The parts are "head", "torso", "left_arm", "right_arm", "left_leg",
/// "right_leg", "hands" and "feet".
///
/// `reference` is a local pose in metres that stands on y = 0 and faces +Z, with the arms anywhere from
/// hanging to level. Only where its joints are in model space counts; their own axes do not.
LOPE_API Result<RigDescription> describe_humanoid(const Skeleton& skeleton,
                                                  std::span<const JointTransform> reference,
                                                  const HumanoidSettings& settings = {});

/// `describe_humanoid`, then `Rig::create`.
LOPE_API Result<Rig> make_humanoid_rig(const Skeleton& skeleton, std::span<const JointTransform> reference,
                                       const HumanoidSettings& settings = {});

}  // namespace lope
