#pragma once

#include <cstddef>

namespace lope {

inline constexpr std::size_t cache_line = 64;

/// Starts to fetch a few cache lines that are about to be read, so that the waits for them overlap.
inline void prefetch([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t size) {
#ifdef __GNUC__
    const auto* bytes = static_cast<const std::byte*>(start);
    for (std::size_t i = 0; i < size; i += cache_line) __builtin_prefetch(bytes + i);
    if (size > 0) __builtin_prefetch(bytes + size - 1);
    // Otherwise GCC takes a function that only prefetches to do nothing, and drops the calls to it.
    __asm__ volatile("");
#endif
}

}  // namespace lope
