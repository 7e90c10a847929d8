#pragma once

#include <lope/core/math.hpp>

#include <bit>
#include <cstdint>

namespace lope {

/// Folds a value into a running hash. A change to any one value always changes the result.
inline std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
    hash = (hash + 1 + value) * 0x9E3779B97F4A7C15ULL;
    return hash ^ (hash >> 29U);
}

inline std::uint64_t mix(std::uint64_t hash, const Vector3f& vector) {
    for (const float part : {vector.x(), vector.y(), vector.z()})
        hash = mix(hash, std::bit_cast<std::uint32_t>(part));
    return hash;
}

}  // namespace lope
