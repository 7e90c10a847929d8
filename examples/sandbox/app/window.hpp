#pragma once

#include <lope/core/error.hpp>

#include <SDL.h>

#include <chrono>
#include <memory>

namespace lope::sandbox {

struct Size {
    int width = 0;
    int height = 0;

    friend bool operator==(Size, Size) = default;
};

/// SDL, a window with a current OpenGL 3.3 context, and Dear ImGui. There is one at a time.
class Window {
public:
    /// With no display, the window is off screen.
    static Result<std::unique_ptr<Window>> open(Size size = {1280, 720});
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    bool on_screen() const { return on_screen_; }
    /// In pixels.
    Size size() const;
    /// Waits for the display; or with a cap above zero, until there have been no more frames a second than
    /// that.
    void present(int frame_cap);

    /// ImGui's calls go between these two.
    static void begin_interface();
    static void draw_interface();

private:
    Window() = default;

    SDL_Window* window_ = nullptr;
    SDL_GLContext context_ = nullptr;
    bool on_screen_ = false;
    std::chrono::steady_clock::time_point due_;
};

}  // namespace lope::sandbox
