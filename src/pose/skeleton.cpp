#include <lope/pose/skeleton.hpp>

#include "pose/kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <unordered_set>

namespace lope {
namespace {

std::uint16_t offset_in_floats(std::size_t joint) {
    return static_cast<std::uint16_t>(joint * joint_floats);
}

/// For `compose_hierarchy`. It takes the two longest chains that can start, and follows both until one ends.
std::vector<std::uint16_t> schedule_joints(std::span<const Joint> joints) {
    const auto parent_of = [&](std::size_t joint) { return static_cast<std::size_t>(joints[joint].parent); };
    std::vector<std::size_t> heights(joints.size(), 1);
    std::vector<std::vector<std::size_t>> children(joints.size());
    std::vector<std::uint16_t> schedule;
    std::vector<std::size_t> ready;
    for (std::size_t i = joints.size(); i-- > 0;) {
        if (joints[i].parent == Joint::no_parent) {
            schedule.insert(schedule.end(), {0, offset_in_floats(i)});
            ready.insert(ready.end(), children[i].begin(), children[i].end());
        } else {
            heights[parent_of(i)] = std::max(heights[parent_of(i)], heights[i] + 1);
            children[parent_of(i)].push_back(i);
        }
    }
    const auto take_tallest = [&](std::vector<std::size_t>& from) {
        const auto tallest = std::max_element(
            from.begin(), from.end(), [&](std::size_t a, std::size_t b) { return heights[a] < heights[b]; });
        const std::size_t joint = *tallest;
        from.erase(tallest);
        return joint;
    };
    while (!ready.empty()) {
        std::vector<std::size_t> ends = {take_tallest(ready)};
        if (!ready.empty()) ends.push_back(take_tallest(ready));
        const std::size_t length = heights[ends.back()];
        schedule.insert(schedule.end(),
                        {static_cast<std::uint16_t>(length), offset_in_floats(parent_of(ends[0])),
                         offset_in_floats(parent_of(ends.back()))});
        for (std::size_t left = length; left > 0; --left) {
            schedule.insert(schedule.end(), {offset_in_floats(ends[0]), offset_in_floats(ends.back())});
            for (std::size_t& end : ends) {
                std::vector<std::size_t>& others = children[end];
                if (left > 1) end = take_tallest(others);
                ready.insert(ready.end(), others.begin(), others.end());
            }
        }
    }
    return schedule;
}

}  // namespace

Result<Skeleton> Skeleton::create(std::vector<Joint> joints) {
    if (joints.empty() || joints.size() > capacity) {
        return Error{"", "joints", fmt::format("a skeleton has 1 to {}, not {}", capacity, joints.size())};
    }
    Errors errors;
    std::unordered_set<std::string_view> names;
    for (std::size_t i = 0; i < joints.size(); ++i) {
        Joint& joint = joints[i];
        const auto fail = [&](const char* cause) {
            errors.push_back({"", fmt::format("joint \"{}\"", joint.name), cause});
        };
        if (!names.insert(joint.name).second) fail("another joint has this name");
        if (joint.parent < Joint::no_parent || joint.parent >= static_cast<int>(i)) {
            fail("its parent is not an earlier joint");
        }
        if (!is_finite(joint.rest.position) || !is_finite(joint.rest.rotation) ||
            !is_finite(joint.rest.scale)) {
            fail("its rest transform is not finite");
        }
        joint.rest.rotation = made_unit(joint.rest.rotation);
    }
    if (!errors.empty()) return errors;
    Skeleton skeleton;
    skeleton.schedule_ = schedule_joints(joints);
    skeleton.joints_ = std::move(joints);
    return skeleton;
}

std::optional<std::size_t> Skeleton::find(std::string_view name) const {
    for (std::size_t i = 0; i < joints_.size(); ++i) {
        if (joints_[i].name == name) return i;
    }
    return std::nullopt;
}

void local_to_model(const Skeleton& skeleton, std::span<const JointTransform> local,
                    std::span<JointTransform> model) {
    assert(local.size() >= skeleton.size() && model.size() >= skeleton.size());
    compose_hierarchy(skeleton.schedule_, local.data(), model.data());
}

}  // namespace lope
