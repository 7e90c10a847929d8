#pragma once

#include <lope/motion/graph.hpp>

#include <filesystem>
#include <string_view>

// docs/motion-graph.md gives the format.
namespace lope {

/// Lists every fault by its JSON path. `registry` holds the types that the file may name.
Result<MotionGraph> load_graph(const std::filesystem::path& path,
                               const Registry& registry = motion_library());

/// The same for text. `name` stands for the file in errors.
Result<MotionGraph> parse_graph(std::string_view text, std::string_view name,
                                const Registry& registry = motion_library());

}  // namespace lope
