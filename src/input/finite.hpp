#pragma once

#include <lope/core/math.hpp>

#include <cmath>

namespace lope {

static inline Vector2f finite_or_zero(const Vector2f& value) {
    return std::isfinite(value.x()) && std::isfinite(value.y()) ? value : Vector2f(0, 0);
}

static inline double usable_seconds(double seconds) {
    return std::isfinite(seconds) && seconds > 0 ? seconds : 0;
}

}  // namespace lope
