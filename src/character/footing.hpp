#pragma once

#include <lope/character/feet.hpp>

// What `place_feet` and a CharacterView both ask about the ground.
namespace lope {

/// Where a collider was as a tick began, and as it ended.
struct Passage {
    Transform from;
    Transform to;
};

/// Of the collider that a character stands on, if that moved in the scene's tick.
std::optional<Passage> passage_under(const ControllerState& body, const TickScene& scene);

/// Each foot's contact curve at a moment of the character's state machine.
std::array<std::optional<float>, 2> foot_contacts(const FootRig& rig, const Character& character,
                                                  const Moment& moment);

/// Places feet on `world`. `input` has the place, the time and the contacts; the rest comes from `state`.
bool place_feet_on(const CollisionWorld& world, const FootRig& rig, const Character& character,
                   ConstState state, const TickScene& scene, FeetInput input, FeetState& feet,
                   std::span<JointTransform> local);

}  // namespace lope
