#pragma once

#include <lope/character/feet.hpp>
#include <lope/pose/ik.hpp>

#include <optional>
#include <vector>

namespace lope::sandbox {

/// All that is cosmetic in a pose: inertial blends, feet that meet the ground, hands that meet a ledge, and a
/// raised weapon that meets the look. It leaves out whichever the model has no joints for.
class Poser {
public:
    explicit Poser(const Character& character);

    /// After each tick, on the local pose.
    void adjust(const Character& character, ConstState state, const ControllerContext& scene,
                std::span<JointTransform> local);
    /// After a teleport.
    void reset() { feet_ = {}; }

    const FeetState& feet() const { return feet_; }

private:
    /// A part of the body that turns towards the look.
    struct Pointer {
        std::vector<LookLink> links;
        Vector3f forward = Vector3f::UnitZ();
    };

    void hold_ledge(const Character& character, ConstState state, std::span<JointTransform> local) const;
    void aim(const Character& character, ConstState state, std::span<JointTransform> local) const;

    std::optional<StateBlock> inertia_;
    std::optional<FootRig> foot_rig_;
    FeetState feet_;
    std::vector<TwoBoneChain> arms_;
    /// The chest, which carries the arms, and then the head.
    std::vector<Pointer> pointers_;
    std::size_t aim_layer_ = 0;
};

}  // namespace lope::sandbox
