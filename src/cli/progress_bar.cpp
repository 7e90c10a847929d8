#include "progress_bar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <string>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace lope::cli {
namespace {

constexpr std::size_t bar_width = 30;
constexpr std::size_t line_width = 78;

bool errors_go_to_terminal() {
#ifdef _WIN32
    return _isatty(_fileno(stderr)) != 0;
#else
    return isatty(STDERR_FILENO) != 0;
#endif
}

}  // namespace

ProgressBar::ProgressBar() : redraws_(errors_go_to_terminal()) {}

ProgressBar::~ProgressBar() {
    if (redraws_ && tenths_ >= 0) std::fprintf(stderr, "\r%*s\r", static_cast<int>(line_width), "");
}

void ProgressBar::show(std::string_view step, float done) {
    done = std::clamp(done, 0.0F, 1.0F);
    const auto tenths = static_cast<int>(done * 10);
    if (!redraws_ && tenths == tenths_) return;
    tenths_ = tenths;
    const std::string bar(static_cast<std::size_t>(done * bar_width), '#');
    std::string line = fmt::format("[{:<{}}] {:3.0f}% {}", bar, bar_width, done * 100, step);
    if (redraws_) line.resize(line_width, ' ');
    std::fprintf(stderr, redraws_ ? "\r%s" : "%s\n", line.c_str());
}

}  // namespace lope::cli
