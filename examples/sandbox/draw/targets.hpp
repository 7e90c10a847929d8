#pragma once

#include "draw/gl.hpp"
#include "draw/view.hpp"

#include <array>

/// What is drawn into, on the way to the window. Each `begin` binds and clears its target.
namespace lope::sandbox {

/// Depth pictures taken from the sun: a sharp one around the subject, and wider ones of what lies beyond it.
class ShadowMaps {
public:
    static constexpr std::size_t count = 3;

    ShadowMaps();

    void aim(const View& view, int resolution);
    /// Returns that map's projection.
    const Matrix4f& begin(std::size_t map) const;
    /// Gives the current program all that it needs to read them.
    void lend_to(const Program& program) const;

private:
    GLuint texture_ = 0;
    GLuint framebuffer_ = 0;
    int resolution_ = 0;
    std::array<Matrix4f, count> projections_;
};

/// How much of the sky each pixel's surroundings hide, worked out from a depth picture at half size.
class Occlusion {
public:
    explicit Occlusion(Errors& errors);

    void begin(Size picture);
    /// Once the depths are drawn. It leaves the result on its Unit.
    void finish(const View& view) const;

private:
    Program program_;
    Geometry nothing_{0, {}};
    Size size_;
    GLuint depths_ = 0;
    GLuint result_ = 0;
    std::array<GLuint, 2> framebuffers_{};
};

/// The picture itself. Multisampling is done here, since an off-screen window may offer none.
class PictureBuffer {
public:
    PictureBuffer();

    void begin(Size size, int samples);
    /// Stretches it over the window, which it leaves bound.
    void finish(Size window) const;

private:
    Size size_;
    int samples_ = 0;
    /// To draw in, and to resolve into.
    std::array<GLuint, 2> framebuffers_{};
    std::array<GLuint, 3> buffers_{};
};

}  // namespace lope::sandbox
