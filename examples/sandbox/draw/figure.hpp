#pragma once

#include <lope/pose/model.hpp>
#include <lope/ragdoll/rig.hpp>

#include "draw/skin.hpp"

namespace lope::sandbox {

/// A solid human figure for a model. `humanoid`, from `make_humanoid_rig`, says which joint is which. Only
/// the places of the joints count, since a captured skeleton's axes can point anywhere.
Skin make_human_figure(const Model& model, const Rig& humanoid);

/// A rod along each bone, for a model that is not human.
Skin make_stick_figure(const Model& model);

}  // namespace lope::sandbox
