#pragma once

#include <lope/ragdoll/bodies.hpp>

namespace lope {

/// A ragdoll as if its joints were locked.
class WholeBody {
public:
    WholeBody(const Rig& rig, std::span<const BodyState> bodies);

    const Vector3f& centre() const { return centre_; }
    const Vector3f& velocity() const { return velocity_; }
    /// The one that has the bodies' angular momentum.
    Vector3f angular_velocity() const { return spin_for(angular_momentum_); }
    /// Inertia times a spin, and its inverse, about the centre.
    Vector3f momentum_of(const Vector3f& spin) const;
    Vector3f spin_for(const Vector3f& momentum) const;
    /// kg·m², about the heaviest of the world's axes.
    float largest_inertia() const;

private:
    Vector3f centre_ = Vector3f::Zero();
    Vector3f velocity_ = Vector3f::Zero();
    Vector3f angular_momentum_ = Vector3f::Zero();
    std::array<Vector3f, 3> inertia_{Vector3f::Zero(), Vector3f::Zero(), Vector3f::Zero()};  ///< Its rows.
};

/// The angular momentum of one body about its own centre.
Vector3f own_momentum(const RigBody& body, const Quaternionf& rotation, const Vector3f& spin);

}  // namespace lope
