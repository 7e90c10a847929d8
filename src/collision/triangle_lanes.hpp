// The geometry of one triangle in each lane. Included once for each instruction set, inside its namespace.

namespace hn = LOPE_LANES;

using Tag = hn::CappedTag<float, Packet::width>;
using Real = hn::Vec<Tag>;
using Flags = hn::Mask<Tag>;
inline constexpr Tag tag;

struct Point {
    Real x;
    Real y;
    Real z;
};

HWY_INLINE Real splat(float value) {
    return hn::Set(tag, value);
}

HWY_INLINE Point splat(const Vector3f& v) {
    return {splat(v.x()), splat(v.y()), splat(v.z())};
}

HWY_INLINE Point minus(const Point& a, const Point& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}

HWY_INLINE Point along(const Point& from, const Point& direction, Real amount) {
    return {from.x + direction.x * amount, from.y + direction.y * amount, from.z + direction.z * amount};
}

HWY_INLINE Real inner(const Point& a, const Point& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

HWY_INLINE Point pick(Flags which, const Point& yes, const Point& no) {
    return {hn::IfThenElse(which, yes.x, no.x), hn::IfThenElse(which, yes.y, no.y),
            hn::IfThenElse(which, yes.z, no.z)};
}

HWY_INLINE Real within(Real value, Real most) {
    return hn::Min(hn::Max(value, hn::Zero(tag)), most);
}

/// For a divisor that cannot be negative. A zero over a zero is zero.
HWY_INLINE Real ratio(Real top, Real bottom) {
    return top / hn::Max(bottom, splat(1e-24F));
}

HWY_INLINE std::uint32_t bits_of(Flags flags) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(tag, flags, bytes);
    return bytes[0] | static_cast<std::uint32_t>(bytes[1]) << 8U;
}

HWY_INLINE Point load_point(const float (&axes)[3][Packet::width], std::size_t lane) {
    return {hn::Load(tag, axes[0] + lane), hn::Load(tag, axes[1] + lane), hn::Load(tag, axes[2] + lane)};
}

/// Triangles, seen from the lower centre of a capsule.
struct Triangles {
    Point a;
    Point b;
    Point c;
    Point normal;
    Real height;  ///< Of that centre over the plane.
    Real radius;
};

HWY_INLINE Triangles load_triangles(const Packet& packet, std::size_t lane, const Point& centre) {
    const Point normal = load_point(packet.normal, lane);
    return {minus(load_point(packet.corner[0], lane), centre),
            minus(load_point(packet.corner[1], lane), centre),
            minus(load_point(packet.corner[2], lane), centre),
            normal,
            inner(normal, centre) - hn::Load(tag, packet.offset + lane),
            hn::Load(tag, packet.radius + lane)};
}

/// How far three values all lie outside the range from zero to `span`.
HWY_INLINE Real gap(Real a, Real b, Real c, Real span) {
    return hn::Max(hn::Min(hn::Min(a, b), c) - span, hn::Neg(hn::Max(hn::Max(a, b), c)));
}

/// False where a triangle's box or plane shows it to be no nearer to the axis than `reach`.
HWY_INLINE Flags may_touch(const Triangles& t, Real span, Real reach) {
    const Real zero = hn::Zero(tag);
    const Real level = hn::Max(gap(t.a.x, t.b.x, t.c.x, zero), gap(t.a.z, t.b.z, t.c.z, zero));
    const Real plane = hn::Max(t.height, hn::Neg(t.height + t.normal.y * span));
    return hn::Max(hn::Max(level, gap(t.a.y, t.b.y, t.c.y, span)), plane) < reach;
}

/// Where the axis of a capsule is nearest to a triangle.
struct Nearest {
    Real distance;  ///< Below zero where the axis goes through the face.
    Point point;
    Point normal;  ///< Zero if the axis meets a degenerate triangle.
    Flags on_face;
};

struct EdgePoint {
    Real distance_squared;
    Point point;
};

HWY_INLINE EdgePoint nearest_on_edge(const Point& from, const Point& to, Real span) {
    const Real one = splat(1.0F);
    const Point edge = minus(to, from);
    const Real run = edge.x * edge.x + edge.z * edge.z;
    const Real ahead = hn::Neg(from.x * edge.x + from.z * edge.z);
    const Real axis = within(from.y + edge.y * within(ratio(ahead, run), one), span);
    const Real share = within(ratio(ahead + (axis - from.y) * edge.y, run + edge.y * edge.y), one);
    const Point point = along(from, edge, share);
    const Real rise = point.y - within(point.y, span);
    return {point.x * point.x + point.z * point.z + rise * rise, point};
}

HWY_INLINE EdgePoint nearer(const EdgePoint& a, const EdgePoint& b) {
    const Flags second = b.distance_squared < a.distance_squared;
    return {hn::IfThenElse(second, b.distance_squared, a.distance_squared), pick(second, b.point, a.point)};
}

