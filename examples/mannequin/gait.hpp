#pragma once

#include "mannequin/take.hpp"

#include <array>
#include <string>

// A gait from the measures that gait analysis uses. Lengths are in metres and angles in radians.
namespace lope::examples {

/// A point that the ankle passes in the air.
struct SwingPoint {
    float at = 0;       ///< As a fraction of the swing.
    float forward = 0;  ///< From the pelvis.
    float height = 0;
    float pitch = 0;
};

/// A foot lands on its heel, rolls flat, and rises on its ball until it leaves the ground.
struct Footwork {
    /// The share of a cycle that a foot is down. Under a half gives a flight phase; 1 is standing.
    float duty = 1;
    float width = 0.1F;  ///< Of each ankle from the midline.
    float toe_out = 7 * degree;
    /// How far in front of the pelvis the ankle of the landing foot would be if the foot were flat.
    float reach = 0;
    float strike_pitch = 0;
    float push_pitch = 0;
    /// When the sole comes flat, and when the heel rises, as fractions of the stance.
    float flat_at = 0.15F;
    float heel_off_at = 0.5F;
    /// How much of the ground's speed the foot has matched as it lands.
    float retraction = 1;
    std::array<SwingPoint, 3> swing;
};

/// Each motion is half of its range.
struct Carriage {
    /// The longest that a leg gets, as a share of its length. It sets the height of the pelvis.
    float extension = 0.995F;
    /// Positive is highest over the standing foot, as in a walk. Negative is lowest there, as in a run.
    float bob = 0;
    float sway = 0;
    float hip_twist = 0;
    float hip_drop = 0;
    float chest_twist = 0;
    float lean = 0;
    /// For a crouch: the highest that the pelvis goes, how far it sits back, and the chest's further lean.
    float ceiling = standing_height;
    float setback = 0;
    float hunch = 0;
};

struct ArmSwing {
    ArmPosture mean;
    float swing = 0;
    float elbow = 0;
};

struct Gait {
    float speed = 0;   ///< In m/s.
    float period = 1;  ///< Of two steps, in seconds.
    /// The way that it travels, turning left from straight ahead. Beyond a right angle it steps backwards.
    float heading = 0;
    /// Above zero, it side-steps with its hips square to the heading, and its ankles come no closer than
    /// this.
    float gap = 0;
    Footwork feet;
    Carriage body;
    ArmSwing arms;
};

/// The share of a stance after which the body passes over the foot.
inline constexpr float passing_share = 0.45F;

/// The foot at a fraction of its stance. The point that it rolls on moves exactly as the ground does.
FootPosture stance_foot(const Gait& gait, std::size_t side, float stance);
FootPosture swing_foot(const Gait& gait, std::size_t side, float swing);
/// Travelling along Z, with the pelvis about a height of zero.
Posture gait_posture(const Gait& gait, float phase);
/// How far the pelvis can rise before a leg is at that share of its length.
float headway(const Posture& posture, float extension);
/// As high as it can be carried with every footfall in reach, at `count` moments of a cycle.
float pelvis_height(const Gait& gait, std::size_t count);

/// The same manner with a shorter stride. At no speed it steps on the spot.
Gait shortened(Gait gait, float speed, float period);

/// One cycle, of `count` intervals. Every gait starts as the left foot passes under the body, so that any two
/// can be blended in step.
Take gait_take(std::string name, const Gait& gait, std::size_t count);

}  // namespace lope::examples
