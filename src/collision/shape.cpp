#include <lope/collision/shape.hpp>

#include "collision/boxes.hpp"
#include "collision/hull.hpp"
#include "collision/shape_data.hpp"
#include "core/hash.hpp"

#include <fmt/format.h>

namespace lope {
namespace {

constexpr std::size_t most_hull_points = 1024;
constexpr std::size_t most_triangles = std::size_t{1} << 28U;
/// Metres. However a shape is turned, its corners stay within `farthest` of a query that touches it.
constexpr float largest_shape = farthest / 10;

bool is_size(float metres) {
    return metres > 0 && metres <= largest_shape;
}

bool is_shape_point(const Vector3f& point) {
    return std::abs(point.x()) <= largest_shape && std::abs(point.y()) <= largest_shape &&
           std::abs(point.z()) <= largest_shape;
}

Error size_error(const char* place, float metres) {
    return {"", place, fmt::format("must be above zero and at most {:g} m, not {:g}", largest_shape, metres)};
}

Errors point_errors(const char* list, std::span<const Vector3f> points) {
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (is_shape_point(points[i])) continue;
        return {{"", fmt::format("{}[{}]", list, i),
                 is_finite(points[i]) ? fmt::format("is over {:g} m away", largest_shape) : "is not finite"}};
    }
    return {};
}

void include_point(ShapeData& data, const Vector3f& point) {
    data.bounds = merged(data.bounds, point);
    data.hash = mix(data.hash, point);
}

std::shared_ptr<ShapeData> new_shape(ShapeData::Kind kind, std::span<const Vector3f> points) {
    auto data = std::make_shared<ShapeData>();
    data->kind = kind;
    data->bounds = empty_box();
    data->hash = static_cast<std::uint64_t>(kind);
    for (const Vector3f& point : points) include_point(*data, point);
    return data;
}

std::shared_ptr<ShapeData> centred_shape(ShapeData::Kind kind, const Vector3f& half) {
    const Vector3f corners[] = {-half, half};
    return new_shape(kind, corners);
}

Vector3f sample_of(const HeightField& field, std::uint32_t x, std::uint32_t z) {
    return {static_cast<float>(x) * field.spacing, field.heights[std::size_t{z} * field.columns + x],
            static_cast<float>(z) * field.spacing};
}

/// The cell that a coordinate is in, or the nearest one.
std::uint32_t cell_at(float metres, float spacing, std::uint32_t samples) {
    return static_cast<std::uint32_t>(std::clamp(double{metres} / spacing, 0.0, samples - 2.0));
}

/// The part of a sweep that passes between two values of Z.
Aabb bounds_in_row(const Region& region, float near, float far) {
    if (std::abs(region.sweep.z()) < 1e-3F) return bounds_of(region);
    const float a = std::clamp((near - region.box.max.z()) / region.sweep.z(), 0.0F, 1.0F);
    const float b = std::clamp((far - region.box.min.z()) / region.sweep.z(), 0.0F, 1.0F);
    return swept({region.box.min + region.sweep * a, region.box.max + region.sweep * a},
                 region.sweep * (b - a));
}

void gather_cells(const HeightField& field, const Region& region, ShapeSink& sink) {
    const Aabb all = bounds_of(region);
    const std::uint32_t last_row = cell_at(all.max.z(), field.spacing, field.rows);
    for (std::uint32_t z = cell_at(all.min.z(), field.spacing, field.rows); z <= last_row; ++z) {
        const Aabb row = bounds_in_row(region, sample_of(field, 0, z).z(), sample_of(field, 0, z + 1).z());
        const std::uint32_t last = cell_at(row.max.x(), field.spacing, field.columns);
        for (std::uint32_t x = cell_at(row.min.x(), field.spacing, field.columns); x <= last; ++x) {
            const Vector3f a = sample_of(field, x, z);
            const Vector3f b = sample_of(field, x, z + 1);
            const Vector3f c = sample_of(field, x + 1, z + 1);
            const Vector3f d = sample_of(field, x + 1, z);
            if (!overlaps(merged(merged(merged(Aabb{a, a}, b), c), d), row)) continue;
            sink.add_triangle(a, b, c);
            sink.add_triangle(a, c, d);
        }
    }
}

}  // namespace

