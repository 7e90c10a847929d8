#include "properties/worlds.hpp"

#include <lope/controller/surfaces.hpp>
#include <lope/motion/places.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace lope::test {
namespace {

struct Solid {
    const char* kind;
    Result<Shape> shape;
    Figure figure;
};

Solid box_of(const Vector3f& size) {
    std::vector<Vector3f> corners;
    for (const float x : {-0.5F, 0.5F}) {
        for (const float y : {-0.5F, 0.5F}) {
            for (const float z : {-0.5F, 0.5F})
                corners.emplace_back(x * size.x(), y * size.y(), z * size.z());
        }
    }
    return {"box", Shape::box(size), hull_figure(corners, {})};
}

Solid wedge_of(const Vector3f& size) {
    std::vector<Vector3f> corners;
    for (const float z : {-size.z(), size.z()})
        corners.insert(corners.end(), {{-size.x(), 0, z}, {size.x(), 0, z}, {size.x(), size.y(), z}});
    return {"wedge", Shape::hull(corners), hull_figure(corners, {})};
}

Solid rod_of(float radius, float half_length) {
    const Figure figure{{{Vec{0, -half_length, 0}, Vec{0, half_length, 0}, Vec{0, half_length, 0}}}, radius};
    if (half_length == 0) return {"sphere", Shape::sphere(radius), figure};
    return {"capsule", Shape::capsule(radius, 2 * (radius + half_length)), figure};
}

/// A sheet through a line of the x-y plane.
Solid sheet_of(const char* kind, const std::vector<Vector2f>& line, float half_width) {
    TriangleMesh mesh;
    for (const Vector2f& point : line) {
        const auto next = static_cast<std::uint32_t>(mesh.vertices.size());
        mesh.vertices.insert(mesh.vertices.end(),
                             {{point.x(), point.y(), -half_width}, {point.x(), point.y(), half_width}});
        if (next > 0)
            mesh.triangles.insert(mesh.triangles.end(),
                                  {{next - 2, next - 1, next}, {next - 1, next + 1, next}});
    }
    return {kind, Shape::mesh(mesh), mesh_figure(mesh, {})};
}

Solid stairs_of(float run, float rise, float half_width) {
    std::vector<Vector2f> line;
    for (int step = -3; step < 3; ++step) {
        const auto at = static_cast<float>(step);
        line.insert(line.end(), {{at * run, at * rise}, {at * run, (at + 1) * rise}});
    }
    return sheet_of("stairs", line, half_width);
}

Solid shards_of(Roll& roll) {
    TriangleMesh mesh{{}, {{0, 1, 2}, {1, 2, 3}, {0, 0, 3}, {3, 4, 5}, {0, 1, 2}}};
    for (int i = 0; i < 6; ++i) mesh.vertices.push_back(roll.within_box(2));
    return {"shards", Shape::mesh(mesh), mesh_figure(mesh, {})};
}

Solid dunes_of(Roll& roll, float roughness) {
    HeightField field{5, 5, roll.between(0.3F, 2)};
    TriangleMesh mesh;
    for (std::uint32_t i = 0; i < 25; ++i) {
        const std::uint32_t row = i / 5;
        field.heights.push_back(roll.between(0, roughness));
        mesh.vertices.emplace_back(static_cast<float>(i % 5) * field.spacing, field.heights.back(),
                                   static_cast<float>(row) * field.spacing);
        if (i % 5 > 0 && row > 0)
            mesh.triangles.insert(mesh.triangles.end(), {{i - 6, i - 1, i}, {i - 6, i, i - 5}});
    }
    return {"height field", Shape::height_field(field), mesh_figure(mesh, {})};
}

Solid random_solid(Roll& roll) {
    Vector3f size = roll.within_box(3).cwiseAbs() + Vector3f::Constant(0.2F);
    if (roll.chance(0.15F)) size[roll.below(3)] = 0.005F;
    switch (roll.below(10)) {
        case 0:
            return wedge_of(size);
        case 1:
            return rod_of(size.x() / 2, roll.chance(0.5F) ? 0 : size.y());
        case 2:
            return sheet_of("gully", {{-size.x(), size.y()}, {0, 0}, {size.z(), size.y()}}, 3);
        case 3:
            return stairs_of(size.x() / 4, size.y() / 6, size.z());
        case 4:
            return shards_of(roll);
        case 5:
            return dunes_of(roll, size.y() / 2);
        default:
            return box_of(size * 1.5F);
    }
}

const Processor* random_processor(Roll& roll) {
    static const Ice ice;
    static const Conveyor belt = [] {
        Conveyor made;
        made.velocity = {2, 1, -3};
        return made;
    }();
    static const Wind wind = [] {
        Wind made;
        made.velocity = {-9, 12, 4};
        return made;
    }();
    return roll.chance(0.85F) ? nullptr : roll.pick(std::array<const Processor*, 3>{&ice, &belt, &wind});
}

Vec turned_by(const Quaternionf& rotation, const Vec& vector, double sense) {
    const Vec axis = Vec{rotation.x(), rotation.y(), rotation.z()} * sense;
    const double w = rotation.w();
    const Vec twice = axis.cross(vector) * (2 / (w * w + axis.dot(axis)));
    return vector + twice * w + axis.cross(twice);
}

}  // namespace

