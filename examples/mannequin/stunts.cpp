#include "mannequin/stunts.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace lope::examples {
namespace {

/// Towards a level direction, by its length in degrees. +X is left.
Quaternionf tilting(float left, float ahead) {
    return from_rotation_vector(Vector3f(ahead, 0, -left) * degree);
}

Take pose_take(std::string name, const Posture& posture) {
    return {std::move(name), 0, false, {posture}};
}

/// A breaststroke: it pulls and breathes, kicks as the hands shoot forwards, and glides. The surface is at
/// 1.35 m, which is how deep a floating capsule's feet are.
Posture swimming(float phase) {
    const float breath = through(phase, {{0.1F, 0}, {0.52F, 1}, {0.88F, 0}});
    const float tuck = through(phase, {{0.4F, 0}, {0.68F, 1}, {0.98F, 0}});
    Posture posture;
    posture.pelvis = {{0, 1.21F - 0.05F * breath, -0.22F}, leaning(82 - 10 * breath)};
    posture.chest = leaning(76 - 22 * breath);
    posture.head = leaning(42 - 26 * breath);
    for (std::size_t side = 0; side < 2; ++side) {
        const float out = outwards[side];
        const Vector3f trailing(0.08F * out, 1.13F, -1.125F);
        posture.feet[side] = {.ankle = along(phase, {{0.36F, trailing},
                                                     {0.68F, {0.17F * out, 1.18F, -0.68F}},
                                                     {0.83F, {0.36F * out, 1.12F, -0.95F}},
                                                     {1, trailing}}),
                              .pitch = (150 - 35 * tuck) * degree,
                              .knee_yaw = 24 * degree * tuck * out};
        const Vector3f reaching(0.08F * out, 1.28F, 0.76F);
        const float sweep = through(phase, {{0.08F, -8}, {0.3F, 28}, {0.58F, -30}, {0.88F, -8}});
        ArmPosture& arm = posture.arms[side];
        arm.grip = 1;
        arm.pole = {1, -0.3F, -0.3F};
        arm.wrist = {along(phase, {{0.08F, reaching},
                                   {0.32F, {0.47F * out, 1.23F, 0.58F}},
                                   {0.48F, {0.32F * out, 1.08F, 0.4F}},
                                   {0.62F, {0.11F * out, 1.18F, 0.42F}},
                                   {0.88F, reaching}}),
                     compose(yaw_pitch_roll(sweep * degree * out, 0, 1.3F * out), leaning(-85))};
    }
    return posture;
}

/// Upright in the water: the legs pedal, and the hands scull.
Posture treading(float phase) {
    const float angle = 2 * pi * phase;
    Posture posture;
    posture.pelvis = {{0, standing_height - 0.08F + 0.015F * lope::cos(2 * angle), -0.05F}, leaning(10)};
    posture.chest = leaning(12);
    for (std::size_t side = 0; side < 2; ++side) {
        const float out = outwards[side];
        posture.feet[side] = {
            {0.19F * out, 0.25F + 0.11F * lope::cos(angle) * out, -0.08F + 0.14F * lope::sin(angle) * out},
            15 * degree * out,
            45 * degree};
        posture.arms[side] = {(35 + 18 * lope::sin(angle)) * degree, 52 * degree,
                              (50 + 18 * lope::cos(angle)) * degree};
    }
    return posture;
}

/// Up a ladder 0.29 m ahead, whose rungs are at each 0.3 m from where it starts. Each step skips a rung, to
/// keep up with a game's speeds, and each hand moves with the opposite foot.
Take climb_take() {
    constexpr float period = 1.2F;
    constexpr float rise = 1.2F;
    constexpr float reach = 0.29F;
    constexpr float rung_radius = 0.02F;
    Take take = record_loop("climb", period, 48, [](float phase) {
        // Of the rung that a foot has, or would have.
        const auto height = [&](std::size_t side) {
            const float since = std::fmod(phase + (side == 0 ? 0.25F : 0.75F), 1.0F);
            return rise * (0.5F - since + ease(2 * since - 1));
        };
        const float over_left = lope::cos(2 * pi * phase);
        const float right_leads = lope::sin(2 * pi * phase);
        const auto away = [&](std::size_t side) { return std::max(-over_left * outwards[side], 0.0F); };
        Posture posture;
        posture.pelvis = {{0.03F * over_left, standing_height - 0.05F, -0.15F},
                          yaw_pitch_roll(0, 10 * degree, -7 * degree * right_leads)};
        posture.chest = yaw_pitch_roll(0, 12 * degree, 6 * degree * right_leads);
        posture.head = leaning(-18);
        for (std::size_t side = 0; side < 2; ++side) {
            const float out = outwards[side];
            FootPosture& foot = posture.feet[side];
            foot = {.ankle = {0.12F * out, height(side) + rung_radius + ankle_height,
                              reach - ball_length - 0.14F * away(side)},
                    .yaw = 10 * degree * out,
                    .knee_yaw = 0.6F * height(side) * out};
            rise_on_ball(foot, 25 * degree * ease(1 - height(side) / 0.4F));
            ArmPosture& arm = posture.arms[side];
            arm.grip = 1;
            arm.wrist = {{0.21F * out, height(1 - side) + 1.14F, reach - 0.07F - 0.07F * away(1 - side)},
                         compose(yaw_pitch_roll(0, -55 * degree, pi / 2 * out), leaning(-90))};
        }
        return posture;
    });
    take.speed = rise / period;
    take.tracks.root = {{}, {period, {{0, rise, 0}}}};
    return take;
}

/// Feet first on the right hip, with that hand trailing.
Take slide_take() {
    Posture posture;
    posture.pelvis = {{0, 0.24F, -0.12F}, yaw_pitch_roll(-14 * degree, -42 * degree, 0)};
    posture.chest = yaw_pitch_roll(-20 * degree, -24 * degree, 6 * degree);
    posture.feet[0] = {{0.12F, 0.11F, 0.72F}, 6 * degree, -40 * degree};
    posture.feet[1] = {{-0.12F, ankle_height, 0.36F}, -25 * degree};
    posture.arms[0] = {30 * degree, 25 * degree, 50 * degree};
    posture.arms[1] = {-55 * degree, 52 * degree, 20 * degree};
    return {"slide", 0, false, {posture}};
}

/// With its feet on a wall that is 0.3 m away: to the left if `way` is 1, and to the right if -1.
Take wall_run_take(const char* name, const Gait& sprint, float way) {
    Take take = gait_take(name, sprint, 40);
    for (Posture& posture : take.postures) {
        posture.tilt = tilting(-27 * way, 0);
        posture.pelvis.position.x() -= 0.22F * way;
        posture.chest = compose(tilting(9 * way, 0), posture.chest);
        posture.head = tilting(20 * way, 0);
        posture.arms[way > 0 ? 0 : 1].spread += 20 * degree;
    }
    return take;
}

/// Held up from the back, with the legs dangling, and tilted by so many degrees the way that it goes. The
/// further forward it lies, the straighter it is.
Take hover_take(const char* name, float left, float ahead) {
    const float loose = 1 - ease(ahead / 80);
    return record_loop(name, 1.8F, 18, [&](float phase) {
        const float drift = lope::sin(2 * pi * phase);
        Posture posture;
        posture.pelvis.position = {0, standing_height + 0.012F * drift, 0};
        posture.tilt = tilting(left, ahead);
        posture.chest = tilting(-0.2F * left, 3 - 0.2F * ahead);
        posture.head = tilting(-0.7F * left, -0.75F * ahead);
        for (std::size_t side = 0; side < 2; ++side) {
            const float out = outwards[side];
            const float bend = loose * (side == 0 ? 0.13F : 0.04F) + 0.012F * (1 + drift * out);
            posture.feet[side] = {{(0.075F + 0.03F * loose) * out, 0.1F + bend, -0.06F - 0.7F * bend},
                                  6 * degree * out,
                                  (58 + 110 * bend) * degree};
            posture.arms[side] = {(-12 + 6 * loose) * degree, (17 + 12 * loose + 2 * drift) * degree,
                                  (8 + 42 * loose) * degree};
        }
        return posture;
    });
}

/// From a rope in the right hand, with the knees drawn up and the left arm out for balance.
Posture hanging(float phase) {
    const float drift = lope::sin(2 * pi * phase);
    Posture posture;
    posture.pelvis = {{0, standing_height, 0}, tilting(0, -10)};
    posture.chest = yaw_pitch_roll(8 * degree, -3 * degree, -9 * degree);
    posture.head = leaning(-10);
    posture.feet[0] = {{0.1F, 0.4F + 0.03F * drift, 0.2F}, 6 * degree, 25 * degree};
    posture.feet[1] = {{-0.08F, 0.2F - 0.02F * drift, 0.02F}, -6 * degree, 45 * degree};
    posture.arms[0] = {-12 * degree, (48 + 4 * drift) * degree, 35 * degree};
    // Any higher, and a fade from an arm that is swung back would take it the other way round.
    posture.arms[1] = {112 * degree, 0, 55 * degree};
    return posture;
}

/// With `tuck` from 0, ready for a turn, to 1, folded for speed. The feet glide, so they are not planted.
Posture skiing(float tuck) {
    Posture posture;
    posture.pelvis = {{0, 0.84F - 0.17F * tuck, -0.1F - 0.1F * tuck}, leaning(22 + 30 * tuck)};
    posture.chest = leaning(28 + 44 * tuck);
    posture.head = leaning(8 + 14 * tuck);
    for (std::size_t side = 0; side < 2; ++side) {
        const float out = outwards[side];
        posture.feet[side].ankle = {0.14F * out, ankle_height, -0.02F + 0.04F * out};
        posture.arms[side] = {(38 + 62 * tuck) * degree, (30 - 12 * tuck) * degree,
                              (60 + 30 * tuck) * degree};
    }
    return posture;
}

/// A low bound: one leg has thrust, and the other reaches the way that it goes, which is a unit vector or
/// none.
Posture dodging(float left, float ahead) {
    Posture posture;
    posture.pelvis = {{0.08F * left, 0.8F, -0.06F + 0.05F * ahead}, tilting(13 * left, 22 + 12 * ahead)};
    posture.chest = tilting(16 * left, 28 + 12 * ahead);
    posture.head = tilting(4 * left, 10);
    const float onwards = std::max(ahead, 0.0F);
    for (std::size_t side = 0; side < 2; ++side) {
        const float out = outwards[side];
        // 1 for the leg that leads, and -1 for the one that trails.
        const float leads = (left + std::abs(ahead)) * out;
        const float trails = std::max(-leads, 0.0F);
        const float stride = 0.2F * std::abs(leads) + 0.2F * trails;
        posture.feet[side] = {{(0.15F + stride * std::abs(left)) * out, 0.13F + 0.17F * onwards,
                               -0.05F + (stride + 0.2F * onwards * trails) * ahead * out},
                              12 * degree * out,
                              (12 + 15 * onwards + 65 * onwards * trails + 25 * ahead * trails) * degree};
        posture.arms[side] = {(35 - 20 * ahead - 50 * onwards * out) * degree,
                              (22 - 14 * left * out) * degree, 70 * degree};
    }
    return posture;
}

}  // namespace

