#include "properties/properties.hpp"

#include <fmt/format.h>

#include <cmath>

namespace lope::test {

std::string judge_fields(const StateLayout& layout, ConstState state) {
    for (const StateLayout::Section& section : layout.sections()) {
        for (std::size_t i = 0; i < section.count; ++i) {
            const Errors errors =
                check_fields(*section.table, &state[section.offset + i * section.table->size]);
            if (!errors.empty()) return section.name + ": " + to_string(errors);
        }
    }
    return {};
}

std::string judge_pose(std::span<const JointTransform> pose) {
    for (std::size_t i = 0; i < pose.size(); ++i) {
        const JointTransform& joint = pose[i];
        if (!is_finite(joint.position) || !is_finite(joint.scale) || !is_finite(joint.rotation))
            return fmt::format("joint {} is not finite", i);
        if (std::abs(dot(joint.rotation, joint.rotation) - 1) > 0.01F)
            return fmt::format("joint {} has no unit quaternion", i);
    }
    return {};
}

std::string judge_events(std::span<const Event> events) {
    for (const Event& event : events) {
        if (!std::isfinite(event.value) || !is_finite(event.point) || !is_finite(event.vector))
            return fmt::format("an event of type {:#x} is not finite", event.type.hash);
    }
    return {};
}

}  // namespace lope::test
