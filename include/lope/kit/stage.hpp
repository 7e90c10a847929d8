#pragma once

#include <lope/collision/shape.hpp>
#include <lope/core/api.hpp>
#include <lope/core/events.hpp>
#include <lope/ragdoll/bodies.hpp>

#include <memory>
#include <variant>

namespace lope {

// Each is as the `Shape` maker of its name takes it.
struct BoxGeometry {
    Vector3f size = Vector3f::Ones();
};
struct SphereGeometry {
    float radius = 0;
};
struct CapsuleGeometry {
    float radius = 0;
    float height = 0;
};
struct HullGeometry {
    std::vector<Vector3f> points{};
};

/// A shape as plain data, for any engine to build.
using Geometry =
    std::variant<BoxGeometry, SphereGeometry, CapsuleGeometry, HullGeometry, TriangleMesh, HeightField>;

LOPE_API Result<Shape> make_shape(const Geometry& geometry);

/// A physics world and its adapters, which a test or a scenario can fill and step. It starts empty, with a
/// gravity of 9.81 m/s² along -Y. Each `dt` is the length of the tick, in seconds. One thread uses it at a
/// time.
class Stage {
public:
    virtual ~Stage() = default;

    /// With a mass it is a dynamic body, which is never a mesh or a height field. Only a `kinematic` one is
    /// ever moved.
    virtual Status add(const Geometry& geometry, const Collider& collider, bool kinematic) = 0;
    virtual void remove(ColliderId id) = 0;
    /// Has a kinematic collider travel to `pose` in the next tick to begin.
    virtual void move(ColliderId id, const Transform& pose, Tick tick, float dt) = 0;

    /// The world that characters see in this tick.
    virtual const CollisionWorld& begin_tick(Tick tick, float dt) = 0;
    /// Applies any `events::push`, and takes the physics step.
    virtual void end_tick(std::span<const Event> events, float dt) = 0;

    /// Whether it takes this kind of shape. Every stage takes boxes, and the kit skips the kinds that it
    /// lacks.
    virtual bool supports(const Geometry& /*geometry*/) const { return true; }
    /// Whether the step moves dynamic bodies.
    virtual bool has_dynamics() const { return false; }
    /// Null if the engine has no ragdolls, or no room. The stage must outlive the bodies.
    virtual std::unique_ptr<RagdollBodies> add_ragdoll(const Rig& /*rig*/) { return nullptr; }
};

/// A stage on Lope's own `World`.
LOPE_API std::unique_ptr<Stage> make_builtin_stage();

}  // namespace lope
