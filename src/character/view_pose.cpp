#include "character/view_pose.hpp"

#include <lope/pose/blend.hpp>

#include "character/footing.hpp"
#include "character/view_world.hpp"

#include <algorithm>
#include <cmath>

namespace lope {

ViewPose::ViewPose(Character character, std::optional<FootRig> foot_rig)
    : character_(std::move(character)),
      machine_(character_.description().animation ? &*character_.description().animation : nullptr),
      foot_rig_(std::move(foot_rig)) {
    if (const std::optional<Model>& model = character_.description().model) {
        from_.joints = to_.joints = shown_.joints = correction_ = model->reference_pose;
    }
    if (!machine_) return;
    inertia_ = StateBlock(machine_->inertia_layout());
    scratch_.resize(machine_->scratch_size());
}

void ViewPose::reset() {
    if (machine_ != nullptr && sampled_at_) machine_->inertia_layout().construct(inertia_);
    sampled_at_.reset();
    correction_weight_ = 0;
    feet_ = {};
}

void ViewPose::sample(const Moment& moment, std::span<JointTransform> local) {
    machine_->pose(moment, local, scratch_);
    if (correction_weight_ > 0) add_difference(local, correction_, correction_weight_, local);
}

void ViewPose::begin_correction(const Moment& shown) {
    if (machine_ != nullptr && sampled_at_) sample(shown, shown_.joints);
}

void ViewPose::end_correction(const Moment& corrected) {
    if (machine_ == nullptr || !sampled_at_) return;
    machine_->pose(corrected, correction_, scratch_);
    difference(shown_.joints, correction_, correction_);
    correction_weight_ = 1;
}

void ViewPose::fade(float share) {
    correction_weight_ *= share;
    if (correction_weight_ < 1e-3F) correction_weight_ = 0;
}

void ViewPose::mix(double time, Sample& out) const {
    const double age = time - sampled_at_.value_or(time);
    const float weight = interval_ == 1 ? 1.0F : static_cast<float>(std::clamp(age / interval_, 0.0, 1.0));
    if (weight == 1) {
        std::ranges::copy(to_.joints, out.joints.begin());
    } else {
        blend(from_.joints, to_.joints, weight, out.joints);
    }
    for (std::size_t side = 0; side < 2; ++side) {
        const std::optional<float> to = to_.contact[side];
        const float from = from_.contact[side].value_or(0.0F);
        out.contact[side] = to ? std::optional(from + (*to - from) * weight) : std::nullopt;
    }
}

std::span<JointTransform> ViewPose::animate(const Moment& moment, double time, std::uint32_t interval,
                                            const TickScene& scene) {
    if (interval == 0) {
        reset();
        return {};
    }
    const auto turn_of = [&](double when) { return std::floor((when + scene.character) / interval); };
    const bool first = !sampled_at_;
    const double last = sampled_at_.value_or(time);
    if (machine_ != nullptr && (first || interval == 1 || turn_of(time) != turn_of(last))) {
        if (interval > 1) mix(time, from_);
        sample(moment, to_.joints);
        machine_->inertialise(inertia_, moment, static_cast<float>(time - last) * scene.dt, to_.joints);
        if (foot_rig_) to_.contact = foot_contacts(*foot_rig_, character_, moment);
        if (first) from_ = to_;
        sampled_at_ = time;
        interval_ = interval;
    }
    mix(time, shown_);
    return shown_.joints;
}

void ViewPose::place_feet(ConstState state, const TickScene& scene, const Transform& place, float fraction,
                          float seconds) {
    if (!foot_rig_) return;
    const RetimedWorld world(scene.world, scene.tick, fraction);
    place_feet_on(world, *foot_rig_, character_, state, scene,
                  {.place = place, .dt = seconds, .contact = shown_.contact}, feet_, shown_.joints);
}

}  // namespace lope
