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

/// Whether an event is the panels'. A release never is, or a key could stick.
bool for_panels(const SDL_Event& event) {
    const ImGuiIO& io = ImGui::GetIO();
    switch (event.type) {
        case SDL_KEYDOWN:
            return io.WantTextInput;
        case SDL_MOUSEMOTION:
        case SDL_MOUSEBUTTONDOWN:
            return !mouse_captured();
        case SDL_MOUSEWHEEL:
            return io.WantCaptureMouse;
        default:
            return false;
    }
}

bool asks_to_quit(const SDL_Event& event) {
    const bool control_q = event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_q &&
                           (event.key.keysym.mod & KMOD_CTRL) != 0;
    return event.type == SDL_QUIT || control_q;
}

LiveView after(LiveView view) {
    return view == LiveView::plots ? LiveView::none : static_cast<LiveView>(static_cast<int>(view) + 1);
}

/// Turns a view so that its subject is in the middle of what a panel on the right leaves.
View beside_panel(View view, float covered, Size window) {
    const float half_width =
        tan(view.field_of_view / 2) * static_cast<float>(window.width) / static_cast<float>(window.height);
    view.forward = rotate(axis_angle(normalized(view.up), -atan2(covered * half_width, 1)), view.forward);
    return view;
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
        if (asks_to_quit(event)) return false;
        // ImGui would take Tab as a wish to type into the next slider.
        if (action_of(event) != Action::next_view || event.type != SDL_KEYDOWN ||
            ImGui::GetIO().WantTextInput)
            ImGui_ImplSDL2_ProcessEvent(&event);
        if (!controls || for_panels(event)) continue;
        handle(event);
        controls->handle(event);
    }
    return true;
}

void Screen::handle(const SDL_Event& event) {
    if (event.type == SDL_MOUSEWHEEL) camera_.zoom(static_cast<float>(event.wheel.y));
    const Action action = is_press(event) ? action_of(event) : Action::none;
    if (action == Action::free_mouse) capture_mouse(false);
    if (action == Action::first_person) shown_.first_person = !shown_.first_person;
    if (action == Action::save_replay) panels_.save_replay(game_);
    if (action == Action::next_view) shown_.view = after(shown_.view);
    // The help and a live view share their place.
    if (action == Action::help)
        shown_.help = std::exchange(shown_.view, LiveView::none) != LiveView::none || !shown_.help;
    if (action == Action::hide) shown_.help = shown_.panels = !shown_.panels;
}

/// The view is asked for after the panels, which may have gone to another tick.
void Screen::draw(const std::function<View()>& view, Shown& shown, bool live) {
    Window::begin_interface();
    panels_.show(game_, shown);

    Lines lines;
    draw_overlays(lines, game_, shown);
    const SceneOptions options{shown.figure, shown.physical, shown.first_person, live};
    scene_.draw(game_, beside_panel(view(), shown.first_person ? 0 : shown.covered, size()), options, lines,
                size());
    Window::draw_interface();
}

void Screen::show(float seconds) {
    draw([&] { return camera_.update(game_, shown_.first_person, seconds); }, shown_, true);
    window_.present(shown_.frame_cap);
}

void Screen::compose(const std::function<View()>& view, Shown shown) {
    shown.frame_rate = false;
    // ImGui takes some frames to measure a new window.
    for (int frame = 0; frame < 3; ++frame) {
        Window::begin_interface();
        panels_.show(game_, shown);
        ImGui::EndFrame();
    }
    draw(view, shown, false);
}

Status Screen::photograph(const std::filesystem::path& path, const Shot& shot) {
    compose(
        [&] {
            return shot.shown.first_person ? Camera().update(game_, true, 0) : portrait(game_, shot.angle);
        },
        shot.shown);
    return save_screenshot(path, size());
}

}  // namespace lope::sandbox
