// Poses stay a joint at a time, as hosts, IK and ragdolls want them, which also lets a clip decode only the
// joints that move. Most arithmetic is on quads. For what is slow, the square roots and the divisions, each
// joint's sum is gathered into a lane of its own.
#include "pose/kernels.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "pose/pose_kernels.cpp"
// clang-format off
#include "core/kernels.hpp"
#include "pose/quads.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace lope::HWY_NAMESPACE {
namespace {

HWY_INLINE const float* floats_of(const JointTransform* pose) {
    return reinterpret_cast<const float*>(pose);
}

HWY_INLINE float* floats_of(JointTransform* pose) {
    return reinterpret_cast<float*>(pose);
}

/// Which joint of a run is in the low and the high quad of each vector of `Rotations`. It is the order in
/// which `weigh` leaves them.
constexpr auto lows =
    width == 8 ? std::array<std::size_t, 4>{0, 1, 4, 5} : std::array<std::size_t, 4>{0, 1, 2, 3};
constexpr auto highs = width == 8 ? std::array<std::size_t, 4>{2, 3, 6, 7} : lows;

/// `at` gives each joint's offset.
template <typename Offsets>
HWY_INLINE Rotations load_rotations(const float* from, const Offsets& at) {
    return {load_quads(from + at[lows[0]], from + at[highs[0]]),
            load_quads(from + at[lows[1]], from + at[highs[1]]),
            load_quads(from + at[lows[2]], from + at[highs[2]]),
            load_quads(from + at[lows[3]], from + at[highs[3]])};
}

/// The last goes first. So spare lanes can aim at the last real joint, which then overwrites them.
template <typename Offsets>
HWY_INLINE void store_rotations(const Rotations& q, float* pose, const Offsets& at) {
    store_high(q.d, pose + at[highs[3]]);
    store_high(q.c, pose + at[highs[2]]);
    store_low(q.d, pose + at[lows[3]]);
    store_low(q.c, pose + at[lows[2]]);
    store_high(q.b, pose + at[highs[1]]);
    store_high(q.a, pose + at[highs[0]]);
    store_low(q.b, pose + at[lows[1]]);
    store_low(q.a, pose + at[lows[0]]);
}

/// A lane for each joint.
HWY_INLINE Lanes dots(const Rotations& p, const Rotations& q) {
    return sums(p.a * q.a, p.b * q.b, p.c * q.c, p.d * q.d);
}

/// Each joint times its lane of `factors`.
HWY_INLINE Rotations scaled(const Rotations& q, Lanes factors) {
    return {q.a * pick<0, 0, 0, 0>(factors), q.b * pick<1, 1, 1, 1>(factors), q.c * pick<2, 2, 2, 2>(factors),
            q.d * pick<3, 3, 3, 3>(factors)};
}

HWY_INLINE Lanes inverse_root(Lanes squares) {
    // The floor keeps a spare lane of zeros from making a NaN.
    return splat(1) / square_root(larger(squares, splat(1e-30F)));
}

/// In this form a value that both ends share, such as a bone's length, stays exact.
HWY_INLINE Lanes between(Lanes from, Lanes to, Lanes fraction) {
    return from + (to - from) * fraction;
}

/// A quaternion in each quad, in the arrangements that products and cross products share.
struct Turn {
    Lanes xyzw, yzxz, zxyx, wwwy;
};

HWY_INLINE Turn turn_of(Lanes q) {
    return {q, pick<1, 2, 0, 2>(q), pick<2, 0, 1, 0>(q), pick<3, 3, 3, 1>(q)};
}

HWY_INLINE Lanes product(const Turn& outer, Lanes inner) {
    static constexpr float last_negative[most_lanes] = {1, 1, 1, -1, 1, 1, 1, -1};
    return (outer.xyzw * pick<3, 3, 3, 3>(inner) - outer.zxyx * pick<1, 2, 0, 0>(inner)) +
           flip(outer.yzxz * pick<2, 0, 1, 2>(inner) + outer.wwwy * pick<0, 1, 2, 1>(inner),
                load(last_negative));
}

HWY_INLINE Lanes crossed(const Turn& turn, Lanes vector) {
    return turn.yzxz * pick<2, 0, 1, 3>(vector) - turn.zxyx * pick<1, 2, 0, 3>(vector);
}

HWY_INLINE Lanes turned(const Turn& turn, Lanes vector) {
    const Lanes twice = crossed(turn, vector + vector);
    return vector + twice * turn.wwwy + crossed(turn, twice);
}

// Sampling

HWY_INLINE Rotations between_keys(const std::int16_t* a, const std::int16_t* b, float fraction) {
    const auto take = static_cast<std::int32_t>(fraction * (2 * full_scale) + 1) / 2;
    return weigh(a, b, static_cast<std::int32_t>(full_scale) - take, take);
}

HWY_INLINE Rotations between_keys(const float* a, const float* b, float fraction) {
    constexpr std::array<std::size_t, most_lanes> in_a_row = {0, 4, 8, 12, 16, 20, 24, 28};
    const Rotations p = load_rotations(a, in_a_row);
    const Rotations q = load_rotations(b, in_a_row);
    const Lanes share = splat(fraction);
    return {between(p.a, q.a, share), between(p.b, q.b, share), between(p.c, q.c, share),
            between(p.d, q.d, share)};
}

/// Two rows of a table, and how far from the first to the second.
template <typename Number>
struct Rows {
    const Number* before;
    const Number* after;
    float fraction;
};

template <typename Number>
HWY_INLINE Rows<Number> rows_of(const KeyTable<Number>& table, std::size_t key, std::size_t next,
                                float fraction) {
    return {table.rows.data() + key * table.row_size(), table.rows.data() + next * table.row_size(),
            fraction};
}

HWY_INLINE void copy_first_pose(const PackedKeys& keys, float* pose) {
    const JointPair* pair = keys.first_pose.data();
    const std::size_t count = keys.joint_count;
    for (const JointPair* end = pair + count / 2; pair != end; ++pair, pose += 2 * joint_floats) {
        for (std::size_t i = 0; i < 2 * joint_floats; i += width)
            store(load(pair->values.data() + i), pose + i);
    }
    if (count % 2 == 1) std::memcpy(pose, pair->values.data(), joint_floats * sizeof(float));
}

template <typename Number>
HWY_INLINE void sample_rotations(const KeyTable<Number>& table, Rows<Number> rows, float* pose) {
    const std::size_t count = table.rotation_count;
    if (count == 0) return;
    const std::uint16_t* targets = table.rotations.data();
    const std::size_t last = (count - 1) / width * width;
    // Each run is started before the last is stored, so that the CPU has work while a root is taken.
    Rotations q = between_keys(rows.before, rows.after, rows.fraction);
    Lanes factors = inverse_root(dots(q, q));
    for (std::size_t done = 0; done < last; done += width) {
        const std::size_t at = 4 * (done + width);
        const Rotations next = between_keys(rows.before + at, rows.after + at, rows.fraction);
        const Lanes next_factors = inverse_root(dots(next, next));
        store_rotations(scaled(q, factors), pose, targets + done);
        q = next;
        factors = next_factors;
    }
    store_rotations(scaled(q, factors), pose, targets + last);
}

template <typename Number>
HWY_INLINE void sample_channels(const KeyTable<Number>& table, Rows<Number> rows, float* pose) {
    const std::size_t start = 4 * std::size_t{table.rotation_count};
    const std::uint16_t* targets = table.channels.data();
    for (std::size_t i = 0; i < table.channel_count; i += width) {
        const Lanes number =
            between(load(rows.before + start + i), load(rows.after + start + i), splat(rows.fraction));
        alignas(32) float values[width];
        store(load(table.origins.data() + i) + load(table.steps.data() + i) * number, values);
        // Most clips move only the hips, whose three channels are in the low quad.
        if (width > 4 && i + 4 < table.channel_count) {
            for (std::size_t lane = width; lane-- > 4;) pose[targets[i + lane]] = values[lane];
        }
        for (std::size_t lane = 4; lane-- > 0;) pose[targets[i + lane]] = values[lane];
    }
}

/// The last key at or before `time`.
HWY_INLINE std::size_t find_key(const PackedKeys& keys, std::size_t span, float time) {
    const float* times = keys.times.data();
    // A search with no branch on the times, which a random time would mispredict.
    std::size_t key = std::max<std::size_t>(keys.keys_before[span], 1) - 1;
    for (std::size_t left = keys.most_in_span + 1; left > 1; left -= left / 2) {
        const std::size_t probe = std::min(key + left / 2, keys.times.size() - 1);
        key = times[probe] <= time ? probe : key;
    }
    return key;
}

void sample_kernel(const PackedKeys& keys, float time, JointTransform* joints) {
    float* pose = floats_of(joints);
    const bool even = keys.keys_before.empty();
    const std::size_t span = keys.span_at(time);
    const std::size_t key = even ? span : find_key(keys, span, time);
    const std::size_t next = std::min(key + 1, keys.times.size() - 1);
    float fraction = 0;
    if (next != key) {
        fraction = even ? time * keys.spans_per_second - static_cast<float>(static_cast<std::int32_t>(key))
                        : (time - keys.times[key]) / (keys.times[next] - keys.times[key]);
    }

    copy_first_pose(keys, pose);
    const Rows<std::int16_t> coarse = rows_of(keys.coarse, key, next, fraction);
    sample_rotations(keys.coarse, coarse, pose);
    sample_channels(keys.coarse, coarse, pose);
    if (keys.exact.rows.empty()) return;
    const Rows<float> exact = rows_of(keys.exact, key, next, fraction);
    sample_rotations(keys.exact, exact, pose);
    sample_channels(keys.exact, exact, pose);
}

// Mixing. Rotations go a run of joints at a time, and then positions and scales a joint at a time.

enum class Mixing : std::uint8_t { blend, accumulate, add, subtract, normalize };

/// The offsets of a run of neighbours. Lanes beyond the run repeat its last.
struct JointRun {
    std::size_t first;
    std::size_t count;

