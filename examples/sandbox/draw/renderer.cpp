#include "draw/renderer.hpp"

#include "draw/film.hpp"
#include "draw/shaders.hpp"

#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>
#include <stb_image_write.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

namespace lope::sandbox {
namespace {

using Eigen::Matrix3f;
using Eigen::Matrix4f;

GLuint link_program(const char* vertex, const char* fragment, Errors& errors) {
    const GLuint program = glCreateProgram();
    for (const auto& [stage, source] :
         {std::pair{GL_VERTEX_SHADER, vertex}, {GL_FRAGMENT_SHADER, fragment}}) {
        const GLuint shader = glCreateShader(stage);
        const std::array parts{shaders::prelude, source};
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
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == 0 && errors.empty()) errors.push_back({"lope-sandbox", "", "the shaders do not link"});
    return program;
}

void set_uniform(GLuint program, const char* name, int value) {
    glUniform1i(glGetUniformLocation(program, name), value);
}

void set_uniform(GLuint program, const char* name, const Vector3f& value) {
    glUniform3fv(glGetUniformLocation(program, name), 1, value.data());
}

void set_uniform(GLuint program, const char* name, const Matrix4f& value) {
    glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, value.data());
}

void use_program(GLuint program, const Matrix4f& projection) {
    glUseProgram(program);
    set_uniform(program, "projection", projection);
    set_uniform(program, "sun", sun_direction());
}

/// The rows are a viewer's right, up and forward.
Matrix3f viewer_axes(const Vector3f& forward, const Vector3f& up = Vector3f::UnitY()) {
    const Vector3f right = normalized(cross(forward, up));
    Matrix3f axes;
    axes << right.transpose(), cross(right, forward).transpose(), forward.transpose();
    return axes;
}

/// It has no far plane.
Matrix4f perspective(const View& view, Size size) {
    constexpr float near_plane = 0.08F;
    const float zoom = 1 / tan(view.field_of_view / 2);
    const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
    const Matrix3f axes = viewer_axes(view.forward, view.up);
    Matrix4f matrix;
    matrix << axes.row(0) * (zoom / aspect), 0, axes.row(1) * zoom, 0, axes.row(2), -2 * near_plane,
        axes.row(2), 0;
    return matrix;
}

const void* buffer_offset(std::size_t bytes) {
    return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr): as OpenGL asks.
}

}  // namespace

void Renderer::Geometry::create() {
    glGenVertexArrays(1, &array);
    glGenBuffers(1, &vertices);
    glGenBuffers(1, &indices);
    glBindVertexArray(array);
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex),
                          buffer_offset(offsetof(Vertex, position)));
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), buffer_offset(offsetof(Vertex, normal)));
    glVertexAttribIPointer(2, 1, GL_UNSIGNED_INT, sizeof(Vertex), buffer_offset(offsetof(Vertex, colour)));
    for (const GLuint attribute : {0U, 1U, 2U}) glEnableVertexAttribArray(attribute);
}

void Renderer::Geometry::fill(std::span<const Vertex> new_vertices, std::span<const Triangle> triangles) {
    glBindVertexArray(array);
    glBindBuffer(GL_ARRAY_BUFFER, vertices);
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(new_vertices.size_bytes()), new_vertices.data(),
                 GL_DYNAMIC_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, static_cast<GLsizeiptr>(triangles.size_bytes()), triangles.data(),
                 GL_DYNAMIC_DRAW);
    index_count = static_cast<int>(3 * triangles.size());
}

void Renderer::Geometry::draw(unsigned program, const Vector3f& offset) const {
    set_uniform(program, "offset", offset);
    glBindVertexArray(array);
    glDrawElements(GL_TRIANGLES, index_count, GL_UNSIGNED_INT, nullptr);
}

