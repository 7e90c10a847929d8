#pragma once

#include "draw/gl.hpp"
#include "draw/view.hpp"
#include "world/level.hpp"

/// What is drawn over the lit scene, and tested against its depths. Both need blending.
namespace lope::sandbox {

/// Each station's name, on a plate that faces the eye.
class Labels {
public:
    Labels(std::span<const Station> stations, Errors& errors);

    void draw(const View& view, const Matrix4f& projection) const;

private:
    struct Label {
        Vector3f centre;
        GLuint image = 0;
        /// Its width over its height.
        float shape = 1;
    };

    Program program_;
    Geometry nothing_{0, {}};
    std::vector<Label> labels_;
};

/// Draws debug lines, and faintly where they are hidden.
class LinePen {
public:
    explicit LinePen(Errors& errors);

    void draw(const Lines& lines, const View& view, const Matrix4f& projection, Size window);

private:
    Program program_;
    Geometry ends_;
};

}  // namespace lope::sandbox
