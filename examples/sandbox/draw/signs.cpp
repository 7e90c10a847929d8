#include "draw/signs.hpp"

#include "draw/lettering.hpp"
#include "draw/shaders.hpp"

#include <algorithm>

namespace lope::sandbox {

Labels::Labels(std::span<const Station> stations, Errors& errors)
    : program_({shaders::label_vertex, shaders::label_fragment}, errors) {
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    for (const Station& station : stations) {
        const Lettering name = write_capitals(station.name);
        labels_.push_back({station.label, make_texture(Unit::image, GL_TEXTURE_2D, GL_LINEAR),
                           static_cast<float>(name.width) / Lettering::height});
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, name.width, Lettering::height, 0, GL_RED, GL_UNSIGNED_BYTE,
                     name.distances.data());
    }
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
}

void Labels::draw(const View& view, const Matrix4f& projection) const {
    const auto depth_of = [&](const Label& label) {
        return dot(Vector3f(label.centre - view.eye), view.forward);
    };
    std::vector<Label> far_first = labels_;
    std::ranges::sort(far_first, std::greater(), depth_of);

    const Eigen::Matrix3f axes = view.axes();
    program_.use().set("projection", projection);
    program_.set("plate_colour", Vector3f(0.09F, 0.13F, 0.2F));
    nothing_.bind();
    for (const Label& label : far_first) {
        // It shrinks with distance more slowly than the world does, and fades where it would crowd the view.
        const float depth = depth_of(label);
        const float range = length(Vector3f(label.centre - view.eye));
        const float opacity = std::min({(depth - 1.5F) / 1.5F, (36 - range) / 4, 1.0F});
        if (opacity <= 0) continue;
        const float height = 0.32F + 0.022F * depth;
        bind_texture(Unit::image, GL_TEXTURE_2D, label.image);
        program_.set("centre", Vector3f(label.centre - view.eye));
        program_.set("right", Vector3f(height * axes.row(0).transpose()));
        program_.set("up", Vector3f(height * axes.row(1).transpose()));
        program_.set("half_length", label.shape / 2);
        program_.set("opacity", opacity);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}

LinePen::LinePen(Errors& errors)
    : program_({shaders::mesh_vertex, shaders::line_fragment, shaders::line_geometry}, errors) {}

void LinePen::draw(const Lines& lines, const View& view, const Matrix4f& projection, Size window) {
    if (lines.ends.empty()) return;
    ends_.fill(std::as_bytes(std::span(lines.ends)), {}, GL_STREAM_DRAW);
    const auto height = static_cast<float>(window.height);
    const float pixels = std::max(2.0F, height / 400);
    program_.use().set("projection", projection);
    program_.set("place", seen_from(view.eye));
    program_.set("near_plane", View::near_plane);
    program_.set("half_width", Vector2f(pixels / static_cast<float>(window.width), pixels / height));
    for (const bool hidden : {true, false}) {
        glDepthFunc(hidden ? GL_GREATER : GL_LEQUAL);
        program_.set("opacity", hidden ? 0.4F : 1.0F);
        glDrawArrays(GL_LINES, 0, static_cast<GLsizei>(lines.ends.size()));
    }
}

}  // namespace lope::sandbox
