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

// Mixing. A first pass finds how much of each rotation to take, with a joint in each lane. A second applies
// that, a joint at a time. In one pass the CPU would spend most of its time waiting for square roots.

/// The offsets of a run of joints. Lanes beyond the run repeat its last.
struct JointRun {
    std::size_t count;

    HWY_INLINE std::size_t joint(std::size_t lane) const { return std::min(lane, count - 1); }
    HWY_INLINE std::size_t operator[](std::size_t lane) const { return joint(lane) * joint_floats; }
};

enum class Mixing : std::uint8_t { blend, accumulate, add };

constexpr std::size_t batch = 128;
alignas(32) constexpr float identities[most_lanes] = {0, 0, 0, 1, 0, 0, 0, 1};

/// For each joint of a batch, the factors on two quaternions that mix them.
struct Shares {
    alignas(32) float keep[batch];
    alignas(32) float take[batch];
};

template <Mixing How>
HWY_INLINE void find_shares(const PoseMix& mix, std::size_t first, JointRun run, Shares& shares) {
    constexpr std::size_t high = width - 4;
    const float* from = floats_of(mix.from + first);
    const float* to = floats_of(mix.to + first);
    const auto products = [&](std::size_t i) HWY_ATTR {
        const Lanes start =
            How == Mixing::add ? load(identities) : load_quads(from + run[i], from + run[high + i]);
        return start * load_quads(to + run[i], to + run[high + i]);
    };
    const Lanes alike = sums(products(0), products(1), products(2), products(3));

    Lanes take = splat(mix.weight);
    if (mix.mask) {
        alignas(32) float mask[width];
        for (std::size_t lane = 0; lane < width; ++lane) mask[lane] = mix.mask[first + run.joint(lane)];
        take = take * load(mask);
    }
    const Lanes keep = splat(1) - take;
    // The length of a mix of unit quaternions follows from their dot product.
    const Lanes squares = (keep * keep + take * take) + (keep + keep) * take * flip(alike, alike);
    const Lanes factor = How == Mixing::accumulate ? splat(1) : splat(1) / square_root(squares);
    store(keep * factor, shares.keep + first % batch);
    store(flip(take, alike) * factor, shares.take + first % batch);
}

template <Mixing How>
HWY_INLINE void mix_joint(const float* from, const float* to, Lanes keep, Lanes take, Lanes weight,
                          float* out) {
    const Lanes start = load_quads(from, from);
    const Lanes taken = load_quads(to, to) * take;
    store_low(
        How == Mixing::add ? product(turn_of(start), load(identities) * keep + taken) : start * keep + taken,
        out);
    for (std::size_t field = position_float; field < joint_floats; field += width) {
        const Lanes a = xyz(load(from + field));
        const Lanes b = xyz(load(to + field));
        if constexpr (How == Mixing::add) {
            // Positions add and scales multiply, in one formula.
            static constexpr float neutral[joint_floats] = {0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 0};
            const Lanes is_scale = load(neutral + field);
            store(a + (b - is_scale) * weight * (a * is_scale + (splat(1) - is_scale)), out + field);
        } else {
            store(between(a, b, weight), out + field);
        }
    }
}

/// It takes a copy of the job, which its stores then cannot alias.
template <Mixing How>
HWY_INLINE void mix_all(const PoseMix mix) {
    for (std::size_t start = 0; start < mix.count; start += batch) {
        const std::size_t end = std::min(start + batch, mix.count);
        Shares shares;
        std::size_t first = start;
        for (; first + width <= end; first += width) find_shares<How>(mix, first, {width}, shares);
        if (first < end) find_shares<How>(mix, first, {end - first}, shares);
        for (std::size_t i = start; i < end; ++i) {
            mix_joint<How>(floats_of(mix.from + i), floats_of(mix.to + i), splat(shares.keep[i - start]),
                           splat(shares.take[i - start]),
                           splat(mix.mask ? mix.weight * mix.mask[i] : mix.weight), floats_of(mix.out + i));
        }
    }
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

void normalize_kernel(std::span<JointTransform> pose) {
    for (std::size_t first = 0; first < pose.size(); first += width) {
        const JointRun run{pose.size() - first};
        const Rotations q = load_rotations(floats_of(&pose[first]), run);
        store_rotations(scaled(q, inverse_root(dots(q, q))), floats_of(&pose[first]), run);
    }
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

void normalize_rotations(std::span<JointTransform> pose) {
    HWY_DYNAMIC_DISPATCH(normalize_kernel)(pose);
}

void compose_hierarchy(std::span<const std::uint16_t> schedule, const JointTransform* local,
                       JointTransform* model) {
    HWY_DYNAMIC_DISPATCH(hierarchy_kernel)(schedule, local, model);
}

}  // namespace lope
#endif
