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
    std::vector<bool> turns(base.size());
    for (const std::uint16_t target : keys.coarse.rotations) turns[target / joint_floats] = true;
    for (const std::uint16_t target : keys.exact.rotations) turns[target / joint_floats] = true;
    const auto still_count = static_cast<std::size_t>(std::count(turns.begin(), turns.end(), false));
    keys.still_rotations.reserve(still_count);
    keys.still_targets.reserve(still_count);
    keys.placings.reserve(base.size());
    for (std::size_t i = 0; i < base.size(); ++i) {
        const Vector3f& p = base[i].position;
        const Vector3f& s = base[i].scale;
        keys.placings.push_back({{p.x(), p.y(), p.z(), 0, s.x(), s.y(), s.z(), 0}});
        if (turns[i]) continue;
        keys.still_rotations.push_back(made_unit(base[i].rotation));
        keys.still_targets.push_back(static_cast<std::uint16_t>(i * joint_floats));
    }
}

}  // namespace

void PackedKeys::finish(std::span<const JointTransform> base) {
    keep_base(base, *this);
    pad_table(coarse);
    pad_table(exact);
    const auto gaps = static_cast<float>(times.size() - 1);
    spans_per_second = times.back() > 1e-6F ? gaps / times.back() : 0;

    bool even = true;
    std::vector<std::uint32_t> counts(times.size() + 1);
    for (std::size_t key = 0; key < times.size(); ++key) {
        even = even && std::abs(times[key] * spans_per_second - static_cast<float>(key)) < 0.05F;
        ++counts[span_at(times[key]) + 1];
    }
    if (even) return;
    most_in_span = *std::max_element(counts.begin(), counts.end());
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    keys_before = std::move(counts);
}

std::vector<JointTransform> PackedKeys::base() const {
    std::vector<JointTransform> pose;
    pose.reserve(placings.size());
    for (const auto& [v] : placings)
        pose.push_back({.position = {v[0], v[1], v[2]}, .scale = {v[4], v[5], v[6]}});
    for (std::size_t i = 0; i < still_targets.size(); ++i)
        pose[still_targets[i] / joint_floats].rotation = still_rotations[i];
    return pose;
}

std::size_t PackedKeys::bytes() const {
    return sizeof(PackedKeys) + heap_bytes(placings, still_rotations, still_targets, times, keys_before) +
           table_bytes(coarse) + table_bytes(exact);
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
