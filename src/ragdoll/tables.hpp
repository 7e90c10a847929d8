#pragma once

#include <lope/ragdoll/rig.hpp>

#include "ragdoll/limits.hpp"

namespace lope {

/// What a tick needs of one body, worked out once.
struct BodyTables {
    /// From the space of the parent body's skeleton joint to the body's `parent_frame`.
    Quaternionf into_parent_frame = Quaternionf::Identity();
    /// The body's `frame` in the space of its skeleton joint.
    Quaternionf frame_in_joint = Quaternionf::Identity();
    Transform from_frame;  ///< The inverse of `frame`.
    /// The skeleton's joints between the parent's and its own, from the top down. For the root, all above it.
    std::vector<std::uint16_t> between;
    LimitSines sines;
    BodySet ignored = 0;
    Key name;
};

struct RigTables {
    static constexpr std::uint8_t no_body = 255;

    struct Part {
        Key name;
        BodySet bodies = 0;
    };

    std::vector<BodyTables> bodies;
    std::vector<Part> parts;
    /// For each of the skeleton's joints, the body of its nearest ancestor to have one, or `no_body`.
    std::vector<std::uint8_t> carriers;
    std::vector<std::uint32_t> module_offsets;
    bool compensates_gravity = false;

    static const RigTables& of(const Rig& rig) { return *rig.tables_; }
};

}  // namespace lope
