#include "pose/packed_keys.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lope {
namespace {

/// With no spare capacity. `shrink_to_fit` does nothing in a build without exceptions.
template <typename T>
void grow_exactly(std::vector<T>& list, std::size_t size, T filler) {
    std::vector<T> grown(size, filler);
    std::copy(list.begin(), list.end(), grown.begin());
    list = std::move(grown);
}

template <typename T>
void pad_list(std::vector<T>& list) {
    if (list.empty()) return;
    grow_exactly(list, (list.size() + most_lanes - 1) / most_lanes * most_lanes, list.back());
}

template <typename Number>
void pad_table(KeyTable<Number>& table) {
    table.rotation_count = static_cast<std::uint32_t>(table.rotations.size());
    table.channel_count = static_cast<std::uint32_t>(table.channels.size());
    pad_list(table.rotations);
    pad_list(table.channels);
    pad_list(table.origins);
    pad_list(table.steps);
    if (!table.rows.empty()) grow_exactly(table.rows, table.rows.size() + 4 * most_lanes, Number{0});
}

template <typename... T>
std::size_t heap_bytes(const std::vector<T>&... lists) {
    return ((lists.capacity() * sizeof(T)) + ...);
}

template <typename Number>
std::size_t table_bytes(const KeyTable<Number>& table) {
    return heap_bytes(table.rotations, table.channels, table.origins, table.steps, table.rows);
}

void keep_base(std::span<const JointTransform> base, PackedKeys& keys) {
    keys.joint_count = base.size();
    keys.first_pose = std::vector<JointPair>((base.size() + 1) / 2);
    std::vector<bool> turns(base.size());
    for (const std::uint16_t target : keys.coarse.rotations) turns[target / joint_floats] = true;
    for (const std::uint16_t target : keys.exact.rotations) turns[target / joint_floats] = true;
    for (std::size_t i = 0; i < base.size(); ++i) {
        const Quaternionf q = turns[i] ? Quaternionf::Identity() : made_unit(base[i].rotation);
        const Vector3f& p = base[i].position;
        const Vector3f& s = base[i].scale;
        const float joint[joint_floats] = {q.x(), q.y(), q.z(), q.w(), p.x(), p.y(),
                                           p.z(), 0,     s.x(), s.y(), s.z(), 0};
        std::ranges::copy(joint, keys.first_pose[i / 2].values.data() + i % 2 * joint_floats);
    }
}

}  // namespace

void PackedKeys::finish(std::span<const JointTransform> base) {
    keep_base(base, *this);
    pad_table(coarse);
    pad_table(exact);
    const auto gaps = static_cast<float>(times.size() - 1);
    spans_per_second = times.back() > 1e-6F ? gaps / times.back() : 0;

    // A clip that lost nothing in packing gives its keys exactly.
    bool even = !coarse.rows.empty();
    std::vector<std::uint32_t> counts(times.size() + 1);
    for (std::size_t key = 0; key < times.size(); ++key) {
        const auto place = static_cast<float>(key);
        even = even && std::abs(times[key] * spans_per_second - place) <= place * 4e-7F;
        ++counts[span_at(times[key]) + 1];
    }
    if (even) return;
    most_in_span = *std::max_element(counts.begin(), counts.end());
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    keys_before = std::move(counts);
}

std::vector<JointTransform> PackedKeys::base() const {
    std::vector<JointTransform> pose;
    pose.reserve(joint_count);
    for (std::size_t i = 0; i < joint_count; ++i) {
        const float* v = first_pose[i / 2].values.data() + i % 2 * joint_floats;
        pose.push_back({{v[3], v[0], v[1], v[2]}, {v[4], v[5], v[6]}, {v[8], v[9], v[10]}});
    }
    return pose;
}

std::size_t PackedKeys::bytes() const {
    return sizeof(PackedKeys) + heap_bytes(first_pose, times, keys_before) + table_bytes(coarse) +
           table_bytes(exact);
}

void PackedKeys::give(PackedKeys keys, Clip& clip) {
    clip.keys_ = std::make_shared<const PackedKeys>(std::move(keys));
}

const char* transform_fault(const JointTransform& transform) {
    const float size = dot(transform.rotation, transform.rotation);
    if (!is_finite(transform.position) || !is_finite(transform.scale) || !std::isfinite(size)) {
        return "is not finite";
    }
    if (size < 1e-12F) return "has a rotation of zero length";
    for (int axis = 0; axis < 3; ++axis) {
        if (std::max(std::abs(transform.position[axis]), std::abs(transform.scale[axis])) > largest_key_value)
            return "has a position or a scale over 1e9";
    }
    return nullptr;
}

Quaternionf made_unit(const Quaternionf& rotation) {
    return std::abs(dot(rotation, rotation) - 1) < 5e-7F ? rotation : normalized(rotation);
}

}  // namespace lope
