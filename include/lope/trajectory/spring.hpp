#pragma once

#include <lope/trajectory/generator.hpp>

#include <memory>

namespace lope {

struct SpringSettings {
    /// s in which the velocity closes half its gap to the wished one. Zero is at once.
    float move_half_life = 0.1F;
    /// s. The same for the facing.
    float turn_half_life = 0.1F;

    static const FieldTable& fields();
};

/// A generator whose velocity and facing ease towards the wished ones. It knows nothing of walls.
Result<std::shared_ptr<const TrajectoryGenerator>> make_spring_generator(const SpringSettings& settings = {},
                                                                         TrajectorySampling sampling = {});

}  // namespace lope
