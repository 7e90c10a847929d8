#include "pose/pose_parts.hpp"

#include "pose/packed_keys.hpp"

namespace lope {
namespace {

JointList list_joints(const std::vector<bool>& chosen, std::span<const float> mask) {
    JointList list;
    for (std::size_t joint = 0; joint < chosen.size(); ++joint) {
        const float factor = mask.empty() ? 1.0F : mask[joint];
        if (!chosen[joint] || factor == 0) continue;
        list.offsets.push_back(static_cast<std::uint16_t>(joint * joint_floats));
        list.mask.push_back(factor);
    }
    list.count = list.offsets.size();
    while (list.offsets.size() % most_lanes != 0) {
        list.offsets.push_back(list.offsets.back());
        list.mask.push_back(list.mask.back());
    }
    return list;
}

}  // namespace

void PoseChanges::compare(std::span<const JointTransform> pose, std::span<const JointTransform> other) {
    for (std::size_t i = 0; i < turns_.size(); ++i) {
        if (pose[i].rotation.coeffs() != other[i].rotation.coeffs()) turns_[i] = true;
        if (pose[i].position != other[i].position || pose[i].scale != other[i].scale) moves_[i] = true;
    }
}

void PoseChanges::compare(const Clip& clip, std::span<const JointTransform> other) {
    const PackedKeys* keys = PackedKeys::of(clip);
    if (!keys) return;
    compare(keys->base(), other);
    const auto include_tracks = [&](const auto& table) {
        for (const std::uint16_t target : table.rotations) turns_[target / joint_floats] = true;
        for (const std::uint16_t target : table.channels) moves_[target / joint_floats] = true;
    };
    include_tracks(keys->coarse);
    include_tracks(keys->exact);
}

void PoseChanges::include_all() {
    turns_.assign(turns_.size(), true);
    moves_.assign(moves_.size(), true);
}

PoseParts PoseChanges::parts(std::span<const float> mask) const {
    return {list_joints(turns_, mask), list_joints(moves_, mask)};
}

}  // namespace lope