/// Not below zero where the point `level` up the axis is on the inner side of an edge.
HWY_INLINE Real side_of(const Point& from, const Point& to, const Point& normal, Real level) {
    const Point edge = minus(to, from);
    const Real y = from.y - level;
    return (y * edge.z - from.z * edge.y) * normal.x + (from.z * edge.x - from.x * edge.z) * normal.y +
           (from.x * edge.y - y * edge.x) * normal.z;
}

HWY_INLINE Nearest nearest(const Triangles& t, Real span) {
    const Real zero = hn::Zero(tag);
    const Real top = t.height + t.normal.y * span;
    // The side of the plane that most of the axis is on, and how clear of it the other end is.
    const Flags above = t.height + top >= zero;
    const Real clear = hn::IfThenElse(above, t.height, hn::Neg(top));
    const Point facing =
        pick(above, t.normal, {hn::Neg(t.normal.x), hn::Neg(t.normal.y), hn::Neg(t.normal.z)});
    const Real level = within(ratio(hn::Neg(t.height), t.normal.y), span);
    const Real inward =
        hn::Min(hn::Min(side_of(t.a, t.b, t.normal, level), side_of(t.b, t.c, t.normal, level)),
                side_of(t.c, t.a, t.normal, level));
    const Flags on_face = hn::And(inward >= zero, inner(t.normal, t.normal) > zero);
    const Point face_point = along({zero, level, zero}, facing, hn::Neg(hn::Max(clear, zero)));

    const EdgePoint edge = nearer(nearer(nearest_on_edge(t.a, t.b, span), nearest_on_edge(t.b, t.c, span)),
                                  nearest_on_edge(t.c, t.a, span));
    const Real distance = hn::Sqrt(edge.distance_squared);
    const Point away = minus({zero, within(edge.point.y, span), zero}, edge.point);
    const Point edge_normal = along({zero, zero, zero}, away, ratio(splat(1.0F), distance));
    // The plane is known more exactly than a long edge is, and no part of the triangle is nearer.
    return {hn::IfThenElse(on_face, clear, hn::Max(distance, clear)), pick(on_face, face_point, edge.point),
            pick(hn::Or(on_face, distance < splat(1e-6F)), facing, edge_normal), on_face};
}

/// Where a sphere, lowered along the Y axis, comes to rest. A height of `Contact::nothing` is a miss.
struct Rest {
    Real height;
    Point point;
};

HWY_INLINE Rest rest_on_edge(const Point& from, const Point& to, Real radius_squared) {
    const Real zero = hn::Zero(tag);
    const Point edge = minus(to, from);
    const Real run = edge.x * edge.x + edge.z * edge.z;
    const Real size = run + edge.y * edge.y;
    const Real aside = from.x * edge.z - from.z * edge.x;
    // The upright plane through the edge cuts a circle from the sphere. It touches uphill of its centre.
    const Real uphill = edge.y * hn::Sqrt(hn::Max(radius_squared * run - aside * aside, zero) * size);
    const Real ahead = hn::Neg(from.x * edge.x + from.z * edge.z) * size;
    const Point point = along(from, edge, ratio(within(ahead + uphill, run * size), run * size));
    const Real left = radius_squared - (point.x * point.x + point.z * point.z);
    return {hn::IfThenElse(left > zero, point.y + hn::Sqrt(hn::Max(left, zero)), splat(Contact::nothing)),
            point};
}

HWY_INLINE Rest higher(const Rest& a, const Rest& b) {
    const Flags second = b.height > a.height;
    return {hn::IfThenElse(second, b.height, a.height), pick(second, b.point, a.point)};
}

HWY_INLINE Rest rest_on_edges(const Triangles& t, Real radius) {
    const Real squared = radius * radius;
    return higher(higher(rest_on_edge(t.a, t.b, squared), rest_on_edge(t.b, t.c, squared)),
                  rest_on_edge(t.c, t.a, squared));
}

/// Seen from above, whether the point (x, z) is on the inner side of an edge of an upward triangle.
HWY_INLINE Real side_from_above(const Point& from, const Point& to, Real x, Real z) {
    return (to.z - from.z) * (x - from.x) - (to.x - from.x) * (z - from.z);
}

/// Whether a lowered sphere meets the plane inside the triangle.
HWY_INLINE Flags rests_on_face(const Triangles& t, Real radius) {
    const Real x = hn::Neg(t.normal.x * radius);
    const Real z = hn::Neg(t.normal.z * radius);
    return hn::Min(hn::Min(side_from_above(t.a, t.b, x, z), side_from_above(t.b, t.c, x, z)),
                   side_from_above(t.c, t.a, x, z)) >= hn::Zero(tag);
}
