#include "draw/skin.hpp"

#include <algorithm>
#include <cmath>

namespace lope::sandbox {
namespace {

constexpr std::uint32_t ring_size = 20;

Section mix(const Section& a, const Section& b, float share) {
    return {std::lerp(a.along, b.along, share), std::lerp(a.width, b.width, share),
            std::lerp(a.depth, b.depth, share), std::lerp(a.shift, b.shift, share)};
}

/// Closes both ends, then cuts each corner twice, by Chaikin's rule.
std::vector<Section> round_off(std::vector<Section> sections) {
    const auto closed = [](const Section& end) { return Section{end.along, 0, 0, end.shift}; };
    sections.insert(sections.begin(), closed(sections.front()));
    sections.push_back(closed(sections.back()));
    for (int pass = 0; pass < 2; ++pass) {
        std::vector<Section> cut{sections.front()};
        for (std::size_t index = 1; index < sections.size(); ++index) {
            cut.push_back(mix(sections[index - 1], sections[index], 0.25F));
            cut.push_back(mix(sections[index - 1], sections[index], 0.75F));
        }
        cut.push_back(sections.back());
        sections = std::move(cut);
    }
    return sections;
}

/// A point on a shape between the unit circle and the square around it.
Vector2f ring_point(std::uint32_t index, float squareness) {
    const float angle = 2 * pi * static_cast<float>(index) / ring_size;
    const Vector2f round(cos(angle), sin(angle));
    const float power = 2 / (1 - squareness);
    return round / std::pow(round.array().abs().pow(power).sum(), 1 / power);
}

}  // namespace

Skin::Skin(std::span<const JointTransform> reference, std::span<const Loft> lofts)
    : reference_(reference.begin(), reference.end()) {
    for (const Loft& loft : lofts) add(loft);
    for (const Triangle& corners : posed_.triangles) {
        const Vector3f& first = rest_[corners[0]].position;
        const Vector3f area = cross(rest_[corners[1]].position - first, rest_[corners[2]].position - first);
        for (const std::uint32_t corner : corners) rest_[corner].normal += area;
    }
    // The first vertices at a closed end may touch only triangles with no area. They are never seen.
    for (Vertex& vertex : rest_) vertex.normal = normalized(vertex.normal, Vector3f::UnitY());
    posed_.vertices = rest_;
}

void Skin::add(const Loft& loft) {
    const Vector3f axis = normalized(loft.to - loft.from, Vector3f::UnitY());
    const Vector3f front = normalized(flatten(loft.front, axis), axis.unitOrthogonal());
    const Vector3f side = cross(front, axis);
    const std::size_t first_vertex = rest_.size();
    for (const Section& section : round_off(loft.sections)) {
        const Vector3f centre = loft.from + section.along * (loft.to - loft.from);
        const auto ring = static_cast<std::uint32_t>(rest_.size());
        for (std::uint32_t index = 0; index < ring_size; ++index) {
            const Vector2f point = ring_point(index, loft.squareness);
            const Vector3f out =
                point.x() * section.width * side + (point.y() * section.depth + section.shift) * front;
            rest_.push_back({centre + loft.unit * out, Vector3f::Zero(), loft.colour});
            if (ring == first_vertex) continue;
            const std::uint32_t here = ring + index;
            const std::uint32_t next = ring + (index + 1) % ring_size;
            posed_.triangles.push_back({here - ring_size, next - ring_size, next});
            posed_.triangles.push_back({here - ring_size, next, here});
        }
        bindings_.resize(rest_.size(), bind(loft, centre));
    }
}

Skin::Binding Skin::bind(const Loft& loft, const Vector3f& point) const {
    // Two joints share the skin for this much of the loft's length, to either side of the later one.
    constexpr float band = 0.13F;
    const Vector3f axis = loft.to - loft.from;
    Binding binding{loft.joints.front(), loft.joints.front(), 0};
    for (const std::size_t joint : std::span(loft.joints).subspan(1)) {
        const float past = dot(Vector3f(point - reference_[joint].position), axis) / length_squared(axis);
        if (!(past > -band)) break;
        binding = {binding.second, joint, std::min(0.5F + past / (2 * band), 1.0F)};
    }
    return binding;
}

const Mesh& Skin::pose(std::span<const JointTransform> model, const Quaternionf& rotation) {
    std::vector<Transform> moves;
    moves.reserve(model.size());
    for (std::size_t joint = 0; joint < model.size(); ++joint) {
        const Transform now{rotate(rotation, model[joint].position),
                            compose(rotation, model[joint].rotation)};
        moves.push_back(
            compose(now, inverse(Transform{reference_[joint].position, reference_[joint].rotation})));
    }
    for (std::size_t index = 0; index < rest_.size(); ++index) {
        const auto& [first, second, blend] = bindings_[index];
        const Vertex& rest = rest_[index];
        Vertex& posed = posed_.vertices[index];
        posed.position = (1 - blend) * transform_point(moves[first], rest.position) +
                         blend * transform_point(moves[second], rest.position);
        posed.normal = rotate(nlerp(moves[first].rotation, moves[second].rotation, blend), rest.normal);
    }
    return posed_;
}

}  // namespace lope::sandbox
