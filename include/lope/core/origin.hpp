#pragma once

#include <lope/core/api.hpp>
#include <lope/core/parameters.hpp>
#include <lope/core/state.hpp>

namespace lope {

/// The unit of a field that holds a place in the world, as opposed to a length or a direction. It goes on a
/// state's Vector3f or Transform, or on a setting's ParameterName whose vector is read or written as a point:
///
///     LOPE_FIELD(Memory, home, .unit = lope::world_place)
inline constexpr const char* world_place = "m, in the world";

/// Adds `offset` to each field of a block whose unit is `world_place`. One that is not finite is ignored.
LOPE_API void shift_origin(const StateLayout& layout, State state, const Vector3f& offset);
/// Adds it to each transform among the values of some parameters.
LOPE_API void shift_origin(const Parameters& parameters, State values, const Vector3f& offset);

}  // namespace lope