void add_stunts(std::vector<Take>& takes, const Gait& sprint) {
    takes.push_back(record_loop("swim", 1.3F, 40, swimming));
    takes.push_back(record_loop("tread", 1.4F, 30, treading));
    takes.push_back(climb_take());
    takes.push_back(slide_take());
    takes.push_back(wall_run_take("wall_run_left", sprint, 1));
    takes.push_back(wall_run_take("wall_run_right", sprint, -1));

    takes.push_back(hover_take("hover", 0, 0));
    takes.push_back(hover_take("hover_forward", 0, 26));
    takes.push_back(hover_take("hover_back", 0, -16));
    takes.push_back(hover_take("hover_left", 20, 0));
    takes.push_back(hover_take("hover_right", -20, 0));
    takes.push_back(hover_take("fly", 0, 76));
    takes.push_back(record_loop("hang", 1.6F, 16, hanging));

    takes.push_back(pose_take("ski", skiing(0)));
    takes.push_back(pose_take("ski_tuck", skiing(1)));
    takes.push_back(pose_take("dodge", dodging(0, 0)));
    takes.push_back(pose_take("dash", dodging(0, 1)));
    takes.push_back(pose_take("dodge_back", dodging(0, -1)));
    takes.push_back(pose_take("dodge_left", dodging(1, 0)));
    takes.push_back(pose_take("dodge_right", dodging(-1, 0)));
}

}  // namespace lope::examples
