#include "trajectory/history.hpp"

#include <lope/core/origin.hpp>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

constexpr std::uint32_t ring_size = PastPlaces::intervals + 1;

PastPlace between(const PastPlace& from, const PastPlace& to, float fraction) {
    return {from.position + (to.position - from.position) * fraction,
            normalized(from.facing + (to.facing - from.facing) * fraction, to.facing)};
}

/// Rounded down, and in range whatever a damaged state held.
std::uint32_t whole_steps(float steps, std::uint32_t most) {
    return steps > 0 ? static_cast<std::uint32_t>(std::min(steps, static_cast<float>(most))) : 0;
}

}  // namespace

const FieldTable& PastPlace::fields() {
    static constexpr Field list[] = {LOPE_FIELD(PastPlace, position, .unit = world_place),
                                     LOPE_FIELD(PastPlace, facing)};
    static constexpr auto table = make_table<PastPlace>(list);
    return table;
}

const FieldTable& PastPlaces::fields() {
    static constexpr Field list[] = {LOPE_FIELD(PastPlaces, now), LOPE_FIELD(PastPlaces, age, .unit = "s"),
                                     LOPE_FIELD(PastPlaces, newest, .max = intervals),
                                     LOPE_FIELD(PastPlaces, places)};
    static constexpr auto table = make_table<PastPlaces>(list);
    return table;
}

float PastPlaces::interval_for(std::span<const float> times) {
    constexpr float shortest_history = 0.01F;
    return std::max(times.empty() ? 0.0F : -times.front(), shortest_history) / intervals;
}

PastPlaces PastPlaces::resampled(float interval, float new_interval) const {
    PastPlaces result{.now = now};
    for (std::uint32_t i = 0; i < ring_size; ++i) {
        const float ago = std::min(static_cast<float>(i) * new_interval, age + intervals * interval);
        result.places[i] = recall(ago, interval);
    }
    return result;
}

void PastPlaces::record(const PastPlace& place, float dt, float interval) {
    age += dt;
    if (age >= interval) {
        const float passed = std::floor(age / interval);
        age = std::clamp(age - passed * interval, 0.0F, interval);
        const std::uint32_t added = whole_steps(passed, ring_size);
        newest = (newest + ring_size - added) % ring_size;
        for (std::uint32_t i = 0; i < added; ++i) {
            const float ago = age + static_cast<float>(i) * interval;
            places[(newest + i) % ring_size] = between(place, now, std::min(ago / dt, 1.0F));
        }
    }
    now = place;
}

PastPlace PastPlaces::recall(float seconds_ago, float interval) const {
    if (seconds_ago < age) return between(now, places[newest % ring_size], seconds_ago / age);
    const float steps = (seconds_ago - age) / interval;
    const std::uint32_t index = whole_steps(steps, intervals - 1);
    return between(places[(newest + index) % ring_size], places[(newest + index + 1) % ring_size],
                   steps - static_cast<float>(index));
}

}  // namespace lope
