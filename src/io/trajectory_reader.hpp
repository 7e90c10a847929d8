#pragma once

#include <lope/core/registry.hpp>
#include <lope/trajectory/generator.hpp>

#include "io/json.hpp"
#include "io/json_writer.hpp"

// A character file's "trajectory" section.
namespace lope {

/// Lope's three generators, but for those whose names the registry has taken, beside the registry's own.
Registry with_trajectory_types(Registry registry);
/// Null if there is a fault, which goes to the node.
std::shared_ptr<const TrajectoryGenerator> read_trajectory(const JsonNode& node, const Registry& registry);
/// The keys that every type has.
JsonValue shared_trajectory_schemas();

}  // namespace lope
