#include <lope/core/math.hpp>

#include "support/test.hpp"

#include <cmath>
#include <limits>
#include <random>

namespace lope::test {
namespace {

/// The worst error over an interval, in units of the last place, against the C library in double.
double worst_error(float (*ours)(float), double (*reference)(double), double low, double high) {
    double worst = 0;
    for (int i = 0; i <= 50000; ++i) {
        const auto x = static_cast<float>(low + (high - low) * i / 50000);
        const double exact = reference(x);
        const float size = std::abs(static_cast<float>(exact));
        worst = std::max(worst, std::abs(ours(x) - exact) / (std::nextafter(size, INFINITY) - size));
    }
    return worst;
}

Vector3f random_vector(std::mt19937& random) {
    std::normal_distribution<float> normal;
    return {normal(random), normal(random), normal(random)};
}

Quaternionf random_rotation(std::mt19937& random) {
    return Quaternionf(Eigen::AngleAxisf(random_vector(random).x() * 2, random_vector(random).normalized()));
}

}  // namespace

TEST_CASE("scalar functions are within one unit in the last place") {
    CHECK(worst_error(lope::sin, std::sin, -1000, 1000) <= 1);
    CHECK(worst_error(lope::cos, std::cos, -7, 7) <= 1);
    CHECK(worst_error(lope::tan, std::tan, -7, 7) <= 1);
    CHECK(worst_error(lope::asin, std::asin, -1, 1) <= 1);
    CHECK(worst_error(lope::acos, std::acos, -1, 1) <= 1);
    CHECK(worst_error(lope::exp, std::exp, -80, 88) <= 1);
    CHECK(worst_error(lope::log, std::log, 1e-3, 3) <= 1);
    CHECK(worst_error(lope::log, std::log, 3, 1e30) <= 1);
    CHECK(worst_error([](float y) { return lope::atan2(y, -0.7F); },
                      [](double y) { return std::atan2(y, double{-0.7F}); }, -9, 9) <= 1);
}

TEST_CASE("scalar functions take the ends of their ranges") {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    CHECK(std::isnan(lope::sin(INFINITY)));
    CHECK(std::isnan(lope::exp(nan)));
    CHECK(std::isnan(lope::log(-1)));
    CHECK(std::abs(lope::sin(1e30F)) <= 1);
    CHECK(lope::atan2(0, 0) == 0);
    CHECK(lope::acos(1.0001F) == 0);
    CHECK(lope::exp(-100) == 0);
    CHECK(wrap_angle(3 * pi / 2) == within(-pi / 2, 1e-6));
    CHECK(wrap_angle(-21 * pi / 2) == within(-pi / 2, 1e-5));
    CHECK(decay(0.1F, 0.3F) == within(0.125, 1e-7));
    CHECK(decay(0, 0.3F) == 0);
    CHECK(normalized(Vector3f(0, 0, 0), Vector3f(1, 0, 0)) == Vector3f(1, 0, 0));
}

TEST_CASE("rotations agree with Eigen's") {
    std::mt19937 random(1);
    for (int i = 0; i < 200; ++i) {
        const Quaternionf a = random_rotation(random);
        const Quaternionf b = random_rotation(random);
        const Vector3f v = random_vector(random);
        const Vector3f to = random_vector(random).normalized();
        CHECK(distance(rotate(a, v), a * v) < 1e-5);
        CHECK(angle_between(compose(a, b), a * b) < 1e-5);
        CHECK(angle_between(slerp(a, b, 0.3F), a.slerp(0.3F, b)) < 1e-4);
        CHECK(angle_between(from_rotation_vector(to_rotation_vector(a)), a) < 1e-5);
        CHECK(distance(rotation_between(v.normalized(), to) * v.normalized(), to) < 1e-5);
        CHECK(distance(rotation_between(to, -to) * to, -to) < 1e-5);
        const Transform place{v, a};
        CHECK(distance(transform_point(compose(inverse(place), place), to), to) < 1e-5);
    }
}

}  // namespace lope::test
