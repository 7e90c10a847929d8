#pragma once

#include <lope/collision/shape.hpp>
#include <lope/core/debug_draw.hpp>

#include <cstdint>
#include <vector>

namespace lope::sandbox {

struct Vertex {
    Vector3f position = Vector3f::Zero();
    Vector3f normal = Vector3f::UnitY();
    Colour colour = 0;
};

/// Triangles to draw. Their normals are on the side from which they are anticlockwise.
struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<Triangle> triangles;
};

/// Keeps debug lines until they are drawn.
struct Lines final : DebugDraw {
    std::vector<Vertex> ends;

    void line(const Vector3f& from, const Vector3f& to, Colour colour) override {
        ends.push_back({.position = from, .colour = colour});
        ends.push_back({.position = to, .colour = colour});
    }
    void note(std::string_view /*text*/) override {}
};

}  // namespace lope::sandbox
