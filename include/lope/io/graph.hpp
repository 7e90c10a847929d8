#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/graph.hpp>

#include <filesystem>
#include <string>
#include <string_view>

// docs/motion-graph.md gives the format.
namespace lope {

/// Lists every fault by its JSON path. `registry` holds the types that the file may name.
LOPE_IO_API Result<MotionGraph> load_graph(const std::filesystem::path& path,
                                           const Registry& registry = motion_library());

/// The same for text. `file` names it in errors.
LOPE_IO_API Result<MotionGraph> parse_graph(std::string_view text, std::string_view file,
                                            const Registry& registry = motion_library());

/// The text of a file that loads as the same graph. It leaves out the settings that have their defaults.
LOPE_IO_API std::string to_json(const MotionGraph& graph);
/// Writes that text. A file that is there is replaced whole, or left as it was.
LOPE_IO_API Status save_graph(const std::filesystem::path& path, const MotionGraph& graph);

/// A drawing for Graphviz's `dot`. Sub-graphs are clusters, and muted connections are red.
LOPE_IO_API std::string to_graphviz(const MotionGraph& graph);

/// A JSON Schema of the files that may name these types.
LOPE_IO_API std::string graph_schema(const Registry& registry = motion_library());

}  // namespace lope
