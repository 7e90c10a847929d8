#pragma once

#include <lope/motion/graph.hpp>

#include <filesystem>
#include <string>
#include <string_view>

// docs/motion-graph.md gives the format.
namespace lope {

/// Lists every fault by its JSON path. `registry` holds the types that the file may name.
Result<MotionGraph> load_graph(const std::filesystem::path& path,
                               const Registry& registry = motion_library());

/// The same for text. `name` stands for the file in errors.
Result<MotionGraph> parse_graph(std::string_view text, std::string_view name,
                                const Registry& registry = motion_library());

/// The text of a file that loads as the same graph. It leaves out the settings that have their defaults.
std::string to_json(const MotionGraph& graph);
/// Writes that text. A file that is there is replaced whole, or left as it was.
Status save_graph(const std::filesystem::path& path, const MotionGraph& graph);

/// A drawing for Graphviz's `dot`. Sub-graphs are clusters, and muted connections are red.
std::string to_graphviz(const MotionGraph& graph);

/// A JSON Schema of the files that may name these types.
std::string graph_schema(const Registry& registry = motion_library());

}  // namespace lope
