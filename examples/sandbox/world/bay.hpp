#pragma once

#include "world/level.hpp"
#include "world/palette.hpp"

namespace lope::sandbox {

/// m above a floor at which marks are painted.
inline constexpr float paint_height = 0.004F;

/// A level that is being built.
struct Site {
    Level level;
    /// What will be the world's collider 0.
    TriangleMesh ground;
    ColliderId last_id = 0;
    Errors errors;
};

/// Builds a part of a site. All that it takes is in the part's own axes, which are turned only about Y.
class Bay {
public:
    Bay(Site& site, const Vector3f& origin, float yaw);

    void solid(const Mesh& mesh);
    /// Seen, but not collided with.
    void decor(const Mesh& mesh);
    void water(const Mesh& mesh);
    /// A solid that is a collider of its own. Rigid bodies meet the mesh, and characters the shape.
    void solid(const Mesh& mesh, const Result<Shape>& shape, const Collider& collider);
    /// Returns the id that it gives it.
    ColliderId add(const Result<Shape>& shape, Collider collider);
    ColliderId trigger(const Vector3f& corner, const Vector3f& size, std::uint32_t surface = 0,
                       float yaw = 0);
    /// One with a path has its home from that.
    ColliderId prop(Prop prop);
    /// Also marks the floor at its start.
    void station(Station station);
    /// The level keeps it for as long as its world.
    const Processor* keep(std::unique_ptr<Processor> processor);

    Vector3f to_world(const Vector3f& point) const { return transform_point(place_, point); }
    Level& level() { return site_.level; }

private:
    Site& site_;
    Transform place_;
    float yaw_;
};

/// The floor that a station needs, in its own axes.
struct Lot {
    float min_x = 0;
    float max_x = 0;
    float depth = 0;
    /// m beyond `depth`, where the station lays a floor of its own.
    float hole = 0;
};

/// Lays out paved bays side by side in a lawn, along one side of the avenue. Each bay's origin is a little
/// way in from the avenue, and its +Z leads away from it.
class Row {
public:
    /// m. The avenue runs along X, through the origin.
    static constexpr float half_length = 54;
    static constexpr float avenue_half_width = 5;
    static constexpr float depth = 31;

    /// `yaw` is 0 or pi.
    Row(Site& site, float yaw) : site_(site), lawn_(site, Vector3f::Zero(), yaw), yaw_(yaw) {}

    Bay next(const Lot& lot);
    /// Turfs what is left.
    void finish();

private:
    void lay(float width, float from, float to, Paint paint);

    Site& site_;
    Bay lawn_;
    float yaw_;
    float x_ = -half_length;
};

/// A fir about `height` metres tall, standing at the origin.
Mesh make_tree(float height);

}  // namespace lope::sandbox
