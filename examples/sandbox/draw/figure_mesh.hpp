#pragma once

#include <lope/pose/mesh.hpp>

#include "draw/gl.hpp"

namespace lope::sandbox {

/// A SkinnedMesh in the graphics card's memory, for `shaders::figure_vertex`.
class FigureMesh {
public:
    /// `dyed` is for a mesh from `make_skin`. An image that cannot be decoded is left out, with a warning.
    FigureMesh(const SkinnedMesh& mesh, bool dyed);
    FigureMesh(const FigureMesh&) = delete;
    FigureMesh& operator=(const FigureMesh&) = delete;
    ~FigureMesh();

    /// Adds the three rows of each binding's matrix, for a model-space pose.
    void pose(std::span<const JointTransform> model, std::vector<float>& rows) const;
    /// With the current program.
    void draw(const Program& program) const;

private:
    /// Triangles with one texture, or with none.
    struct Batch {
        GLuint texture = 0;
        std::size_t count = 0;
    };

    Geometry geometry_;
    std::vector<Batch> batches_;
    std::vector<GLuint> textures_;
    std::vector<std::uint16_t> joints_;
    std::vector<JointMatrix> inverse_binds_;
    bool dyed_;
};

}  // namespace lope::sandbox
