#pragma once

#include <lope/pose/feet.hpp>
#include <lope/pose/ik.hpp>

namespace lope {

struct LegMeasures {
    TwoBoneChain chain;
    /// From the ankle, in its axes and in metres: the back of the sole, and the joint that the foot rolls on.
    Vector3f heel = Vector3f::Zero();
    Vector3f ball = Vector3f::Zero();
    /// In the ankle's axes. It stays level however far the foot pitches.
    Vector3f side = Vector3f::UnitX();
    /// m. Of the ball above the sole, from the ball to the tips of the toes, and of the straight leg.
    float ball_height = 0;
    float toe_length = 0;
    float length = 0;
};

struct FootRig::Definition {
    Skeleton skeleton;
    FootSettings settings;
    std::array<LegMeasures, 2> legs;
    std::size_t pelvis = 0;
};

}  // namespace lope
