#pragma once

#include <lope/collision/shape.hpp>
#include <lope/core/debug_draw.hpp>

#include <cstdint>
#include <vector>

namespace lope::sandbox {

/// What a surface is made of, as far as its looks go.
enum class Finish : std::uint32_t {
    grid,     ///< Ruled in metres, along the world's axes.
    plain,    ///< For paint, rails and whatever else is too small to rule.
    ice,      ///< Glossy and cracked.
    stripes,  ///< Its colour and black, as a warning.
    glow,     ///< Gives its own light.
    globe,    ///< Chequered by the way that it faces, for a ball with smooth normals.
};

struct Vertex {
    Vector3f position = Vector3f::Zero();
    Vector3f normal = Vector3f::UnitY();
    Colour colour = 0;
    Finish finish = Finish::grid;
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
