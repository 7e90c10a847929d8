#pragma once

#include <lope/kit/checks.hpp>

namespace lope {

/// One check, on a stage of its own. It keeps only its first fault, since the rest tend to follow from that.
class Trial {
public:
    Trial(const StageMaker& make_stage, std::string name, Errors& faults);

    bool failed() const { return failed_; }
    bool expect(bool holds, std::string_view otherwise);
    bool expect_near(std::string_view what, float found, float expected, float tolerance);
    bool expect_near(std::string_view what, const Vector3f& found, const Vector3f& expected, float tolerance);
    /// To a millimetre and a milliradian.
    bool expect_pose(std::string_view what, const Transform& found, const Transform& expected);

    bool add(const Geometry& geometry, const Collider& collider, bool kinematic = false);
    const CollisionWorld& begin_tick() { return stage->begin_tick(++tick, seconds); }

    std::unique_ptr<Stage> stage;
    Tick tick = 0;
    float seconds = 1.0F / 60;

private:
    std::string name_;
    Errors& faults_;
    bool failed_ = false;
};

struct NamedCheck {
    const char* name;
    void (*run)(Trial& trial);
};

Errors run_checks(std::span<const NamedCheck> checks, const StageMaker& make_stage);
/// In radians.
float angle_apart(const Quaternionf& a, const Quaternionf& b);

}  // namespace lope
