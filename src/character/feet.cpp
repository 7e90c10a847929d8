#include <lope/character/feet.hpp>

#include "character/footing.hpp"
#include "ragdoll/roles.hpp"

#include <algorithm>
#include <vector>

namespace lope {
namespace {

/// Notes where one collider is, and wants no shapes.
class PoseFinder final : public ShapeSink {
public:
    explicit PoseFinder(ColliderId id) : id_(id) {}

    const std::optional<Transform>& pose() const { return pose_; }
    /// Where it began the tick, if it moved.
    const std::optional<Transform>& from() const { return from_; }

    void search(const CollisionWorld& world, Tick tick, const Vector3f& point, float range) {
        const Vector3f reach(range, range, range);
        world.gather({{point - reach, point + reach}}, tick, *this);
    }

    bool begin(const Collider& collider, const ColliderMotion* motion) override {
        if (collider.id != id_) return false;
        pose_ = collider.pose;
        if (motion) from_ = motion->from;
        return false;
    }
    Region local_region() const override { return {}; }
    void add_triangle(const Vector3f& /*a*/, const Vector3f& /*b*/, const Vector3f& /*c*/) override {}
    void add_capsule(const Vector3f& /*a*/, const Vector3f& /*b*/, float /*radius*/) override {}
    void add_box(const Transform& /*place*/, const Vector3f& /*half_size*/) override {}
    void add_hull(std::span<const Vector3f> /*vertices*/, std::span<const Triangle> /*triangles*/) override {}

private:
    ColliderId id_;
    std::optional<Transform> pose_;
    std::optional<Transform> from_;
};

PoseFinder find_ground(const ControllerState& body, const TickScene& scene) {
    PoseFinder finder(body.ground.collider);
    if (body.grounded) finder.search(scene.world, scene.tick, body.ground.point, body.radius);
    return finder;
}

/// Ground that carries a character while its collider stands still is a belt.
Vector3f belt_velocity_under(const ControllerState& body, const TickScene& scene) {
    if (!body.grounded || length_squared(body.ground.velocity) == 0) return Vector3f::Zero();
    const PoseFinder finder = find_ground(body, scene);
    return finder.pose() && !finder.from() ? body.ground.velocity : Vector3f::Zero();
}

bool is_unnamed(const LegNames& leg) {
    return leg.hip.empty() && leg.knee.empty() && leg.ankle.empty();
}

bool has_curve(const Model& model, const std::string& name) {
    return std::ranges::any_of(model.clips, [&](const Clip& clip) {
        const std::vector<ClipCurve>& curves = clip.timing().tracks.curves;
        return std::ranges::find(curves, name, &ClipCurve::name) != curves.end();
    });
}

}  // namespace

std::optional<Footing> WorldGround::probe(const Vector3f& from, const Vector3f& move) const {
    const std::optional<Hit> hit = cast_ray(world_, from, move, query_);
    // A ray that starts inside a wall has found no surface.
    if (!hit || hit->distance <= 0) return std::nullopt;
    return Footing{hit->point, hit->normal, hit->collider};
}

std::optional<Transform> WorldGround::collider_pose(std::uint32_t collider, const Vector3f& point,
                                                    float range) const {
    PoseFinder finder(collider);
    finder.search(world_, query_.tick, point, range);
    return finder.pose();
}

Result<FootRig> make_foot_rig(const Model& model) {
    return make_foot_rig(model, {.clearance = model.attachments.empty() ? 0.0F : 0.03F});
}

Result<FootRig> make_foot_rig(const Model& model, FootSettings settings) {
    const Skeleton& skeleton = model.skeleton;
    if (is_unnamed(settings.left) || is_unnamed(settings.right)) {
        const Result<std::array<LimbJoints, 2>> legs = find_legs(skeleton);
        if (!legs) {
            return Error{
                "", is_unnamed(settings.left) ? "left" : "right",
                "name the hip, the knee and the ankle, since the skeleton is not a known humanoid (" +
                    legs.errors().front().message() + ")"};
        }
        for (std::size_t side = 0; side < 2; ++side) {
            LegNames& leg = side == 0 ? settings.left : settings.right;
            if (!is_unnamed(leg)) continue;
            leg.hip = skeleton.joints()[(*legs)[side][0]].name;
            leg.knee = skeleton.joints()[(*legs)[side][1]].name;
            leg.ankle = skeleton.joints()[(*legs)[side][2]].name;
        }
    }
    for (LegNames* leg : {&settings.left, &settings.right}) {
        if (!has_curve(model, leg->contact)) leg->contact.clear();
    }
    return FootRig::create(skeleton, model.reference_pose, settings);
}

std::optional<Passage> passage_under(const ControllerState& body, const TickScene& scene) {
    const PoseFinder finder = find_ground(body, scene);
    if (!finder.pose() || !finder.from()) return std::nullopt;
    return Passage{*finder.from(), *finder.pose()};
}

std::array<std::optional<float>, 2> foot_contacts(const FootRig& rig, const Character& character,
                                                  const Moment& moment) {
    std::array<std::optional<float>, 2> contact;
    if (const std::optional<StateMachine>& machine = character.description().animation) {
        for (std::size_t side = 0; side < 2; ++side) {
            const std::string& curve = (side == 0 ? rig.settings().left : rig.settings().right).contact;
            if (!curve.empty()) contact[side] = machine->curve(moment, curve);
        }
    }
    return contact;
}

bool place_feet_on(const CollisionWorld& world, const FootRig& rig, const Character& character,
                   ConstState state, const TickScene& scene, FeetInput input, FeetState& feet,
                   std::span<JointTransform> local) {
    const ControllerState& body = character.body(state);
    Query query{scene.tick, scene.filter};
    query.filter.layers &= character.controller_settings(state).collides_with;
    const WorldGround ground(world, query);
    input.velocity = body.grounded ? Vector3f(body.velocity - body.ground.velocity) : body.velocity;
    input.grounded = body.grounded;
    input.ground = &ground;
    input.belt = body.ground.collider;
    input.belt_velocity = belt_velocity_under(body, scene);
    return rig.place(input, feet, local);
}

bool place_feet(const FootRig& rig, const Character& character, ConstState state, const TickScene& scene,
                FeetState& feet, std::span<JointTransform> local) {
    const FeetInput input{.place = character.place_of(state),
                          .dt = scene.dt,
                          .contact = foot_contacts(rig, character, character.animation_state(state))};
    return place_feet_on(scene.world, rig, character, state, scene, input, feet, local);
}

}  // namespace lope
