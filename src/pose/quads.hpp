// The vector operations that the pose kernels are written in. Include it after "core/kernels.hpp"; it has no
// include guard, for the same reason.
//
// A pose is kept a joint at a time, in quads of four floats, so a vector here is one quad or two. Where there
// are no such vectors, a plain struct stands in. Each float goes through the same arithmetic either way.
//
// A vector of two quads is `low` and `high`. One of a single quad is `low`, and ignores `high`. `Rotations`
// is four vectors, and so as many quaternions as a vector has lanes.

HWY_BEFORE_NAMESPACE();
namespace lope::HWY_NAMESPACE {
namespace {

#if defined(LOPE_HAS_HIGHWAY) && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128

namespace hn = LOPE_LANES;

constexpr hn::CappedTag<float, HWY_ARCH_X86 ? 8 : 4> floats;
constexpr hn::CappedTag<float, 4> quad;
constexpr hn::RebindToSigned<decltype(floats)> integers;
inline constexpr std::size_t width = hn::MaxLanes(floats);
using Lanes = hn::Vec<decltype(floats)>;
struct Rotations {
    Lanes a, b, c, d;
};

// clang-format off
HWY_INLINE Lanes splat(float value) { return hn::Set(floats, value); }
HWY_INLINE Lanes load(const float* from) { return hn::LoadU(floats, from); }
HWY_INLINE void store(Lanes lanes, float* to) { hn::StoreU(lanes, floats, to); }
HWY_INLINE Lanes square_root(Lanes lanes) { return hn::Sqrt(lanes); }
HWY_INLINE Lanes larger(Lanes a, Lanes b) { return hn::Max(a, b); }
// clang-format on

HWY_INLINE Lanes load(const std::int16_t* from) {
    const hn::Rebind<std::int16_t, decltype(floats)> shorts;
    return hn::ConvertTo(floats, hn::PromoteTo(integers, hn::LoadU(shorts, from)));
}

HWY_INLINE Lanes load_quads(const float* low, [[maybe_unused]] const float* high) {
#if HWY_ARCH_X86 && HWY_MAX_BYTES > 16
    return hn::Combine(floats, hn::LoadU(quad, high), hn::LoadU(quad, low));
#else
    return hn::LoadU(quad, low);
#endif
}

HWY_INLINE void store_low(Lanes lanes, float* to) {
#if HWY_ARCH_X86 && HWY_MAX_BYTES > 16
    hn::StoreU(hn::LowerHalf(quad, lanes), quad, to);
#else
    hn::StoreU(lanes, quad, to);
#endif
}

HWY_INLINE void store_high([[maybe_unused]] Lanes lanes, [[maybe_unused]] float* to) {
#if HWY_ARCH_X86 && HWY_MAX_BYTES > 16
    hn::StoreU(hn::UpperHalf(quad, lanes), quad, to);
#endif
}

/// Negates the lanes in which `signs` has its sign bit.
HWY_INLINE Lanes flip(Lanes lanes, Lanes signs) {
    return hn::Xor(lanes, hn::And(signs, splat(-0.0F)));
}

/// `lanes`, with a one wherever `test` is zero.
HWY_INLINE Lanes one_where_zero(Lanes lanes, Lanes test) {
    return hn::IfThenElse(test == splat(0), splat(1), lanes);
}

/// Zeroes the last float of each quad: in a position or a scale it is padding, which may hold any bits.
HWY_INLINE Lanes xyz(Lanes lanes) {
    alignas(32) static constexpr std::int32_t keep[8] = {-1, -1, -1, 0, -1, -1, -1, 0};
    return hn::And(lanes, hn::BitCast(floats, hn::Load(integers, keep)));
}

/// Rearranges each quad: `pick<1, 2, 0, 3>` turns xyzw into yzxw.
template <int A, int B, int C, int D>
HWY_INLINE Lanes pick(Lanes lanes) {
#if HWY_ARCH_X86 && HWY_MAX_BYTES > 16
    // This needs no register for the order, and the hierarchy has none to spare.
    constexpr int order = A | B << 2 | C << 4 | D << 6;
    return hn::BitCast(
        floats, hn::Vec<decltype(integers)>{_mm256_shuffle_epi32(hn::BitCast(integers, lanes).raw, order)});
#else
    constexpr auto from = [](int part) { return 0x03020100 + 0x04040404 * part; };
    alignas(32) static constexpr std::int32_t order[8] = {from(A), from(B), from(C), from(D),
                                                          from(A), from(B), from(C), from(D)};
    return hn::BitCast(floats, hn::TableLookupBytes(hn::BitCast(integers, lanes), hn::Load(integers, order)));
#endif
}

/// In each quad, lane i is (x + z) + (y + w) of that quad in the i-th argument.
HWY_INLINE Lanes sums(Lanes a, Lanes b, Lanes c, Lanes d) {
    const hn::Repartition<std::uint64_t, decltype(floats)> pairs;
    const auto ab = hn::BitCast(pairs, hn::InterleaveLower(floats, a, b) + hn::InterleaveUpper(floats, a, b));
    const auto cd = hn::BitCast(pairs, hn::InterleaveLower(floats, c, d) + hn::InterleaveUpper(floats, c, d));
    return hn::BitCast(floats, hn::InterleaveLower(pairs, ab, cd)) +
           hn::BitCast(floats, hn::InterleaveUpper(pairs, ab, cd));
}

/// For a rotation in each lane: `a` times one weight plus `b` times the other, in whole numbers.
HWY_INLINE Rotations weigh(const std::int16_t* a, const std::int16_t* b, std::int32_t keep,
                           std::int32_t take) {
#if HWY_ARCH_X86 && HWY_MAX_BYTES > 16
    // One instruction multiplies and adds here, but Highway's versions do not agree on its name.
    const hn::Repartition<std::int16_t, decltype(floats)> shorts;
    const auto weights = hn::Set(integers, take * 65536 + keep);
    const auto sum = [&](auto both) HWY_ATTR {
        return hn::ConvertTo(floats, hn::Vec<decltype(integers)>{_mm256_madd_epi16(both.raw, weights.raw)});
    };
    const auto a0 = hn::LoadU(shorts, a);
    const auto b0 = hn::LoadU(shorts, b);
    const auto a1 = hn::LoadU(shorts, a + 16);
    const auto b1 = hn::LoadU(shorts, b + 16);
    return {sum(hn::InterleaveLower(shorts, a0, b0)), sum(hn::InterleaveUpper(shorts, a0, b0)),
            sum(hn::InterleaveLower(shorts, a1, b1)), sum(hn::InterleaveUpper(shorts, a1, b1))};
#else
    const hn::Rebind<std::int16_t, decltype(floats)> shorts;
    const auto sum = [&](std::size_t at) HWY_ATTR {
        return hn::ConvertTo(
            floats, hn::PromoteTo(integers, hn::LoadU(shorts, a + at)) * hn::Set(integers, keep) +
                        hn::PromoteTo(integers, hn::LoadU(shorts, b + at)) * hn::Set(integers, take));
    };
    return {sum(0), sum(4), sum(8), sum(12)};
#endif
}

#else

inline constexpr std::size_t width = 4;
struct Lanes {
    float x, y, z, w;
};
struct Rotations {
    Lanes a, b, c, d;
};

// clang-format off
inline Lanes operator+(Lanes a, Lanes b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
inline Lanes operator-(Lanes a, Lanes b) { return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w}; }
inline Lanes operator*(Lanes a, Lanes b) { return {a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w}; }
inline Lanes operator/(Lanes a, Lanes b) { return {a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w}; }
inline Lanes splat(float value) { return {value, value, value, value}; }
inline Lanes load(const float* from) { Lanes a; std::memcpy(&a, from, sizeof a); return a; }
inline void store(Lanes a, float* to) { std::memcpy(to, &a, sizeof a); }
inline Lanes load_quads(const float* low, const float* /*high*/) { return load(low); }
inline void store_low(Lanes a, float* to) { store(a, to); }
inline void store_high(Lanes /*lanes*/, float* /*to*/) {}
inline Lanes square_root(Lanes a) { return {std::sqrt(a.x), std::sqrt(a.y), std::sqrt(a.z), std::sqrt(a.w)}; }
inline Lanes xyz(Lanes a) { return {a.x, a.y, a.z, 0}; }
// clang-format on

inline Lanes load(const std::int16_t* from) {
    return {static_cast<float>(from[0]), static_cast<float>(from[1]), static_cast<float>(from[2]),
            static_cast<float>(from[3])};
}

template <int A, int B, int C, int D>
Lanes pick(Lanes a) {
    const std::array parts = {a.x, a.y, a.z, a.w};
    return {parts[A], parts[B], parts[C], parts[D]};
}

inline Lanes sums(Lanes a, Lanes b, Lanes c, Lanes d) {
    const auto one = [](Lanes q) { return (q.x + q.z) + (q.y + q.w); };
    return {one(a), one(b), one(c), one(d)};
}

inline Lanes larger(Lanes a, Lanes b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z), std::max(a.w, b.w)};
}

inline Lanes one_where_zero(Lanes a, Lanes test) {
    return {test.x == 0 ? 1 : a.x, test.y == 0 ? 1 : a.y, test.z == 0 ? 1 : a.z, test.w == 0 ? 1 : a.w};
}

inline Lanes flip(Lanes a, Lanes signs) {
    const auto one = [](float value, float sign) {
        return std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) ^
                                    (std::bit_cast<std::uint32_t>(sign) & 0x80000000U));
    };
    return {one(a.x, signs.x), one(a.y, signs.y), one(a.z, signs.z), one(a.w, signs.w)};
}

inline Rotations weigh(const std::int16_t* a, const std::int16_t* b, std::int32_t keep, std::int32_t take) {
    const auto one = [&](std::size_t i) { return static_cast<float>(a[i] * keep + b[i] * take); };
    const auto sum = [&](std::size_t i) { return Lanes{one(i), one(i + 1), one(i + 2), one(i + 3)}; };
    return {sum(0), sum(4), sum(8), sum(12)};
}

#endif

}  // namespace
}  // namespace lope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
