#pragma once

#include "app/window.hpp"
#include "draw/view.hpp"
#include "game/game.hpp"

namespace lope::sandbox {

struct SceneOptions {
    /// The player's.
    bool figure = true;
    /// The ragdoll's pose, or else the animated one. A ragdoll that is down is always shown.
    bool physical = true;
    /// Leaves out the player's head, but not its shadow.
    bool first_person = false;
    /// Whether speed comes first. With no graphics card, it is then drawn smaller, with no multisampling.
    bool live = true;
};

/// Draws a Game's world. It needs the Window's context, and must go before that does.
class Scene {
public:
    static Result<Scene> create(const Game& game);
    Scene(Scene&& other) noexcept;
    Scene& operator=(Scene&& other) noexcept;
    ~Scene();

    /// Draws into the window. The game must be the one that it was made for, but its character may have
    /// changed.
    void draw(const Game& game, const View& view, const SceneOptions& options, const Lines& lines,
              Size window);

private:
    class Parts;
    explicit Scene(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

}  // namespace lope::sandbox
