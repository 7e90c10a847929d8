#include <lope/animation/description.hpp>

namespace lope {

const FieldTable& ClipPlayback::fields() {
    static constexpr const char* wrap_names[] = {"as_clip", "loop", "clamp"};
    static constexpr Field list[] = {
        LOPE_FIELD(ClipPlayback, clip, .help = "The clip to play; by default, the one named as the state is"),
        LOPE_FIELD(ClipPlayback, wrap, .help = "What happens at the clip's end", .choices = wrap_names),
        LOPE_FIELD(ClipPlayback, rate, .min = 0, .max = 1000, .help = "Seconds of clip for each second"),
        LOPE_FIELD(ClipPlayback, rate_parameter, .help = "A parameter that multiplies the rate"),
        LOPE_FIELD(ClipPlayback, match_speed, .help = "Divide that parameter by the clip's ground speed"),
        LOPE_FIELD(ClipPlayback, min_rate, .min = 0, .max = 1000, .help = "The slowest that it plays"),
        LOPE_FIELD(ClipPlayback, max_rate, .min = 0, .max = 1000, .help = "The fastest that it plays"),
    };
    static constexpr auto table = make_table<ClipPlayback>(list);
    return table;
}

Transition& Transition::when(Comparison condition) {
    conditions.push_back(std::move(condition));
    return *this;
}

Transition& Transition::over(float new_duration) {
    duration = new_duration;
    return *this;
}

Transition& Transition::after(float new_exit_time) {
    exit_time = new_exit_time;
    return *this;
}

Transition& Transition::starting_at(float new_offset) {
    offset = new_offset;
    return *this;
}

Transition& Transition::synced(bool new_sync) {
    sync = new_sync;
    return *this;
}

Transition& Transition::restarting(bool new_to_self) {
    to_self = new_to_self;
    return *this;
}

Transition& StateMachineDescription::transition(std::string from, std::string to) {
    return transitions.emplace_back(Transition{std::move(from), std::move(to)});
}

}  // namespace lope
