#pragma once

#include <cstdint>

namespace lope {

/// Folds a value into a running hash. A change to any one value always changes the result.
inline std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
    hash = (hash + 1 + value) * 0x9E3779B97F4A7C15ULL;
    return hash ^ (hash >> 29U);
}

}  // namespace lope
