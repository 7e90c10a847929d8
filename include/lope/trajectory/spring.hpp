#pragma once

#include <lope/core/api.hpp>
#include <lope/trajectory/generator.hpp>

namespace lope {

struct SpringSettings {
    /// s in which the velocity closes half its gap to the wished one. Zero is at once.
    float move_half_life = 0.1F;
    /// s. The same for the facing. With a profile, the stick's band gives both.
    float turn_half_life = 0.1F;
    TrajectoryFacing face = TrajectoryFacing::wish;

    LOPE_API static const FieldTable& fields();
};

/// A generator whose velocity and facing ease towards the wished ones. It knows nothing of walls.
LOPE_API GeneratorResult make_spring_generator(const SpringSettings& settings = {},
                                               TrajectorySampling sampling = {}, InputProfile profile = {});

}  // namespace lope
