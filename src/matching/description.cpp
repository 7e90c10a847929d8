#include <lope/matching/description.hpp>

namespace lope {

const FieldTable& JointFeature::fields() {
    static constexpr Field list[] = {
        LOPE_FIELD(JointFeature, joint, .help = "The joint's name"),
        LOPE_FIELD(JointFeature, position, .min = 0, .max = 1000, .help = "The weight of where it is"),
        LOPE_FIELD(JointFeature, velocity, .min = 0, .max = 1000, .help = "The weight of how it moves"),
    };
    static constexpr auto table = make_table<JointFeature>(list);
    return table;
}

const FieldTable& TrajectoryFeature::fields() {
    using T = TrajectoryFeature;
    static constexpr Field list[] = {
        LOPE_FIELD(T, time, .unit = "s", .min = -10, .max = 10, .help = "From now; below zero is the past"),
        LOPE_FIELD(T, position, .min = 0, .max = 1000, .help = "The weight of where the character is then"),
        LOPE_FIELD(T, facing, .min = 0, .max = 1000, .help = "The weight of the way that it faces then"),
    };
    static constexpr auto table = make_table<T>(list);
    return table;
}

const FieldTable& MatchingSettings::fields() {
    using S = MatchingSettings;
    static constexpr Field list[] = {
        LOPE_FIELD(S, frame_rate, .unit = "Hz", .min = 1, .max = 1000, .help = "Frames a second to search"),
        LOPE_FIELD(S, responsiveness, .min = 0, .max = 1,
                   .help = "The trajectory's share of the cost; the pose has the rest"),
        LOPE_FIELD(S, smoothing, .unit = "s", .min = 0, .max = 10,
                   .help = "Over how long the hips' path is averaged to make the root"),
        LOPE_FIELD(S, level, .help = "Whether raw takes are set down on a level floor"),
        LOPE_FIELD(S, contact_height, .min = 0, .max = 1, .help = "In hip heights: a planted foot is lower"),
        LOPE_FIELD(S, contact_speed, .min = 0.001F, .max = 100,
                   .help = "In hip heights a second: a planted foot is slower"),
        LOPE_FIELD(S, tolerance, .min = 0, .max = 1,
                   .help = "In hip heights: how far packing may move a joint"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

}  // namespace lope
