#include "controller/planes.hpp"

#include <algorithm>

// Seidel's method: if the best point so far breaks the next plane, the new best point lies on that plane.
namespace lope {
namespace {

/// Well under the overlap that counts as a contact, so a solution never makes one again.
constexpr float plane_tolerance = 1e-5F;

}  // namespace

std::optional<Vector3f> Planes::solve(const Vector3f& target) const {
    std::optional<Vector3f> best = target;
    for (std::size_t i = 0; i < size_ && best; ++i) {
        if (slack(i, *best) < -plane_tolerance) best = on_plane(i, target);
    }
    return best;
}

std::optional<Vector3f> Planes::on_plane(std::size_t i, const Vector3f& target) const {
    const Vector3f start = target - normal(i) * slack(i, target);
    std::optional<Vector3f> best = start;
    for (std::size_t j = 0; j < i && best; ++j) {
        if (slack(j, *best) < -plane_tolerance) best = on_line(i, j, start);
    }
    return best;
}

std::optional<Vector3f> Planes::on_line(std::size_t i, std::size_t j, const Vector3f& start) const {
    const Vector3f crease = cross(normal(i), normal(j));
    const float sine = length(crease);
    if (sine < 1e-4F) return std::nullopt;
    const Vector3f along = crease / sine;
    const Vector3f point = start - cross(along, normal(i)) * (slack(j, start) / sine);
    float least = -1e30F;
    float most = 1e30F;
    for (std::size_t k = 0; k < j; ++k) {
        const float rate = dot(normal(k), along);
        const float short_by = -slack(k, point) - plane_tolerance / 2;
        if (rate > 1e-4F) {
            least = std::max(least, short_by / rate);
        } else if (rate < -1e-4F) {
            most = std::min(most, short_by / rate);
        } else if (short_by > plane_tolerance / 2) {
            return std::nullopt;
        }
    }
    if (least > most) return std::nullopt;
    return point + along * std::clamp(0.0F, least, most);
}

}  // namespace lope
