#include "draw/skin.hpp"

#include <algorithm>
#include <cmath>

namespace lope::sandbox {
namespace {

Section mix(const Section& a, const Section& b, float share) {
    return {std::lerp(a.along, b.along, share), std::lerp(a.width, b.width, share),
            std::lerp(a.depth, b.depth, share), std::lerp(a.shift, b.shift, share)};
}

/// Closes both ends, then cuts each corner some times, by Chaikin's rule.
std::vector<Section> round_off(std::vector<Section> sections, int passes) {
    const auto closed = [](const Section& end) { return Section{end.along, 0, 0, end.shift}; };
    sections.insert(sections.begin(), closed(sections.front()));
    sections.push_back(closed(sections.back()));
    for (int pass = 0; pass < passes; ++pass) {
        std::vector<Section> cut{sections.front()};
        for (std::size_t index = 1; index < sections.size(); ++index) {
            if (index > 1) cut.push_back(mix(sections[index - 1], sections[index], 0.25F));
            if (index + 1 < sections.size()) cut.push_back(mix(sections[index - 1], sections[index], 0.75F));
        }
        cut.push_back(sections.back());
        sections = std::move(cut);
    }
    return sections;
}

/// The ends and the widest between them, swollen so that a diamond looks as thick as the ellipse.
std::vector<Section> outline_of(std::span<const Section> sections) {
    const auto inner = sections.subspan(1, sections.size() - 2);
    std::vector outline{sections.front(), *std::ranges::max_element(inner, {}, &Section::width),
                        sections.back()};
    for (Section& section : outline) {
        section.width *= 1.15F;
        section.depth *= 1.15F;
    }
    return outline;
}

/// Points on a shape between the unit circle and the square around it.
std::vector<Vector2f> make_ring(std::uint32_t size, float squareness) {
    const float power = 2 / (1 - squareness);
    std::vector<Vector2f> ring;
    for (std::uint32_t index = 0; index < size; ++index) {
        const float angle = 2 * pi * static_cast<float>(index) / static_cast<float>(size);
        const Vector2f round(cos(angle), sin(angle));
        ring.emplace_back(round / std::pow(round.array().abs().pow(power).sum(), 1 / power));
    }
    return ring;
}

/// A vertex with the bindings and weights of a point on a loft's line.
MeshVertex bound_at(const Vector3f& point, const Loft& loft, std::span<const JointTransform> reference) {
    // Two joints share the skin for this much of the loft's length, to either side of the later one.
    constexpr float band = 0.13F;
    const Vector3f axis = loft.to - loft.from;
    auto first = static_cast<std::uint16_t>(loft.joints.front());
    std::uint16_t second = first;
    float blend = 0;
    for (const std::size_t joint : std::span(loft.joints).subspan(1)) {
        const float past = dot(Vector3f(point - reference[joint].position), axis) / length_squared(axis);
        if (!(past > -band)) break;
        first = second;
        second = static_cast<std::uint16_t>(joint);
        blend = std::min(0.5F + past / (2 * band), 1.0F);
    }
    if (blend > 0.5F) return {point, Vector3f::Zero(), {second, first}, {blend, 1 - blend}};
    return {point, Vector3f::Zero(), {first, second}, {1 - blend, blend}};
}

void add_loft(MeshPart& part, const Loft& loft, std::span<const JointTransform> reference, Detail detail) {
    const std::uint32_t size = std::array{20U, 10U, 6U, 4U}[static_cast<std::size_t>(detail)];
    const std::vector<Vector2f> ring = make_ring(size, loft.squareness);
    const std::vector<Section> sections = round_off(
        detail == Detail::crude ? outline_of(loft.sections) : loft.sections, 2 - static_cast<int>(detail));
    const Vector3f axis = normalized(loft.to - loft.from, Vector3f::UnitY());
    const Vector3f front = normalized(flatten(loft.front, axis), axis.unitOrthogonal());
    const Vector3f side = cross(front, axis);

    // Each end is one vertex, and the rest are rings.
    const auto start = static_cast<std::uint32_t>(part.vertices.size());
    for (const Section& section : sections) {
        MeshVertex vertex = bound_at(loft.from + section.along * (loft.to - loft.from), loft, reference);
        const Vector3f centre = vertex.position + loft.unit * section.shift * front;
        const bool end = &section == &sections.front() || &section == &sections.back();
        for (const Vector2f& point : std::span(ring).first(end ? 1 : size)) {
            vertex.position =
                centre + loft.unit * (point.x() * section.width * side + point.y() * section.depth * front);
            part.vertices.push_back(vertex);
        }
    }
    const auto finish = static_cast<std::uint32_t>(part.vertices.size() - 1);
    for (std::uint32_t index = 0; index < size; ++index) {
        std::uint32_t here = start + 1 + index;
        std::uint32_t next = start + 1 + (index + 1) % size;
        part.triangles.push_back({start, next, here});
        for (; here + size < finish; here += size, next += size) {
            part.triangles.push_back({here, next, next + size});
            part.triangles.push_back({here, next + size, here + size});
        }
        part.triangles.push_back({here, next, finish});
    }
}

void smooth_normals(MeshPart& part) {
    for (const auto& corners : part.triangles) {
        const auto at = [&](std::size_t corner) { return part.vertices[corners[corner]].position; };
        const Vector3f area = cross(at(1) - at(0), at(2) - at(0));
        for (const std::uint32_t corner : corners) part.vertices[corner].normal += area;
    }
    for (MeshVertex& vertex : part.vertices) vertex.normal = normalized(vertex.normal, Vector3f::UnitY());
}

}  // namespace

SkinnedMesh make_skin(std::span<const JointTransform> reference, std::span<const Loft> lofts, Detail detail) {
    SkinnedMesh mesh;
    for (const JointTransform& joint : reference) {
        mesh.joints.push_back(static_cast<std::uint16_t>(mesh.joints.size()));
        JointMatrix matrix = to_matrix(joint);
        Eigen::Map<Eigen::Matrix4f> values(matrix.values.data());
        values = values.inverse().eval();
        mesh.inverse_binds.push_back(matrix);
    }
    mesh.parts.resize(static_cast<std::size_t>(Dye::trim) + 1);
    for (const Loft& loft : lofts) {
        if (detail <= loft.least)
            add_loft(mesh.parts[static_cast<std::size_t>(loft.dye)], loft, reference, detail);
    }
    for (MeshPart& part : mesh.parts) smooth_normals(part);
    return mesh;
}

}  // namespace lope::sandbox
