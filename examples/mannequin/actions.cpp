#include "mannequin/actions.hpp"

#include <algorithm>
#include <cmath>

// Each motion takes the fraction of it that has passed.
namespace lope::examples {
namespace {

/// The legs hang bent and tread slowly, and the arms circle out wide for balance.
Posture falling(float phase) {
    const float angle = 2 * pi * phase;
    Posture posture;
    posture.pelvis = {{0, standing_height - 0.03F, 0}, leaning(2)};
    posture.chest = yaw_pitch_roll(4 * degree * lope::cos(angle), 9 * degree, 0);
    posture.head = leaning(6);
    for (std::size_t side = 0; side < 2; ++side) {
        const float out = outwards[side];
        const float lead = lope::cos(angle) * out;
        const float lift = lope::sin(angle) * out;
        posture.feet[side] = {{0.13F * out, 0.27F + 0.04F * (lead - lift), -0.04F + 0.13F * lead},
                              8 * degree * out,
                              (32 - 12 * lead) * degree};
        posture.arms[side] = {(14 - 14 * lead) * degree, (52 + 8 * lift) * degree, 40 * degree};
    }
    return posture;
}

/// From the moment that it leaves the ground: the right leg thrusts, and the left knee drives up.
Posture jumping(float t) {
    Posture posture;
    posture.pelvis = {{0, through(t, {{0, 0.95F}, {0.25F, 1}, {1, 0.97F}}), 0},
                      leaning(through(t, {{0, 10}, {0.4F, 0}, {1, 3}}))};
    posture.chest = leaning(through(t, {{0, 16}, {0.4F, 0}, {1, 9}}));
    posture.feet[0] = {{0.11F, through(t, {{0, 0.16F}, {0.55F, 0.5F}, {1, 0.4F}}),
                        through(t, {{0, 0}, {0.55F, 0.17F}, {1, 0.14F}})},
                       8 * degree,
                       25 * degree};
    posture.feet[1] = {{-0.11F, through(t, {{0, 0.14F}, {0.25F, 0.12F}, {1, 0.33F}}),
                        through(t, {{0, -0.06F}, {0.6F, -0.26F}, {1, -0.22F}})},
                       -8 * degree,
                       through(t, {{0, 20}, {0.3F, 58}, {1, 55}}) * degree};
    const float spread = through(t, {{0, 12}, {1, 38}}) * degree;
    posture.arms[0] = {through(t, {{0, -10}, {0.5F, -28}, {1, -12}}) * degree, spread, 50 * degree};
    posture.arms[1] = {through(t, {{0, 10}, {0.45F, 62}, {1, 40}}) * degree, spread, 70 * degree};
    return posture;
}

/// The knees and hips take the blow, with the feet where the idle wants them.
Posture landing(float t) {
    const float sink = through(t, {{0, 0.45F}, {0.25F, 1}, {1, 0}});
    Posture posture = standing_posture();
    posture.pelvis.position += sink * Vector3f(0, -0.22F, -0.11F);
    posture.pelvis.rotation = leaning(22 * sink);
    posture.chest = leaning(32 * sink);
    posture.head = leaning(12 * sink);
    for (ArmPosture& arm : posture.arms) {
        arm = {arm.swing + 42 * degree * sink, arm.spread + 16 * degree * sink,
               arm.elbow + 40 * degree * sink};
    }
    return posture;
}

/// A quarter turn in two steps, to the left if `way` is 1 and to the right if -1.
Take turn_take(const char* name, float way) {
    constexpr float period = 0.6F;
    constexpr float duty = 0.6F;
    const float angle = way * pi / 2;
    Take take = record_loop(name, period, 40, [&](float phase) {
        Posture posture = standing_posture();
        posture.pelvis.position = {0.012F * lope::cos(2 * pi * phase), standing_height - 0.02F, 0};
        posture.chest = yaw_pitch_roll(6 * degree * way, 2 * degree, 0);
        for (std::size_t side = 0; side < 2; ++side) {
            // The ground turns back under a planted foot, and the swing makes that up.
            const float since = std::fmod(phase + duty / 2 + (side == 0 ? 0 : 0.5F), 1.0F);
            const float swing = std::max(since - duty, 0.0F) / (1 - duty);
            const float yaw = angle * (duty / 2 - since + ease(swing));
            const float lift = lope::sin(pi * swing);
            FootPosture& foot = posture.feet[side];
            foot.ankle = rotate(yaw_pitch_roll(yaw, 0, 0), foot.ankle) + Vector3f(0, 0.035F * lift, 0);
            foot.yaw += yaw + 5 * degree * outwards[side];
            foot.planted = swing <= 0;
            rise_on_ball(foot, 12 * degree * lift * lift);
        }
        return posture;
    });
    take.tracks.root = {{}, {period, {.yaw = angle}}};
    return take;
}

/// Where the mantle has taken the capsule: up a ledge 1.2 m high, whose edge is 0.4 m ahead, and then over.
/// It barely rises until the feet do, so that warping to a lower ledge does not put them under the floor.
Vector3f mantle_root(float t) {
    return {0, through(t, {{0, 0}, {0.14F, 0.01F}, {0.56F, 1.2F}}), through(t, {{0.52F, 0}, {0.94F, 0.8F}})};
}

/// It plants both hands, presses up, brings the left foot onto the ledge and stands on it. Places are from
/// where it starts, until the root is taken off.
Posture mantling(float t) {
    const Vector3f root = mantle_root(t);
    const float lean = through(t, {{0, 0}, {0.12F, 14}, {0.34F, 26}, {0.54F, 62}, {0.68F, 54}, {1, 0}});
    Posture posture = standing_posture();
    posture.pelvis = {
        Vector3f(
            0,
            through(
                t, {{0, 0.995F}, {0.11F, 0.9F}, {0.34F, 1.33F}, {0.54F, 1.57F}, {0.68F, 1.72F}, {1, 2.195F}}),
            through(t,
                    {{0, 0}, {0.12F, 0.02F}, {0.34F, 0.16F}, {0.54F, 0.2F}, {0.68F, 0.43F}, {0.96F, 0.8F}})) -
            root,
        leaning(lean)};
    posture.chest = leaning(1.2F * lean);
    posture.head = leaning(0.45F * lean);

    FootPosture& left = posture.feet[0];
    left.ankle = {through(t, {{0.3F, 0.12F}, {0.54F, 0.3F}, {0.7F, 0.12F}}),
                  through(t, {{0.16F, 0.08F}, {0.36F, 0.66F}, {0.54F, 1.34F}, {0.62F, 1.38F}, {0.7F, 1.28F}}),
                  through(t, {{0.16F, -0.03F}, {0.36F, 0}, {0.52F, 0.24F}, {0.7F, 0.77F}})};
    left.pitch = through(t, {{0.18F, 0}, {0.34F, 45}, {0.56F, 15}, {0.68F, 0}}) * degree;
    // The knee swings out, round the edge.
    left.yaw = through(t, {{0.2F, 9}, {0.4F, 60}, {0.52F, 45}, {0.68F, 9}}) * degree;
    left.planted = t <= 0.08F || t >= 0.7F;
    FootPosture& right = posture.feet[1];
    right.ankle = {
        -0.12F, through(t, {{0.16F, 0.08F}, {0.36F, 0.56F}, {0.6F, 0.86F}, {0.79F, 1.46F}, {0.95F, 1.28F}}),
        through(t, {{0.16F, -0.03F}, {0.4F, 0.08F}, {0.6F, -0.05F}, {0.76F, 0.16F}, {0.95F, 0.77F}})};
    right.pitch = through(t, {{0.18F, 0}, {0.34F, 45}, {0.74F, 65}, {0.93F, 0}}) * degree;
    right.planted = t <= 0.08F || t >= 0.95F;

    for (std::size_t side = 0; side < 2; ++side) {
        const float out = outwards[side];
        posture.feet[side].ankle -= root;
        ArmPosture& arm = posture.arms[side];
        const float raised = through(t, {{0, 0}, {0.1F, 1}, {0.72F, 1}, {1, 0}});
        arm.swing += 40 * degree * raised;
        arm.elbow += 50 * degree * raised;
        arm.grip = through(t, {{0, 0}, {0.13F, 1}, {0.55F, 1}, {0.74F, 0}});
        // Palms down, and fingers ahead.
        arm.wrist = {Vector3f(0.25F * out, 1.23F, 0.45F) - root,
                     compose(yaw_pitch_roll(0, 0, pi / 2 * out), leaning(-90))};
    }
    return posture;
}

Take mantle_take() {
    constexpr float duration = 1;
    constexpr std::size_t count = 50;
    Take take = record_once("mantle", duration, count, mantling);
    for (std::size_t key = 0; key <= count; ++key) {
        const float t = static_cast<float>(key) / count;
        take.tracks.root.push_back({duration * t, {mantle_root(t)}});
    }
    take.tracks.curves = {
        {"grip", {{0, 0}, {0.13F * duration, 1}, {0.55F * duration, 1}, {0.7F * duration, 0}}}};
    take.tracks.events = {{"warp_up", 0, 0.56F * duration},
                          {"warp_over", 0.52F * duration, 0.42F * duration}};
    return take;
}

/// Both hands hold a pistol at eye level, and `kick`, from 0 to 1, throws it up and back.
Posture aiming(float kick) {
    Posture posture = standing_posture();
    posture.chest = leaning(-4 * kick);
    for (std::size_t side = 0; side < 2; ++side) {
        const float out = outwards[side];
        posture.arms[side].grip = 1;
        posture.arms[side].wrist = {{0.04F * out, 1.47F + 0.05F * kick, 0.49F - 0.08F * kick},
                                    yaw_pitch_roll(-8 * degree * out, -(90 + 24 * kick) * degree, 0)};
    }
    return posture;
}

/// The back takes a third of a look. Positive is left, and up.
Take look_take(const char* name, float yaw, float pitch) {
    Posture posture = standing_posture();
    posture.chest = yaw_pitch_roll(yaw * degree / 3, -pitch * degree / 3, 0);
    posture.head = yaw_pitch_roll(yaw * degree, -pitch * degree, 0);
    return {.name = name, .postures = {posture}, .overlay = true};
}

}  // namespace

void add_actions(std::vector<Take>& takes) {
    takes.push_back(record_loop("fall", 1.6F, 60, falling));
    takes.push_back(record_once("jump", 0.45F, 16, jumping));
    takes.push_back(record_once("land", 0.5F, 30, landing));
    takes.push_back(turn_take("turn_left", 1));
    takes.push_back(turn_take("turn_right", -1));
    takes.push_back(mantle_take());

    takes.push_back({.name = "aim", .postures = {aiming(0)}, .overlay = true});
    takes.push_back(record_once("recoil", 0.3F, 18, [](float t) {
        return aiming(through(t, {{0, 0}, {1.0F / 6, 1}, {1, 0}}));
    }));
    takes.back().tracks.events = {{"shot"}};
    takes.back().overlay = true;
    takes.push_back(look_take("look", 0, 0));
    takes.push_back(look_take("look_left", 75, 0));
    takes.push_back(look_take("look_right", -75, 0));
    takes.push_back(look_take("look_up", 0, 60));
    takes.push_back(look_take("look_down", 0, -60));
}

}  // namespace lope::examples
