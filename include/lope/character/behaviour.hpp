#pragma once

#include <lope/character/character.hpp>
#include <lope/core/api.hpp>
#include <lope/ragdoll/bodies.hpp>

#include <array>
#include <optional>

/// What ragdoll behaviours are made of: Puppet, Wobbler and a game's own. Nothing that takes a state
/// allocates.
namespace lope {

/// One character and its rigid bodies. It is a view, and free to make.
struct RagdollActor {
    ConstState state{};  ///< The whole block, which a behaviour only reads.
    State ragdoll{};     ///< Its `ragdoll_state`.
    RagdollBodies& bodies;
};

/// What a behaviour asks of its character's next tick.
struct ChangeList {
    std::array<Change, 4> changes{};
    std::size_t size = 0;

    const Change* begin() const { return changes.data(); }
    const Change* end() const { return changes.data() + size; }
    operator std::span<const Change>() const { return {changes.data(), size}; }
};

struct FoundBehaviour {
    const RagdollBehaviour* behaviour = nullptr;
    std::uint32_t offset = 0;  ///< Of its state, in the character's `ragdoll_state`.
};

/// Nothing if the description has no behaviour of that name, or no ragdoll.
LOPE_API std::optional<FoundBehaviour> find_behaviour(const CharacterDescription& description,
                                                      std::string_view name);
/// Adds one, or replaces the one of the same name.
LOPE_API void set_behaviour(CharacterDescription& description, RagdollBehaviour behaviour);

struct RoomSearch {
    /// A point in the open, such as the middle of a fallen body. The place is in sight of it, and on ground
    /// that is no more than half the capsule's height above it, or its whole height below.
    Vector3f from = Vector3f::Zero();
    /// Where the feet would best be. Its height does not count.
    Vector3f wish = Vector3f::Zero();
    /// Metres. With none it only steps out of what the capsule would overlap, which takes a few casts. A wide
    /// search can take several hundred.
    float range = 0;
};

/// Where a character's feet could be, on walkable ground, with its capsule clear at its full height.
LOPE_API std::optional<Vector3f> find_standing_room(const Character& character, ConstState state,
                                                    const TickScene& scene, const RoomSearch& search);

}  // namespace lope
