#pragma once

#include <lope/motion/types.hpp>

namespace lope {

/// Each setting names the parameter that takes a value, or is empty.
struct FeedBehaviour {
    static constexpr std::string_view type_name = "feed";
    static constexpr std::string_view help = "Sets parameters from what the controller did in the last tick";

    /// A float: m/s, level, and relative to the ground that it stands on.
    ParameterName speed;
    /// A float: m/s upwards, likewise.
    ParameterName vertical_speed;
    /// A switch. It is on before the first move too, so that no one starts with a falling animation.
    ParameterName grounded;

    static const FieldTable& fields();
    Errors prepare(const Parameters& parameters) const;
    void update(MotionTick& tick) const;
};

}  // namespace lope
