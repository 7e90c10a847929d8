#pragma once

#include <lope/core/api.hpp>
#include <lope/core/axes.hpp>
#include <lope/pose/clip.hpp>
#include <lope/pose/skeleton.hpp>

#include <span>

/// Takes skeletons, poses and clips between an engine's space and Lope's, in place. None allocates.
namespace lope {

/// A local pose, or one in model space.
LOPE_API void convert(const AxisConverter& converter, std::span<JointTransform> pose);
/// Their rest pose, before `Skeleton::create`.
LOPE_API void convert(const AxisConverter& converter, std::span<Joint> joints);
/// Its keys, its speed and its root motion, whose yaw is about up.
LOPE_API void convert(const AxisConverter& converter, RawClip& clip);

}  // namespace lope
