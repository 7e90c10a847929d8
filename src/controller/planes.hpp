#pragma once

#include <lope/core/math.hpp>

#include <optional>

namespace lope {

/// A few half-spaces. Meeting all at once, rather than one after another, is what lets a corner rest exactly.
class Planes {
public:
    static constexpr std::size_t capacity = 24;

    /// Allows the points with `dot(normal, point) >= offset`. The normal is unit.
    struct Plane {
        Vector3f normal;
        float offset;
    };

    /// There must be room.
    void add(const Vector3f& normal, float offset) { planes_[size_++] = {normal, offset}; }
    std::size_t size() const { return size_; }

    /// How far inside one plane a point is.
    float slack(std::size_t index, const Vector3f& point) const {
        return dot(planes_[index].normal, point) - planes_[index].offset;
    }
    const Vector3f& normal(std::size_t index) const { return planes_[index].normal; }

    /// The allowed point nearest to `target`, if any is allowed.
    std::optional<Vector3f> nearest(const Vector3f& target) const {
        return size_ == 0 ? target : solve(target);
    }

private:
    std::optional<Vector3f> solve(const Vector3f& target) const;
    std::optional<Vector3f> on_plane(std::size_t i, const Vector3f& target) const;
    std::optional<Vector3f> on_line(std::size_t i, std::size_t j, const Vector3f& start) const;

    Plane planes_[capacity];
    std::size_t size_ = 0;
};

}  // namespace lope
