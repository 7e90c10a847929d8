#pragma once

#include <lope/character/view.hpp>
#include <lope/pose/ik.hpp>

#include <vector>

namespace lope::sandbox {

/// A crate in a character's hands.
struct Held {
    ColliderId id = no_collider;
    Transform pose;
    Vector3f size = Vector3f::Zero();
};

/// What the sandbox adds to a view's pose: hands that meet a ledge or a crate, and a raised weapon that meets
/// the look. It leaves out whichever the model has no joints for.
class Poser {
public:
    explicit Poser(const Character& character);

    void adjust(const Character& character, ConstState state, const Appearance& shown,
                const std::optional<Held>& crate) const;

private:
    /// A part of the body that turns towards the look.
    struct Pointer {
        std::vector<LookLink> links;
        Vector3f forward = Vector3f::UnitZ();
    };

    void hold_ledge(const Character& character, ConstState state, const Appearance& shown) const;
    void hold_crate(const Skeleton& skeleton, const Appearance& shown, const Held& crate) const;
    void aim(const Character& character, const Appearance& shown) const;

    std::vector<TwoBoneChain> arms_;
    /// The chest, which carries the arms, and then the head.
    std::vector<Pointer> pointers_;
    std::size_t aim_layer_ = 0;
};

}  // namespace lope::sandbox
