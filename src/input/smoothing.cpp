#include <lope/input/smoothing.hpp>

#include "input/finite.hpp"

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

/// Each instant's movement is given out evenly over the window that follows it. This is the share still to
/// come of a stretch that ended within the window.
double share_to_come(double age, double duration, double window) {
    const double inside = std::min(duration, window - age);
    return (inside < duration ? inside / duration : 1.0) * (1 - (age + inside / 2) / window);
}

}  // namespace

LookSmoother::LookSmoother(float window) : window_(usable_seconds(window)) {}

Vector2f LookSmoother::smooth(const Vector2f& movement, double seconds) {
    if (window_ == 0) return finite_or_zero(movement);
    const Vector2f raw = finite_or_zero(movement);
    seconds = usable_seconds(seconds);

    std::size_t kept = 0;
    for (std::size_t i = 0; i < size_; ++i) {
        stretches_[i].age += seconds;
        if (stretches_[i].age < window_) stretches_[kept++] = stretches_[i];
    }
    size_ = kept;
    if (size_ == 0 || stretches_[size_ - 1].duration >= window_ / resolution) stretches_[size_++] = {};
    Stretch& newest = stretches_[size_ - 1];
    newest.age = 0;
    newest.duration += seconds;

    Vector2f smoothed;
    for (std::uint8_t axis = 0; axis < 2; ++axis) {
        newest.movement[axis] += raw[axis];
        double to_come = 0;
        for (std::size_t i = 0; i < size_; ++i) {
            const Stretch& stretch = stretches_[i];
            to_come += stretch.movement[axis] * share_to_come(stretch.age, stretch.duration, window_);
        }
        // Paying out of a running balance conserves the total, whatever merging and rounding do.
        owed_[axis] += raw[axis];
        if (std::abs(owed_[axis]) < 1e-20) owed_[axis] = 0;
        smoothed[axis] = static_cast<float>(owed_[axis] - to_come);
        owed_[axis] -= smoothed[axis];
    }
    return smoothed;
}

Vector2f apply_dead_zone(const Vector2f& stick, float dead_zone) {
    const float size = length(stick);
    const float inner = dead_zone > 0 ? dead_zone : 0.0F;
    const float live = std::min(size, 1.0F) - inner;
    if (!std::isfinite(size) || live <= 0) return {0, 0};
    return stick * (live / (1 - inner) / size);
}

Vector2f apply_curve(const Vector2f& stick, float exponent) {
    const float size = length(stick);
    if (!std::isfinite(size) || size <= 0) return {0, 0};
    const float power = std::isfinite(exponent) && exponent > 0 ? exponent : 1.0F;
    return stick * (exp(power * log(std::min(size, 1.0F))) / size);
}

Vector2f apply_curve(const Vector2f& stick, std::span<const float> lengths) {
    const float size = length(stick);
    if (lengths.size() < 2 || !std::isfinite(size) || size <= 0) return apply_curve(stick, 1.0F);
    const float place = std::min(size, 1.0F) * static_cast<float>(lengths.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), lengths.size() - 2);
    const float rise = (lengths[below + 1] - lengths[below]) * (place - static_cast<float>(below));
    return finite_or_zero(stick * ((lengths[below] + rise) / size));
}

Vector2f smooth_towards(const Vector2f& value, const Vector2f& target, float half_life, float seconds) {
    if (!std::isfinite(length(target)) || usable_seconds(seconds) == 0) return value;
    const Vector2f gap = (value - target) * decay(half_life, seconds);
    if (length(gap) > 1e-6F) return target + gap;
    return target;
}

}  // namespace lope