    HWY_INLINE std::size_t joint(std::size_t lane) const { return first + std::min(lane, count - 1); }
    HWY_INLINE std::size_t operator[](std::size_t lane) const { return joint(lane) * joint_floats; }
};

/// Undoes the order of `lows` and `highs`, so that `dots` and `scaled` have a run's joints in their own
/// order.
template <typename Offsets>
struct InLanes {
    Offsets at;

    HWY_INLINE std::size_t operator[](std::size_t i) const {
        constexpr std::array<std::size_t, most_lanes> swapped = {0, 1, 4, 5, 2, 3, 6, 7};
        return at[width == 8 ? swapped[i] : i];
    }
};

/// `take` has a lane for each joint.
template <Mixing How>
HWY_INLINE Rotations mixed(const Rotations& p, const Rotations& q, Lanes take) {
    const Lanes alike = dots(p, q);
    Lanes keep = splat(1) - take;
    // The length of a mix of unit quaternions follows from their dot product.
    const Lanes squares = (keep * keep + take * take) + (keep + keep) * take * flip(alike, alike);
    take = flip(take, alike);
    if constexpr (How != Mixing::accumulate) {
        const Lanes factor = splat(1) / square_root(squares);
        keep = keep * factor;
        take = take * factor;
    }
    const Rotations kept = scaled(p, keep);
    const Rotations taken = scaled(q, take);
    return {kept.a + taken.a, kept.b + taken.b, kept.c + taken.c, kept.d + taken.d};
}

HWY_INLINE Rotations products(const Rotations& p, const Rotations& q) {
    return {product(turn_of(p.a), q.a), product(turn_of(p.b), q.b), product(turn_of(p.c), q.c),
            product(turn_of(p.d), q.d)};
}

HWY_INLINE Rotations inverses(const Rotations& q) {
    static constexpr float signs[most_lanes] = {-1, -1, -1, 1, -1, -1, -1, 1};
    return {flip(q.a, load(signs)), flip(q.b, load(signs)), flip(q.c, load(signs)), flip(q.d, load(signs))};
}

template <Mixing How, typename Offsets>
HWY_INLINE void mix_rotations(const PoseMix& mix, Offsets run, Lanes take) {
    const InLanes<Offsets> at{run};
    float* out = floats_of(mix.out);
    if constexpr (How == Mixing::normalize) {
        const Rotations q = load_rotations(out, at);
        store_rotations(scaled(q, inverse_root(dots(q, q))), out, at);
    } else {
        const Rotations p = load_rotations(floats_of(mix.from), at);
        const Rotations q = load_rotations(floats_of(mix.to), at);
        if constexpr (How == Mixing::subtract) {
            store_rotations(products(inverses(p), q), out, at);
        } else if constexpr (How == Mixing::add) {
            static constexpr float identities[most_lanes] = {0, 0, 0, 1, 0, 0, 0, 1};
            const Lanes none = load(identities);
            store_rotations(products(p, mixed<How>({none, none, none, none}, q, take)), out, at);
        } else {
            store_rotations(mixed<How>(p, q, take), out, at);
        }
    }
}

/// The position and the scale of the joint at an offset.
template <Mixing How>
HWY_INLINE void mix_place(const PoseMix& mix, std::size_t at, Lanes weight) {
    // Positions add and scales multiply, in one formula.
    static constexpr float neutral[joint_floats] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0};
    for (std::size_t field = position_float; field < joint_floats; field += width) {
        const Lanes a = xyz(load(floats_of(mix.from) + at + field));
        const Lanes b = xyz(load(floats_of(mix.to) + at + field));
        const Lanes is_scale = load(neutral + field);
        const Lanes is_position = splat(1) - is_scale;
        float* out = floats_of(mix.out) + at + field;
        if constexpr (How == Mixing::add) {
            store(a + (b - is_scale) * weight * (a * is_scale + is_position), out);
        } else if constexpr (How == Mixing::subtract) {
            const Lanes unit = a * is_scale + is_position;
            store(one_where_zero(b - a * is_position, unit) / one_where_zero(unit, unit), out);
        } else {
            store(between(a, b, weight), out);
        }
    }
}

