#pragma once

#include <lope/collision/collision_world.hpp>
#include <lope/collision/shape.hpp>
#include <lope/core/api.hpp>
#include <lope/core/error.hpp>

#include <memory>
#include <span>
#include <vector>

namespace lope {

struct FieldTable;

/// A collider that is not where it was added, or is moving.
struct Mover {
    /// Where it was as tick `moved_in` began, and where it is.
    Transform from{};
    Transform pose{};
    ColliderId id = 0;
    /// Zero if it stands still, and then `from` is `pose`.
    Tick moved_in = 0;

    LOPE_API static const FieldTable& fields();
};

/// The default collision world. Any number of threads may query it at once; change it between ticks.
class World final : public CollisionWorld {
public:
    LOPE_API World();
    LOPE_API World(World&& other) noexcept;
    LOPE_API World& operator=(World&& other) noexcept;
    LOPE_API ~World() override;

    /// Refuses an id that is taken, and a pose that is not finite.
    LOPE_API Status add(const Shape& shape, const Collider& collider = {});
    /// As above, passing on the errors of a shape that could not be made.
    LOPE_API Status add(const Result<Shape>& shape, const Collider& collider = {});
    /// False if there is no such collider.
    LOPE_API bool remove(ColliderId id);

    /// Has a collider travel from where it is to `pose` during `tick`, carrying its riders and pushing
    /// what is in its way. Call it before the characters make that tick's move. It allocates nothing.
    /// False, with nothing changed, for an unknown id or a pose that is not finite.
    LOPE_API bool move(ColliderId id, const Transform& pose, Tick tick);
    /// As `move`, but it is simply there, and carries and sweeps nothing.
    LOPE_API bool place(ColliderId id, const Transform& pose);

    /// Replaces `movers` with all that `move` and `place` have done, as it matters from tick `now` on, by
    /// rising id.
    LOPE_API void save(std::vector<Mover>& movers, Tick now) const;
    /// Goes back, or forward, to a list from `save`: other colliders are where they were added. It passes
    /// over ids that are not here and poses that are not finite, and allocates nothing.
    LOPE_API void restore(std::span<const Mover> movers);

    /// Null if there is no such collider. It lasts until the next `add` or `remove`.
    LOPE_API const Collider* find(ColliderId id) const;

    /// Adds `offset` to every collider's position.
    LOPE_API void shift_origin(const Vector3f& offset);

    LOPE_API void gather(const Region& region, Tick tick, ShapeSink& sink) const override;
    LOPE_API std::uint64_t revision(const Aabb& bounds, Tick tick) const override;

private:
    friend struct WorldParts;
    struct Data;
    std::unique_ptr<Data> data_;
};

}  // namespace lope
