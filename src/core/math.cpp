#include <lope/core/math.hpp>

#include "core/sin_cos.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

// Each function reduces its argument and sums a Taylor series in double, using only the operations that
// IEEE 754 rounds exactly. The series stop below a hundredth of a float's last place.
namespace lope {
namespace {

constexpr double half_pi = 1.57079632679489661923;
constexpr double ln2 = 0.69314718055994530942;
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

/// By Estrin's scheme: pairs of terms are summed side by side, so the CPU waits for far fewer results.
template <std::size_t N>
inline double polynomial(double x, const double (&terms)[N]) {
    if constexpr (N == 1) {
        return terms[0];
    } else {
        double pairs[(N + 1) / 2];
        for (std::size_t i = 0; i < N / 2; ++i) pairs[i] = terms[2 * i] + terms[2 * i + 1] * x;
        if constexpr (N % 2 == 1) pairs[N / 2] = terms[N - 1];
        return polynomial(x * x, pairs);
    }
}

/// The nearest whole number. At this size a double has no fraction, so there is no trip through an integer.
inline double nearest(double value) {
    constexpr double rounder = 0x1.8p52;
    return (value + rounder) - rounder;
}

/// An angle as whole quarter turns, and what is left.
struct Reduced {
    std::int64_t turns = 0;
    double rest = 0;
};

inline Reduced reduce(double angle) {
    if (std::abs(angle) > 1e6) angle = std::fmod(angle, 4 * half_pi);
    // Pi/2 in two parts. The first has 33 bits, so its multiples are exact.
    constexpr double head = 1.57079632673412561417;
    constexpr double tail = 6.07710050650619224932e-11;
    const double turns = nearest(angle * (1 / half_pi));
    return {static_cast<std::int64_t>(turns), angle - turns * head - turns * tail};
}

/// The sine of an angle plus a number of quarter turns.
inline double sine(const Reduced& angle, int quarters) {
    const double x = angle.rest;
    const std::int64_t quadrant = (angle.turns + quarters) & 3;
    constexpr double odd[] = {1.0, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800};
    constexpr double even[] = {1.0, -1.0 / 2, 1.0 / 24, -1.0 / 720, 1.0 / 40320, -1.0 / 3628800};
    const double value = (quadrant & 1) != 0 ? polynomial(x * x, even) : x * polynomial(x * x, odd);
    return quadrant >= 2 ? -value : value;
}

inline double sine(double angle, int quarters) {
    return std::isfinite(angle) ? sine(reduce(angle), quarters) : not_a_number;
}

/// For a ratio from 0 to 1.
double arctangent(double ratio) {
    const bool upper = ratio > 0.41421356237309503;
    const double x = upper ? (ratio - 1) / (ratio + 1) : ratio;
    constexpr double terms[] = {1.0,      -1.0 / 3,  1.0 / 5,  -1.0 / 7,  1.0 / 9, -1.0 / 11,
                                1.0 / 13, -1.0 / 15, 1.0 / 17, -1.0 / 19, 1.0 / 21};
    return (upper ? half_pi / 2 : 0.0) + x * polynomial(x * x, terms);
}

float angle_of(double y, double x) {
    if (std::isnan(x) || std::isnan(y)) return not_a_number;
    const double rise = std::abs(y);
    const double run = std::abs(x);
    double angle = half_pi / 2;
    if (rise == 0) {
        angle = 0;
    } else if (rise != run) {
        angle = rise < run ? arctangent(rise / run) : half_pi - arctangent(run / rise);
    }
    if (x < 0) angle = 2 * half_pi - angle;
    return static_cast<float>(y < 0 ? -angle : angle);
}

float exponential(double value) {
    if (std::isnan(value)) return not_a_number;
    if (value < -80) return 0;
    if (value > 88.72283) return infinity;
    const double power = nearest(value * (1 / ln2));
    constexpr double terms[] = {1.0,       1.0,       1.0 / 2,    1.0 / 6,    1.0 / 24,
                                1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320};
    const auto scale = std::bit_cast<double>(static_cast<std::int64_t>(power + 1023) << 52U);
    return static_cast<float>(polynomial(value - power * ln2, terms) * scale);
}

}  // namespace

float sin(float angle) {
    return static_cast<float>(sine(angle, 0));
}

float cos(float angle) {
    return static_cast<float>(sine(angle, 1));
}

SinCos sin_cos(float angle) {
    if (!std::isfinite(angle)) return {not_a_number, not_a_number};
    const auto [turns, rest] = reduce(angle);
    // Looked up, since a branch on the quadrant is mispredicted in a crowd.
    const auto sine_of_rest = static_cast<float>(sine({0, rest}, 0));
    const auto cosine_of_rest = static_cast<float>(sine({0, rest}, 1));
    const float by_quadrant[] = {sine_of_rest, cosine_of_rest, -sine_of_rest, -cosine_of_rest};
    return {by_quadrant[turns & 3], by_quadrant[(turns + 1) & 3]};
}

float tan(float angle) {
    return static_cast<float>(sine(angle, 0) / sine(angle, 1));
}

float asin(float value) {
    const double y = std::clamp(value, -1.0F, 1.0F);
    return angle_of(y, std::sqrt(1 - y * y));
}

float acos(float value) {
    const double x = std::clamp(value, -1.0F, 1.0F);
    return angle_of(std::sqrt(1 - x * x), x);
}

float atan2(float y, float x) {
    return angle_of(y, x);
}

float exp(float value) {
    return exponential(value);
}

float log(float value) {
    if (!(value > 0)) return value == 0 ? -infinity : not_a_number;
    if (value == infinity) return infinity;
    const auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(value));
    int power = static_cast<int>(bits >> 52U) - 1023;
    auto mantissa = std::bit_cast<double>((bits & ((1ULL << 52U) - 1)) | (1023ULL << 52U));
    if (mantissa > 1.41421356237309505) {
        mantissa /= 2;
        ++power;
    }
    const double x = (mantissa - 1) / (mantissa + 1);
    constexpr double terms[] = {2.0, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11};
    return static_cast<float>(power * ln2 + x * polynomial(x * x, terms));
}

