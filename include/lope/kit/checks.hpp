#pragma once

#include <lope/core/api.hpp>
#include <lope/kit/stage.hpp>

#include <functional>

/// Tests of the two interfaces, for a host to run on its own adapters. They need no test framework:
///
///     const lope::Errors faults = lope::check_collision([] { return std::make_unique<MyStage>(); });
///     if (!faults.empty()) std::puts(lope::to_string(faults).c_str());
///
/// Each fault has the check's name as its place, and says what was found and what was expected.
namespace lope {

/// Makes a new, empty stage each time.
using StageMaker = std::function<std::unique_ptr<Stage>()>;

/// Of the stage's `CollisionWorld`: each kind of shape, descriptions, regions, movers and revisions; and, if
/// it has dynamics, pushing a body and standing on one.
[[nodiscard]] LOPE_API Errors check_collision(const StageMaker& make_stage);

/// Of the stage's `RagdollBodies`: masses, drives, limits, pins, modes, contacts and grips.
[[nodiscard]] LOPE_API Errors check_ragdoll_bodies(const StageMaker& make_stage);

}  // namespace lope
