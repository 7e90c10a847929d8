#pragma once

#include "collision/gatherer.hpp"

#include <optional>

namespace lope {

/// A collider near a character.
struct Nearby {
    Collider collider;
    bool accepted = false;  ///< By the filter.
    bool moves = false;
    /// Around its solids, in the frame.
    Aabb solids;
    ColliderMotion motion;
};

/// Answers a controller's questions about the world, from the triangles that it keeps if it can.
///
/// Where there are too many to keep, each question streams them from the world instead. The answers are the
/// same either way, so no amount of geometry is too much, and keeping them changes no result.
class Surroundings {
public:
    static constexpr std::size_t most_colliders = 24;
    static constexpr std::size_t most_excluded = 4;

    /// Starts a tick. `heading` is roughly how far it will go; `lasting` says that this object outlives it.
    void begin(const CollisionWorld& world, Tick tick, const LocalFrame& frame, const Filter& filter,
               const Vector3f& heading, bool lasting);

    /// How much of this object, from its start, a tick reads.
    static std::size_t bytes_in_use(std::size_t packets);
    std::size_t packet_count() const { return packet_count_; }

    /// How far through the tick moving colliders are taken.
    void set_time(float time);
    /// Leaves a collider out for the rest of the tick. False if too many are.
    bool exclude(ColliderId id);
    std::size_t excluded_count() const { return excluded_count_; }
    /// Takes back all but the first `count` exclusions.
    void readmit_after(std::size_t count);

    Contact deepest(const Upright& capsule, ColliderId only = no_collider);
    Landing land(const Drop& drop);
    Contact first(const Upright& capsule, const Vector3f& direction, float distance);
    /// The way out of a solid that holds the capsule's middle.
    Contact way_out(const Upright& capsule);

    /// True if the box is known to hold only still, plain meshes and rounds: no mover, solid, trigger,
    /// processor or dynamic body. False promises nothing.
    bool is_plain(const Aabb& box) { return keep(box) && plain_; }

    /// The surface of a collider, if it is the only one kept, and is plain.
    std::optional<std::uint32_t> lone_surface(ColliderId id) const {
        return plain_ && complete_ && id == lone_id_ ? std::optional(lone_surface_) : std::nullopt;
    }

    /// Calls `visit(const Nearby&)` for each accepted collider that touches the box, and perhaps for others.
    template <typename Visit>
    void each_collider(const Aabb& box, const Visit& visit) {
        if (!keep(box)) {
            stream_colliders(box, &visit, [](const void* target, const Nearby& nearby) {
                (*static_cast<const Visit*>(target))(nearby);
            });
            return;
        }
        for (std::size_t i = 0; i < collider_count_; ++i) {
            if (colliders()[i].accepted) visit(colliders()[i]);
        }
    }

    const LocalFrame& frame() const { return frame_; }
    const Filter& filter() const { return filter_; }

private:
    class Filler;
    template <typename Consume>
    class Stream;
    using Visitor = void (*)(const void*, const Nearby&);

    /// Whether all in the box is now kept.
    bool keep(const Aabb& box) { return encloses(region_, box) ? complete_ : refill(box); }
    bool refill(const Aabb& box);
    void fill(const Aabb& region);
    void forget() {
        region_ = empty_box();
        complete_ = false;
    }
    bool accepts(const Collider& collider) const;
    bool verdicts_hold() const;
    void stream_colliders(const Aabb& box, const void* target, Visitor visitor);
    template <typename Consume>
    void stream(const Region& region, const Consume& consume);

    Packets packets() const { return {packets_, packet_count_}; }
    const Nearby* colliders() const { return std::launder(reinterpret_cast<const Nearby*>(collider_bytes_)); }

    Aabb region_ = empty_box();
    Aabb world_region_;
    std::uint64_t revision_ = 0;
    std::uint8_t packet_count_ = 0;
    std::uint8_t collider_count_ = 0;
    std::uint8_t excluded_count_ = 0;
    bool complete_ = false;
    bool plain_ = false;
    bool movers_ = false;
    bool lasting_ = false;
    /// Whether the last filter went by layers alone.
    bool by_layers_ = false;

    const CollisionWorld* world_ = nullptr;
    Tick tick_ = 0;
    float time_ = 1;
    LocalFrame frame_;
    Filter filter_;
    Vector3f heading_;
    /// Metres gathered beyond what is asked for. It adapts to how fine the geometry is.
    float margin_ = 0.5F;
    ColliderId excluded_[most_excluded];
    ColliderId lone_id_ = no_collider;
    std::uint32_t lone_surface_ = 0;

    // Left uninitialised: a move without a cache makes one of these on the stack.
    Packet packets_[most_packets];
    alignas(Nearby) std::byte collider_bytes_[most_colliders * sizeof(Nearby)];
};

}  // namespace lope
