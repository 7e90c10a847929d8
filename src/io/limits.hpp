#pragma once

#include <cstddef>

// The limits that several readers share. docs/formats.md states them all.
namespace lope {

inline constexpr std::size_t most_file_bytes = std::size_t{1} << 30U;
/// In a JSON key, or the name of a joint, a node or a clip. A name is copied into each place that uses it.
inline constexpr std::size_t most_name_bytes = 1024;
/// Joints times keys, in one file or one clip. A short file can name many of both, and each pair takes
/// memory.
inline constexpr std::size_t most_joint_keys = std::size_t{1} << 24U;
/// The same, in all of a model's clips or a database's takes, and in all the files that they come from.
inline constexpr std::size_t most_joint_keys_in_all = std::size_t{1} << 27U;
/// Vertices and indices together, in a level or in all of a scenario's.
inline constexpr std::size_t most_level_elements = std::size_t{1} << 26U;

}  // namespace lope
