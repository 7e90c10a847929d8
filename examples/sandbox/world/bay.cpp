#include "world/bay.hpp"

namespace lope::sandbox {
namespace {

Result<Shape> collision_shape(const Prop& prop) {
    if (prop.form == Prop::Form::box) return Shape::box(prop.size);
    if (prop.form == Prop::Form::ball) return Shape::sphere(prop.size.x() / 2);
    const Vector2f half = prop.size.head<2>() / 2;
    TriangleMesh rim;
    append(rim, make_lathed({{half.x(), -half.y()}, half}, {}, {48}));
    return Shape::hull(rim.vertices);
}

}  // namespace

Bay::Bay(Site& site, const Vector3f& origin, float yaw)
    : site_(site), place_{origin, axis_angle(Vector3f::UnitY(), yaw)}, yaw_(yaw) {
    // A half turn is made exact, so that the floors of neighbouring bays meet.
    if (yaw == pi) place_.rotation = Quaternionf(0, 0, 1, 0);
}

void Bay::solid(const Mesh& mesh) {
    const Mesh there = placed(mesh, place_);
    append(site_.ground, there);
    append(level().triangles, there);
    append(level().mesh, there);
}

void Bay::decor(const Mesh& mesh) {
    append(level().mesh, placed(mesh, place_));
}

void Bay::water(const Mesh& mesh) {
    append(level().water, placed(mesh, place_));
}

void Bay::solid(const Mesh& mesh, const Result<Shape>& shape, const Collider& collider) {
    append(level().triangles, placed(mesh, place_));
    decor(mesh);
    add(shape, collider);
}

ColliderId Bay::add(const Result<Shape>& shape, Collider collider) {
    collider.id = ++site_.last_id;
    collider.pose = compose(place_, collider.pose);
    const Status added = level().world.add(shape, collider);
    site_.errors.insert(site_.errors.end(), added.errors().begin(), added.errors().end());
    return collider.id;
}

ColliderId Bay::trigger(const Vector3f& corner, const Vector3f& size, std::uint32_t surface, float yaw) {
    const Transform pose{corner + size / 2, axis_angle(Vector3f::UnitY(), yaw)};
    return add(Shape::box(size), {.surface = surface, .pose = pose, .trigger = true});
}

ColliderId Bay::prop(Prop prop) {
    if (prop.path) {
        prop.home = prop.path(0);
        prop.path = [place = place_, path = prop.path](double seconds) {
            return compose(place, path(seconds));
        };
    }
    prop.id =
        prop.solid ? add(collision_shape(prop), {.mass = prop.mass, .pose = prop.home}) : ++site_.last_id;
    prop.home = compose(place_, prop.home);
    return level().props.emplace_back(std::move(prop)).id;
}

void Bay::station(Station station) {
    const Vector3f mark = station.start.position + Vector3f(0, paint_height, 0);
    decor(make_ring(mark, 0.5F, 0.58F, paints::white_line));
    station.start = {to_world(station.start.position), wrap_angle(station.start.yaw + yaw_)};
    station.label = to_world(station.label);
    level().stations.push_back(std::move(station));
}

const Processor* Bay::keep(std::unique_ptr<Processor> processor) {
    return level().processors.emplace_back(std::move(processor)).get();
}

Bay Row::next(const Lot& lot) {
    constexpr float verge = 2;
    constexpr float apron = 2;
    lay(verge, 0, depth, paints::lawn);
    lawn_.solid(
        placed(make_tree(3.5F + 0.5F * sin(x_)), {{x_ + verge / 2, 0, avenue_half_width + depth - 2}}));
    x_ += verge;

    const float width = lot.max_x - lot.min_x;
    lay(width, 0, apron + lot.depth, paints::paving);
    lay(width, apron + lot.depth + lot.hole, depth, paints::lawn);
    const Vector3f origin = lawn_.to_world({x_ - lot.min_x, 0, avenue_half_width + apron});
    x_ += width;
    return {site_, origin, yaw_};
}

void Row::finish() {
    if (x_ > half_length)
        site_.errors.push_back({"course", "", "a row of stations is longer than the avenue"});
    lay(half_length - x_, 0, depth, paints::lawn);
}

void Row::lay(float width, float from, float to, Paint paint) {
    lawn_.solid(make_tile({x_, 0, avenue_half_width + from}, width, to - from, paint));
}

Mesh make_tree(float height) {
    const float h = height;
    return joined({
        make_lathed({{0.05F * h, -0.1F}, {0.04F * h, 0.25F * h}}, paints::wood, {6}),
        make_lathed({{0, 0.22F * h}, {0.28F * h, 0.22F * h}, {0.1F * h, 0.6F * h}}, {0x4C8A5C, Finish::plain},
                    {9}),
        make_lathed({{0, 0.54F * h}, {0.2F * h, 0.54F * h}, {0, h}}, {0x5C9C66, Finish::plain}, {9}),
    });
}

}  // namespace lope::sandbox