void Renderer::ShadowMap::create() {
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, resolution, resolution, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, texture, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

Matrix4f Renderer::ShadowMap::projection(const View& view) const {
    const Matrix3f axes = viewer_axes(-sun_direction());
    // The box moves by whole texels, or the edges of shadows would crawl.
    const double texel = 2.0 * half_width / resolution;
    const Eigen::Vector3d centre =
        (axes.cast<double>() * view.subject.cast<double>() / texel).array().round() * texel;
    const Vector3f shift = (axes.cast<double>() * view.eye.cast<double>() - centre).cast<float>();
    Matrix4f matrix;
    matrix << axes, shift, 0, 0, 0, 1;
    matrix.topRows<2>() /= half_width;
    matrix.row(2) /= half_depth;
    return matrix;
}

Result<Renderer> Renderer::create(const Mesh& level) {
    Renderer self;
    Errors errors;
    self.depth_program_ = link_program(shaders::mesh_vertex, shaders::depth_fragment, errors);
    self.surface_program_ = link_program(shaders::mesh_vertex, shaders::surface_fragment, errors);
    self.line_program_ = link_program(shaders::mesh_vertex, shaders::line_fragment, errors);
    self.sky_program_ = link_program(shaders::sky_vertex, shaders::sky_fragment, errors);
    if (!errors.empty()) return errors;

    self.software_ =
        std::strstr(reinterpret_cast<const char*>(glGetString(GL_RENDERER)), "llvmpipe") != nullptr;
    for (Geometry* geometry : {&self.level_, &self.figure_, &self.lines_}) geometry->create();
    self.level_.fill(level.vertices, level.triangles);
    self.level_shadow_.create();
    self.figure_shadow_.create();
    glGenFramebuffers(1, &self.framebuffer_);
    glGenRenderbuffers(1, &self.colour_buffer_);
    glGenRenderbuffers(1, &self.depth_buffer_);
    return self;
}

// Multisampling is in a framebuffer of our own, since an off-screen window may offer none.
void Renderer::resize(Size size, int samples) {
    size_ = size;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    const auto attach = [&](GLuint buffer, GLenum format, GLenum attachment) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, size.width, size.height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    };
    attach(colour_buffer_, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    attach(depth_buffer_, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
}

void Renderer::cast_shadow(const ShadowMap& map, const View& view, const Geometry& caster,
                           const Vector3f& origin) const {
    glBindFramebuffer(GL_FRAMEBUFFER, map.framebuffer);
    glViewport(0, 0, map.resolution, map.resolution);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5F, 4);
    use_program(depth_program_, map.projection(view));
    caster.draw(depth_program_, origin - view.eye);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

void Renderer::draw(const Picture& picture, Size window) {
    const View& view = picture.view;
    const bool draft = picture.live && software_;
    const Size size = draft ? Size{(window.width + 1) / 2, (window.height + 1) / 2} : window;
    if (size != size_) resize(size, draft ? 0 : 4);
    figure_.fill(picture.figure.vertices, picture.figure.triangles);
    lines_.fill(picture.lines.ends, {});

    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    cast_shadow(level_shadow_, view, level_, Vector3f::Zero());
    cast_shadow(figure_shadow_, view, figure_, picture.figure_origin);

    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glViewport(0, 0, size.width, size.height);
    glClear(GL_DEPTH_BUFFER_BIT);
    const Matrix4f projection = perspective(view, size);

    use_program(surface_program_, projection);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, figure_shadow_.texture);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, level_shadow_.texture);
    set_uniform(surface_program_, "figure_shadow", 1);
    set_uniform(surface_program_, "to_figure_shadow", figure_shadow_.projection(view));
    set_uniform(surface_program_, "to_level_shadow", level_shadow_.projection(view));
    set_uniform(surface_program_, "grid_offset", Vector3f(view.eye.array() - view.eye.array().floor()));
    set_uniform(surface_program_, "is_level", 0);
    figure_.draw(surface_program_, picture.figure_origin - view.eye);
    set_uniform(surface_program_, "is_level", 1);
    level_.draw(surface_program_, -view.eye);

    use_program(sky_program_, projection);
    glDrawArrays(GL_TRIANGLES, 0, 3);

    use_program(line_program_, projection);
    set_uniform(line_program_, "offset", Vector3f(-view.eye));
    glBindVertexArray(lines_.array);
    glDrawArrays(GL_LINES, 0, static_cast<GLsizei>(picture.lines.ends.size()));

    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, window.width, window.height, GL_COLOR_BUFFER_BIT,
                      draft ? GL_LINEAR : GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

Status save_screenshot(const std::filesystem::path& path, Size size) {
    constexpr int channels = 3;
    const int row = channels * size.width;
    std::vector<unsigned char> pixels(static_cast<std::size_t>(row) * static_cast<std::size_t>(size.height));
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, size.width, size.height, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
    if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
        return Error{path.string(), "", "drawing failed with OpenGL error " + std::to_string(error)};
    }

    // stb's own file writer does not notice a full disk.
    std::ofstream file(path, std::ios::binary);
    const auto write = [](void* stream, void* data, int count) {
        static_cast<std::ofstream*>(stream)->write(static_cast<const char*>(data), count);
    };
    stbi_flip_vertically_on_write(1);
    if (!file ||
        stbi_write_png_to_func(write, &file, size.width, size.height, channels, pixels.data(), row) == 0 ||
        !file.flush()) {
        return Error{path.string(), "", std::string("cannot be written: ") + std::strerror(errno)};
    }
    return success;
}

}  // namespace lope::sandbox