RandomWorld::RandomWorld(const Case& trial) {
    Roll roll(trial, trial.setup + 1);
    dt = 1 / roll.pick(std::array{60.0F, 60.0F, 30.0F, 144.0F, roll.between(10, 250)});
    if (roll.is_wild()) dt = roll.pick(std::array{1e-4F, 1.0F});
    if (roll.chance(0.5F)) origin_ = {roll.within_box(roll.is_wild() ? 30000 : 200), roll.rotation()};
    const Solid floor = box_of({40, 2, 40});
    add(floor.shape, {.kind = "floor", .figure = floor.figure, .collider = {.pose = {{0, -1, 0}}}});
    for (const Seed seed : trial.colliders) {
        Roll own(trial, seed);
        if (const ColliderId id = 1 + seed % 100000; !world.find(id)) strew(own, id);
    }
}

void RandomWorld::strew(Roll& roll, ColliderId id) {
    const bool is_volume = roll.chance(0.2F);
    const Solid solid = is_volume ? box_of({8, roll.between(1, 8), 8}) : random_solid(roll);
    Thing thing{.kind = solid.kind, .figure = solid.figure};
    Collider& collider = thing.collider;
    collider.id = id;
    collider.trigger = is_volume;
    collider.layers = roll.chance(0.9F) ? 1 : 2;
    collider.mass = roll.chance(0.9F) ? 0 : roll.between(0.1F, 200);
    collider.processor = random_processor(roll);
    if (is_volume || roll.chance(0.3F)) {
        collider.surface =
            static_cast<std::uint32_t>(roll.pick(std::array{water_surface, ladder_surface, pad_surface}));
    }
    collider.pose.position = {roll.between(-4, 4), roll.between(-0.5F, 1.5F), roll.between(-4, 4)};
    collider.pose.rotation = axis_angle({0, 1, 0}, roll.chance(0.3F) ? 0 : roll.between(-pi, pi));
    if (roll.chance(0.35F)) collider.pose.rotation = roll.rotation();
    if (roll.chance(0.2F)) {
        const float haste = roll.is_wild() ? 30 : 2;
        thing.pace = roll.between(0.2F, haste);
        if (roll.chance(0.7F)) thing.swing = roll.within_box(3);
        if (roll.chance(0.5F)) thing.spin = roll.chance(0.5F) ? up() * thing.pace : roll.within_box(haste);
    }
    add(solid.shape, std::move(thing));
}

void RandomWorld::add(const Result<Shape>& shape, Thing thing) {
    thing.start = thing.collider.pose = compose(origin_, thing.collider.pose);
    for (const Face& face : thing.figure.faces) {
        for (const Vec& corner : face)
            thing.reach = std::max(thing.reach, corner.norm() + thing.figure.radius);
    }
    if (const Status added = world.add(shape, thing.collider); !added)
        throw std::logic_error(to_string(added.errors()));
    thing.depth = -shape->bounds().min.z();
    things_.push_back(std::move(thing));
}

