#include "draw/film.hpp"

#include <lope/io/file.hpp>

#include "draw/gl.hpp"

#include <stb_image_write.h>

#include <algorithm>

namespace lope::sandbox {
namespace {

static_assert(sizeof(Pixel) == 3);

Image read_window(Size window) {
    Image image{static_cast<std::size_t>(window.width), static_cast<std::size_t>(window.height), {}};
    std::vector<Pixel> upwards(image.width * image.height);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, window.width, window.height, GL_RGB, GL_UNSIGNED_BYTE, upwards.data());
    for (auto row = upwards.end(); row != upwards.begin(); row -= window.width)
        image.pixels.insert(image.pixels.end(), row - window.width, row);
    return image;
}

Status check_drawing(const std::filesystem::path& path) {
    const GLenum error = glGetError();
    if (error == GL_NO_ERROR) return success;
    return Error{path.string(), "", "drawing failed with OpenGL error " + std::to_string(error)};
}

Status save_png(const std::filesystem::path& path, const Image& image) {
    std::string bytes;
    const auto append = [](void* out, void* data, int count) {
        static_cast<std::string*>(out)->append(static_cast<const char*>(data),
                                               static_cast<std::size_t>(count));
    };
    if (stbi_write_png_to_func(append, &bytes, static_cast<int>(image.width), static_cast<int>(image.height),
                               3, image.pixels.data(), 0) == 0) {
        return Error{path.string(), "", "there is not the memory to encode it"};
    }
    return write_file(path, bytes);
}

}  // namespace

Status save_screenshot(const std::filesystem::path& path, Size window) {
    const Image image = read_window(window);
    if (Status drawn = check_drawing(path); !drawn) return drawn;
    return save_png(path, image);
}

void Film::shoot(Size window) {
    frames_.push_back(scale_down(read_window(window), static_cast<std::size_t>(std::max(frame_.width, 1)),
                                 static_cast<std::size_t>(std::max(frame_.height, 1))));
}

Status Film::check(const std::filesystem::path& path) const {
    if (frames_.empty()) return Error{path.string(), "", "there are no frames"};
    return check_drawing(path);
}

Status Film::save_strip(const std::filesystem::path& path, std::size_t columns) const {
    if (Status fit = check(path); !fit) return fit;
    return save_png(path, contact_sheet(frames_, columns));
}

Status Film::save_gif(const std::filesystem::path& path, const GifSettings& settings) const {
    if (Status fit = check(path); !fit) return fit;
    const Result<std::string> bytes = encode_gif(frames_, settings);
    if (!bytes) return located(bytes.errors(), path.string());
    return write_file(path, *bytes);
}

}  // namespace lope::sandbox
