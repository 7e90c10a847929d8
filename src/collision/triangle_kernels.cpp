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
/// The cosine of the largest angle at which a contact still counts as along a face's normal.
constexpr float square_on = 0.999999F;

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
    contact.feature = on_face || std::abs(agreement) > square_on ? Feature::face : Feature::edge;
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

/// The lanes among `bits` whose rank is the highest, and at least `least`.
HWY_INLINE std::uint32_t best_lanes(std::uint32_t bits, const float* ranks, float least) {
    std::uint32_t best = 0;
    while (bits != 0) {
        const std::size_t i = take_lowest(bits);
        best = (ranks[i] > least ? 0 : best) | (ranks[i] >= least ? 1U << i : 0);
        least = std::max(least, ranks[i]);
    }
    return best;
}

HWY_INLINE void keep(Contact& best, const Contact& contact) {
    if (contact.rank > best.rank) {
        best = contact;
    } else {
        keep_better(best, contact);
    }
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

void deepest_in(const Packet& packet, std::size_t lane, const Upright& capsule, std::uint32_t hits,
                Contact& best) {
    const Triangles t = load_triangles(packet, lane, splat(capsule.centre));
    const Nearest near = nearest(t, splat(capsule.span));
    const Real depth = t.radius + splat(capsule.radius) - near.distance;
    hits &= bits_of(depth > splat(touch_tolerance));
    if (hits == 0) return;
    Spilled out;
    alignas(64) float ranks[Packet::width];
    hn::Store(depth, tag, out.value);
    hn::Store(hn::IfThenElse(near.on_face, depth + splat(face_bonus), depth), tag, ranks);
    spill(near.point, out.point);
    spill(near.normal, out.normal);
    for (hits = best_lanes(hits, ranks, best.rank); hits != 0;) {
        const std::size_t i = take_lowest(hits);
        Contact contact = spilled_contact(out, i, capsule.centre);
        contact.rank = ranks[i];
        complete(contact, packet, lane + i, (bits_of(near.on_face) >> i & 1U) != 0);
        if (contact.value >= capsule.radius) contact.feature = Feature::inside;
        keep(best, contact);
    }
}

void deepest(Packets packets, const Upright& capsule, Contact& best, ColliderId only) {
    const Point centre = splat(capsule.centre);
    const Real span = splat(capsule.span);
    for (const Packet& packet : packets) {
        for (std::size_t lane = 0; lane < Packet::width; lane += hn::Lanes(tag)) {
            const Triangles t = load_triangles(packet, lane, centre);
            const Real reach = t.radius + splat(capsule.radius) - splat(touch_tolerance);
            std::uint32_t hits = bits_of(may_touch(t, span, reach));
            for (std::uint32_t rest = only == no_collider ? 0 : hits; rest != 0;) {
                const std::size_t i = take_lowest(rest);
                if (packet.collider[lane + i] != only) hits &= ~(1U << i);
            }
            if (hits != 0) deepest_in(packet, lane, capsule, hits, best);
        }
    }
}

/// Places to rest, sorted by what they are.
struct Sorted {
    std::uint32_t walkable;
    std::uint32_t steep;
};

/// Notes the places that are too high, and picks the best of the rest. `smooth` is false for an edge.
HWY_INLINE Sorted sort_rests(Flags found, Real height, Real rank, Real upward, Flags smooth, const Drop& drop,
                             float* heights, float* ranks, Landing& best) {
    const Flags walkable = upward >= splat(drop.walkable);
    const Flags slope = hn::And(hn::And(walkable, smooth), height <= splat(drop.highest_centre));
    const Flags low = height - upward * splat(drop.capsule.radius) <= splat(drop.highest_contact);
    const Flags allowed = hn::Or(low, slope);
    hn::Store(height, tag, heights);
    hn::Store(rank, tag, ranks);
    for (std::uint32_t high = bits_of(hn::AndNot(allowed, found)); high != 0;) {
        best.blocked_below = std::max(best.blocked_below, heights[take_lowest(high)]);
    }
    const Flags kept = hn::And(found, allowed);
    return {best_lanes(bits_of(hn::And(kept, walkable)), ranks, best.walkable.rank),
            best_lanes(bits_of(hn::AndNot(walkable, kept)), ranks, best.steep.rank)};
}

/// Finds the faces that the sphere rests on. For the other triangles in reach, `bounds` gets a height that
/// their edges cannot beat. False if there are no such triangles.
HWY_INLINE bool land_on_faces(const Packet& packet, std::size_t lane, const Drop& drop, Real column,
                              float* bounds, Landing& best) {
    const Upright& capsule = drop.capsule;
    const Triangles t = load_triangles(packet, lane, splat(capsule.centre));
    const Real reach = t.radius + splat(capsule.radius);
    Flags near = may_touch(t, column, reach - splat(touch_tolerance / 2));
    if (drop.treads_only) near = hn::And(near, t.normal.y >= splat(drop.walkable));
    if (hn::AllFalse(tag, near)) return false;
    const Flags sloping = t.normal.y > splat(1e-3F);
    const Real plane = hn::IfThenElse(sloping, ratio(reach - t.height, t.normal.y), splat(1e30F));
    const Flags on_face = hn::And(hn::And(near, sloping), rests_on_face(t, reach));
    const Real bound =
        hn::Min(plane, hn::Max(hn::Max(t.a.y, t.b.y), t.c.y) + reach) + splat(capsule.centre.y());
    const Flags left = hn::AndNot(on_face, near);
    hn::Store(hn::IfThenElse(left, bound, splat(Contact::nothing)), tag, bounds);

    alignas(64) float heights[Packet::width];
    alignas(64) float ranks[Packet::width];
    const Real height = plane + splat(capsule.centre.y());
    const Sorted sorted = sort_rests(on_face, height, height + splat(face_bonus), t.normal.y, on_face, drop,
                                     heights, ranks, best);
    for (std::uint32_t hits = sorted.walkable | sorted.steep; hits != 0;) {
        const std::size_t i = take_lowest(hits);
        const Vector3f normal = lane_of(packet.normal, lane + i);
        const Vector3f centre(capsule.centre.x(), heights[i] + 0.0F, capsule.centre.z());
        keep((sorted.walkable >> i & 1U) != 0 ? best.walkable : best.steep,
             {ranks[i], centre.y(), centre - normal * capsule.radius, normal, normal,
              packet.collider[lane + i], Feature::face});
    }
    return !hn::AllFalse(tag, left);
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
    const Flags found = hn::And(height >= splat(capsule.centre.y()), rank >= splat(best.walkable.rank));
    if (hn::AllFalse(tag, found)) return;
    const Real zero = hn::Zero(tag);
    const Point normal =
        along({zero, zero, zero}, minus({zero, hn::IfThenElse(found, rest.height, zero), zero}, rest.point),
              splat(1.0F) / reach);
    const Flags smooth = hn::Or(t.radius > zero, inner(normal, t.normal) > splat(square_on));
    Spilled out;
    alignas(64) float ranks[Packet::width];
    const Sorted sorted = sort_rests(found, height, rank, normal.y, smooth, drop, out.value, ranks, best);
    spill(rest.point, out.point);
    spill(normal, out.normal);
    for (std::uint32_t hits = sorted.walkable | sorted.steep; hits != 0;) {
        const std::size_t i = take_lowest(hits);
        Contact contact = spilled_contact(out, i, capsule.centre);
        contact.rank = ranks[i];
        complete(contact, packet, lane + i, false);
        if (contact.feature == Feature::face && contact.face.y() <= 1e-3F) contact.feature = Feature::edge;
        keep((sorted.walkable >> i & 1U) != 0 ? best.walkable : best.steep, contact);
    }
}

void land(Packets packets, const Drop& drop, Landing& best) {
    const Upright& capsule = drop.capsule;
    const Real column = splat(column_of(drop));
    alignas(64) float bounds[most_packets * Packet::width];
    std::uint8_t pending[most_packets * Packet::width];
    std::size_t count = 0;
    for (std::size_t i = 0; i < packets.size() * Packet::width; i += hn::Lanes(tag)) {
        pending[count] = static_cast<std::uint8_t>(i);
        count += land_on_faces(packets[i / Packet::width], i % Packet::width, drop, column, bounds + i, best)
                     ? 1
                     : 0;
    }
    // On open ground a face has won by now, and no edge is worked out.
    for (const std::size_t i : std::span(pending, count)) {
        const Real bound = hn::Load(tag, bounds + i) + splat(face_bonus / 2);
        if (hn::AllFalse(tag, bound >= splat(std::max(best.walkable.rank, capsule.centre.y())))) continue;
        land_on_edges(packets[i / Packet::width], i % Packet::width, drop, bounds + i, best);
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
    const Real tolerance = splat(1e-5F) + hn::Min(size, splat(1e7F)) * splat(4e-7F);
    const Nearest at_start = nearest(first, span);
    Approach result{zero, at_start, at_start.distance < reach - splat(touch_tolerance)};
    Flags going = hn::AndNot(result.hit, reach >= zero);
    for (int round = 0; round < 40; ++round) {
        // From afar, rounding can pick the wrong edge and tilt the normal, so a long step stops short.
        const Real whole = hn::Max(result.near.distance - reach, zero);
        const Real left = hn::IfThenElse(whole > tolerance * splat(1000.0F), whole * splat(0.99F), whole);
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
