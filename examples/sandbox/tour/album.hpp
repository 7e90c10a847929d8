#pragma once

#include "tour/tour.hpp"

namespace lope::sandbox {

/// Takes those of a tour's pictures that were asked for.
class Album {
public:
    Album(Screen& screen, const TourOptions& options);

    /// `title` gives its file's name: "Wall run" is wall-run.png.
    void take(std::string_view title, const Shot& shot);
    /// After the first, it takes no more.
    const Errors& errors() const { return errors_; }
    /// A sentence on where they are.
    std::string whereabouts() const;

private:
    Screen& screen_;
    const TourOptions& options_;
    std::vector<std::filesystem::path> saved_;
    Errors errors_;
};

}  // namespace lope::sandbox
