#pragma once

#include <lope/pose/skeleton.hpp>

namespace lope {

/// Whether `joint` is `ancestor` or a descendant of it. False for an index that is out of range.
inline bool carries(const Skeleton& skeleton, std::size_t ancestor, std::size_t joint) {
    if (joint >= skeleton.size()) return false;
    while (joint > ancestor) {
        const int parent = skeleton.joints()[joint].parent;
        if (parent == Joint::no_parent) return false;
        joint = static_cast<std::size_t>(parent);
    }
    return joint == ancestor;
}

}  // namespace lope
