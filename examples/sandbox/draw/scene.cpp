#include "draw/scene.hpp"

#include <lope/collision/queries.hpp>

#include "draw/anatomy.hpp"
#include "draw/cast.hpp"
#include "draw/gear.hpp"
#include "draw/lighting.hpp"
#include "draw/shaders.hpp"
#include "draw/signs.hpp"
#include "draw/targets.hpp"

#include <cmath>

namespace lope::sandbox {
namespace {

bool draws_by_cpu() {
    const std::string_view name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    return name.find("llvmpipe") != std::string_view::npos || name.find("softpipe") != std::string_view::npos;
}

/// Such a level gets more light in the shade, as an eye would adapt to it.
bool starts_indoors(const Level& level) {
    const Vector3f from = level.start.position + 0.5F * Vector3f::UnitY();
    return cast_ray(level.world, from, 500 * sun_direction()) &&
           cast_ray(level.world, from, 500 * Vector3f::UnitY());
}

/// From its surface down to the level's lowest point.
Eigen::AlignedBox3f water_box(const Level& level) {
    if (level.water.vertices.empty()) return {Vector3f::Zero(), Vector3f::Zero()};
    Eigen::AlignedBox3f box;
    for (const Vertex& vertex : level.water.vertices) box.extend(vertex.position);
    box.min().y() = level.lowest;
    return box;
}

Program light_program(const char* vertex, const char* fragment, bool draft, Errors& errors) {
    const std::string quality = draft ? "const bool draft = true;" : "const bool draft = false;";
    return {{vertex, fragment, nullptr, quality + shaders::light}, errors};
}

}  // namespace

class Scene::Parts {
public:
    Parts(const Level& level, Errors& errors)
        : mesh_depth_({shaders::mesh_vertex, shaders::depth_fragment}, errors),
          figure_depth_({shaders::figure_vertex, shaders::depth_fragment}, errors),
          best_(false, errors),
          level_(level.mesh),
          water_(level.water),
          water_box_(water_box(level)),
          indoors_(starts_indoors(level)),
          labels_(level.stations, errors),
          pen_(errors),
          occlusion_(errors) {
        if (draws_by_cpu()) draft_.emplace(true, errors);
        for (const Prop& prop : level.props) props_.emplace_back(prop.mesh);
    }

    void draw(const Game& game, const View& view, const SceneOptions& options, const Lines& lines,
              Size window) {
        const bool draft = options.live && draft_;
        const Size size = draft ? Size{(window.width + 1) / 2, (window.height + 1) / 2} : window;
        const Frame frame{
            game, view, view.projection(static_cast<float>(window.width) / static_cast<float>(window.height)),
            draft, draft ? *draft_ : best_};
        cast_.pose(game, view, options, draft);
        const Mesh gear = make_gear(game, shown_pose(game, options.physical));
        gear_.fill(std::as_bytes(std::span(gear.vertices)), gear.triangles, GL_STREAM_DRAW);

        glEnable(GL_DEPTH_TEST);
        glDepthFunc(GL_LEQUAL);
        draw_shadows(frame);
        if (!draft) {
            occlusion_.begin(size);
            draw_solids(frame, {frame.projection, std::nullopt}, mesh_depth_, figure_depth_);
            occlusion_.finish(view);
        }
        picture_.begin(size, draft ? 0 : 4);
        draw_lit(frame);

        // The window's alpha stays at 1, or a desktop would show through.
        glEnable(GL_BLEND);
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        glDepthMask(GL_FALSE);
        frame.lit.water.use().set("projection", frame.projection);
        frame.lit.water.set("place", seen_from(view.eye));
        water_.draw();
        labels_.draw(view, frame.projection);
        pen_.draw(lines, view, frame.projection, window);
        glDepthMask(GL_TRUE);
        glDisable(GL_BLEND);
        picture_.finish(window);
        glActiveTexture(GL_TEXTURE0);
    }

private:
    /// The programs that take light.
    struct Lit {
        Program surface;
        Program figure;
        Program water;
        Program sky;