float wrap_angle(float angle) {
    if (std::abs(angle) <= pi) return angle;
    const double rest = std::fmod(static_cast<double>(angle), 4 * half_pi);
    if (std::abs(rest) <= 2 * half_pi) return static_cast<float>(rest);
    return static_cast<float>(rest < 0 ? rest + 4 * half_pi : rest - 4 * half_pi);
}

float decay(float half_life, float seconds) {
    return half_life > 0 ? exponential(-ln2 * seconds / half_life) : 0.0F;
}

Quaternionf axis_angle(const Vector3f& axis, float angle) {
    const SinCos half = sin_cos(angle / 2);
    const Vector3f part = axis * half.sin;
    return {half.cos, part.x(), part.y(), part.z()};
}

Quaternionf from_rotation_vector(const Vector3f& vector) {
    const float angle = length(vector);
    if (angle < 1e-12F) return Quaternionf::Identity();
    return axis_angle(vector / angle, angle);
}

Vector3f to_rotation_vector(const Quaternionf& rotation) {
    const Vector3f part(rotation.x(), rotation.y(), rotation.z());
    const float size = length(part);
    if (size < 1e-12F) return Vector3f::Zero();
    const float angle = 2 * atan2(size, std::abs(rotation.w()));
    return part * ((rotation.w() < 0 ? -angle : angle) / size);
}

Quaternionf rotation_between(const Vector3f& from, const Vector3f& to) {
    // Built from the half-way vector, which stays accurate close to a half turn.
    const Vector3f sum = from + to;
    if (length_squared(sum) < 1e-8F) {
        const Vector3f other = std::abs(from.z()) < 0.9F ? Vector3f(0, 0, 1) : Vector3f(1, 0, 0);
        const Vector3f axis = normalized(flatten(other, from));
        return {0, axis.x(), axis.y(), axis.z()};
    }
    const Vector3f axis = cross(from, sum);
    return normalized(Quaternionf(length_squared(sum) / 2, axis.x(), axis.y(), axis.z()));
}

Quaternionf slerp(const Quaternionf& from, const Quaternionf& to, float fraction) {
    const Vector3f turn = to_rotation_vector(compose(to, inverse(from)));
    return normalized(compose(from_rotation_vector(turn * fraction), from));
}

}  // namespace lope
