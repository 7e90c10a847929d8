#include "world/open_space.hpp"

#include <lope/collision/queries.hpp>

#include <algorithm>
#include <cmath>

namespace lope::sandbox {
namespace {

constexpr float probe_step = 0.4F;
constexpr float start_reach = 12;
constexpr float compass[] = {0, 45, 90, 135, 180, 225, 270, 315};

/// Points spread evenly over the triangles whose normals are within 60 degrees of `side` times +Y, and the
/// middles of some, so that a small floor beside a vast useless one is not missed.
std::vector<Vector3f> sample_floors(const TriangleMesh& mesh, float side) {
    constexpr std::size_t samples = 300;
    std::vector<Triangle> floors;
    std::vector<double> area_up_to;
    double total = 0;
    for (const Triangle& corners : mesh.triangles) {
        const Vector3f area = area_vector(mesh, corners);
        if (side * normalized(area).y() < 0.5F) continue;
        total += length(area);
        floors.push_back(corners);
        area_up_to.push_back(total);
    }
    const auto point_in = [&](const Triangle& corners, double u, double v) -> Vector3f {
        const auto across = static_cast<float>(std::sqrt(u));
        const Vector3f& a = mesh.vertices[corners[0]];
        const Vector3f& b = mesh.vertices[corners[1]];
        return a + across * (b - a + static_cast<float>(v) * (mesh.vertices[corners[2]] - b));
    };
    std::vector<Vector3f> points;
    for (std::size_t index = 0; index < samples && !floors.empty(); ++index) {
        // Multiples of these two irrationals fill a square evenly.
        const double count = static_cast<double>(index) + 0.5;
        const auto found =
            std::lower_bound(area_up_to.begin(), area_up_to.end() - 1, total * count / samples);
        points.push_back(point_in(floors[static_cast<std::size_t>(found - area_up_to.begin())],
                                  std::fmod(count * 0.7548776662, 1), std::fmod(count * 0.5698402910, 1)));
    }
    for (std::size_t index = 0; index < floors.size(); index += 1 + floors.size() / samples) {
        points.push_back(point_in(floors[index], 4.0 / 9, 0.5));
    }
    return points;
}

/// Whether the first triangle over `point` is seen from behind, as the lid of a box is from within it.
/// Collision cannot tell, since triangles block from both sides.
bool inside_solid(const TriangleMesh& mesh, const Vector3f& point, float side) {
    float nearest = std::numeric_limits<float>::max();
    bool inside = false;
    for (const Triangle& corners : mesh.triangles) {
        const Vector3f a = mesh.vertices[corners[0]] - point;
        const Vector3f b = mesh.vertices[corners[1]] - point;
        const Vector3f c = mesh.vertices[corners[2]] - point;
        const Vector3f weights(cross(b, c).y(), cross(c, a).y(), cross(a, b).y());
        const float sum = weights.sum();
        if (sum == 0 || (weights / sum).minCoeff() < 0) continue;
        const float height = dot(weights, Vector3f(a.y(), b.y(), c.y())) / sum;
        if (height > 0.1F && height < nearest) {
            nearest = height;
            inside = side * sum > 0;
        }
    }
    return inside;
}

/// In metres. The room on the tightest side counts too, so that the middle of a hall beats a long corridor.
float openness(const OpenSpace& space, const Vector3f& feet) {
    float mean = 0;
    for (const float yaw : compass) mean += space.run(feet, yaw * degree, start_reach) / std::size(compass);
    return mean + space.clearance(feet, 5);
}

std::optional<Start> find_start_on_side(const TriangleMesh& mesh, const OpenSpace& space, float side) {
    Eigen::AlignedBox3f bounds;
    for (const Vector3f& vertex : mesh.vertices) bounds.extend(vertex);

    struct Candidate {
        Vector3f feet;
        float score;
    };
    std::vector<Candidate> candidates;
    for (const Vector3f& point : sample_floors(mesh, side)) {
        if (const std::optional<Vector3f> feet = space.stand(point)) {
            // Of places that are as open as each other, the one in the middle has the most to see.
            const float off_centre =
                length(Vector3f(*feet - bounds.center())) / length(Vector3f(bounds.sizes()));
            candidates.push_back({*feet, openness(space, *feet) - off_centre});
        }
    }
    std::stable_sort(candidates.begin(), candidates.end(),
                     [](const Candidate& a, const Candidate& b) { return a.score > b.score; });
    for (const Candidate& candidate : candidates) {
        if (!inside_solid(mesh, candidate.feet, side)) {
            return Start{candidate.feet, space.best_yaw(candidate.feet, 0, 2 * start_reach)};
        }
    }
    return std::nullopt;
}

}  // namespace

Vector3f heading(float yaw) {
    return {sin(yaw), 0, cos(yaw)};
}

Vector3f area_vector(const TriangleMesh& mesh, const Triangle& corners) {
    const Vector3f& first = mesh.vertices[corners[0]];
    return 0.5F * cross(mesh.vertices[corners[1]] - first, mesh.vertices[corners[2]] - first);
}

OpenSpace::OpenSpace(const CollisionWorld& world, const ControllerSettings& character)
    : world_(world), character_(character) {}

std::optional<Vector3f> OpenSpace::stand(const Vector3f& point) const {
    const Vector3f up = Vector3f::UnitY();
    const float step = std::max(character_.step_height, 0.1F);
    const std::optional<Hit> ground = cast_ray(world_, point + step * up, -2 * step * up);
    if (!ground || ground->normal.y() < cos(character_.max_slope)) return std::nullopt;

    // Lower the capsule from a step above, as the controller would: on a slope it rests short of the point.
    const float radius = character_.radius;
    const Vector3f raised = ground->point + (step + radius) * up;
    const std::optional<Hit> rest = cast_sphere(world_, raised, radius, -2 * step * up);
    if (!rest || rest->distance <= 0) return std::nullopt;
    Vector3f feet = raised - (rest->distance + radius - character_.skin) * up;
    const Capsule capsule{feet + radius * up, feet + (character_.height - radius) * up, radius};
    if (overlap(world_, capsule) > 0) return std::nullopt;
    return feet;
}

float OpenSpace::run(const Vector3f& feet, float yaw, float limit) const {
    const Vector3f stride = probe_step * heading(yaw);
    Vector3f reached = feet;
    float distance = 0;
    while (distance < limit) {
        const std::optional<Vector3f> next = stand(reached + stride);
        if (!next) break;
        reached = *next;
        distance += probe_step;
    }
    return std::min(distance, limit);
}

float OpenSpace::clearance(const Vector3f& feet, float limit) const {
    for (const float yaw : compass) limit = run(feet, yaw * degree, limit);
    return limit;
}

float OpenSpace::best_yaw(const Vector3f& feet, float yaw, float limit) const {
    constexpr int steps_each_way = 12;
    constexpr float metres_per_radian = 0.8F;
    float best = yaw;
    float best_score = run(feet, yaw, limit);
    for (int step = 1; step <= steps_each_way; ++step) {
        const float turn = pi * static_cast<float>(step) / steps_each_way;
        const float cost = metres_per_radian * turn;
        if (best_score >= limit - cost) break;
        for (const float choice : {yaw + turn, yaw - turn}) {
            const float score = run(feet, choice, limit) - cost;
            if (score > best_score) {
                best = choice;
                best_score = score;
            }
        }
    }
    return wrap_angle(best);
}

std::optional<Start> find_start(const TriangleMesh& mesh, const OpenSpace& space) {
    // A floor faces up, while the outside of an interior's ceiling faces down. Only a level with no floor at
    // all is taken to be wound the other way.
    const std::optional<Start> start = find_start_on_side(mesh, space, 1);
    return start ? start : find_start_on_side(mesh, space, -1);
}

}  // namespace lope::sandbox
