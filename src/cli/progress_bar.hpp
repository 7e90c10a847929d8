#pragma once

#include <string_view>

namespace lope::cli {

/// On standard error: one line that is redrawn on a terminal, and elsewhere a line for each tenth.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    /// Wipes the line.
    ~ProgressBar();

    /// `done` is from 0 to 1.
    void show(std::string_view step, float done);

private:
    bool redraws_;
    int tenths_ = -1;
};

}  // namespace lope::cli
