#include "app/window.hpp"

#include "panels/style.hpp"

#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <string_view>
#include <thread>

#ifdef LOPE_SANDBOX_KEEP_LIBRARIES
// Mesa is unloaded with the window, and what its globals point to then looks leaked, by no module that a
// suppression could name. While it stays loaded, nothing needs suppressing.
extern "C" int dlclose(void* /*library*/) noexcept {
    return 0;
}
#endif

namespace lope::sandbox {
namespace {

Error sdl_failure(std::string_view what) {
    return {"lope-sandbox", "", fmt::format("cannot {}: {}", what, SDL_GetError())};
}

}  // namespace

Result<std::unique_ptr<Window>> Window::open(Size size) {
    std::unique_ptr<Window> self(new Window);
    // Left to itself SDL would take over the console where there is no desktop. SDL_VIDEODRIVER overrides
    // this.
    SDL_SetHintWithPriority(
        "SDL_VIDEODRIVER",
        SDL_getenv("DISPLAY") || SDL_getenv("WAYLAND_DISPLAY") ? "x11,wayland,offscreen" : "offscreen",
        SDL_HINT_DEFAULT);
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return sdl_failure("start SDL");
    // Without this there is merely no gamepad.
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    self->on_screen_ = std::string_view(SDL_GetCurrentVideoDriver()) != "offscreen";

    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    self->window_ =
        SDL_CreateWindow("Lope sandbox", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.width,
                         size.height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!self->window_) return sdl_failure("open a window");
    self->context_ = SDL_GL_CreateContext(self->window_);
    if (!self->context_) return sdl_failure("start OpenGL 3.3");
    SDL_GL_SetSwapInterval(1);

    ImGui::CreateContext();
    style_interface();
    ImGui_ImplSDL2_InitForOpenGL(self->window_, self->context_);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    return self;
}

Window::~Window() {
    if (context_) {
        ImGui_ImplOpenGL3_Shutdown();
        ImGui_ImplSDL2_Shutdown();
        ImGui::DestroyContext();
        SDL_GL_DeleteContext(context_);
    }
    if (window_) SDL_DestroyWindow(window_);
    SDL_Quit();
}

Size Window::size() const {
    Size size;
    SDL_GL_GetDrawableSize(window_, &size.width, &size.height);
    return {SDL_max(size.width, 1), SDL_max(size.height, 1)};
}

void Window::present(int frame_cap) {
    const int interval = frame_cap > 0 ? 0 : 1;
    if (SDL_GL_GetSwapInterval() != interval) SDL_GL_SetSwapInterval(interval);
    SDL_GL_SwapWindow(window_);
    if (frame_cap <= 0) return;
    // A late frame is not made up for.
    due_ = std::max(due_ + std::chrono::nanoseconds(1'000'000'000 / frame_cap),
                    std::chrono::steady_clock::now());
    std::this_thread::sleep_until(due_);
}

void Window::begin_interface() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
}

void Window::draw_interface() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace lope::sandbox
