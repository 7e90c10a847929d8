#pragma once

#include <lope/collision/collision_world.hpp>

namespace lope::sandbox {

/// Where a picture is taken from, and what it is of.
struct View {
    Vector3f eye = Vector3f::Zero();
    Vector3f forward = Vector3f::UnitZ();
    /// Shadows are kept around this point.
    Vector3f subject = Vector3f::Zero();
    /// rad, from top to bottom.
    float field_of_view = 50 * degree;
};

/// Circles a point. It comes in at once when a wall is in the way, and eases back out.
class OrbitCamera {
public:
    /// Each step is a notch of a mouse wheel, towards the subject.
    void zoom(float steps);
    View update(const CollisionWorld& world, const Vector3f& subject, float yaw, float pitch, float seconds);

private:
    float wished_distance_ = 4;
    float distance_ = 4;
};

/// A view of a figure that faces along `yaw`: from the front and one side, where the level allows.
View portrait(const CollisionWorld& world, const Vector3f& subject, float yaw);

/// The unit vector towards the sun.
Vector3f sun_direction();

}  // namespace lope::sandbox
