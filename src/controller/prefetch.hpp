#pragma once

#include <cstddef>

namespace lope {

/// Fetches memory a few lines at a time. Asked for all at once, the CPU would stall on its few fill buffers.
class Prefetch {
public:
    Prefetch() = default;
    Prefetch(const void* start, std::size_t size)
        : next_(static_cast<const std::byte*>(start)), end_(next_ + size) {}

    void some() {
        constexpr std::ptrdiff_t line = 64;
        constexpr std::ptrdiff_t lines = 8;
        if (next_ >= end_) return;
#ifdef __GNUC__
        for (std::ptrdiff_t i = 0; i < lines; ++i) __builtin_prefetch(next_ + i * line, 0, 2);
#endif
        next_ += lines * line;
    }

private:
    const std::byte* next_ = nullptr;
    const std::byte* end_ = nullptr;
};

}  // namespace lope
