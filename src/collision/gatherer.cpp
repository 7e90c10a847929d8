#include "collision/gatherer.hpp"

namespace lope {
namespace {

/// Corner i of a box is on the high side of each axis whose bit is set.
constexpr Triangle box_triangles[] = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                                      {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};

/// Around a box whose centre goes to `centre`, and whose sides turn by `axes`.
Aabb turned_box(const Vector3d& centre, const Axes& axes, const Vector3f& half) {
    const Vector3d reach = turn({axes.x.cwiseAbs(), axes.y.cwiseAbs(), axes.z.cwiseAbs()}, widen(half));
    return {narrow(centre - reach), narrow(centre + reach)};
}

Axes transposed(const Axes& axes) {
    return {{axes.x.x(), axes.y.x(), axes.z.x()},
            {axes.x.y(), axes.y.y(), axes.z.y()},
            {axes.x.z(), axes.y.z(), axes.z.z()}};
}

}  // namespace

void Gatherer::run(const CollisionWorld& world, Tick tick) {
    world.gather({transformed(frame_.place, region_.box), out_of(frame_, region_.sweep)}, tick, *this);
    flush();
}

void Gatherer::flush() {
    if (count_ == 0) return;
    const std::span<Packet> used = storage_.first((count_ + Packet::width - 1) / Packet::width);
    prepare_packets(used, count_);
    consume(used);
    count_ = 0;
}

bool Gatherer::begin(const Collider& collider, const ColliderMotion* motion) {
    // A host's collider that has gone wrong is left out, so that it cannot reach a character's state.
    const auto sound = [](const Transform& pose) {
        return in_range(pose.position) && std::abs(dot(pose.rotation, pose.rotation) - 1) < 0.1F;
    };
    if (!sound(collider.pose) || (motion && !sound(motion->from)) || !wants(collider, motion)) return false;
    id_ = collider.id;
    place_collider(collider, motion);
    if (turned_) {
        const Axes back = transposed(axes_);
        const Vector3d centre = turn(back, widen(centre_of(region_.box)) - offset_);
        local_ = {turned_box(centre, back, half_size_of(region_.box)),
                  narrow(turn(back, widen(region_.sweep)))};
    } else {
        local_ = {{region_.box.min - shift_, region_.box.max - shift_}, region_.sweep};
    }
    const Vector3f size = local_.box.min.cwiseAbs() + local_.sweep.cwiseAbs();
    local_.box = grown(local_.box, 1e-3F + 5e-7F * (size.x() + size.y() + size.z()));
    local_bounds_ = swept(local_.box, local_.sweep);
    return true;
}

void Gatherer::place_collider(const Collider& collider, const ColliderMotion* motion) {
    Vector3d position = widen(collider.pose.position);
    Quaternionf rotation = collider.pose.rotation;
    if (motion && time < 1) {
        position += (widen(motion->from.position) - position) * (1 - double{time});
        rotation = slerp(motion->from.rotation, rotation, time);
    }
    offset_ = position - widen(frame_.place.position);
    turned_ = frame_.turned || !is_identity(rotation);
    if (turned_) axes_ = axes_of(rotation);
    if (frame_.turned) {
        const Axes view = axes_of(frame_.place.rotation);
        axes_ = {turn_back(view, axes_.x), turn_back(view, axes_.y), turn_back(view, axes_.z)};
        offset_ = turn_back(view, offset_);
    }
    shift_ = narrow(offset_);
}

Vector3f Gatherer::in_frame(const Vector3f& point) const {
    if (turned_) return narrow(turn(axes_, widen(point)) + offset_);
    return point + shift_;
}

inline void Gatherer::store(const Vector3f& a, const Vector3f& b, const Vector3f& c, float radius) {
    if (count_ == storage_.size() * Packet::width) flush();
    if (storage_.empty() || !in_range(a.cwiseAbs() + b.cwiseAbs() + c.cwiseAbs())) return;
    Packet& packet = storage_[count_ / Packet::width];
    const std::size_t lane = count_++ % Packet::width;
    for (int axis = 0; axis < 3; ++axis) {
        packet.corner[0][axis][lane] = a[axis];
        packet.corner[1][axis][lane] = b[axis];
        packet.corner[2][axis][lane] = c[axis];
    }
    packet.radius[lane] = radius;
    packet.collider[lane] = id_;
}

void Gatherer::add_triangle(const Vector3f& a, const Vector3f& b, const Vector3f& c) {
    if (storage_.empty()) return;
    // Most meshes are not turned, and then their corners stay in registers.
    if (turned_) return store(in_frame(a), in_frame(b), in_frame(c), 0);
    store(a + shift_, b + shift_, c + shift_, 0);
}

void Gatherer::add_capsule(const Vector3f& a, const Vector3f& b, float radius) {
    if (radius > 0 && radius < farthest) store(in_frame(a), in_frame(b), in_frame(b), radius);
}

void Gatherer::add_box(const Transform& place, const Vector3f& half_size) {
    Vector3f corners[8];
    for (std::uint32_t i = 0; i < 8; ++i) {
        const Vector3f side((i & 1U) != 0 ? 1.0F : -1.0F, (i & 2U) != 0 ? 1.0F : -1.0F,
                            (i & 4U) != 0 ? 1.0F : -1.0F);
        const Vector3f corner = half_size.cwiseProduct(side);
        corners[i] = place.position + (is_identity(place.rotation) ? corner : rotate(place.rotation, corner));
    }
    add_hull(corners, box_triangles);
}

void Gatherer::add_hull(std::span<const Vector3f> vertices, std::span<const Triangle> triangles) {
    Aabb bounds = empty_box();
    for (const Vector3f& vertex : vertices) bounds = merged(bounds, vertex);
    if (!overlaps(bounds, local_bounds_)) return;
    const Vector3d centre = widen(in_frame(centre_of(bounds)));
    solid(grown(turned_box(centre, turned_ ? axes_ : Axes{}, half_size_of(bounds)), 0.01F));
    if (probe) probe_solid(vertices, triangles);
    if (storage_.empty()) return;
    for (const Triangle& triangle : triangles) {
        const Vector3f& a = vertices[triangle[0]];
        const Vector3f& b = vertices[triangle[1]];
        const Vector3f& c = vertices[triangle[2]];
        if (overlaps(merged(merged(Aabb{a, a}, b), c), local_bounds_)) add_triangle(a, b, c);
    }
}

void Gatherer::probe_solid(std::span<const Vector3f> vertices, std::span<const Triangle> triangles) {
    const Axes axes = turned_ ? axes_ : Axes{};
    const Vector3f middle = probe->centre + Vector3f(0, probe->span / 2, 0);
    const Vector3d point = turn_back(axes, widen(middle) - offset_);
    Contact shortest;
    for (const Triangle& triangle : triangles) {
        const Vector3d a = widen(vertices[triangle[0]]);
        const Vector3d area = wide_cross(widen(vertices[triangle[1]]) - a, widen(vertices[triangle[2]]) - a);
        const double size = std::sqrt(wide_dot(area, area));
        if (!(size > 0)) continue;
        const auto below = static_cast<float>(wide_dot(area, a - point) / size);
        if (below < 0) return;
        const Vector3f normal = narrow(turn(axes, area / size));
        const float depth = below + std::abs(normal.y()) * probe->span / 2 + probe->radius;
        keep_better(shortest, {-depth, depth, middle + normal * below, normal, normal, id_, Feature::inside});
    }
    if (!shortest) return;
    shortest.rank = shortest.value;
    inside(shortest);
}

}  // namespace lope
