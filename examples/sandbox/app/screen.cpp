#include "app/screen.hpp"

#include "draw/figure.hpp"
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

Screen::Screen(Window& window, const Renderer& renderer, Game& game)
    : window_(window),
      renderer_(renderer),
      game_(game),
      skin_(game.rig() ? make_human_figure(game.model(), *game.rig()) : make_stick_figure(game.model())) {}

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

/// On the capsule's axis, which is steady and clear of walls; or over a ragdoll that has fallen away from it.
Vector3f Screen::subject(const Stance& stance, float share_of_height) const {
    Vector3f point = share_of_height * game_.body().height * Vector3f::UnitY();
    if (game_.doll()) {
        const Vector3f pelvis = stance.physical[game_.rig()->bodies().front().joint].position;
        point += (1 - (game_.doll() && game_.doll()->state().down ? 0.0F : 1.0F)) *
                 (pelvis + 0.35F * Vector3f::UnitY() - point);
    }
    return transform_point(stance.place, point);
}

void Screen::draw(const Stance& stance, const View& view, bool live) {
    Window::begin_interface();
    panels_.show(game_, shown_);

    Lines lines;
    draw_overlays(lines, game_, shown_);
    const bool physical = shown_.physical || (game_.doll() && game_.doll()->state().down ? 0.0F : 1.0F) < 1;
    const Mesh nothing;
    const Mesh& figure = shown_.figure
                             ? skin_.pose(physical ? stance.physical : stance.animated, stance.place.rotation)
                             : nothing;
    renderer_.draw({view, figure, stance.place.position, lines, live}, window_.size());
    Window::draw_interface();
}

void Screen::show(float seconds) {
    const Stance stance = game_.stance();
    const Vector2f look = game_.look();
    draw(stance, camera_.update(game_.level().world, subject(stance, 0.72F), look.x(), look.y(), seconds),
         true);
    window_.present();
}

Status Screen::photograph(const std::filesystem::path& path) {
    // ImGui hides a new window for a frame, while it measures it.
    Window::begin_interface();
    panels_.show(game_, shown_);
    ImGui::EndFrame();

    const Stance stance = game_.stance();
    draw(stance, portrait(game_.level().world, subject(stance, 0.55F), game_.body().facing), false);
    return save_screenshot(path, window_.size());
}

}  // namespace lope::sandbox
