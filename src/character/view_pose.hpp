#pragma once

#include <lope/character/view.hpp>

#include <vector>

namespace lope {

/// The pose of a CharacterView, from the clips to the feet. Times are in ticks.
class ViewPose {
public:
    ViewPose(Character character, std::optional<FootRig> foot_rig);

    /// Forgets all that was shown.
    void reset();
    /// Call the first with the moment last shown, and the second with the same time in a corrected state.
    void begin_correction(const Moment& shown);
    void end_correction(const Moment& corrected);
    /// Keeps this share of the correction.
    void fade(float share);

    std::span<JointTransform> animate(const Moment& moment, double time, std::uint32_t interval,
                                      const TickScene& scene);
    /// On the pose that `animate` gave, with the world's movers at `fraction` of their last tick.
    void place_feet(ConstState state, const TickScene& scene, const Transform& place, float fraction,
                    float seconds);
    void free_feet() { feet_ = {}; }

    const FeetState& feet() const { return feet_; }

private:
    struct Sample {
        std::vector<JointTransform> joints;
        std::array<std::optional<float>, 2> contact;
    };

    void sample(const Moment& moment, std::span<JointTransform> local);
    void mix(double time, Sample& out) const;

    Character character_;
    const StateMachine* machine_;
    std::optional<FootRig> foot_rig_;
    FeetState feet_;
    StateBlock inertia_;
    std::vector<JointTransform> scratch_;

    /// What is shown goes from `from_` to `to_` in the `interval_` ticks after `sampled_at_`.
    Sample from_;
    Sample to_;
    Sample shown_;
    std::optional<double> sampled_at_;
    std::uint32_t interval_ = 1;

    /// Additive.
    std::vector<JointTransform> correction_;
    float correction_weight_ = 0;
};

}  // namespace lope