template <Mixing How>
HWY_INLINE void mix_parts(const PoseMix& mix) {
    constexpr bool is_masked = How == Mixing::blend || How == Mixing::add;
    const JointList& turning = mix.parts->rotations;
    const Lanes weight = splat(mix.weight);
    for (std::size_t i = 0; i < turning.count; i += width) {
        mix_rotations<How>(mix, &turning.offsets[i], is_masked ? weight * load(&turning.mask[i]) : weight);
    }
    const JointList& moving = mix.parts->places;
    for (std::size_t i = 0; How != Mixing::normalize && i < moving.count; ++i) {
        mix_place<How>(mix, moving.offsets[i], is_masked ? weight * splat(moving.mask[i]) : weight);
    }
}

template <Mixing How>
HWY_INLINE void mix_run(const PoseMix& mix, JointRun run) {
    const Lanes weight = splat(mix.weight);
    alignas(32) float mask[width];
    for (std::size_t lane = 0; mix.mask != nullptr && lane < width; ++lane)
        mask[lane] = mix.mask[run.joint(lane)];
    mix_rotations<How>(mix, run, mix.mask ? weight * load(mask) : weight);
    for (std::size_t lane = 0; How != Mixing::normalize && lane < run.count; ++lane) {
        mix_place<How>(mix, (run.first + lane) * joint_floats,
                       mix.mask ? weight * splat(mask[lane]) : weight);
    }
}

