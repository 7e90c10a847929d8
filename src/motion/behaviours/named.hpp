#pragma once

#include <lope/motion/types.hpp>

#include <initializer_list>

namespace lope {

/// For `prepare`: the faults of a setting "parameter" that must name a parameter of one of these types.
Errors require_parameter(const ParameterName& setting, std::initializer_list<ParameterType> types);

/// Raises an event parameter at the feet, if one is named.
void raise_parameter(MotionTick& tick, const ParameterName& event, float value, const Vector3f& vector);

}  // namespace lope
