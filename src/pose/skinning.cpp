#include <lope/pose/skinning.hpp>

#include <cassert>

namespace lope {
namespace {

JointMatrix product(const JointMatrix& outer, const JointMatrix& inner) {
    const auto& a = outer.values;
    const auto& b = inner.values;
    JointMatrix result;
    for (std::size_t column = 0; column < 16; column += 4) {
        for (std::size_t row = 0; row < 4; ++row) {
            result.values[column + row] = a[row] * b[column] + a[4 + row] * b[column + 1] +
                                          a[8 + row] * b[column + 2] + a[12 + row] * b[column + 3];
        }
    }
    return result;
}

}  // namespace

JointMatrix to_matrix(const JointTransform& transform) {
    const float x = transform.rotation.x();
    const float y = transform.rotation.y();
    const float z = transform.rotation.z();
    const float w = transform.rotation.w();
    const Vector3f& s = transform.scale;
    const Vector3f& p = transform.position;
    // clang-format off
    return {{(1 - 2 * (y * y + z * z)) * s.x(), 2 * (x * y + z * w) * s.x(), 2 * (x * z - y * w) * s.x(), 0,
             2 * (x * y - z * w) * s.y(), (1 - 2 * (x * x + z * z)) * s.y(), 2 * (y * z + x * w) * s.y(), 0,
             2 * (x * z + y * w) * s.z(), 2 * (y * z - x * w) * s.z(), (1 - 2 * (x * x + y * y)) * s.z(), 0,
             p.x(), p.y(), p.z(), 1}};
    // clang-format on
}

Vector3f transform_point(const JointMatrix& matrix, const Vector3f& point) {
    const auto& m = matrix.values;
    const auto row = [&](std::size_t i) {
        return m[i] * point.x() + m[4 + i] * point.y() + m[8 + i] * point.z() + m[12 + i];
    };
    return {row(0), row(1), row(2)};
}

void local_to_matrices(const Skeleton& skeleton, std::span<const JointTransform> local,
                       std::span<JointMatrix> model) {
    assert(local.size() >= skeleton.size() && model.size() >= skeleton.size());
    for (std::size_t i = 0; i < skeleton.size(); ++i) {
        const int parent = skeleton.joints()[i].parent;
        const JointMatrix own = to_matrix(local[i]);
        model[i] = parent == Joint::no_parent ? own : product(model[static_cast<std::size_t>(parent)], own);
    }
}

void skinning_matrices(std::span<const JointMatrix> model, std::span<const JointMatrix> inverse_binds,
                       std::span<JointMatrix> out, std::span<const std::uint16_t> joints) {
    assert(inverse_binds.size() >= out.size() && (joints.empty() || joints.size() >= out.size()));
    for (std::size_t i = 0; i < out.size(); ++i) {
        const std::size_t joint = joints.empty() ? i : joints[i];
        assert(joint < model.size());
        out[i] = product(model[joint], inverse_binds[i]);
    }
}

}  // namespace lope
