#pragma once

#include <lope/animation/source.hpp>
#include <lope/core/api.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

/// Motion matching, as a source for a state of a StateMachine. docs/matching.md explains it.
///
///     attach(model, "locomotion", database);
///     registry.add(motion_source_type<MotionMatching>);
///     machine.layer().states = {{.name = "move", .source = MotionMatching{}}};
namespace lope {

enum class TagRule : std::uint8_t { allow, require, forbid };

/// Narrows the search by one of the database's tags.
struct TagFilter {
    /// If empty, the filter is unused.
    std::string tag{};
    /// A switch, or a number that is on unless it is zero. With none, `on` always applies.
    ParameterName parameter{};
    TagRule on = TagRule::require;
    TagRule off = TagRule::forbid;

    LOPE_API static const FieldTable& fields();
};

struct MotionMatching {
    static constexpr std::string_view type_name = "matching";
    static constexpr std::string_view help = "Plays the frames of a database that best fit the trajectory";

    /// The name under which it is attached to the model. If empty, the model's only one.
    std::string database{};
    std::array<TagFilter, 8> tags{};

    /// s between searches. More is cheaper, and slower to mend a poor fit.
    float interval = 0.1F;
    /// It searches at once when the trajectory's end has moved by this share of its distance, or turned by
    /// this many radians, since the last search.
    float sharp_change = 0.4F;
    /// The cost by which another frame must beat the one that is playing. Too little flits between clips.
    float continuing = 0.02F;
    /// s. It does not jump to a frame this near to the one that is playing.
    float nearby = 0.3F;
    /// s. It does not jump to a frame with less than this left to play.
    float min_remaining = 0.25F;
    /// s over which a jump is smoothed away. Too long, and feet float.
    float transition = 0.3F;

    /// s ahead at which steering compares the clip with the trajectory.
    float steer_time = 0.25F;
    /// rad/s. The most turn that steering adds.
    float max_steer = 180 * degree;
    /// The most that it changes the play rate, and then the root's velocity, as shares of the clip's own.
    float max_rate_change = 0.15F;
    float max_stretch = 0.25F;

    /// m and rad. The furthest that the skeleton strays from the capsule.
    float max_offset = 0.15F;
    float max_offset_turn = 90 * degree;
    /// s. How quickly it is drawn back. Less follows the capsule closely, and asks more of the foot locks.
    float offset_half_life = 0.2F;

    LOPE_API static const FieldTable& fields();
    LOPE_API SourceResult create(const Model& model) const;

    /// What each character keeps. Its fields are Lope's own, and may change in any release.
    struct Memory {
        std::uint32_t clip = 0;
        float time = 0;
        /// s of clip that the last tick played, and how many for each second.
        float played = 0;
        float rate = 1;

        /// Of the last search: its age in seconds, the trajectory's end, and the tags.
        float since_search = 0;
        Vector2f goal = Vector2f::Zero();
        float goal_yaw = 0;
        std::uint32_t required_tags = 0;
        std::uint32_t forbidden_tags = 0;

        /// Per second: the root's last velocity, and the part of that which is left over from before a jump.
        RootMotion velocity{};
        RootMotion inertia{};
        /// Where the skeleton is, as the capsule sees it, and the move that the last tick asked for.
        RootMotion offset{};
        RootMotion asked{};
        /// It has been entered, and has yet to search with a trajectory.
        bool fresh = true;

        LOPE_API static const FieldTable& fields();
    };
};

}  // namespace lope
