#pragma once

#include <lope/core/api.hpp>
#include <lope/core/error.hpp>
#include <lope/core/fields.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace lope {

/// What a stick asks for, from one magnitude up to the next band's.
struct InputBand {
    /// From 0 to 1.
    float from = 0;
    /// m/s.
    float speed = 0;
    /// s in which the predicted velocity, and the facing, close half their gap to the wished ones.
    float move_half_life = 0.1F;
    float turn_half_life = 0.1F;

    LOPE_API static const FieldTable& fields();
};

/// Turns how far a stick is pushed into one of a few gaits. It is always valid, and by default has no bands.
class InputProfile {
public:
    static constexpr std::size_t capacity = 16;
    static constexpr float default_hysteresis = 0.05F;

    InputProfile() = default;
    /// `bands` rise by `from`. A band is entered at its `from`, and left once the stick is `hysteresis` below
    /// that, or at rest. Below the first, the speed is zero and the responses are the first's.
    LOPE_API static Result<InputProfile> create(std::span<const InputBand> bands,
                                                float hysteresis = default_hysteresis);

    /// By rising `from`, which is zero in the first. Empty if it was given none.
    std::span<const InputBand> bands() const { return bands_; }
    float hysteresis() const { return hysteresis_; }
    /// The index of the band for a stick of this magnitude, given the index that it last had.
    LOPE_API std::uint8_t select(float magnitude, std::uint8_t last = 0) const;

private:
    std::vector<InputBand> bands_;
    float hysteresis_ = 0;
};

/// A stick (right, then forward) in world space: level, as long as it was, and with forward going away from
/// the camera. `camera` takes +Z to where it looks, which may be straight up or down. `up` is a unit vector.
LOPE_API Vector3f camera_relative(const Vector2f& stick, const Quaternionf& camera,
                                  const Vector3f& up = Vector3f(0, 1, 0));

}  // namespace lope
