#pragma once

#include <lope/pose/mesh.hpp>

#include <cstdint>

namespace lope::sandbox {

/// Which of a figure's colours a part takes.
enum class Dye : std::uint8_t { top, legs, shell, trim };

/// Each has about a third of the triangles of the one before.
enum class Detail : std::uint8_t { fine, medium, coarse, crude };

/// A cross-section of a Loft. Its lengths are half sizes, in the loft's `unit`.
struct Section {
    float along = 0;  ///< 0 at the loft's start, and 1 at its end.
    float width = 0;
    float depth = 0;
    float shift = 0;  ///< Of its centre, to the front.
};

/// A smooth, closed shape around a line, in the model space of the reference pose.
struct Loft {
    Vector3f from = Vector3f::Zero();
    Vector3f to = Vector3f::Zero();
    /// Three or more. The surface rounds off the corners that these make.
    std::vector<Section> sections;
    /// The joints that move it, in order along it. Each takes over where it lies.
    std::vector<std::size_t> joints;
    Dye dye = Dye::top;
    float unit = 1;
    Vector3f front = Vector3f::UnitZ();
    /// From 0, for elliptical sections, towards 1, for rectangles.
    float squareness = 0;
    /// It is too small to show in a mesh with less detail than this.
    Detail least = Detail::crude;
};

/// A mesh with a part for each Dye, and a binding for each joint. `reference` is the model-space pose that
/// the lofts are made in.
SkinnedMesh make_skin(std::span<const JointTransform> reference, std::span<const Loft> lofts, Detail detail);

}  // namespace lope::sandbox
