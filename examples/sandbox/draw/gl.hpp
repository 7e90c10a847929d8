#pragma once

#include <lope/core/error.hpp>

#include "app/window.hpp"
#include "world/mesh.hpp"

#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>

#include <initializer_list>
#include <span>

/// The little of OpenGL 3.3 that the sandbox uses. Objects last as long as the Window's context, unless they
/// are released.
namespace lope::sandbox {

using Eigen::Matrix4f;

/// Each kind of texture has a unit to itself. Shaders name their samplers after these.
enum class Unit : std::uint8_t { image, joints, shadow_maps, depths, occlusion };

void bind_texture(Unit unit, GLenum target, GLuint texture);
/// A new texture, bound, and clamped at its edges.
GLuint make_texture(Unit unit, GLenum target, GLint filter);

class Program {
public:
    struct Sources {
        const char* vertex = nullptr;
        const char* fragment = nullptr;
        const char* geometry = nullptr;
        /// Functions that come before the fragment shader.
        std::string library = {};
    };

    /// Faults are added to `errors`.
    Program(const Sources& sources, Errors& errors);

    /// Makes it current, which `set` needs.
    const Program& use() const;
    /// A name that the program has no use for is ignored.
    void set(const char* name, int value) const;
    void set(const char* name, float value) const;
    void set(const char* name, const Vector2f& value) const;
    void set(const char* name, const Vector3f& value) const;
    void set(const char* name, std::span<const Vector3f> values) const;
    void set(const char* name, const Matrix4f& value) const;
    void set(const char* name, std::span<const Matrix4f> values) const;

private:
    GLuint id_ = 0;
};

/// Vertices, and perhaps triangles, in the graphics card's memory.
class Geometry {
public:
    struct Attribute {
        GLint count = 0;
        GLenum type = GL_FLOAT;
        std::size_t offset = 0;
    };

    /// For a Mesh's vertices.
    Geometry();
    explicit Geometry(const Mesh& mesh);
    /// For vertices of another kind. The attributes take their locations in order.
    Geometry(std::size_t stride, std::initializer_list<Attribute> attributes);

    void fill(std::span<const std::byte> vertices, std::span<const Triangle> triangles,
              GLenum usage = GL_STATIC_DRAW);
    void bind() const { glBindVertexArray(array_); }
    void draw() const { draw(0, triangle_count_); }
    void draw(std::size_t first_triangle, std::size_t count) const;
    void release();

private:
    GLuint array_ = 0;
    GLuint vertices_ = 0;
    GLuint indices_ = 0;
    std::size_t triangle_count_ = 0;
};

/// Takes a thing's own space to the one that all is drawn in: the world's axes, with the eye at the origin.
/// So a level far from the world's origin does not shake.
Matrix4f seen_from(const Vector3f& eye, const Transform& place = {});

/// From sRGB to light.
Vector3f to_light(Colour colour);

}  // namespace lope::sandbox
