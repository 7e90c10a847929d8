#include "draw/scene.hpp"

#include "draw/figure.hpp"
#include "draw/renderer.hpp"

namespace lope::sandbox {

struct Scene::Parts {
    Renderer renderer;
    std::optional<Character> character;
    std::optional<Skin> skin;
};

Scene::Scene(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;
Scene::~Scene() = default;

Result<Scene> Scene::create(const Game& game) {
    const Result<Renderer> renderer = Renderer::create(game.level().mesh);
    if (!renderer) return renderer.errors();
    return Scene(std::make_unique<Parts>(Parts{*renderer, std::nullopt, std::nullopt}));
}

void Scene::draw(const Game& game, const View& view, const SceneOptions& options, const Lines& lines,
                 Size window) {
    if (!parts_->character || &parts_->character->description() != &game.character().description()) {
        parts_->character = game.character();
        parts_->skin =
            game.rig() ? make_human_figure(game.model(), *game.rig()) : make_stick_figure(game.model());
    }
    const Stance& stance = game.stance();
    const bool physical = options.physical || (game.doll() && game.doll()->state().down);
    const Mesh nothing;
    const Mesh& figure = options.figure ? parts_->skin->pose(physical ? stance.physical : stance.animated,
                                                             stance.place.rotation)
                                        : nothing;
    parts_->renderer.draw({view, figure, stance.place.position, lines, options.live}, window);
}

}  // namespace lope::sandbox
