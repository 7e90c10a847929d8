#include "mannequin/mannequin.hpp"

#include "mannequin/body.hpp"
#include "mannequin/gait.hpp"

namespace lope::examples {
namespace {

constexpr Gait idle_gait = {
    .period = 5,
    .feet = {.width = 0.12F, .toe_out = 9 * degree, .reach = -0.03F},
    .body = {.extension = 0.997F,
             .bob = 0.001F,
             .sway = 0.014F,
             .hip_twist = 1 * degree,
             .hip_drop = 0.8F * degree,
             .chest_twist = 1.5F * degree,
             .lean = 1 * degree},
    .arms = {.mean = {-2 * degree, 8 * degree, 14 * degree}, .swing = 1 * degree, .elbow = 1.5F * degree},
};

constexpr Gait walk_gait = {
    .speed = 1.4F,
    .period = 1.04F,
    .feet = {.duty = 0.61F,
             .width = 0.065F,
             .reach = 0.355F,
             .strike_pitch = 22 * degree,
             .push_pitch = 58 * degree,
             .flat_at = 0.2F,
             .heel_off_at = 0.52F,
             .retraction = 0.5F,
             .swing = {{{0.2F, -0.35F, 0.245F, 64 * degree},
                        {0.5F, -0.01F, 0.15F, 12 * degree},
                        {0.8F, 0.32F, 0.125F, -17 * degree}}}},
    .body = {.extension = 0.998F,
             .bob = 0.02F,
             .sway = 0.02F,
             .hip_twist = 6 * degree,
             .hip_drop = 3 * degree,
             .chest_twist = 4 * degree,
             .lean = 3 * degree},
    .arms = {.mean = {-3 * degree, 7 * degree, 24 * degree}, .swing = 17 * degree, .elbow = 12 * degree},
};

constexpr Gait run_gait = {
    .speed = 4.5F,
    .period = 0.68F,
    .feet = {.duty = 0.28F,
             .width = 0.045F,
             .toe_out = 4 * degree,
             .reach = 0.30F,
             .strike_pitch = 9 * degree,
             .push_pitch = 55 * degree,
             .flat_at = 0.18F,
             .heel_off_at = 0.35F,
             .retraction = 0.6F,
             .swing = {{{0.24F, -0.60F, 0.52F, 112 * degree},
                        {0.54F, -0.17F, 0.46F, 75 * degree},
                        {0.82F, 0.31F, 0.21F, 2 * degree}}}},
    .body = {.extension = 0.99F,
             .bob = -0.03F,
             .sway = 0.008F,
             .hip_twist = 7 * degree,
             .hip_drop = 4 * degree,
             .chest_twist = 11 * degree,
             .lean = 9 * degree},
    .arms = {.mean = {-8 * degree, 11 * degree, 88 * degree}, .swing = 38 * degree, .elbow = 14 * degree},
};

constexpr float fall_period = 1.6F;

/// The legs hang bent and tread slowly, and the arms circle out wide for balance.
std::vector<Posture> fall_cycle(std::size_t count) {
    std::vector<Posture> cycle(count);
    for (std::size_t i = 0; i < count; ++i) {
        const float angle = 2 * pi * static_cast<float>(i) / static_cast<float>(count);
        Posture& posture = cycle[i];
        posture.pelvis = {{0, standing_height - 0.03F, 0}, yaw_pitch_roll(0, 2 * degree, 0)};
        posture.chest = yaw_pitch_roll(4 * degree * lope::cos(angle), 9 * degree, 0);
        for (std::size_t side = 0; side < 2; ++side) {
            const float out = outwards[side];
            const float lead = lope::cos(angle) * out;
            const float lift = lope::sin(angle) * out;
            posture.feet[side] = {{0.13F * out, 0.27F + 0.04F * (lead - lift), -0.04F + 0.13F * lead},
                                  8 * degree * out,
                                  (32 - 12 * lead) * degree};
            posture.arms[side] = {(14 - 14 * lead) * degree, (52 + 8 * lift) * degree, 40 * degree};
        }
    }
    return cycle;
}

Posture reference_posture() {
    Posture posture;
    posture.pelvis.position.y() = standing_height;
    for (std::size_t side = 0; side < 2; ++side) {
        posture.feet[side].ankle = {hip_position(posture.pelvis, side).x(), ankle_height, 0};
        posture.arms[side] = {0, 10 * degree, 10 * degree};
    }
    return posture;
}

Clip make_loop(const char* name, const Skeleton& skeleton, std::span<const Posture> cycle, float period,
               float speed) {
    RawClip raw{.name = name, .loop = true, .speed = speed};
    for (std::size_t i = 0; i <= cycle.size(); ++i) {
        const float phase = static_cast<float>(i) / static_cast<float>(cycle.size());
        raw.keys.push_back({period * phase, solve_pose(skeleton, cycle[i % cycle.size()])});
    }
    return *Clip::create(raw, skeleton);
}

}  // namespace

Model make_mannequin() {
    // Enough that a planted foot strays by under a millimetre between two keys.
    constexpr std::size_t keys = 120;
    Model model{make_skeleton()};
    model.reference_pose = solve_pose(model.skeleton, reference_posture());
    const auto add_gait = [&](const char* name, const Gait& gait) {
        model.clips.push_back(
            make_loop(name, model.skeleton, gait_cycle(gait, keys), gait.period, gait.speed));
    };
    add_gait("idle", idle_gait);
    add_gait("walk", walk_gait);
    add_gait("run", run_gait);
    model.clips.push_back(make_loop("fall", model.skeleton, fall_cycle(keys), fall_period, 0));
    return model;
}

}  // namespace lope::examples
