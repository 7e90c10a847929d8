#pragma once

#include <lope/core/api.hpp>
#include <lope/pose/skeleton.hpp>

#include <array>
#include <cstdint>
#include <span>

namespace lope {

/// An affine 4 x 4 matrix, a column at a time, as glTF, OpenGL and Eigen keep it. The translation is
/// `values[12]` to `values[14]`.
struct alignas(16) JointMatrix {
    std::array<float, 16> values = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
};

LOPE_API JointMatrix to_matrix(const JointTransform& transform);
LOPE_API Vector3f transform_point(const JointMatrix& matrix, const Vector3f& point);

/// A whole pose in model space. Unlike `local_to_model`, it keeps the shear of a joint that turns under an
/// unevenly scaled one.
LOPE_API void local_to_matrices(const Skeleton& skeleton, std::span<const JointTransform> local,
                                std::span<JointMatrix> model);

/// Fills `out`: entry i is `model[joints[i]]` times `inverse_binds[i]`. With no `joints` it is `model[i]`
/// times that, and `out` may then be `model`.
LOPE_API void skinning_matrices(std::span<const JointMatrix> model,
                                std::span<const JointMatrix> inverse_binds, std::span<JointMatrix> out,
                                std::span<const std::uint16_t> joints = {});

}  // namespace lope
