// Casts and overlaps on every kind of shape, held to the reference at every vector width.
#include "reference.hpp"
#include "support/test.hpp"

#ifdef LOPE_HAS_HIGHWAY
#include <hwy/targets.h>
#endif

namespace lope::test {
namespace {

/// Asks once for each instruction set that this CPU has. All must give the same bits.
template <typename Ask>
std::optional<Hit> at_every_width(const Ask& ask) {
    std::optional<Hit> best = ask();
#ifdef LOPE_HAS_HIGHWAY
    static const std::int64_t supported = hwy::SupportedTargets();
    std::string differing;
    for (std::int64_t left = supported; left != 0; left &= left - 1) {
        hwy::SetSupportedTargetsForTest(left & -left);
        if (!same_bits(ask(), best)) differing += hwy::TargetName(left & -left);
    }
    hwy::SetSupportedTargetsForTest(supported);
    CAPTURE(differing);
    REQUIRE(differing.empty());
#endif
    return best;
}

/// One collider, for the library and for the reference.
struct Specimen {
    World world;
    Figure figure;
    /// Metres: 0.2 mm, and a millionth of the shape's size.
    double tolerance = 0;
    /// Metres. What a point loses by being a float in world space.
    double grain = 0;
};

Specimen specimen_of(const Result<Shape>& shape, Figure figure, const Transform& pose) {
    Specimen made{{}, std::move(figure)};
    must(made.world.add(shape, {.pose = pose}));
    made.tolerance = 2e-4 + 1e-6 * exact(shape->bounds().max - shape->bounds().min).norm();
    made.grain = 2e-7 * exact(pose.position).norm();
    return made;
}

Specimen mesh_specimen(const TriangleMesh& mesh, const Transform& pose) {
    return specimen_of(Shape::mesh(mesh), mesh_figure(mesh, pose), pose);
}

Specimen triangle_of(const Vector3f& a, const Vector3f& b, const Vector3f& c, const Transform& pose) {
    return mesh_specimen({{a, b, c}, {{0, 1, 2}}}, pose);
}

Specimen plain_triangle(Dice& dice, const Transform& pose) {
    return mesh_specimen({{dice.within_box(2), dice.within_box(2), dice.within_box(2)}, {{0, 1, 2}}}, pose);
}

Specimen huge_triangle(Dice& dice, const Transform& pose) {
    return mesh_specimen({{dice.within_box(2e3F), dice.within_box(2e3F), dice.within_box(2e3F)}, {{0, 1, 2}}},
                         pose);
}

Specimen sliver(Dice& dice, const Transform& pose) {
    const Vector3f end = dice.within_box(30);
    const Vector3f aside = dice.within_box(exp(dice.between(-14, -3)));
    return triangle_of(-end, end, end * dice.between(-1, 1) + aside, pose);
}

Specimen degenerate_triangle(Dice& dice, const Transform& pose) {
    const Vector3f a = dice.within_box(2);
    const Vector3f choices[] = {a, -a, a * 0.5F};
    const Vector3f b = choices[dice.below(3)];
    return triangle_of(a, b, choices[dice.below(3)], pose);
}

Specimen triangle_soup(Dice& dice, const Transform& pose) {
    TriangleMesh mesh;
    for (std::uint32_t i = 0; i < 40; ++i) {
        const Vector3f centre = dice.within_box(2);
        for (int corner = 0; corner < 3; ++corner) mesh.vertices.emplace_back(centre + dice.within_box(0.7F));
        mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
    }
    mesh.triangles.push_back(mesh.triangles.front());
    return mesh_specimen(mesh, pose);
}

Specimen any_box(Dice& dice, const Transform& pose) {
    const Vector3f half = dice.within_box(2).cwiseAbs() + Vector3f::Constant(0.005F);
    std::vector<Vector3f> corners;
    for (const float x : {-half.x(), half.x()}) {
        for (const float y : {-half.y(), half.y()}) {
            for (const float z : {-half.z(), half.z()}) corners.emplace_back(x, y, z);
        }
    }
    return specimen_of(Shape::box(half * 2), hull_figure(corners, pose), pose);
}

Specimen any_sphere(Dice& dice, const Transform& pose) {
    const float radius = dice.between(0.02F, 3);
    const Vec centre = exact(pose.position);
    return specimen_of(Shape::sphere(radius), {{Face{centre, centre, centre}}, radius}, pose);
}

Specimen any_capsule(Dice& dice, const Transform& pose) {
    const float radius = dice.between(0.02F, 1);
    const float half = dice.between(0, 2);
    const Vec top = exact(pose, {0, half, 0});
    return specimen_of(Shape::capsule(radius, 2 * (half + radius)),
                       {{Face{exact(pose, {0, -half, 0}), top, top}}, radius}, pose);
}

Specimen any_hull(Dice& dice, const Transform& pose) {
    std::vector<Vector3f> points(4 + dice.below(9));
    for (Vector3f& point : points) point = dice.within_box(2);
    points.push_back(points.front());
    return specimen_of(Shape::hull(points), hull_figure(points, pose), pose);
}

/// Each cell is split from its lowest X and Z to its highest.
TriangleMesh mesh_of(const HeightField& field) {
    TriangleMesh mesh;
    for (std::uint32_t z = 0; z < field.rows; ++z) {
        for (std::uint32_t x = 0; x < field.columns; ++x) {
            const std::uint32_t i = z * field.columns + x;
            mesh.vertices.emplace_back(static_cast<float>(x) * field.spacing, field.heights[i],
                                       static_cast<float>(z) * field.spacing);
            if (x == 0 || z == 0) continue;
            mesh.triangles.push_back({i, i - 1, i - 1 - field.columns});
            mesh.triangles.push_back({i, i - field.columns, i - 1 - field.columns});
        }
    }
    return mesh;
}

HeightField rough_field(Dice& dice, std::uint32_t columns, std::uint32_t rows, float roughness) {
    HeightField field{columns, rows, dice.between(0.5F, 2), std::vector<float>(std::size_t{columns} * rows)};
    for (float& height : field.heights) height = dice.between(-roughness, roughness);
    return field;
}

Specimen any_height_field(Dice& dice, const Transform& pose) {
    const HeightField field = rough_field(dice, 2 + dice.below(4), 4, 1);
    return specimen_of(Shape::height_field(field), mesh_figure(mesh_of(field), pose), pose);
}

struct Family {
    const char* name;
    Specimen (*make)(Dice&, const Transform&);
    std::uint32_t specimens;
};

constexpr Family families[] = {
    {"triangle", plain_triangle, 60}, {"huge triangle", huge_triangle, 60},
    {"sliver", sliver, 60},           {"degenerate triangle", degenerate_triangle, 40},
    {"mesh", triangle_soup, 12},      {"box", any_box, 20},
    {"sphere", any_sphere, 40},       {"capsule", any_capsule, 40},
    {"hull", any_hull, 20},           {"height field", any_height_field, 16},
};

Vector3f rounded(const Vec& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// A corner, or a point on an edge or a face.
Vector3f spot_on(const Figure& figure, Dice& dice) {
    const Face& face = figure.faces[dice.below(figure.faces.size())];
    const Vec on_edge = face[0] + (face[1] - face[0]) * dice.between(0, 1);
    const Vec spots[] = {face[2], on_edge, on_edge + (face[2] - on_edge) * dice.between(0, 1)};
    return rounded(spots[std::min(dice.below(4), 2U)]);
}

/// Along an axis one time in four, since levels are full of exactly parallel things.
Vector3f heading(Dice& dice) {
    if (dice.below(4) != 0) return dice.direction();
    const float sign = dice.below(2) == 0 ? 1.0F : -1.0F;
    return Vector3f::Unit(dice.below(3)) * sign;
}

/// A point, a sphere or a capsule.
Capsule probe_at(const Vector3f& centre, std::uint32_t kind, Dice& dice) {
    const float half = kind == 2 ? dice.between(0, 1) : 0;
    const Vector3f axis = heading(dice) * half;
    return {centre - axis, centre + axis, kind == 0 ? 0 : dice.between(0.02F, 0.8F)};
}

std::optional<Hit> cast_any(const World& world, const Capsule& probe, const Vector3f& move) {
    if (probe.radius == 0) return cast_ray(world, probe.a, move);
    if (probe.a == probe.b) return cast_sphere(world, probe.a, probe.radius, move);
    return cast_capsule(world, probe, move);
}

/// The point is on the collider, and the normal leads from it to the axis, which is `apart` from it.
void check_contact(const Specimen& specimen, const Hit& hit, const Vec& a, const Vec& b, double apart) {
    const Vec point = exact(hit.point);
    const Vec centre = point + exact(hit.normal) * apart;
    const double tolerance = 2 * specimen.tolerance + specimen.grain;
    REQUIRE(exact(hit.normal).norm() == within(1, 1e-3));
    REQUIRE(specimen.figure.distance(point, point) == within(0, tolerance));
    REQUIRE(Figure{{Face{a, b, b}}}.distance(centre, centre) == within(0, tolerance));
}

/// It goes through nothing on its way, and it touches where it stops. Returns whether it hit on the way.
bool check_cast(const Specimen& specimen, const Capsule& probe, const Vector3f& move) {
    const std::optional<Hit> hit = at_every_width([&] { return cast_any(specimen.world, probe, move); });
    const Figure& figure = specimen.figure;
    const Vec a = exact(probe.a);
    const Vec b = exact(probe.b);
    if (hit && hit->distance == 0) {
        REQUIRE((figure.depth(a) > 0 || figure.distance(a, b) <= probe.radius + specimen.tolerance));
        return false;
    }
    const Vec way = exact(move) * (hit ? hit->distance / exact(move).norm() : 1);
    REQUIRE(figure.depth(a) <= specimen.tolerance);
    REQUIRE(figure.swept_distance(a, b, way) >= probe.radius - specimen.tolerance);
    REQUIRE_FALSE(figure.pierced(a, a + way, specimen.tolerance));
    if (!hit) return false;
    REQUIRE(hit->distance > 0);
    REQUIRE(hit->distance <= exact(move).norm() + specimen.tolerance);
    REQUIRE(figure.distance(a + way, b + way) == within(probe.radius, specimen.tolerance));
    check_contact(specimen, *hit, a + way, b + way, probe.radius);
    return true;
}

/// Returns whether they overlap.
bool check_overlap(const Specimen& specimen, const Capsule& probe) {
    const std::optional<Hit> hit = at_every_width([&] {
        Hit found[1];
        return overlap(specimen.world, probe, found) == 1 ? std::optional(found[0]) : std::nullopt;
    });
    const Figure& figure = specimen.figure;
    const Vec a = exact(probe.a);
    const Vec b = exact(probe.b);
    const double depth = hit ? -hit->distance : 0;
    const double apart = figure.distance(a, b);
    if (figure.depth(a) > 0 && probe.a == probe.b) {
        REQUIRE(depth == within(probe.radius + figure.depth(a), specimen.tolerance));
    } else if (figure.depth(a) > 0 || apart + figure.radius <= specimen.tolerance) {
        REQUIRE(depth >= probe.radius + figure.radius - 2 * specimen.tolerance);
    } else {
        REQUIRE(depth == within(std::max(0.0, probe.radius - apart), specimen.tolerance));
        if (hit && apart > 0.02) check_contact(specimen, *hit, a, b, apart);
    }
    return hit.has_value();
}

/// Tries each specimen of a family many times: as it is, turned, moved, and 5 km from the origin.
template <typename Trial>
void try_family(const Family& family, const Trial& trial) {
    constexpr std::uint32_t trials = 24;
    std::uint32_t touches = 0;
    for (std::uint32_t seed = 0; seed < family.specimens; ++seed) {
        Dice dice(seed);
        constexpr float offsets[] = {0, 20, 5000};
        const Transform pose{dice.within_box(offsets[seed % 3]),
                             seed % 2 == 0 ? Quaternionf::Identity() : dice.rotation()};
        const Specimen specimen = family.make(dice, pose);
        for (std::uint32_t i = 0; i < trials; ++i) {
            CAPTURE(family.name, seed, i);
            touches += trial(specimen, dice, i % 3) ? 1 : 0;
        }
    }
    // Trials that all miss, or all hit, would show little.
    CAPTURE(family.name);
    CHECK(touches > family.specimens * trials / 10);
    CHECK(touches < family.specimens * trials * 9 / 10);
}

TEST_CASE("Rays, spheres and capsules stop where the reference says") {
    const Family& family = families[GENERATE(range(std::size_t{0}, std::size(families)))];
    try_family(family, [](const Specimen& specimen, Dice& dice, std::uint32_t kind) {
        Vector3f target = spot_on(specimen.figure, dice);
        if (dice.below(2) == 0) target += dice.within_box(1);
        const Vector3f way = heading(dice);
        const float back = exp(dice.between(-1, 4));
        const Capsule probe = probe_at(target - way * back, kind, dice);
        return check_cast(specimen, probe, way * back * dice.between(0.5F, 2));
    });
}

TEST_CASE("Overlaps are as deep as the reference says") {
    const Family& family = families[GENERATE(range(std::size_t{0}, std::size(families)))];
    try_family(family, [](const Specimen& specimen, Dice& dice, std::uint32_t kind) {
        const Vector3f target = spot_on(specimen.figure, dice);
        const Vector3f centre = target + dice.within_box(0.7F + static_cast<float>(specimen.figure.radius));
        return check_overlap(specimen, probe_at(centre, kind, dice));
    });
}

TEST_CASE("No ray slips through the edges and corners that triangles share") {
    // Past the first dozen, each seed has a ray that a full step of Newton's method takes through the ground.
    for (const std::uint32_t seed :
         {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 42, 208, 271, 308, 437, 815, 830, 988, 1118}) {
        Dice dice(seed);
        const HeightField field = rough_field(dice, 8, 8, seed % 3 == 0 ? 0 : 0.1F);
        const TriangleMesh mesh = mesh_of(field);
        const Transform pose{dice.within_box(seed < 12 ? 0 : 1000),
                             seed % 4 < 2 ? Quaternionf::Identity() : dice.rotation()};
        World world;
        must(world.add(seed % 2 == 0 ? Shape::mesh(mesh) : Shape::height_field(field), {.pose = pose}));
        for (int i = 0; i < 220; ++i) {
            const std::uint32_t column = 2 + dice.below(4);
            const std::uint32_t corner = column + 8 * (2 + dice.below(4));
            const std::uint32_t others[] = {corner, corner + 1, corner + 8, corner + 9};
            const Vector3f edge = mesh.vertices[others[i % 4]] - mesh.vertices[corner];
            const Vector3f target = mesh.vertices[corner] + edge * dice.between(0, 1);
            // Steeper than any slope of the ground, so the target is the only place that it can hit.
            const Vector3f up = normalized(Vector3f(0, 1, 0) + dice.within_box(i % 5 == 0 ? 0 : 0.4F));
            const float back = exp(dice.between(-2, 7));
            const Vector3f from = rounded(exact(pose, target + up * back));
            const Vector3f move = rotate(pose.rotation, up * (-2 * back));
            const std::optional<Hit> hit = at_every_width([&] { return cast_ray(world, from, move); });
            CAPTURE(seed, i, back);
            REQUIRE(hit);
            REQUIRE(hit->distance == within(back, 2e-3));
            REQUIRE(dot(hit->normal, rotate(pose.rotation, Vector3f(0, 1, 0))) > 0.85F);
        }
    }
}

TEST_CASE("A ray reports the normal of the face that it meets, from either side") {
    Dice dice(1);
    for (int i = 0; i < 300; ++i) {
        const Specimen specimen = plain_triangle(dice, {dice.within_box(20), dice.rotation()});
        const auto& [a, b, c] = specimen.figure.faces[0];
        const Vec area = (b - a).cross(c - a);
        const Vector3f way = dice.direction();
        const double facing = area.dot(exact(way)) / area.norm();
        if (area.norm() < 0.5 || std::abs(facing) < 0.05) continue;
        const Vector3f from = rounded((a + b + c) * (1.0 / 3)) - way * 5;
        const std::optional<Hit> hit = cast_ray(specimen.world, from, way * 9);
        CAPTURE(i);
        REQUIRE(hit);
        REQUIRE(distance(hit->normal, rounded(area * ((facing > 0 ? -1 : 1) / area.norm()))) < 1e-4F);
    }
}

TEST_CASE("Rays from far away, and floors of any size that is accepted, still hit") {
    const float size = GENERATE(10.0F, 1e3F, 1e5F, 1e6F);
    World world;
    must(world.add(Shape::box({size, 2, size}), {.pose = {{0, -1, 0}}}));
    Dice dice(2);
    for (int i = 0; i < 300; ++i) {
        const Vector3f up = normalized(Vector3f(0, 1, 0) + dice.within_box(0.5F));
        const float back = exp(dice.between(0, 12));
        const std::optional<Hit> hit = cast_ray(world, up * back, up * (-2 * back));
        CAPTURE(size, back);
        REQUIRE(hit);
        REQUIRE(hit->distance == within(back, 1e-4 + 1e-6 * (back + size)));
    }
}

TEST_CASE("A hull of 1024 points on a sphere is that sphere, less its flats") {
    Dice dice(3);
    std::vector<Vector3f> points(1024);
    for (Vector3f& point : points) point = dice.direction();
    World world;
    must(world.add(Shape::hull(points)));
    for (std::size_t i = 0; i < 50; ++i) {
        const Vector3f way = dice.direction();
        CHECK(cast_ray(world, way * 3, way * -3).value().distance == within(2.02, 0.0201));
        CHECK(cast_sphere(world, points[i] * 3, 0.5F, points[i] * -3).value().distance == within(1.5, 1e-4));
    }
}

}  // namespace
}  // namespace lope::test
