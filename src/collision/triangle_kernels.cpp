#include "collision/triangles.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "collision/triangle_kernels.cpp"
#include "core/kernels.hpp"

HWY_BEFORE_NAMESPACE();
namespace lope::HWY_NAMESPACE {
namespace {

#include "collision/triangle_lanes.hpp"

/// A face outranks an edge that is this nearly as good, which hides the seams between faces.
constexpr float face_bonus = touch_tolerance;

/// Results, where scalar code can read them lane by lane.
struct Spilled {
    alignas(64) float value[Packet::width];
    alignas(64) float point[3][Packet::width];
    alignas(64) float normal[3][Packet::width];
};

HWY_INLINE void spill(const Point& point, float (&axes)[3][Packet::width]) {
    hn::Store(point.x, tag, axes[0]);
    hn::Store(point.y, tag, axes[1]);
    hn::Store(point.z, tag, axes[2]);
}

HWY_INLINE Vector3f lane_of(const float (&axes)[3][Packet::width], std::size_t lane) {
    return {axes[0][lane] + 0.0F, axes[1][lane] + 0.0F, axes[2][lane] + 0.0F};
}

HWY_INLINE std::size_t take_lowest(std::uint32_t& bits) {
    const auto lane = static_cast<std::size_t>(std::countr_zero(bits));
    bits &= bits - 1;
    return lane;
}

/// Fills in what follows from the packet, once the contact's point on the triangle and its normal are set.
HWY_INLINE void complete(Contact& contact, const Packet& packet, std::size_t lane, bool on_face) {
    const Vector3f face = lane_of(packet.normal, lane);
    const float agreement = dot(face, contact.normal);
    contact.collider = packet.collider[lane];
    // An edge met square on, as a capsule's side meets those of a wall, is as good as the face.
    contact.feature = on_face || std::abs(agreement) > 0.999999F ? Feature::face : Feature::edge;
    contact.face = agreement < 0 ? Vector3f(Vector3f::Zero() - face) : face;
    if (agreement == 0) contact.face = contact.normal;
    if (packet.radius[lane] > 0) {
        contact.feature = Feature::round;
        contact.point += contact.normal * packet.radius[lane];
    }
}

HWY_INLINE Contact spilled_contact(const Spilled& out, std::size_t i, const Vector3f& centre) {
    Contact contact;
    contact.value = out.value[i] + 0.0F;
    contact.point = centre + lane_of(out.point, i);
    contact.normal = lane_of(out.normal, i);
    if (length_squared(contact.normal) < 0.5F) contact.normal = Vector3f(1, 0, 0);
    return contact;
}

/// In double, because a float cross product tilts the plane of a long sliver by centimetres.
HWY_INLINE void find_planes(Packet& packet) {
    const auto& corner = packet.corner;
    for (std::size_t i = 0; i < Packet::width; ++i) {
        double u[3];
        double v[3];
        for (std::size_t axis = 0; axis < 3; ++axis) {
            u[axis] = double{corner[1][axis][i]} - corner[0][axis][i];
            v[axis] = double{corner[2][axis][i]} - corner[0][axis][i];
        }
        const double x = u[1] * v[2] - u[2] * v[1];
        const double y = u[2] * v[0] - u[0] * v[2];
        const double z = u[0] * v[1] - u[1] * v[0];
        packet.normal[0][i] = static_cast<float>(x);
        packet.normal[1][i] = static_cast<float>(y);
        packet.normal[2][i] = static_cast<float>(z);
        packet.offset[i] =
            static_cast<float>(x * corner[0][0][i] + y * corner[0][1][i] + z * corner[0][2][i]);
    }
}

/// Makes the planes unit and upward. A triangle under 0.1 mm wide is left to its edges.
HWY_INLINE void normalise_planes(Packet& packet, std::size_t lane) {
    const Real zero = hn::Zero(tag);
    const Point a = load_point(packet.corner[0], lane);
    const Point b = load_point(packet.corner[1], lane);
    const Point c = load_point(packet.corner[2], lane);
    const Point normal = load_point(packet.normal, lane);
    const Real area = inner(normal, normal);
    const Real size = hn::Max(inner(minus(b, a), minus(b, a)), inner(minus(c, a), minus(c, a)));
    const Flags solid = area > hn::Max(size * splat(1e-8F), splat(1e-20F));
    const Flags flip = normal.y < zero;
    const Real unit = ratio(hn::IfThenElse(flip, splat(-1.0F), splat(1.0F)), hn::Sqrt(area));
    const Real scale = hn::IfThenElse(solid, unit, zero);
    const Point parts[] = {pick(flip, c, b), pick(flip, b, c), along({zero, zero, zero}, normal, scale)};
    float(*places[])[Packet::width] = {packet.corner[1], packet.corner[2], packet.normal};
    for (std::size_t i = 0; i < 3; ++i) {
        hn::Store(parts[i].x, tag, places[i][0] + lane);
        hn::Store(parts[i].y, tag, places[i][1] + lane);
        hn::Store(parts[i].z, tag, places[i][2] + lane);
    }
    hn::Store(hn::Load(tag, packet.offset + lane) * scale, tag, packet.offset + lane);
}

void prepare(std::span<Packet> packets, std::size_t count) {
    for (Packet& packet : packets) {
        const std::size_t used = std::min(count, Packet::width);
        count -= used;
        // Spare lanes hold a point that nothing comes near.
        for (std::size_t i = used; i < Packet::width; ++i) {
            for (auto& corner : packet.corner) corner[0][i] = corner[1][i] = corner[2][i] = 1e9F;
            packet.radius[i] = 0;
            packet.collider[i] = no_collider;
        }
        find_planes(packet);
        for (std::size_t lane = 0; lane < Packet::width; lane += hn::Lanes(tag))
            normalise_planes(packet, lane);
    }
}

void deepest_in(const Packet& packet, std::size_t lane, const Upright& capsule, Contact& best,
                ColliderId only) {
    const Triangles t = load_triangles(packet, lane, splat(capsule.centre));
    const Real span = splat(capsule.span);
    const Real reach = t.radius + splat(capsule.radius);
    const Nearest near = nearest(t, span);
    const Real depth = reach - near.distance;
    std::uint32_t hits =
        bits_of(hn::And(may_touch(t, span, reach - splat(touch_tolerance)), depth > splat(touch_tolerance)));
    if (hits == 0) return;
    Spilled out;
    hn::Store(depth, tag, out.value);
    spill(near.point, out.point);
    spill(near.normal, out.normal);
    const std::uint32_t faces = bits_of(near.on_face);
    while (hits != 0) {
        const std::size_t i = take_lowest(hits);
        const bool on_face = (faces >> i & 1U) != 0;
        const float rank = out.value[i] + (on_face ? face_bonus : 0);
        if (rank < best.rank || (only != no_collider && packet.collider[lane + i] != only)) continue;
        Contact contact = spilled_contact(out, i, capsule.centre);
        contact.rank = rank;
        complete(contact, packet, lane + i, on_face);
        if (contact.value >= capsule.radius) contact.feature = Feature::inside;
        keep_better(best, contact);
    }
}

void deepest(Packets packets, const Upright& capsule, Contact& best, ColliderId only) {
    const Point centre = splat(capsule.centre);
    const Real span = splat(capsule.span);
    for (const Packet& packet : packets) {
        for (std::size_t lane = 0; lane < Packet::width; lane += hn::Lanes(tag)) {
            const Triangles t = load_triangles(packet, lane, centre);
            const Real reach = t.radius + splat(capsule.radius) - splat(touch_tolerance);
            if (!hn::AllFalse(tag, may_touch(t, span, reach))) deepest_in(packet, lane, capsule, best, only);
        }
    }
}

/// Files a place to rest under what it is.
HWY_INLINE void offer(const Contact& contact, const Drop& drop, Landing& best) {
    const bool walkable = contact.normal.y() >= drop.walkable;
    const bool slope = walkable && contact.feature != Feature::edge && contact.value <= drop.highest_centre;
    if (contact.point.y() > drop.highest_contact && !slope) {
        best.blocked_below = std::max(best.blocked_below, contact.value);
        return;
    }
    Contact& kept = walkable ? best.walkable : best.steep;
    if (contact.rank > kept.rank) {
        kept = contact;
    } else if (contact.rank == kept.rank) {
        keep_better(kept, contact);
    }
}

/// Offers the faces that the sphere rests on. For the other triangles in reach, `bounds` gets a height that
/// their edges cannot beat.
HWY_INLINE void land_on_faces(const Packet& packet, std::size_t lane, const Drop& drop, Real column,
                              float* bounds, Landing& best) {
    const Upright& capsule = drop.capsule;
    const Triangles t = load_triangles(packet, lane, splat(capsule.centre));
    const Real reach = t.radius + splat(capsule.radius);
    const Flags near = may_touch(t, column, reach - splat(touch_tolerance / 2));
    const Flags sloping = t.normal.y > splat(1e-3F);
    const Real plane = hn::IfThenElse(sloping, ratio(reach - t.height, t.normal.y), splat(1e30F));
    const Flags on_face = hn::And(hn::And(near, sloping), rests_on_face(t, reach));
    const Real bound =
        hn::Min(plane, hn::Max(hn::Max(t.a.y, t.b.y), t.c.y) + reach) + splat(capsule.centre.y());
    hn::Store(hn::IfThenElse(hn::AndNot(on_face, near), bound, splat(Contact::nothing)), tag, bounds);

    alignas(64) float heights[Packet::width];
    hn::Store(plane + splat(capsule.centre.y()), tag, heights);
    for (std::uint32_t hits = bits_of(on_face); hits != 0;) {
        const std::size_t i = take_lowest(hits);
        const float height = heights[i] + 0.0F;
        const Vector3f normal = lane_of(packet.normal, lane + i);
        const Vector3f point =
            Vector3f(capsule.centre.x(), height, capsule.centre.z()) - normal * capsule.radius;
        offer({height + face_bonus, height, point, normal, normal, packet.collider[lane + i], Feature::face},
              drop, best);
    }
}

void land_on_edges(const Packet& packet, std::size_t lane, const Drop& drop, const float* bounds,
                   Landing& best) {
    const Upright& capsule = drop.capsule;
    const Triangles t = load_triangles(packet, lane, splat(capsule.centre));
    const Real reach = t.radius + splat(capsule.radius);
    const Rest rest = rest_on_edges(t, reach);
    const Real height = hn::Min(rest.height + splat(capsule.centre.y()), hn::Load(tag, bounds));
    // Of the faces that share an edge, the most level one is reported: a ledge's top, not its side.
    const Real rank = height + t.normal.y * splat(face_bonus / 2);
    std::uint32_t hits =
        bits_of(hn::And(height >= splat(capsule.centre.y()), rank >= splat(best.walkable.rank)));
    if (hits == 0) return;
    Spilled out;
    hn::Store(height, tag, out.value);
    spill(rest.point, out.point);
    const Real zero = hn::Zero(tag);
    spill(along({zero, zero, zero}, minus({zero, rest.height, zero}, rest.point), splat(1.0F) / reach),
          out.normal);
    while (hits != 0) {
        const std::size_t i = take_lowest(hits);
        Contact contact = spilled_contact(out, i, capsule.centre);
        contact.rank = contact.value + packet.normal[1][lane + i] * (face_bonus / 2);
        complete(contact, packet, lane + i, false);
        if (contact.feature == Feature::face && contact.face.y() <= 1e-3F) contact.feature = Feature::edge;
        offer(contact, drop, best);
    }
}

void land(Packets packets, const Drop& drop, Landing& best) {
    const Upright& capsule = drop.capsule;
    const float top = std::max(drop.highest_contact + capsule.radius, drop.highest_centre);
    const Real column = splat(top - capsule.centre.y() + capsule.span);
    alignas(64) float bounds[most_packets][Packet::width];
    for (std::size_t p = 0; p < packets.size(); ++p) {
        for (std::size_t lane = 0; lane < Packet::width; lane += hn::Lanes(tag)) {
            land_on_faces(packets[p], lane, drop, column, bounds[p] + lane, best);
        }
    }
    // On open ground a face has won by now, and no edge is worked out.
    for (std::size_t p = 0; p < packets.size(); ++p) {
        for (std::size_t lane = 0; lane < Packet::width; lane += hn::Lanes(tag)) {
            const Real bound = hn::Load(tag, bounds[p] + lane) + splat(face_bonus / 2);
            if (hn::AllFalse(tag, bound >= splat(std::max(best.walkable.rank, capsule.centre.y())))) continue;
            land_on_edges(packets[p], lane, drop, bounds[p] + lane, best);
        }
    }
}

struct Approach {
    Real travelled;
    Nearest near;
    Flags hit;
};

/// Newton's method on the distance, which is convex along a line, so no step goes too far.
Approach approach(const Packet& packet, std::size_t lane, const Upright& capsule, const Vector3f& direction,
                  float distance) {
    const Real zero = hn::Zero(tag);
    const Real span = splat(capsule.span);
    const Point start = splat(capsule.centre);
    const Point way = splat(direction);
    const Triangles first = load_triangles(packet, lane, start);
    const Real reach = first.radius + splat(capsule.radius);
    const Real size =
        hn::Sqrt(hn::Max(hn::Max(inner(first.a, first.a), inner(first.b, first.b)), inner(first.c, first.c)));
    const Real tolerance = splat(1e-5F) + hn::Min(size, splat(1e4F)) * splat(4e-7F);
    const Nearest at_start = nearest(first, span);
    Approach result{zero, at_start, at_start.distance < reach - splat(touch_tolerance)};
    Flags going = hn::AndNot(result.hit, reach >= zero);
    for (int round = 0; round < 40; ++round) {
        const Real left = hn::Max(result.near.distance - reach, zero);
        const Real closing = hn::Neg(inner(result.near.normal, way));
        const Real next = result.travelled + hn::Min(ratio(left, closing), splat(1e9F));
        going = hn::And(going, hn::And(closing > splat(1e-6F), next <= splat(distance)));
        if (hn::AllFalse(tag, going)) break;
        const Nearest near = nearest(load_triangles(packet, lane, along(start, way, next)), span);
        const Flags arrived = hn::And(going, near.distance - reach <= tolerance);
        // At no distance a normal is only rounding, so a ray keeps the one that it came in on.
        const Flags fresh = hn::And(going, hn::Or(near.distance > tolerance, near.on_face));
        const Flags turned = hn::And(arrived, inner(near.normal, way) > zero);
        const Point normal =
            pick(hn::And(turned, near.on_face), minus({zero, zero, zero}, near.normal), near.normal);
        result.travelled = hn::IfThenElse(going, next, result.travelled);
        result.near = {hn::IfThenElse(going, near.distance, result.near.distance),
                       pick(going, near.point, result.near.point), pick(fresh, normal, result.near.normal),
                       near.on_face};
        result.hit = hn::Or(result.hit, arrived);
        going = hn::AndNot(arrived, going);
    }
    return result;
}

void first(Packets packets, const Upright& capsule, const Vector3f& direction, float distance,
           Contact& best) {
    for (const Packet& packet : packets) {
        for (std::size_t lane = 0; lane < Packet::width; lane += hn::Lanes(tag)) {
            const Approach result = approach(packet, lane, capsule, direction, best ? best.value : distance);
            Spilled out;
            hn::Store(result.travelled, tag, out.value);
            spill(result.near.point, out.point);
            spill(result.near.normal, out.normal);
            for (std::uint32_t hits = bits_of(result.hit); hits != 0;) {
                const std::size_t i = take_lowest(hits);
                Contact contact = spilled_contact(out, i, capsule.centre + direction * out.value[i]);
                contact.rank = -contact.value;
                complete(contact, packet, lane + i, false);
                keep_better(best, contact);
            }
        }
    }
}

}  // namespace
}  // namespace lope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lope {

HWY_EXPORT(prepare);
HWY_EXPORT(deepest);
HWY_EXPORT(land);
HWY_EXPORT(first);

void prepare_packets(std::span<Packet> packets, std::size_t count) {
    HWY_DYNAMIC_DISPATCH(prepare)(packets, count);
}

void find_deepest(Packets packets, const Upright& capsule, Contact& best, ColliderId only) {
    HWY_DYNAMIC_DISPATCH(deepest)(packets, capsule, best, only);
}

void find_landing(Packets packets, const Drop& drop, Landing& best) {
    HWY_DYNAMIC_DISPATCH(land)(packets, drop, best);
}

void find_first(Packets packets, const Upright& capsule, const Vector3f& direction, float distance,
                Contact& best) {
    HWY_DYNAMIC_DISPATCH(first)(packets, capsule, direction, distance, best);
}

}  // namespace lope
#endif
