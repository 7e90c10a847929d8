#pragma once

#include <lope/pose/model.hpp>
#include <lope/ragdoll/rig.hpp>

#include "draw/skin.hpp"

namespace lope::sandbox {

/// Whether a rig has the bodies of `make_humanoid_rig`, by their names.
bool is_humanoid(const Rig* rig);

/// A solid figure for a model that has no mesh. If the rig is not humanoid, or null, it is a rod along each
/// bone. Only the places of the joints count, since a captured skeleton's axes can point anywhere.
SkinnedMesh make_figure(const Model& model, const Rig* rig, Detail detail);

}  // namespace lope::sandbox