/// It takes a copy of the job, which its stores then cannot alias.
template <Mixing How>
HWY_INLINE void mix_all(const PoseMix mix) {
    if (mix.parts) return mix_parts<How>(mix);
    std::size_t first = 0;
    for (; first + width <= mix.count; first += width) mix_run<How>(mix, {first, width});
    if (first < mix.count) mix_run<How>(mix, {first, mix.count - first});
}

void blend_kernel(const PoseMix& mix) {
    mix_all<Mixing::blend>(mix);
}

void accumulate_kernel(const PoseMix& mix) {
    mix_all<Mixing::accumulate>(mix);
}

void add_kernel(const PoseMix& mix) {
    mix_all<Mixing::add>(mix);
}

void subtract_kernel(const PoseMix& mix) {
    mix_all<Mixing::subtract>(mix);
}

void normalize_kernel(const PoseMix& mix) {
    mix_all<Mixing::normalize>(mix);
}

// The hierarchy

/// A joint in each quad.
struct Transforms {
    Lanes rotation, position, scale;
};

HWY_INLINE Transforms load_transforms(const float* low, const float* high) {
    return {load_quads(low, high), load_quads(low + position_float, high + position_float),
            load_quads(low + scale_float, high + scale_float)};
}

HWY_INLINE void store_transforms(const Transforms& joints, float* low, float* high) {
    store_low(joints.rotation, low);
    store_low(joints.position, low + position_float);
    store_low(joints.scale, low + scale_float);
    store_high(joints.rotation, high);
    store_high(joints.position, high + position_float);
    store_high(joints.scale, high + scale_float);
}

