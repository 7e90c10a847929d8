#include "ragdoll/whole_body.hpp"

#include <algorithm>

namespace lope {

Vector3f own_momentum(const RigBody& body, const Quaternionf& rotation, const Vector3f& spin) {
    // A capsule's inertia is the same about X and Z.
    const Vector3f axis = rotate(rotation, Vector3f::UnitY());
    return spin * body.inertia.x() + axis * (dot(axis, spin) * (body.inertia.y() - body.inertia.x()));
}

WholeBody::WholeBody(const Rig& rig, std::span<const BodyState> bodies) {
    // From the root, so that nothing is lost far from the origin.
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const float share = rig.bodies()[i].mass / rig.mass();
        centre_ += (bodies[i].pose.position - bodies[0].pose.position) * share;
        velocity_ += bodies[i].velocity * share;
    }
    centre_ += bodies[0].pose.position;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const RigBody& body = rig.bodies()[i];
        const Vector3f arm = bodies[i].pose.position - centre_;
        const auto about_centre = [&](const Vector3f& velocity, const Vector3f& spin) -> Vector3f {
            return cross(arm, velocity) * body.mass + own_momentum(body, bodies[i].pose.rotation, spin);
        };
        angular_momentum_ += about_centre(bodies[i].velocity - velocity_, bodies[i].angular_velocity);
        for (std::size_t k = 0; k < 3; ++k) {
            const Vector3f axis = Vector3f::Unit(static_cast<Eigen::Index>(k));
            inertia_[k] += about_centre(cross(axis, arm), axis);
        }
    }
}

Vector3f WholeBody::momentum_of(const Vector3f& spin) const {
    return {dot(inertia_[0], spin), dot(inertia_[1], spin), dot(inertia_[2], spin)};
}

Vector3f WholeBody::spin_for(const Vector3f& momentum) const {
    const auto& [x, y, z] = inertia_;
    return (cross(y, z) * momentum.x() + cross(z, x) * momentum.y() + cross(x, y) * momentum.z()) /
           dot(x, cross(y, z));
}

float WholeBody::largest_inertia() const {
    return std::max({inertia_[0].x(), inertia_[1].y(), inertia_[2].z()});
}

}  // namespace lope
