#pragma once

#include <lope/core/api.hpp>
#include <lope/core/math.hpp>

#include <array>
#include <cstddef>
#include <span>

/// Filters for raw input. They run at frame rate, before the input becomes a Command.
namespace lope {

/// Averages look movement over a window of time, which hides the beat between a mouse's reports and the
/// frames. It lags by half the window, and never gains or loses rotation. One thread uses it at a time.
class LookSmoother {
public:
    /// In seconds. A window of zero, or one that is below zero or not finite, turns smoothing off.
    LOPE_API explicit LookSmoother(float window = 0.025F);

    /// Takes the movement made over the last `seconds`, and returns the smoothed movement for that time.
    /// Call it every frame, moving or not. What is not finite counts as zero, as does a time below zero.
    LOPE_API Vector2f smooth(const Vector2f& movement, double seconds);

private:
    /// Movement made at an even rate, which ended `age` seconds ago.
    struct Stretch {
        std::array<double, 2> movement{};
        double age = 0;
        double duration = 0;
    };

    /// Shorter stretches than the window over this are merged, so any frame rate fits.
    static constexpr std::size_t resolution = 32;

    double window_;
    std::array<Stretch, resolution + 3> stretches_{};  ///< Oldest first.
    std::size_t size_ = 0;
    std::array<double, 2> owed_{};  ///< Taken in, and not yet given out.
};

/// Zero within `dead_zone` of the centre, rising evenly to length 1 at the rim, in the same direction.
/// A stick that is not finite gives zero.
LOPE_API Vector2f apply_dead_zone(const Vector2f& stick, float dead_zone);

/// Raises a stick's length, at most 1, to a power, and keeps its direction. Above 1 gives finer control near
/// the centre. An exponent that is not finite or not above zero counts as 1.
LOPE_API Vector2f apply_curve(const Vector2f& stick, float exponent);
/// As above, for a curve of straight lines: `lengths` are the results at even steps from the centre to the
/// rim. Fewer than two leave the length alone.
LOPE_API Vector2f apply_curve(const Vector2f& stick, std::span<const float> lengths);

/// Closes half the gap to `target` every `half_life` seconds, at any frame rate. A target or a time that is
/// not finite changes nothing.
LOPE_API Vector2f smooth_towards(const Vector2f& value, const Vector2f& target, float half_life,
                                 float seconds);

}  // namespace lope
