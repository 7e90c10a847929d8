#pragma once

#include <lope/motion/description.hpp>

#include "io/json.hpp"

#include <vector>

namespace lope {

/// `{"walk_speed": 1.4, "run_speed": 4}`
std::vector<MotionValue> read_motion_data(const JsonNode& node);
/// `{"wounded": {"multiply": {"run_speed": 0.5}}}`
std::vector<OverrideSet> read_overrides(const JsonNode& node);

}  // namespace lope
