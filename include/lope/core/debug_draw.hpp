#pragma once

#include <lope/core/api.hpp>
#include <lope/core/math.hpp>

#include <cstdint>
#include <string_view>

namespace lope {

/// 0xRRGGBB.
using Colour = std::uint32_t;

/// Where a module shows what it did. Passing one never changes a result. It is called on the thread of the
/// call that it was given to.
class DebugDraw {
public:
    virtual ~DebugDraw() = default;

    /// In world space.
    virtual void line(const Vector3f& from, const Vector3f& to, Colour colour) = 0;
    /// One line of text about a decision. It lasts only for the call.
    virtual void note(std::string_view text) = 0;
};

LOPE_API void draw_arrow(DebugDraw& draw, const Vector3f& from, const Vector3f& vector, Colour colour);
/// `a` and `b` are the centres of the two ends. They are equal for a sphere.
LOPE_API void draw_capsule(DebugDraw& draw, const Vector3f& a, const Vector3f& b, float radius,
                           Colour colour);

}  // namespace lope
