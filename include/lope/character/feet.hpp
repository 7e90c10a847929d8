#pragma once

#include <lope/character/character.hpp>
#include <lope/collision/queries.hpp>
#include <lope/core/api.hpp>
#include <lope/pose/feet.hpp>

/// Foot placement on a collision world.
namespace lope {

/// The ground as rays find it. The world, and what the query's filter points to, must outlive it.
class LOPE_API WorldGround final : public FootGround {
public:
    explicit WorldGround(const CollisionWorld& world, const Query& query = {})
        : world_(world), query_(query) {}

    std::optional<Footing> probe(const Vector3f& from, const Vector3f& move) const override;
    std::optional<Transform> collider_pose(std::uint32_t collider, const Vector3f& point,
                                           float range) const override;

private:
    const CollisionWorld& world_;
    Query query_;
};

/// As `FootRig::create`, but a leg with no joints named is found as a humanoid ragdoll's is, and a
/// contact curve that no clip has is dropped, so that contact is judged from the pose.
LOPE_API Result<FootRig> make_foot_rig(const Model& model, FootSettings settings);
/// With the default settings, and a `clearance` if the model has a matching database.
LOPE_API Result<FootRig> make_foot_rig(const Model& model);

/// Fits the feet of `local`, fresh from `Character::pose`, to what the character collides with. `scene` is
/// that of the last tick, with `dt` as the time since the last call. It returns as `FootRig::place` does.
LOPE_API bool place_feet(const FootRig& rig, const Character& character, ConstState state,
                         const TickScene& scene, FeetState& feet, std::span<JointTransform> local);

}  // namespace lope
