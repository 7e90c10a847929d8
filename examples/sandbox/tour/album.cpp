#include "tour/album.hpp"

#include <fmt/format.h>

#include <cctype>

namespace lope::sandbox {

Album::Album(Screen& screen, const TourOptions& options) : screen_(screen), options_(options) {
    std::error_code fault;
    if (!options.screenshots.empty()) std::filesystem::create_directories(options.screenshots, fault);
    if (fault) errors_.push_back({options.screenshots.string(), "", "cannot be made: " + fault.message()});
}

void Album::take(std::string_view title, const Shot& shot) {
    const bool only_one = options_.screenshots.empty();
    if (!errors_.empty() || (only_one && !saved_.empty())) return;
    std::string name;
    for (const char letter : title)
        name += letter == ' ' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    saved_.push_back(only_one ? options_.screenshot : options_.screenshots / (name + ".png"));
    errors_ = screen_.photograph(saved_.back(), shot).errors();
}

std::string Album::whereabouts() const {
    if (saved_.empty()) return "It took no picture";
    if (saved_.size() == 1) return "Its picture is " + saved_.front().string();
    return fmt::format("Its {} pictures are in {}", saved_.size(), options_.screenshots.string());
}

}  // namespace lope::sandbox
