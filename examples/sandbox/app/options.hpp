#pragma once

#include <optional>
#include <string>

namespace lope::sandbox {

struct Options {
    /// Empty for the built-in course.
    std::string level;
    /// A file, or the name of one of the assets. Empty for the mannequin.
    std::string character;
    std::string data;
    std::string screenshot = "lope-tour.png";
    /// A folder for a picture of each station.
    std::string screenshots;
    std::string film;
    std::string station;
    /// A replay to check, in place of playing.
    std::string replay;
    bool log = false;
    bool tour = false;
};

/// Returns a status to exit with if it has printed help, or what is wrong with the command line.
std::optional<int> read_options(int argc, const char* const* argv, Options& options);

}  // namespace lope::sandbox