Result<Shape> Shape::box(const Vector3f& size) {
    for (const float side : {size.x(), size.y(), size.z()}) {
        if (!is_size(side)) return size_error("size", side);
    }
    return Shape(centred_shape(ShapeData::Kind::box, size / 2));
}

Result<Shape> Shape::sphere(float radius) {
    if (!is_size(radius)) return size_error("radius", radius);
    return Shape(centred_shape(ShapeData::Kind::capsule, Vector3f::Constant(radius)));
}

Result<Shape> Shape::capsule(float radius, float height) {
    if (!is_size(radius)) return size_error("radius", radius);
    if (!is_size(height)) return size_error("height", height);
    if (height < 2 * radius)
        return Error{"", "height", fmt::format("{:g} is less than twice the radius", height)};
    return Shape(centred_shape(ShapeData::Kind::capsule, Vector3f(radius, height / 2, radius)));
}

Result<Shape> Shape::hull(std::span<const Vector3f> points) {
    if (points.size() < 4 || points.size() > most_hull_points) {
        return Error{"", "points",
                     fmt::format("a hull takes 4 to {}, not {}", most_hull_points, points.size())};
    }
    if (Errors errors = point_errors("points", points); !errors.empty()) return errors;
    TriangleMesh hull = convex_hull(points);
    if (hull.triangles.empty()) return Error{"", "points", "all lie in one plane"};
    auto data = new_shape(ShapeData::Kind::hull, hull.vertices);
    data->hull = std::move(hull);
    return Shape(std::move(data));
}

Result<Shape> Shape::mesh(const TriangleMesh& mesh) {
    if (mesh.triangles.empty() || mesh.triangles.size() > most_triangles) {
        return Error{"", "triangles",
                     fmt::format("a mesh has 1 to {}, not {}", most_triangles, mesh.triangles.size())};
    }
    if (Errors errors = point_errors("vertices", mesh.vertices); !errors.empty()) return errors;
    auto data = new_shape(ShapeData::Kind::mesh, {});
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        for (const std::uint32_t corner : mesh.triangles[i]) {
            if (corner >= mesh.vertices.size()) {
                return Error{"", fmt::format("triangles[{}]", i),
                             fmt::format("names vertex {}, but there are {}", corner, mesh.vertices.size())};
            }
            include_point(*data, mesh.vertices[corner]);
        }
    }
    data->tree = build_mesh_tree(mesh);
    return Shape(std::move(data));
}

Result<Shape> Shape::height_field(HeightField field) {
    if (field.columns < 2 || field.rows < 2)
        return Error{"", field.columns < 2 ? "columns" : "rows", "a height field is at least 2 by 2"};
    if (field.heights.size() != std::uint64_t{field.columns} * field.rows) {
        return Error{"", "heights",
                     fmt::format("{} do not fill {} by {}", field.heights.size(), field.columns, field.rows)};
    }
    if (!is_size(field.spacing)) return size_error("spacing", field.spacing);
    if (!is_size(field.spacing * static_cast<float>(std::max(field.columns, field.rows) - 1)))
        return Error{"", "spacing", fmt::format("makes the field over {:g} m wide", largest_shape)};
    auto data = new_shape(ShapeData::Kind::height_field, {});
    for (std::size_t i = 0; i < field.heights.size(); ++i) {
        const Vector3f point = sample_of(field, static_cast<std::uint32_t>(i % field.columns),
                                         static_cast<std::uint32_t>(i / field.columns));
        if (!is_shape_point(point))
            return Error{"", fmt::format("heights[{}]", i), "is not finite, or is too far away"};
        include_point(*data, point);
    }
    data->field = std::move(field);
    return Shape(std::move(data));
}

const Aabb& Shape::bounds() const {
    return data_->bounds;
}

void Shape::gather(ShapeSink& sink) const {
    const Vector3f& half = data_->bounds.max;
    switch (data_->kind) {
        case ShapeData::Kind::box:
            return sink.add_box({}, half);
        case ShapeData::Kind::capsule:
            return sink.add_capsule({0, half.x() - half.y(), 0}, {0, half.y() - half.x(), 0}, half.x());
        case ShapeData::Kind::hull:
            return sink.add_hull(data_->hull.vertices, data_->hull.triangles);
        case ShapeData::Kind::mesh:
            return gather_triangles(data_->tree, sink.local_region(), sink);
        case ShapeData::Kind::height_field:
            return gather_cells(data_->field, sink.local_region(), sink);
    }
}

}  // namespace lope
