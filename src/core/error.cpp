#include <lope/core/error.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace lope {

std::string Error::message() const {
    std::string line;
    for (const std::string* part : {&file, &place, &cause}) {
        if (part->empty()) continue;
        if (!line.empty()) line += ": ";
        line += *part;
    }
    // Names come from files, and may hold anything.
    std::replace_if(
        line.begin(), line.end(), [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, '?');
    return line;
}

void detail::abort_with(const Errors& errors) {
    const std::string text = "Lope: the value of a failed Result was used:\n" + to_string(errors) + "\n";
    static_cast<void>(std::fputs(text.c_str(), stderr));
    std::abort();
}

std::string to_string(std::span<const Error> errors) {
    std::string lines;
    for (const Error& error : errors) {
        if (!lines.empty()) lines += '\n';
        lines += error.message();
    }
    return lines;
}

Errors located(Errors errors, std::string_view file, std::string_view place) {
    for (Error& error : errors) {
        if (!error.file.empty()) continue;
        error.file = file;
        const bool joined = place.empty() || error.place.empty() || error.place.front() == '[';
        error.place = std::string(place) + (joined ? "" : ".") + error.place;
    }
    return errors;
}

}  // namespace lope
