#pragma once

#include <lope/pose/skeleton.hpp>

#include "world/mesh.hpp"

namespace lope::sandbox {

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
    /// The surface rounds off the corners that these make.
    std::vector<Section> sections;
    /// The joints that move it, in order along it. Each takes over where it lies.
    std::vector<std::size_t> joints;
    Colour colour = 0;
    float unit = 1;
    Vector3f front = Vector3f::UnitZ();
    /// From 0, for elliptical sections, towards 1, for rectangles.
    float squareness = 0;
};

/// A surface that follows a skeleton.
class Skin {
public:
    /// `reference` is the model-space pose that the lofts are made in.
    Skin(std::span<const JointTransform> reference, std::span<const Loft> lofts);

    /// The surface in a model-space pose, turned by `rotation`. It lasts until the next call.
    const Mesh& pose(std::span<const JointTransform> model, const Quaternionf& rotation);

private:
    struct Binding {
        std::size_t first = 0;
        std::size_t second = 0;
        float blend = 0;  ///< The second joint's share.
    };

    void add(const Loft& loft);
    Binding bind(const Loft& loft, const Vector3f& point) const;

    std::vector<JointTransform> reference_;
    std::vector<Vertex> rest_;
    std::vector<Binding> bindings_;
    Mesh posed_;
};

}  // namespace lope::sandbox
