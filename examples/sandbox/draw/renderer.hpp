#pragma once

#include "app/window.hpp"
#include "draw/view.hpp"
#include "world/mesh.hpp"

#include <filesystem>

namespace lope::sandbox {

/// What changes from one frame to the next.
struct Picture {
    View view;
    /// Its vertices are relative to `figure_origin`, where a float still has bits to spare.
    const Mesh& figure;
    Vector3f figure_origin;
    const Lines& lines;
    /// Whether speed comes first. With no graphics card, it is then drawn smaller, with no multisampling.
    bool live;
};

/// Draws a level and a figure, lit, shadowed and multisampled. Its OpenGL objects go with the Window's
/// context.
class Renderer {
public:
    static Result<Renderer> create(const Mesh& level);

    /// Draws into the window.
    void draw(const Picture& picture, Size window);

private:
    struct Geometry {
        unsigned array = 0;
        unsigned vertices = 0;
        unsigned indices = 0;
        int index_count = 0;

        void create();
        void fill(std::span<const Vertex> new_vertices, std::span<const Triangle> triangles);
        void draw(unsigned program, const Vector3f& offset) const;
    };

    /// A depth picture taken from the sun, of a box around the subject.
    struct ShadowMap {
        int resolution = 0;
        float half_width = 0;
        float half_depth = 0;
        unsigned texture = 0;
        unsigned framebuffer = 0;

        void create();
        Eigen::Matrix4f projection(const View& view) const;
    };

    Renderer() = default;
    void resize(Size size, int samples);
    void cast_shadow(const ShadowMap& map, const View& view, const Geometry& caster,
                     const Vector3f& origin) const;

    unsigned depth_program_ = 0;
    unsigned surface_program_ = 0;
    unsigned line_program_ = 0;
    unsigned sky_program_ = 0;
    Geometry level_;
    Geometry figure_;
    Geometry lines_;
    ShadowMap level_shadow_{2048, 36, 120};
    ShadowMap figure_shadow_{512, 1.7F, 6};
    bool software_ = false;
    Size size_;
    unsigned framebuffer_ = 0;
    unsigned colour_buffer_ = 0;
    unsigned depth_buffer_ = 0;
};

}  // namespace lope::sandbox
