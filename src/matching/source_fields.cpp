#include <lope/matching/source.hpp>

namespace lope {

const FieldTable& TagFilter::fields() {
    static constexpr const char* rules[] = {"allow", "require", "forbid"};
    static constexpr Field list[] = {
        LOPE_FIELD(TagFilter, tag, .help = "One of the database's tags"),
        LOPE_FIELD(TagFilter, parameter, .help = "The switch that chooses the rule; with none, it is on"),
        LOPE_FIELD(TagFilter, on, .help = "The rule for frames with the tag, while the switch is on",
                   .choices = rules),
        LOPE_FIELD(TagFilter, off, .help = "The rule while it is off", .choices = rules),
    };
    static constexpr auto table = make_table<TagFilter>(list);
    return table;
}

const FieldTable& MotionMatching::fields() {
    using S = MotionMatching;
    static constexpr Field list[] = {
        LOPE_FIELD(S, database, .help = "Which of the model's databases; if empty, its only one"),
        LOPE_FIELD(S, tags, .help = "Filters on the frames' tags"),
        LOPE_FIELD(S, interval, .unit = "s", .min = 0, .max = 60, .help = "The time between searches"),
        LOPE_FIELD(S, sharp_change, .min = 0, .max = 1000,
                   .help = "It searches at once when the trajectory's end has moved by this share of its "
                           "distance, or turned by this many radians"),
        LOPE_FIELD(S, continuing, .min = 0, .max = 1000,
                   .help = "The cost by which a frame must beat the one that is playing. Two random "
                           "frames are 2 apart"),
        LOPE_FIELD(S, nearby, .unit = "s", .min = 0, .max = 60,
                   .help = "It does not jump to a frame this near to the one that is playing"),
        LOPE_FIELD(S, min_remaining, .unit = "s", .min = 0, .max = 60,
                   .help = "It does not jump this near to a clip's end, unless nothing else is left"),
        LOPE_FIELD(S, transition, .unit = "s", .min = 0, .max = 10,
                   .help = "The time over which a jump is smoothed away"),
        LOPE_FIELD(S, steer_time, .unit = "s", .min = 0.05F, .max = 10,
                   .help = "How far ahead steering looks. The error in heading is turned out over this "
                           "time"),
        LOPE_FIELD(S, max_steer, .unit = "rad/s", .min = 0, .max = 3600 * degree,
                   .help = "The most turn that steering adds"),
        LOPE_FIELD(S, max_rate_change, .min = 0, .max = 0.9F,
                   .help = "The most that steering changes the play rate, as a share"),
        LOPE_FIELD(S, max_stretch, .min = 0, .max = 1,
                   .help = "The most that steering changes the root's velocity, as a share"),
        LOPE_FIELD(S, max_offset, .unit = "m", .min = 0, .max = 10000,
                   .help = "The furthest that the skeleton strays from the capsule"),
        LOPE_FIELD(S, max_offset_turn, .unit = "rad", .min = 0, .max = pi,
                   .help = "The furthest that the skeleton turns from the capsule"),
        LOPE_FIELD(S, offset_half_life, .unit = "s", .min = 0, .max = 100,
                   .help = "How quickly the skeleton is drawn back to the capsule"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

const FieldTable& MotionMatching::Memory::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(Memory, clip),
        LOPE_FIELD(Memory, time, .unit = "s", .min = 0),
        LOPE_FIELD(Memory, played, .unit = "s"),
        LOPE_FIELD(Memory, rate, .min = 0.05F, .max = 2),
        LOPE_FIELD(Memory, since_search, .unit = "s"),
        LOPE_FIELD(Memory, goal, .unit = "m"),
        LOPE_FIELD(Memory, goal_yaw, .unit = "rad"),
        LOPE_FIELD(Memory, required_tags),
        LOPE_FIELD(Memory, forbidden_tags),
        LOPE_FIELD(Memory, velocity),
        LOPE_FIELD(Memory, inertia),
        LOPE_FIELD(Memory, offset),
        LOPE_FIELD(Memory, asked),
        LOPE_FIELD(Memory, fresh),
    };
    static constexpr auto table = make_table<Memory>(list);
    return table;
}

}  // namespace lope
