#pragma once

#include <lope/core/state.hpp>

#include "controller/prefetch.hpp"

namespace lope {

/// Asks for the next character's memory while this one's work goes on. A large crowd outgrows the cache.
inline void fetch_ahead(ConstState memory) {
    constexpr std::size_t at_a_time = 512;
    Prefetch prefetch(memory.data(), memory.size());
    for (std::size_t done = 0; done < memory.size(); done += at_a_time) prefetch.some();
}

}  // namespace lope
