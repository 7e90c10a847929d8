#pragma once

#include "world/level.hpp"

#include <optional>

namespace lope::sandbox {

/// The level unit vector that a yaw looks along.
Vector3f heading(float yaw);

/// A triangle's normal, times its area.
Vector3f area_vector(const TriangleMesh& mesh, const Triangle& corners);

/// Feels out where a character could stand and walk. The world must outlive it.
class OpenSpace {
public:
    OpenSpace(const CollisionWorld& world, const ControllerSettings& character);

    /// The feet of a character that stands on walkable ground within a step of `point`, if it fits there.
    std::optional<Vector3f> stand(const Vector3f& point) const;
    /// How far it could walk straight on from `feet` without meeting a wall or a drop, up to `limit` metres.
    float run(const Vector3f& feet, float yaw, float limit) const;
    /// The shortest of the runs in eight directions.
    float clearance(const Vector3f& feet, float limit) const;
    /// The yaw of the longest run, where turning from `yaw` costs a little.
    float best_yaw(const Vector3f& feet, float yaw, float limit) const;

private:
    const CollisionWorld& world_;
    ControllerSettings character_;
};

/// The most open floor of a level, looking along its longest run. None if the character fits nowhere.
std::optional<Start> find_start(const TriangleMesh& mesh, const OpenSpace& space);

}  // namespace lope::sandbox