void RandomWorld::move(Tick tick) {
    const float time = static_cast<float>(tick) * dt;
    for (Thing& thing : things_) {
        if (thing.pace == 0) continue;
        thing.collider.pose = {thing.start.position + thing.swing * lope::sin(thing.pace * time),
                               compose(from_rotation_vector(thing.spin * time), thing.start.rotation)};
        world.move(thing.collider.id, thing.collider.pose, tick);
    }
}

Vector3f RandomWorld::place(Roll& roll) const {
    const float height = roll.chance(0.5F) ? 0.02F : roll.between(-0.5F, 4);
    return transform_point(origin_, {roll.between(-4, 4), height, roll.between(-4, 4)});
}

Vector3f RandomWorld::spawn_place(Roll& roll) const {
    const Vector3f near = place(roll);
    return roll.is_wild() && roll.chance(0.3F) ? near.cwiseSign() * 1e7F : near;
}

std::array<Change, 3> RandomWorld::approach(Roll& roll) const {
    Seeds ids;
    for (const Thing& thing : things_) ids.push_back(thing.collider.id);
    const Thing& thing = things_[roll.choose(ids)];
    const Vector3f ahead = normalized(flatten(rotate(thing.start.rotation, {0, 0, 1}), up()));
    const Vector3f middle = origin_.position + flatten(thing.start.position - origin_.position, up());
    const Vector3f feet = middle - ahead * (thing.collider.trigger ? 0 : thing.depth + 0.35F);
    const Vector3f heading = rotate(axis_angle(up(), roll.between(-1.2F, 1.2F)), ahead);
    const Vector3f seen = rotate(inverse(rotation_between({0, 1, 0}, up())), heading);
    return {Change::teleport(feet + up() * (roll.chance(0.5F) ? 0.02F : 1)),
            Change::face(lope::atan2(seen.x(), seen.z())),
            Change::add_velocity(heading * roll.between(0, 8))};
}

std::string RandomWorld::judge(const ControllerState& body, std::uint32_t layers, bool was_placed) const {
    const Vec feet = exact(body.position) + exact(body.position_remainder);
    const Vec axis = turned_by(body.frame, {0, 1, 0}, 1);
    const double allowed = std::min(0.01, body.radius / 2.0);
    for (const Thing& thing : things_) {
        const Collider& collider = thing.collider;
        if (collider.trigger || (collider.layers & layers) == 0) continue;
        // What crushes it passes through it, so that it is never pressed into what stands still.
        if (body.crushed && (thing.pace != 0 || was_placed)) continue;
        const Vec from = feet - exact(collider.pose.position);
        if (from.norm() > thing.reach + body.height) continue;
        const Vec low = turned_by(collider.pose.rotation, from + axis * body.radius, -1);
        const Vec high = turned_by(collider.pose.rotation, from + axis * (body.height - body.radius), -1);
        const double within = thing.figure.depth(low);
        const double depth = body.radius + (within > 0 ? within : -thing.figure.distance(low, high));
        if (depth > allowed) {
            return fmt::format("it ends {:.4f} m inside collider {}, a {} {}{}", depth, collider.id,
                               thing.pace == 0 ? "still" : "moving", thing.kind,
                               body.crushed ? ", crushed" : "");
        }
    }
    return {};
}

std::string Referee::judge(const RandomWorld& yard, const ControllerState& body,
                           const ControllerSettings& settings, bool teleported, std::span<const Event> events,
                           CharacterId id) {
    // Each of these puts the capsule somewhere without asking whether there is room.
    const bool placed = !before_ || teleported || before_->frame.coeffs() != body.frame.coeffs() ||
                        settings.collides_with != settings_.collides_with || settings.skin != settings_.skin;
    was_placed_ = placed || (was_placed_ && before_->crushed);
    before_ = body;
    settings_ = settings;
    const auto is_crush = [&](const Event& event) {
        return event.type == events::crush && event.character == id;
    };
    if (body.crushed && std::ranges::none_of(events, is_crush)) return "it is crushed, and no event says so";
    return yard.judge(body, settings.collides_with, was_placed_);
}

}  // namespace lope::test
