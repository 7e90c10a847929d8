#pragma once

#include <lope/character/behaviour.hpp>
#include <lope/collision/queries.hpp>
#include <lope/ragdoll/ragdoll.hpp>

// What both behaviours do to keep a capsule and a ragdoll together.
namespace lope {

struct Escort {
    /// The capsule's feet and facing as of the last tick.
    Transform capsule;
    /// Where the next tick is asked to put the feet, if `moves`.
    Vector3f destination = Vector3f::Zero();
    bool moves = false;
    bool started = false;

    /// After a tick: if the game teleported the character, takes the bodies along and returns true. A turn
    /// that no body could make counts too, if `follows_turns`.
    bool catch_up(const Character& character, ConstState state, float seconds, bool follows_turns,
                  Ragdoll& ragdoll);
    /// Asks for the capsule to be put on the ground under a point, or about it in the air. Where it would not
    /// fit, it stays.
    void fetch(const Character& character, ConstState state, const TickScene& scene, const Vector3f& point);

    static const FieldTable& fields();
};

/// Finds what the character's capsule collides with.
Query capsule_query(const ControllerSettings& settings, const TickScene& scene);

/// The settings that the description holds for a behaviour, checked, and where its state is.
Result<FoundBehaviour> require_behaviour(const Character& character, const char* name,
                                         const FieldTable& settings);

void add_change(ChangeList& list, const Change& change);

}  // namespace lope
