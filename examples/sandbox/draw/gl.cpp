#include "draw/gl.hpp"

#include <array>
#include <cmath>

namespace lope::sandbox {
namespace {

const void* buffer_offset(std::size_t bytes) {
    return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr): as OpenGL asks.
}

void attach_shader(GLuint program, GLenum stage, const char* library, const char* source, Errors& errors) {
    const GLuint shader = glCreateShader(stage);
    const std::array parts{"#version 330 core\n", library, source};
    glShaderSource(shader, parts.size(), parts.data(), nullptr);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == 0) {
        std::array<char, 1024> log{};
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        errors.push_back({"lope-sandbox", "a shader does not compile", log.data()});
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

}  // namespace

void bind_texture(Unit unit, GLenum target, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
    glBindTexture(target, texture);
}

GLuint make_texture(Unit unit, GLenum target, GLint filter) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    bind_texture(unit, target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

Program::Program(const Sources& sources, Errors& errors) : id_(glCreateProgram()) {
    attach_shader(id_, GL_VERTEX_SHADER, "", sources.vertex, errors);
    if (sources.geometry) attach_shader(id_, GL_GEOMETRY_SHADER, "", sources.geometry, errors);
    attach_shader(id_, GL_FRAGMENT_SHADER, sources.library.c_str(), sources.fragment, errors);
    glLinkProgram(id_);
    GLint linked = 0;
    glGetProgramiv(id_, GL_LINK_STATUS, &linked);
    if (linked == 0) {
        std::array<char, 1024> log{};
        glGetProgramInfoLog(id_, log.size(), nullptr, log.data());
        if (errors.empty()) errors.push_back({"lope-sandbox", "the shaders do not link", log.data()});
        return;
    }
    use();
    int unit = 0;
    for (const char* sampler : {"image", "joints", "shadow_maps", "depths", "occlusion"})
        set(sampler, unit++);
}

const Program& Program::use() const {
    glUseProgram(id_);
    return *this;
}

void Program::set(const char* name, int value) const {
    glUniform1i(glGetUniformLocation(id_, name), value);
}

void Program::set(const char* name, float value) const {
    glUniform1f(glGetUniformLocation(id_, name), value);
}

void Program::set(const char* name, const Vector2f& value) const {
    glUniform2fv(glGetUniformLocation(id_, name), 1, value.data());
}

void Program::set(const char* name, const Vector3f& value) const {
    set(name, std::span(&value, 1));
}

void Program::set(const char* name, std::span<const Vector3f> values) const {
    glUniform3fv(glGetUniformLocation(id_, name), static_cast<GLsizei>(values.size()), values.front().data());
}

void Program::set(const char* name, const Matrix4f& value) const {
    set(name, std::span(&value, 1));
}

void Program::set(const char* name, std::span<const Matrix4f> values) const {
    glUniformMatrix4fv(glGetUniformLocation(id_, name), static_cast<GLsizei>(values.size()), GL_FALSE,
                       values.front().data());
}

Geometry::Geometry()
    : Geometry(sizeof(Vertex), {{3, GL_FLOAT, offsetof(Vertex, position)},
                                {3, GL_FLOAT, offsetof(Vertex, normal)},
                                {1, GL_UNSIGNED_INT, offsetof(Vertex, colour)},
                                {1, GL_UNSIGNED_INT, offsetof(Vertex, finish)}}) {}

Geometry::Geometry(const Mesh& mesh) : Geometry() {
    fill(std::as_bytes(std::span(mesh.vertices)), mesh.triangles);
}

Geometry::Geometry(std::size_t stride, std::initializer_list<Attribute> attributes) {
    glGenVertexArrays(1, &array_);
    glGenBuffers(1, &vertices_);
    glGenBuffers(1, &indices_);
    bind();
    glBindBuffer(GL_ARRAY_BUFFER, vertices_);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_);
    GLuint location = 0;
    for (const auto& [count, type, offset] : attributes) {
        if (type == GL_FLOAT) {
            glVertexAttribPointer(location, count, type, GL_FALSE, static_cast<GLsizei>(stride),
                                  buffer_offset(offset));
        } else {
            glVertexAttribIPointer(location, count, type, static_cast<GLsizei>(stride),
                                   buffer_offset(offset));
        }
        glEnableVertexAttribArray(location++);
    }
}

void Geometry::fill(std::span<const std::byte> vertices, std::span<const Triangle> triangles, GLenum usage) {
    bind();
    glBindBuffer(GL_ARRAY_BUFFER, vertices_);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(vertices.size()), vertices.data(), usage);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(triangles.size_bytes()), triangles.data(),
                 usage);
    triangle_count_ = triangles.size();
}

void Geometry::draw(std::size_t first_triangle, std::size_t count) const {
    if (count == 0) return;
    bind();
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * count), GL_UNSIGNED_INT,
                   buffer_offset(first_triangle * sizeof(Triangle)));
}

void Geometry::release() {
    glDeleteVertexArrays(1, &array_);
    glDeleteBuffers(1, &vertices_);
    glDeleteBuffers(1, &indices_);
    triangle_count_ = 0;
}

Matrix4f seen_from(const Vector3f& eye, const Transform& place) {
    Matrix4f matrix = Matrix4f::Identity();
    matrix.topLeftCorner<3, 3>() = place.rotation.toRotationMatrix();
    matrix.topRightCorner<3, 1>() = place.position - eye;
    return matrix;
}

Vector3f to_light(Colour colour) {
    const auto channel = [&](unsigned shift) {
        return std::pow(static_cast<float>(colour >> shift & 0xFFU) / 255, 2.2F);
    };
    return {channel(16), channel(8), channel(0)};
}

}  // namespace lope::sandbox
