#pragma once

#include <lope/core/error.hpp>

#include "collision/box_tree.hpp"
#include "core/internal.hpp"

#include <optional>
#include <unordered_map>

namespace lope {

/// What an adapter knows of a physics engine's bodies that the engine does not: the host's descriptions, and
/// this tick's moves. A handle is any number that tells the engine's bodies apart.
class EngineColliders {
public:
    using Handle = std::uintptr_t;
    /// Set in the id of a body that the host has not described.
    static constexpr ColliderId unnamed = 1U << 31U;

    struct Mover {
        Handle handle = 0;
        Collider collider;
        ColliderMotion motion;
        std::uint32_t hint = 0;  ///< The adapter's own.
    };

    LOPE_INTERNAL Status describe(Handle handle, const Collider& collider);
    LOPE_INTERNAL void forget(Handle handle);
    /// The host's description, or the default with an id made from the engine's `number`.
    LOPE_INTERNAL Collider description(Handle handle, std::uint32_t number) const;
    /// Only for described bodies.
    LOPE_INTERNAL std::optional<Handle> handle_of(ColliderId id) const;

    /// Between these two, `add_mover` lists all that move in `tick`.
    LOPE_INTERNAL void begin_movers(Tick tick);
    LOPE_INTERNAL void add_mover(const Mover& mover);
    LOPE_INTERNAL void end_movers();
    LOPE_INTERNAL bool moves(Handle handle, Tick tick) const;

    template <typename Visit>
    void visit_movers(const Aabb& bounds, Tick tick, const Visit& visit) const {
        if (tick != tick_) return;
        tree_.search([&](const Aabb& box) { return overlaps(box, bounds); },
                     [&](std::uint32_t index) { visit(movers_[index]); });
    }

private:
    std::unordered_map<Handle, Collider> described_;
    std::unordered_map<ColliderId, Handle> handles_;
    Tick tick_ = 0;
    std::vector<Mover> movers_;  ///< By handle.
    std::vector<BoxTree::Handle> leaves_;
    BoxTree tree_;
};

/// A point on the outline of a shape that is round about Y.
struct Ring {
    float y = 0;
    float radius = 0;
};

inline constexpr std::size_t most_rings = 14;

/// Adds a convex solid with 32 sides, whose corners lie on the rings. They run from the bottom to the top.
LOPE_INTERNAL void add_round_solid(ShapeSink& sink, const Transform& place, std::span<const Ring> rings);

}  // namespace lope
