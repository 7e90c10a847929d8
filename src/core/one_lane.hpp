#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

// The part of Highway that the kernels use, one lane wide, for builds without it. The names are Highway's.
// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter)
namespace lope::one_lane {

template <typename T, std::size_t Most>
struct CappedTag {};
template <typename Tag>
using Vec = float;
template <typename Tag>
using Mask = bool;

// clang-format off
template <typename Tag> constexpr std::size_t Lanes(Tag) { return 1; }
template <typename Tag> float Zero(Tag) { return 0; }
template <typename Tag> float Set(Tag, float value) { return value; }
template <typename Tag> float Load(Tag, const float* from) { return *from; }
template <typename Tag> void Store(float value, Tag, float* to) { *to = value; }
template <typename Tag> bool AllFalse(Tag, bool mask) { return !mask; }
template <typename Tag> void StoreMaskBits(Tag, bool mask, std::uint8_t* bits) { *bits = mask ? 1 : 0; }
// clang-format on

inline float Min(float a, float b) {
    return a < b ? a : b;
}
inline float Max(float a, float b) {
    return a > b ? a : b;
}
inline float Abs(float value) {
    return std::abs(value);
}
inline float Neg(float value) {
    return -value;
}
inline float Sqrt(float value) {
    return std::sqrt(value);
}
inline float IfThenElse(bool mask, float yes, float no) {
    return mask ? yes : no;
}
inline bool And(bool a, bool b) {
    return a && b;
}
inline bool Or(bool a, bool b) {
    return a || b;
}
inline bool AndNot(bool off, bool on) {
    return !off && on;
}

}  // namespace lope::one_lane
// NOLINTEND(readability-identifier-naming, readability-named-parameter)
