#include "draw/figure_mesh.hpp"

#include <fmt/format.h>
#include <stb_image.h>

#include <algorithm>

namespace lope::sandbox {
namespace {

struct FigureVertex {
    MeshVertex skin;
    Vector2f uv;
    std::array<float, 3> colour;
    /// One more than its Dye, or zero for none.
    std::uint32_t dye;
};

/// Zero if it cannot be had.
GLuint load_texture(std::string_view file, std::size_t index) {
    GLint most = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    most = std::min(most, 8192);
    const auto* const bytes = reinterpret_cast<const stbi_uc*>(file.data());
    const auto size = static_cast<int>(file.size());
    int width = 0;
    int height = 0;
    const bool known = (file.starts_with("\x89PNG") || file.starts_with("\xFF\xD8")) &&
                       stbi_info_from_memory(bytes, size, &width, &height, nullptr) != 0 &&
                       std::max(width, height) <= most;
    stbi_uc* const pixels = known ? stbi_load_from_memory(bytes, size, &width, &height, nullptr, 4) : nullptr;
    if (!pixels) {
        fmt::print(stderr,
                   "warning: the model's image {} is left out: it is not a whole PNG or JPEG of at most {} "
                   "pixels each way\n",
                   index, most);
        return 0;
    }
    const GLuint texture = make_texture(Unit::image, GL_TEXTURE_2D, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    stbi_image_free(pixels);
    return texture;
}

}  // namespace

FigureMesh::FigureMesh(const SkinnedMesh& mesh, bool dyed)
    : geometry_(sizeof(FigureVertex), {{3, GL_FLOAT, offsetof(FigureVertex, skin.position)},
                                       {3, GL_FLOAT, offsetof(FigureVertex, skin.normal)},
                                       {4, GL_UNSIGNED_SHORT, offsetof(FigureVertex, skin.bindings)},
                                       {4, GL_FLOAT, offsetof(FigureVertex, skin.weights)},
                                       {2, GL_FLOAT, offsetof(FigureVertex, uv)},
                                       {3, GL_FLOAT, offsetof(FigureVertex, colour)},
                                       {1, GL_UNSIGNED_INT, offsetof(FigureVertex, dye)}}),
      joints_(mesh.joints),
      inverse_binds_(mesh.inverse_binds),
      dyed_(dyed) {
    for (const std::string& image : mesh.images) textures_.push_back(load_texture(image, textures_.size()));
    std::vector<FigureVertex> vertices;
    std::vector<Triangle> triangles;
    std::uint32_t dye = 0;
    for (const MeshPart& part : mesh.parts) {
        if (dyed) ++dye;
        const GLuint texture = part.uvs.empty() ? 0 : textures_[part.image];
        if (batches_.empty() || batches_.back().texture != texture) batches_.push_back({texture, 0});
        batches_.back().count += part.triangles.size();
        const auto first = static_cast<std::uint32_t>(vertices.size());
        for (const auto& [a, b, c] : part.triangles) triangles.push_back({first + a, first + b, first + c});
        const auto [red, green, blue, alpha] = part.base_colour;
        for (std::size_t index = 0; index < part.vertices.size(); ++index)
            vertices.push_back({part.vertices[index],
                                texture == 0 ? Vector2f(0, 0) : part.uvs[index],
                                {red, green, blue},
                                dye});
    }
    geometry_.fill(std::as_bytes(std::span(vertices)), triangles);
}

FigureMesh::~FigureMesh() {
    geometry_.release();
    glDeleteTextures(static_cast<GLsizei>(textures_.size()), textures_.data());
}

void FigureMesh::pose(std::span<const JointTransform> model, std::vector<float>& rows) const {
    std::vector<JointMatrix> joints(model.size());
    std::ranges::transform(model, joints.begin(), to_matrix);
    std::vector<JointMatrix> matrices(inverse_binds_.size());
    skinning_matrices(joints, inverse_binds_, matrices, joints_);
    for (const auto& [m] : matrices)
        rows.insert(rows.end(), {m[0], m[4], m[8], m[12], m[1], m[5], m[9], m[13], m[2], m[6], m[10], m[14]});
}

void FigureMesh::draw(const Program& program) const {
    // An imported mesh may have sheets, such as a cape.
    if (dyed_) glEnable(GL_CULL_FACE);
    program.set("gloss", dyed_ ? 0.45F : 0.25F);
    std::size_t first = 0;
    for (const auto& [texture, count] : batches_) {
        if (texture != 0) bind_texture(Unit::image, GL_TEXTURE_2D, texture);
        program.set("textured", texture != 0 ? 1 : 0);
        geometry_.draw(first, count);
        first += count;
    }
    glDisable(GL_CULL_FACE);
}

}  // namespace lope::sandbox
