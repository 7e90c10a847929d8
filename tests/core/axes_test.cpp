#include <lope/core/axes.hpp>

#include "support/test.hpp"

#include <limits>

namespace lope::test {
namespace {

Vector3f unit_along(Axis axis) {
    return Vector3f::Unit(static_cast<int>(axis) % 3) * (axis < Axis::minus_x ? 1.0F : -1.0F);
}

std::vector<EngineAxes> all_layouts(float unit) {
    std::vector<EngineAxes> layouts;
    for (int code = 0; code < 6 * 6 * 6; ++code) {
        const EngineAxes axes{static_cast<Axis>(code % 6), static_cast<Axis>(code / 6 % 6),
                              static_cast<Axis>(code / 36), unit};
        if (AxisConverter::create(axes)) layouts.push_back(axes);
    }
    return layouts;
}

/// Right is forward cross up in a right-handed engine.
bool is_right_handed(const EngineAxes& axes) {
    return cross(unit_along(axes.forward), unit_along(axes.up)) == unit_along(axes.right);
}

}  // namespace

TEST_CASE("A left-handed, Z-up engine in centimetres walks and turns as Lope does") {
    const AxisConverter in = must(AxisConverter::create(unreal_axes));
    // 3 m ahead, 2 m to the right and 1 m up.
    CHECK(distance(in.vector({300, 200, 100}), {-2, 1, 3}) < 1e-6F);
    CHECK(distance(in.reversed().vector({-2, 1, 3}), {300, 200, 100}) < 1e-4F);
    CHECK(distance(in.size({300, 200, 100}), {2, 1, 3}) < 1e-6F);
    CHECK(in.scale({3, 2, 1}) == Vector3f(2, 1, 3));
    CHECK(in.length(180) == within(1.8, 1e-6));

    // Its yaw of 90° takes ahead to the right, which for Lope is a yaw of -90°.
    CHECK(in.angle(pi / 2) == -pi / 2);
    const Quaternionf turn = in.rotation(axis_angle({0, 0, 1}, pi / 2));
    CHECK(distance(rotate(turn, {0, 0, 1}), {-1, 0, 0}) < 1e-6F);
}

TEST_CASE("Only a change of hand mirrors") {
    CHECK(must(AxisConverter::create(unreal_axes)).mirrors());
    CHECK(must(AxisConverter::create(unity_axes)).mirrors());
    CHECK_FALSE(must(AxisConverter::create(godot_axes)).mirrors());
    CHECK_FALSE(must(AxisConverter::create(unreal_axes, unity_axes)).mirrors());
    CHECK(AxisConverter().vector({1, 2, 3}) == Vector3f(1, 2, 3));
}

TEST_CASE("Between any two layouts, moving and then converting is converting and then moving") {
    const Vector3f point(0.3F, -1.1F, 2.5F);
    const Vector3f axis = normalized(Vector3f(1, 2, -3));
    const Transform move{{4, 5, -6}, axis_angle(axis, 0.7F)};
    REQUIRE(all_layouts(1).size() == 48);
    for (const EngineAxes& from : all_layouts(0.5F)) {
        for (const EngineAxes& to : all_layouts(2)) {
            const AxisConverter c = must(AxisConverter::create(from, to));
            REQUIRE(c.vector(unit_along(from.right)) == unit_along(to.right) / 4);
            REQUIRE(c.direction(unit_along(from.up)) == unit_along(to.up));
            REQUIRE(c.direction(unit_along(from.forward)) == unit_along(to.forward));
            REQUIRE(c.mirrors() == (is_right_handed(from) != is_right_handed(to)));
            REQUIRE(c.reversed().vector(c.vector(point)) == point);
            REQUIRE(distance(transform_point(c.transform(move), c.vector(point)),
                             c.vector(transform_point(move, point))) < 1e-5F);
            REQUIRE(distance(cross(c.spin(axis), c.vector(point)), c.vector(cross(axis, point))) < 1e-6F);
            REQUIRE(angle_between(axis_angle(c.direction(axis), c.angle(0.7F)), c.rotation(move.rotation)) <
                    1e-3F);
        }
    }
}

TEST_CASE("Axes that are not square, and units that are no length, are refused") {
    CHECK(refusal(AxisConverter::create({Axis::x, Axis::minus_x, Axis::z})) ==
          "from: right, up and forward must be one each of x, y and z");
    const float unit = GENERATE(0.0F, -1.0F, std::numeric_limits<float>::infinity(),
                                std::numeric_limits<float>::quiet_NaN());
    CHECK(refusal(AxisConverter::create({}, {.unit = unit})) == "to.unit: must be finite and above zero");
}

}  // namespace lope::test
