#pragma once

#include <lope/core/fields.hpp>

#include <array>
#include <cstdint>

namespace lope {

struct PastPlace {
    Vector3f position = Vector3f::Zero();
    Vector3f facing = Vector3f(0, 0, 1);

    static const FieldTable& fields();
};

/// The past, resampled at a fixed interval so that neither its size nor its shape depends on the tick rate.
/// It is a ring, so that a tick changes few of a snapshot's bytes.
struct PastPlaces {
    static constexpr std::uint32_t intervals = 15;

    PastPlace now;
    /// How long ago `places[newest]` was. Each that follows it is one interval older.
    float age = 0;
    std::uint32_t newest = 0;
    std::array<PastPlace, intervals + 1> places;

    /// s between the places, for a trajectory that is sampled at these times.
    static float interval_for(std::span<const float> times);

    void record(const PastPlace& place, float dt, float interval);
    PastPlace recall(float seconds_ago, float interval) const;
    PastPlaces resampled(float interval, float new_interval) const;

    static const FieldTable& fields();
};

}  // namespace lope
