#pragma once

#include <lope/character/view.hpp>
#include <lope/pose/ik.hpp>

#include <vector>

namespace lope::sandbox {

/// The limbs that have these three bodies of the rig, left and then right. Empty unless it has both.
std::vector<TwoBoneChain> find_limbs(const Rig& rig, const char* root, const char* middle, const char* end);

/// Gives a body weight. Over feet that stay where they are, it leans into starts, stops and turns, gives at
/// the knees when it lands on the move, and ducks into a low capsule. It is cosmetic, and needs no clips.
class Lean {
public:
    explicit Lean(const Character& character);

    /// Catches up with the tick that made `state`. After a teleport, or a jump in time, it starts upright.
    void follow(const Character& character, ConstState state, const TickScene& scene);
    void apply(const Character& character, const Appearance& shown) const;

private:
    struct Sway {
        /// rad, in the world: the way that it leans, and how far.
        Vector3f lean = Vector3f::Zero();
        float dip = 0;  ///< m
    };

    void spring_towards(const Vector3f& lean, float seconds);
    /// m that the head is too high for a capsule that has been lowered.
    float excess_height(const Character& character, const Appearance& shown) const;

    std::vector<TwoBoneChain> legs_;
    std::size_t pelvis_ = 0;
    std::size_t head_ = 0;

    /// As of the last two ticks.
    Sway before_;
    Sway now_;
    Sway rate_;
    Tick tick_ = 0;
    Vector3f velocity_ = Vector3f::Zero();
    bool grounded_ = false;
};

/// Turns a joint about itself, and moves it. Both are in model space.
void displace(const Skeleton& skeleton, std::span<JointTransform> pose, std::size_t joint,
              const Quaternionf& turn, const Vector3f& move = Vector3f::Zero());

}  // namespace lope::sandbox
