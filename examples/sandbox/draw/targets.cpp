#include "draw/targets.hpp"

#include "draw/shaders.hpp"

namespace lope::sandbox {
namespace {

void take_no_colour() {
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

void begin_target(GLuint framebuffer, Size size) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, size.width, size.height);
    glClear(GL_DEPTH_BUFFER_BIT);
}

}  // namespace

ShadowMaps::ShadowMaps() : texture_(make_texture(Unit::shadow_maps, GL_TEXTURE_2D_ARRAY, GL_LINEAR)) {
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &framebuffer_);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    take_no_colour();
}

void ShadowMaps::aim(const View& view, int resolution) {
    bind_texture(Unit::shadow_maps, GL_TEXTURE_2D_ARRAY, texture_);
    if (resolution != resolution_) {
        glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT24, resolution, resolution, count, 0,
                     GL_DEPTH_COMPONENT, GL_FLOAT, nullptr);
        resolution_ = resolution;
    }
    constexpr std::array<float, count> half_widths{5.5F, 19, 80};
    constexpr std::array<float, count> leads{0.5F, 10, 50};
    const Eigen::Matrix3f axes = View{.forward = -sun_direction()}.axes();
    for (std::size_t map = 0; map < count; ++map) {
        // A map moves by whole texels, or the edges of shadows would crawl.
        const double texel = 2.0 * half_widths[map] / resolution;
        const Vector3f middle = view.subject + leads[map] * view.forward;
        const Eigen::Vector3d centre =
            (axes.cast<double>() * middle.cast<double>() / texel).array().round() * texel;
        const Vector3f shift = (axes.cast<double>() * view.eye.cast<double>() - centre).cast<float>();
        projections_[map] << axes, shift, 0, 0, 0, 1;
        projections_[map].topRows<3>() /= half_widths[map];
        projections_[map].row(2) /= 2;
    }
}

const Matrix4f& ShadowMaps::begin(std::size_t map) const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, texture_, 0, static_cast<GLint>(map));
    begin_target(framebuffer_, {resolution_, resolution_});
    return projections_[map];
}

void ShadowMaps::lend_to(const Program& program) const {
    program.set("to_shadow_maps", projections_);
    program.set("shadow_texel", 1 / static_cast<float>(resolution_));
}

Occlusion::Occlusion(Errors& errors)
    : program_({shaders::screen_vertex, shaders::occlusion_fragment}, errors),
      depths_(make_texture(Unit::depths, GL_TEXTURE_2D, GL_NEAREST)),
      result_(make_texture(Unit::occlusion, GL_TEXTURE_2D, GL_NEAREST)) {
    glGenFramebuffers(2, framebuffers_.data());
}

void Occlusion::begin(Size picture) {
    const Size size{(picture.width + 1) / 2, (picture.height + 1) / 2};
    if (size != size_) {
        size_ = size;
        bind_texture(Unit::depths, GL_TEXTURE_2D, depths_);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, size.width, size.height, 0, GL_DEPTH_COMPONENT,
                     GL_FLOAT, nullptr);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_[0]);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depths_, 0);
        take_no_colour();
        bind_texture(Unit::occlusion, GL_TEXTURE_2D, result_);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32F, size.width, size.height, 0, GL_RG, GL_FLOAT, nullptr);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_[1]);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, result_, 0);
    }
    begin_target(framebuffers_[0], size_);
}

void Occlusion::finish(const View& view) const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_[1]);
    program_.use().set("near_plane", View::near_plane);
    program_.set("pixel_angle", 2 * tan(view.field_of_view / 2) / static_cast<float>(size_.height));
    nothing_.bind();
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

PictureBuffer::PictureBuffer() {
    glGenFramebuffers(2, framebuffers_.data());
    glGenRenderbuffers(3, buffers_.data());
}

void PictureBuffer::begin(Size size, int samples) {
    if (size != size_ || samples != samples_) {
        size_ = size;
        samples_ = samples;
        const auto attach = [&](std::size_t target, GLuint buffer, GLenum format, GLenum attachment) {
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffers_[target]);
            glBindRenderbuffer(GL_RENDERBUFFER, buffer);
            glRenderbufferStorageMultisample(GL_RENDERBUFFER, target == 0 ? samples : 0, format, size.width,
                                             size.height);
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
        };
        attach(0, buffers_[0], GL_RGBA8, GL_COLOR_ATTACHMENT0);
        attach(0, buffers_[1], GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
        attach(1, buffers_[2], GL_RGBA8, GL_COLOR_ATTACHMENT0);
    }
    begin_target(framebuffers_[0], size);
}

void PictureBuffer::finish(Size window) const {
    const auto copy = [&](GLuint from, GLuint to, Size size) {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
        glBlitFramebuffer(0, 0, size_.width, size_.height, 0, 0, size.width, size.height, GL_COLOR_BUFFER_BIT,
                          size == size_ ? GL_NEAREST : GL_LINEAR);
    };
    // Samples can be resolved only into their own format, which the window's may not be.
    if (samples_ > 0) copy(framebuffers_[0], framebuffers_[1], size_);
    copy(framebuffers_[samples_ > 0 ? 1 : 0], 0, window);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, window.width, window.height);
}

}  // namespace lope::sandbox
