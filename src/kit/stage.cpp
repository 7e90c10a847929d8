#include <lope/collision/world.hpp>
#include <lope/kit/stage.hpp>

#include "kit/admission.hpp"

namespace lope {
namespace {

struct ShapeMaker {
    Result<Shape> operator()(const BoxGeometry& box) const { return Shape::box(box.size); }
    Result<Shape> operator()(const SphereGeometry& sphere) const { return Shape::sphere(sphere.radius); }
    Result<Shape> operator()(const CapsuleGeometry& capsule) const {
        return Shape::capsule(capsule.radius, capsule.height);
    }
    Result<Shape> operator()(const HullGeometry& hull) const { return Shape::hull(hull.points); }
    Result<Shape> operator()(const TriangleMesh& mesh) const { return Shape::mesh(mesh); }
    Result<Shape> operator()(const HeightField& field) const { return Shape::height_field(field); }
};

class BuiltinStage final : public Stage {
public:
    Status add(const Geometry& geometry, const Collider& collider, bool /*kinematic*/) override {
        const Result<Shape> shape = make_shape(geometry);
        return shape ? world_.add(*shape, collider) : shape.errors();
    }
    void remove(ColliderId id) override { world_.remove(id); }
    void move(ColliderId id, const Transform& pose, Tick tick, float /*dt*/) override {
        world_.move(id, pose, tick);
    }
    const CollisionWorld& begin_tick(Tick /*tick*/, float /*dt*/) override { return world_; }
    void end_tick(std::span<const Event> /*events*/, float /*dt*/) override {}

private:
    World world_;
};

}  // namespace

Result<Shape> make_shape(const Geometry& geometry) {
    return std::visit(ShapeMaker(), geometry);
}

Status admit(const Geometry& geometry, const Collider& collider) {
    const bool hollow =
        std::holds_alternative<TriangleMesh>(geometry) || std::holds_alternative<HeightField>(geometry);
    if (hollow && collider.mass > 0) return Error{"", "mass", "only a solid shape can be dynamic"};
    return BuiltinStage().add(geometry, collider, false);
}

std::unique_ptr<Stage> make_builtin_stage() {
    return std::make_unique<BuiltinStage>();
}

}  // namespace lope