/// Follows two chains, or for narrow vectors only the first. Their ends stay in registers, since a trip
/// through memory takes longer than the arithmetic.
HWY_INLINE void follow_chains(const std::uint16_t* first, const std::uint16_t* second, std::size_t length,
                              const float* local, float* model) {
    Transforms end = load_transforms(model + first[0], model + second[0]);
    for (std::size_t i = 2; i <= 2 * length; i += 2) {
        const std::size_t a = first[i];
        const std::size_t b = second[i];
        const Transforms own = load_transforms(local + a, local + b);
        const Turn turn = turn_of(end.rotation);
        end = {product(turn, own.rotation), end.position + turned(turn, end.scale * xyz(own.position)),
               end.scale * xyz(own.scale)};
        store_transforms(end, model + a, model + b);
    }
}

void hierarchy_kernel(std::span<const std::uint16_t> schedule, const JointTransform* local_pose,
                      JointTransform* model_pose) {
    const float* local = floats_of(local_pose);
    float* model = floats_of(model_pose);
    const std::uint16_t* end = schedule.data() + schedule.size();
    for (const std::uint16_t* run = schedule.data(); run != end;) {
        const std::size_t length = run[0];
        const std::size_t first = run[1];
        if (length == 0) {
            const Transforms root = load_transforms(local + first, local + first);
            store_transforms({root.rotation, xyz(root.position), xyz(root.scale)}, model + first,
                             model + first);
            run += 2;
            continue;
        }
        follow_chains(run + 1, run + 2, length, local, model);
        if (width == 4 && run[3] != run[4]) follow_chains(run + 2, run + 2, length, local, model);
        run += 3 + 2 * length;
    }
}

}  // namespace
}  // namespace lope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lope {

HWY_EXPORT(sample_kernel);
HWY_EXPORT(blend_kernel);
HWY_EXPORT(accumulate_kernel);
HWY_EXPORT(add_kernel);
HWY_EXPORT(subtract_kernel);
HWY_EXPORT(normalize_kernel);
HWY_EXPORT(hierarchy_kernel);

void sample_keys(const PackedKeys& keys, float time, JointTransform* pose) {
    HWY_DYNAMIC_DISPATCH(sample_kernel)(keys, time, pose);
}

void blend_poses(const PoseMix& mix) {
    HWY_DYNAMIC_DISPATCH(blend_kernel)(mix);
}

void accumulate_poses(const PoseMix& mix) {
    HWY_DYNAMIC_DISPATCH(accumulate_kernel)(mix);
}

void add_poses(const PoseMix& mix) {
    HWY_DYNAMIC_DISPATCH(add_kernel)(mix);
}

void subtract_poses(const PoseMix& mix) {
    HWY_DYNAMIC_DISPATCH(subtract_kernel)(mix);
}

void normalize_rotations(const PoseMix& mix) {
    HWY_DYNAMIC_DISPATCH(normalize_kernel)(mix);
}

void compose_hierarchy(std::span<const std::uint16_t> schedule, const JointTransform* local,
                       JointTransform* model) {
    HWY_DYNAMIC_DISPATCH(hierarchy_kernel)(schedule, local, model);
}

}  // namespace lope
#endif
