#pragma once

#include <lope/ragdoll/rig.hpp>

#include <filesystem>
#include <string>

// docs/ragdoll.md gives the format.
namespace lope {

/// Reads a rig's file, and lists all the faults that show without a skeleton. It has the built-in modules.
Result<RigDefinition> load_rig_definition(const std::filesystem::path& path);
/// `load_rig_definition`, then `Rig::create`.
Result<Rig> load_rig(const std::filesystem::path& path, const Skeleton& skeleton,
                     std::span<const JointTransform> reference);
/// Writes the file whole or not at all. A definition with a fault is refused.
Status save_rig(const std::filesystem::path& path, const RigDefinition& definition);

/// A JSON Schema of rig files.
std::string rig_schema();

}  // namespace lope
