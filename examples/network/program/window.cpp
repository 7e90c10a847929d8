#include "window.hpp"

#ifdef LOPE_NETWORK_WINDOW

#include <lope/input/smoothing.hpp>
#include <lope/io/file.hpp>

#include "picture.hpp"
#include "real_time.hpp"

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <fmt/format.h>

namespace lope::network {
namespace {

constexpr float radians_per_count = 0.0025F;

Buttons button_of(SDL_Scancode key) {
    if (key == SDL_SCANCODE_SPACE) return jump_button;
    if (key == SDL_SCANCODE_LSHIFT) return run_button;
    return key == SDL_SCANCODE_E ? jet_button : 0;
}

/// Nothing once the player wants to leave.
std::optional<Controls> read_controls() {
    Controls controls;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        const SDL_Scancode key = event.type == SDL_KEYDOWN && event.key.repeat == 0
                                     ? event.key.keysym.scancode
                                     : SDL_SCANCODE_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDL_SCANCODE_ESCAPE) return std::nullopt;
        controls.tapped |= button_of(key);
        if (event.type == SDL_MOUSEBUTTONDOWN && event.button.button == SDL_BUTTON_LEFT)
            controls.tapped |= fire_button;
    }
    Eigen::Vector2i counts;
    if ((SDL_GetRelativeMouseState(&counts.x(), &counts.y()) & SDL_BUTTON_LMASK) != 0)
        controls.held = fire_button;
    controls.look = counts.cast<float>() * -radians_per_count;
    const Uint8* keys = SDL_GetKeyboardState(nullptr);
    for (const SDL_Scancode key : {SDL_SCANCODE_SPACE, SDL_SCANCODE_LSHIFT, SDL_SCANCODE_E}) {
        if (keys[key] != 0) controls.held |= button_of(key);
    }
    controls.move = {static_cast<float>(keys[SDL_SCANCODE_D] - keys[SDL_SCANCODE_A]),
                     static_cast<float>(keys[SDL_SCANCODE_W] - keys[SDL_SCANCODE_S])};
    return controls;
}

void draw_strokes(SDL_Renderer* renderer, const std::vector<Stroke>& strokes) {
    Eigen::Vector2i size;
    SDL_GetRendererOutputSize(renderer, &size.x(), &size.y());
    const Vector2f centre = size.cast<float>() / 2;
    SDL_SetRenderDrawColor(renderer, 16, 20, 28, 255);
    SDL_RenderClear(renderer);
    for (const Stroke& stroke : strokes) {
        const Vector2f from = centre + stroke.from * centre.y();
        const Vector2f to = centre + stroke.to * centre.y();
        SDL_SetRenderDrawColor(renderer, stroke.colour[0], stroke.colour[1], stroke.colour[2], 255);
        SDL_RenderDrawLineF(renderer, from.x(), from.y(), to.x(), to.y());
    }
}

Status save_picture(const std::vector<Stroke>& strokes, const std::string& path) {
    constexpr int width = 1280;
    constexpr int height = 720;
    SDL_Surface* surface = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGB888);
    SDL_Renderer* renderer = SDL_CreateSoftwareRenderer(surface);
    if (renderer) {
        draw_strokes(renderer, strokes);
        SDL_RenderPresent(renderer);
        SDL_DestroyRenderer(renderer);
    }
    // Room for a header, and three bytes a pixel.
    std::string bytes(std::size_t{4} * width * height, '\0');
    SDL_RWops* memory = SDL_RWFromMem(bytes.data(), static_cast<int>(bytes.size()));
    const bool made = renderer != nullptr && memory != nullptr && SDL_SaveBMP_RW(surface, memory, 0) == 0;
    if (made) bytes.resize(static_cast<std::size_t>(SDL_RWtell(memory)));
    if (memory) SDL_RWclose(memory);
    SDL_FreeSurface(surface);
    if (!made) return Error{path, "cannot write", SDL_GetError()};
    return write_file(path, bytes);
}

}  // namespace

Status play_in_window(Client& client, const Options& options) {
    SDL_Window* window = nullptr;
    SDL_Renderer* renderer = nullptr;
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(1280, 720, SDL_WINDOW_RESIZABLE, &window, &renderer) != 0) {
        return Error{"", "window", SDL_GetError()};
    }
    SDL_SetRelativeMouseMode(SDL_TRUE);
    LookSmoother smoother;
    run_in_real_time(240, options.seconds, [&](double seconds) {
        std::optional<Controls> controls = read_controls();
        if (!controls) return false;
        controls->look = smoother.smooth(controls->look, seconds);
        client.advance(seconds, *controls);
        SDL_SetWindowTitle(window, caption_of(client).c_str());
        draw_strokes(renderer, picture_of(client));
        SDL_RenderPresent(renderer);
        return client.failure() == nullptr;
    });
    fmt::print("{}\n", caption_of(client));
    Status status =
        options.screenshot.empty() ? success : save_picture(picture_of(client), options.screenshot);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return status;
}

}  // namespace lope::network

#else

lope::Status lope::network::play_in_window(Client& /*client*/, const Options& /*options*/) {
    return Error{"", "client", "needs a build with SDL2"};
}

#endif
