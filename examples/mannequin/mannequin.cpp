#include "mannequin/mannequin.hpp"

#include "mannequin/actions.hpp"
#include "mannequin/gait.hpp"
#include "mannequin/get_up.hpp"
#include "mannequin/manoeuvre.hpp"
#include "mannequin/stunts.hpp"

#include <cmath>
#include <utility>

namespace lope::examples {
namespace {

Gait idle_gait() {
    return {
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
}

Gait walk_gait() {
    return {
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
}

Gait run_gait() {
    return {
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
}

Gait jog_gait() {
    Gait gait = shortened(run_gait(), 2.2F, 0.7F);
    gait.feet.duty = 0.37F;
    gait.feet.reach = 0.21F;
    gait.feet.push_pitch = 46 * degree;
    gait.feet.heel_off_at = 0.45F;
    gait.feet.swing = {
        {{0.24F, -0.36F, 0.29F, 70 * degree}, {0.54F, -0.09F, 0.25F, 42 * degree}, {0.82F, 0.21F, 0.15F, 0}}};
    gait.body.bob = -0.025F;
    gait.body.lean = 5 * degree;
    return gait;
}

Gait sprint_gait() {
    Gait gait = run_gait();
    gait.speed = 7;
    gait.period = 0.56F;
    gait.feet.duty = 0.22F;
    gait.feet.strike_pitch = 4 * degree;
    gait.feet.swing = {{{0.22F, -0.66F, 0.58F, 122 * degree},
                        {0.52F, -0.13F, 0.62F, 88 * degree},
                        {0.8F, 0.42F, 0.34F, 6 * degree}}};
    gait.body.bob = -0.022F;
    gait.body.lean = 14 * degree;
    gait.arms = {.mean = {0, 13 * degree, 86 * degree}, .swing = 58 * degree, .elbow = 20 * degree};
    return gait;
}

Gait crouched(Gait gait, float height) {
    gait.feet.width += 0.04F;
    gait.feet.toe_out = 14 * degree;
    gait.body.ceiling = height;
    gait.body.setback = 0.17F;
    gait.body.lean = 32 * degree;
    gait.body.hunch = 16 * degree;
    gait.body.bob /= 2;
    gait.arms.mean = {52 * degree, 16 * degree, 62 * degree};
    gait.arms.swing /= 2;
    return gait;
}

/// To each side and a little backwards. The legs cross to go sideways and uncross to go backwards, so a blend
/// of those would put one through the other. Between them goes this, in which the feet never pass.
void add_side_steps(std::vector<Take>& takes, const std::string& name, Gait gait, float period) {
    gait.period = period;
    gait.gap = 0.3F;
    gait.feet.duty = std::min(gait.feet.duty, gait.speed > 1 ? 0.52F : 0.6F);
    gait.body.extension = 0.98F;
    for (const float way : {1.0F, -1.0F}) {
        gait.heading = 112.5F * degree * way;
        takes.push_back(gait_take(name + (way > 0 ? "_left" : "_right"), gait, 40));
    }
}

/// A gait in ten directions. Sideways and backwards, it is `across`.
void add_directions(std::vector<Take>& takes, const std::string& name, const Gait& ahead, const Gait& across,
                    float side_step_period) {
    constexpr std::pair<const char*, float> directions[] = {
        {"_forward_left", 45}, {"_left", 90},   {"_back_left", 135},    {"_back", 180},
        {"_back_right", -135}, {"_right", -90}, {"_forward_right", -45}};
    // Enough that a planted foot strays by under a millimetre between two keys; and the rest, by about two.
    takes.push_back(gait_take(name, ahead, 120));
    for (const auto& [suffix, degrees] : directions) {
        Gait gait = std::abs(degrees) < 90 ? ahead : across;
        gait.heading = degrees * degree;
        // The feet are askew to their path, so they need more room to pass.
        if (degrees != 180) gait.feet.width += std::abs(degrees) < 90 ? 0.015F : 0.03F;
        takes.push_back(gait_take(name + suffix, gait, 60));
    }
    add_side_steps(takes, name + "_side", across, side_step_period);
}

void add_crouches(std::vector<Take>& takes) {
    takes.push_back(gait_take("crouch", crouched(idle_gait(), 0.56F), 20));
    takes.push_back(gait_take("crouch_step", crouched(shortened(walk_gait(), 0, 0.9F), 0.6F), 40));
    add_side_steps(takes, "crouch_sidle", crouched(shortened(walk_gait(), 0.4F, 0.9F), 0.6F), 0.85F);
    const Gait sneak = crouched(shortened(walk_gait(), 1, 0.9F), 0.62F);
    add_directions(takes, "crouch_walk", sneak, sneak, 0.66F);
    Gait scurry = crouched(shortened(walk_gait(), 2, 0.64F), 0.64F);
    scurry.feet.duty = 0.5F;
    scurry.feet.reach = 0.27F;
    add_directions(takes, "crouch_run", scurry, scurry, 0.46F);
}

std::vector<Take> make_takes() {
    std::vector<Take> takes;
    takes.push_back(gait_take("idle", idle_gait(), 40));
    takes.push_back(gait_take("step", shortened(walk_gait(), 0, 0.9F), 40));
    add_directions(takes, "walk", walk_gait(), shortened(walk_gait(), 1.4F, 0.9F), 0.6F);
    Gait across = shortened(run_gait(), 3.5F, 0.6F);
    across.body.lean = 5 * degree;
    add_directions(takes, "run", run_gait(), across, 0.44F);
    add_directions(takes, "jog", jog_gait(), shortened(jog_gait(), 2.2F, 0.64F), 0.5F);
    takes.push_back(gait_take("sprint", sprint_gait(), 90));
    add_side_steps(takes, "sidle", shortened(walk_gait(), 0.5F, 0.9F), 0.85F);
    add_crouches(takes);
    add_actions(takes);
    add_stunts(takes, sprint_gait());
    add_get_ups(takes);
    add_manoeuvres(takes, walk_gait(), run_gait());
    return takes;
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

Model generate_mannequin() {
    Model model{make_skeleton()};
    model.reference_pose = solve_pose(model.skeleton, reference_posture());
    for (const Take& take : make_takes()) model.clips.push_back(make_clip(take, model.skeleton));
    return model;
}

}  // namespace

Model make_mannequin() {
    // Copies share their clips' keys.
    static const Model model = generate_mannequin();
    return model;
}

}  // namespace lope::examples
