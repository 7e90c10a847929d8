#pragma once

#include <lope/core/api.hpp>
#include <lope/ragdoll/rig.hpp>

#include <filesystem>
#include <string>

// docs/ragdoll.md gives the format.
namespace lope {

/// Reads a rig's file, and lists all the faults that show without a skeleton. It has the built-in modules.
LOPE_IO_API Result<RigDescription> load_rig_description(const std::filesystem::path& path);
/// `load_rig_description`, then `Rig::create`.
LOPE_IO_API Result<Rig> load_rig(const std::filesystem::path& path, const Skeleton& skeleton,
                                 std::span<const JointTransform> reference);
/// Writes the file whole or not at all. A description with a fault is refused.
LOPE_IO_API Status save_rig(const std::filesystem::path& path, const RigDescription& description);

/// A JSON Schema of rig files.
LOPE_IO_API std::string rig_schema();

}  // namespace lope
