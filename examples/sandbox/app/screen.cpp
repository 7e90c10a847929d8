#include "app/screen.hpp"

#include "draw/film.hpp"
#include "panels/overlays.hpp"

#include <backends/imgui_impl_sdl.h>
#include <imgui.h>

namespace lope::sandbox {
namespace {

bool mouse_captured() {
    return SDL_GetRelativeMouseMode() == SDL_TRUE;
}

void capture_mouse(bool capture) {
    SDL_SetRelativeMouseMode(capture ? SDL_TRUE : SDL_FALSE);
    ImGuiConfigFlags& flags = ImGui::GetIO().ConfigFlags;
    flags = mouse_captured() ? flags | ImGuiConfigFlags_NoMouse : flags & ~ImGuiConfigFlags_NoMouse;
}

/// Whether an event is the panel's. A release never is, or a key could stick.
bool for_panel(const SDL_Event& event) {
    const ImGuiIO& io = ImGui::GetIO();
    switch (event.type) {
        case SDL_KEYDOWN:
            return io.WantTextInput;
        case SDL_MOUSEMOTION:
            return !mouse_captured();
        case SDL_MOUSEWHEEL:
            return io.WantCaptureMouse;
        default:
            return false;
    }
}

}  // namespace

Screen::Screen(Window& window, Scene scene, Game& game)
    : window_(window), scene_(std::move(scene)), game_(game) {}

bool Screen::poll(Controls* controls) {
    // ImGui learns where a click was only as it draws, so the scene's clicks are known a frame late.
    if (controls && ImGui::IsMouseClicked(ImGuiMouseButton_Left) && !ImGui::GetIO().WantCaptureMouse)
        capture_mouse(true);
    SDL_Event event;
    while (SDL_PollEvent(&event) != 0) {
        if (event.type == SDL_QUIT) return false;
        ImGui_ImplSDL2_ProcessEvent(&event);
        if (!controls || for_panel(event)) continue;
        handle(event);
        controls->handle(event);
    }
    return true;
}

void Screen::handle(const SDL_Event& event) {
    if (event.type == SDL_MOUSEWHEEL) camera_.zoom(static_cast<float>(event.wheel.y));
    if (event.type != SDL_KEYDOWN || event.key.repeat != 0) return;
    const SDL_Scancode key = event.key.keysym.scancode;
    if (key == SDL_SCANCODE_ESCAPE) capture_mouse(false);
    if (key == SDL_SCANCODE_P) shown_.physical = !shown_.physical;
    if (key == SDL_SCANCODE_H) shown_.panels = !shown_.panels;
}

void Screen::draw(const View& view, bool live) {
    Window::begin_interface();
    panels_.show(game_, shown_);

    Lines lines;
    draw_overlays(lines, game_, shown_);
    scene_.draw(game_, view, {.figure = shown_.figure, .physical = shown_.physical, .live = live}, lines,
                window_.size());
    Window::draw_interface();
}

void Screen::show(float seconds) {
    draw(camera_.update(game_, false, seconds), true);
    window_.present();
}

Status Screen::photograph(const std::filesystem::path& path) {
    // ImGui hides a new window for a frame, while it measures it.
    Window::begin_interface();
    panels_.show(game_, shown_);
    ImGui::EndFrame();

    draw(portrait(game_), false);
    return save_screenshot(path, window_.size());
}

}  // namespace lope::sandbox
