#pragma once

#include <algorithm>

namespace lope {

/// From 0 to 1. What is not a number is 0.
inline float as_share(float value) {
    return value > 0 ? std::min(value, 1.0F) : 0;
}

}  // namespace lope
