#include "kit/trial.hpp"

#include <fmt/format.h>

namespace lope {

Trial::Trial(const StageMaker& make_stage, std::string name, Errors& faults)
    : stage(make_stage()), name_(std::move(name)), faults_(faults) {
    expect(stage != nullptr, "no stage was made");
}

bool Trial::expect(bool holds, std::string_view otherwise) {
    if (!holds && !std::exchange(failed_, true)) faults_.push_back({"", name_, std::string(otherwise)});
    return holds;
}

bool Trial::expect_near(std::string_view what, float found, float expected, float tolerance) {
    return std::abs(found - expected) <= tolerance ||
           expect(false, fmt::format("{} is {:.4g}, not {:.4g}", what, found, expected));
}

bool Trial::expect_near(std::string_view what, const Vector3f& found, const Vector3f& expected,
                        float tolerance) {
    const auto text = [](const Vector3f& v) {
        return fmt::format("({:.4g}, {:.4g}, {:.4g})", v.x(), v.y(), v.z());
    };
    return length(Vector3f(found - expected)) <= tolerance ||
           expect(false, fmt::format("{} is {}, not {}", what, text(found), text(expected)));
}

bool Trial::expect_pose(std::string_view what, const Transform& found, const Transform& expected) {
    return expect_near(what, found.position, expected.position, 1e-3F) &&
           expect_near(fmt::format("the angle by which {} is off", what),
                       angle_apart(found.rotation, expected.rotation), 0, 1e-3F);
}

bool Trial::add(const Geometry& geometry, const Collider& collider, bool kinematic) {
    const Status added = stage->add(geometry, collider, kinematic);
    return added || expect(false, "the stage refused a collider: " + to_string(added.errors()));
}

Errors run_checks(std::span<const NamedCheck> checks, const StageMaker& make_stage) {
    Errors faults;
    for (const NamedCheck& check : checks) {
        Trial trial(make_stage, check.name, faults);
        if (!trial.failed()) check.run(trial);
    }
    return faults;
}

float angle_apart(const Quaternionf& a, const Quaternionf& b) {
    return length(to_rotation_vector(compose(a, inverse(b))));
}

}  // namespace lope
