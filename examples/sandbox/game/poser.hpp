#pragma once

#include "game/lean.hpp"

#include <vector>

namespace lope::sandbox {

/// A crate in a character's hands.
struct Held {
    ColliderId id = no_collider;
    Transform pose;
    Vector3f size = Vector3f::Zero();
};

/// What the sandbox adds to a view's pose: a lean, hands that meet a ledge, a rung, a rope or a crate, and a
/// raised weapon that meets the look. It does nothing to a model that is not human.
class Poser {
public:
    explicit Poser(const Character& character);

    /// `scene` is that of the tick that made `state`. Any number of views may be adjusted in a tick.
    void adjust(const Character& character, ConstState state, const TickScene& scene, const Appearance& shown,
                const std::optional<Held>& crate);

private:
    /// A part of the body that turns towards the look.
    struct Pointer {
        std::vector<LookLink> links;
        Vector3f forward = Vector3f::UnitZ();
    };

    /// The joints share the turn and the limits evenly.
    static Pointer make_pointer(const Model& model, std::span<const std::size_t> joints, float max_yaw,
                                float max_pitch);

    void hold_ledge(const Character& character, ConstState state, const Appearance& shown) const;
    void meet_rungs(const Character& character, const Appearance& shown, const PlayingClip& climb);
    void top_out(const Character& character, const TickScene& scene, const Appearance& shown,
                 float weight) const;
    void hold_rope(const Character& character, ConstState state, const Appearance& shown, float weight) const;
    void hold_crate(const Skeleton& skeleton, const Appearance& shown, const Held& crate) const;
    void aim(const Character& character, const Appearance& shown) const;

    Lean lean_;
    /// m that the body is raised, to meet a ladder's rungs.
    float rung_shift_ = 0;
    /// Empty unless the model has both, a back and a neck.
    std::vector<TwoBoneChain> arms_;
    Pointer back_;
    Pointer neck_;
    std::optional<std::size_t> aim_layer_;
};

}  // namespace lope::sandbox