        Lit(bool draft, Errors& errors)
            : surface(light_program(shaders::mesh_vertex, shaders::surface_fragment, draft, errors)),
              figure(light_program(shaders::figure_vertex, shaders::figure_fragment, draft, errors)),
              water(light_program(shaders::mesh_vertex, shaders::water_fragment, draft, errors)),
              sky(light_program(shaders::screen_vertex, shaders::sky_fragment, draft, errors)) {}
    };

    /// All that one drawing of the window is of.
    struct Frame {
        const Game& game;
        const View& view;
        Matrix4f projection;
        bool draft;
        const Lit& lit;
    };

    void draw_solids(const Frame& frame, const Pass& pass, const Program& meshes,
                     const Program& figures) const {
        const Vector3f& eye = frame.view.eye;
        figures.use().set("projection", pass.projection);
        cast_.draw(figures, pass);

        meshes.use().set("projection", pass.projection);
        meshes.set("ruled_from", Vector3f(0, 0, 0));
        meshes.set("place", seen_from(eye, frame.game.stance().place));
        gear_.draw();
        for (std::size_t index = 0; index < props_.size(); ++index) {
            meshes.set("place", seen_from(eye, frame.game.prop_pose(index)));
            props_[index].draw();
        }
        // It moves by whole repeats of the grid, and seldom, since the ice's cracks have none.
        constexpr float stride = 1024;
        meshes.set("ruled_from", Vector3f(stride * (eye / stride).array().round()));
        meshes.set("place", seen_from(eye));
        level_.draw();
    }

    void draw_shadows(const Frame& frame) {
        shadows_.aim(frame.view, frame.draft ? 512 : 2048);
        // What is nearer to the sun than a map reaches still casts into it.
        glEnable(GL_DEPTH_CLAMP);
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(1, 4);
        for (std::size_t map = 0; map < ShadowMaps::count; ++map)
            draw_solids(frame, {shadows_.begin(map), map}, mesh_depth_, figure_depth_);
        glDisable(GL_POLYGON_OFFSET_FILL);
        glDisable(GL_DEPTH_CLAMP);
    }

    void draw_lit(const Frame& frame) const {
        for (const Program* program :
             {&frame.lit.surface, &frame.lit.figure, &frame.lit.water, &frame.lit.sky}) {
            program->use().set("sun", sun_direction());
            program->set("seconds", static_cast<float>(std::fmod(frame.game.props().state().seconds, 3600)));
            program->set("water_low", Vector3f(water_box_.min() - frame.view.eye));
            program->set("water_high", Vector3f(water_box_.max() - frame.view.eye));
            program->set("indoors", indoors_ ? 1 : 0);
            shadows_.lend_to(*program);
        }
        // With the level's depths known, nothing is shaded only to be covered.
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        mesh_depth_.use().set("projection", frame.projection);
        mesh_depth_.set("place", seen_from(frame.view.eye));
        level_.draw();
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        draw_solids(frame, {frame.projection, std::nullopt}, frame.lit.surface, frame.lit.figure);
        frame.lit.sky.use().set("to_direction", Matrix4f(frame.projection.inverse()));
        nothing_.bind();
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }

    Program mesh_depth_;
    Program figure_depth_;
    Lit best_;
    /// Only with no graphics card.
    std::optional<Lit> draft_;

    Geometry level_;
    Geometry water_;
    Eigen::AlignedBox3f water_box_;
    bool indoors_;
    std::vector<Geometry> props_;
    Geometry gear_;
    Geometry nothing_{0, {}};
    Cast cast_;
    Labels labels_;
    LinePen pen_;

    ShadowMaps shadows_;
    Occlusion occlusion_;
    PictureBuffer picture_;
};

Scene::Scene(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

Result<Scene> Scene::create(const Game& game) {
    Errors errors;
    auto parts = std::make_unique<Parts>(game.level(), errors);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glActiveTexture(GL_TEXTURE0);
    if (!errors.empty()) return errors;
    return Scene(std::move(parts));
}

void Scene::draw(const Game& game, const View& view, const SceneOptions& options, const Lines& lines,
                 Size window) {
    parts_->draw(game, view, options, lines, window);
}

}  // namespace lope::sandbox
