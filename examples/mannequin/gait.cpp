#include "mannequin/gait.hpp"

#include <algorithm>
#include <cmath>

namespace lope::examples {
namespace {

bool steps_backwards(const Gait& gait) {
    return std::abs(gait.heading) > 91 * degree;
}

/// Of the line that the feet step along, within a right angle of straight ahead.
float path_yaw(const Gait& gait) {
    return steps_backwards(gait) ? wrap_angle(gait.heading + pi) : gait.heading;
}

/// A knot of the swing's spline. Its value is (pitch, height, forward).
struct Knot {
    float at = 0;
    Vector3f value = Vector3f::Zero();
    Vector3f slope = Vector3f::Zero();
};

/// The knot where a swing meets a stance, whose velocity it takes over.
Knot stance_knot(const Gait& gait, std::size_t side, float stance) {
    const auto value = [&](float when) {
        const FootPosture foot = stance_foot(gait, side, when);
        return Vector3f(foot.pitch, foot.ankle.y(), foot.ankle.z());
    };
    constexpr float nudge = 0.005F;
    const float stances_in_swing = (1 - gait.feet.duty) / gait.feet.duty;
    return {1 - stance, value(stance),
            (value(stance + nudge) - value(stance - nudge)) * (stances_in_swing / (2 * nudge))};
}

Vector3f hermite(const Knot& a, const Knot& b, float at) {
    const float span = b.at - a.at;
    const float t = (at - a.at) / span;
    return a.value + (b.value - a.value) * ease(t) + (a.slope * (1 - t) - b.slope * t) * (span * t * (1 - t));
}

/// A side-stepping foot, with X along the way that it travels and about the middle of its range.
FootPosture sidling_foot(const Gait& gait, std::size_t side, float phase) {
    const float duty = gait.feet.duty;
    const float since = std::fmod(phase + passing_share * duty + (side == 0 ? 0 : 0.5F), 1.0F);
    const float swing = std::max(since - duty, 0.0F) / (1 - duty);
    const float lift = lope::sin(pi * swing);
    const float onwards = gait.speed * gait.period * (duty / 2 - since + ease(swing));
    FootPosture foot{.ankle = {onwards, ankle_height + (0.03F + 0.02F * gait.speed) * lift, -0.03F},
                     .yaw = gait.feet.toe_out * outwards[side],
                     .planted = swing <= 0};
    // The ankle's place along the way is mirrored for the right, so the heel's rise must leave it alone.
    rise_on_ball(foot, 18 * degree * lift * lift);
    foot.ankle.x() = onwards;
    return foot;
}

/// One foot steps out, and the other closes up to it.
Posture sidling_posture(const Gait& gait, float phase) {
    const float way = gait.heading > 0 ? 1.0F : -1.0F;
    const float yaw = gait.heading - way * pi / 2;
    const Quaternionf turn = yaw_pitch_roll(yaw, 0, 0);
    // The feet are furthest from their middles a quarter of a cycle after the body passes one.
    const float stride = sidling_foot(gait, 1, 0.25F).ankle.x() - sidling_foot(gait, 0, 0.25F).ankle.x();
    const float closed = way * lope::sin(2 * pi * phase);
    Posture posture = gait_posture(gait, phase);
    posture.pelvis = {rotate(turn, Vector3f(0, 0.3F * stride * stride * closed, -gait.body.setback)),
                      yaw_pitch_roll(yaw, gait.body.lean, 0)};
    posture.chest = yaw_pitch_roll(0.3F * yaw, gait.body.lean + gait.body.hunch, 0);
    posture.head = slerp(Quaternionf::Identity(), posture.chest, 0.2F);
    for (std::size_t side = 0; side < 2; ++side) {
        FootPosture& foot = posture.feet[side] = sidling_foot(gait, side, phase);
        foot.ankle.x() = way * foot.ankle.x() + (gait.gap + stride) / 2 * outwards[side];
        foot.ankle = rotate(turn, foot.ankle);
        foot.yaw += yaw;
        posture.arms[side] = gait.arms.mean;
        posture.arms[side].spread += 0.2F * stride * (1.5F - closed);
    }
    return posture;
}

/// Turns a posture that travels along Z to the gait's heading. The hips go most of the way, and the chest
/// stays nearly ahead.
Posture headed_posture(const Gait& gait, float phase) {
    if (gait.gap > 0) return sidling_posture(gait, phase);
    // Walking backwards is very nearly walking forwards, played in reverse.
    Posture posture = gait_posture(gait, steps_backwards(gait) ? 1 - phase : phase);
    const float yaw = path_yaw(gait);
    const auto turn = [&](float share) { return yaw_pitch_roll(share * yaw, 0, 0); };
    posture.pelvis = {rotate(turn(1), posture.pelvis.position),
                      compose(turn(0.62F), posture.pelvis.rotation)};
    posture.chest = compose(turn(0.2F), posture.chest);
    posture.head = slerp(Quaternionf::Identity(), posture.chest, 0.2F);
    for (FootPosture& foot : posture.feet) {
        foot.ankle = rotate(turn(1), foot.ankle);
        foot.yaw += yaw;
    }
    return posture;
}

}  // namespace

FootPosture stance_foot(const Gait& gait, std::size_t side, float stance) {
    const Footwork& feet = gait.feet;
    const float landing = std::max(1 - stance / feet.flat_at, 0.0F);
    const float push = std::max(stance - feet.heel_off_at, 0.0F) / (1 - feet.heel_off_at);
    FootPosture foot;
    foot.planted = true;
    foot.yaw = feet.toe_out * outwards[side] - 0.25F * path_yaw(gait);
    foot.toe_bend = feet.push_pitch * push * push * (0.6F + 0.4F * push);
    foot.pitch = foot.toe_bend - feet.strike_pitch * landing * landing;

    const Vector3f flat(feet.width * outwards[side], ankle_height,
                        feet.reach - gait.speed * gait.period * feet.duty * stance);
    const Vector3f pivot =
        landing > 0 ? Vector3f(0, -ankle_height, -heel_length) : Vector3f(0, -ball_drop, ball_length);
    foot.ankle = flat + rotate(yaw_pitch_roll(foot.yaw, 0, 0), pivot) -
                 rotate(yaw_pitch_roll(foot.yaw, foot.pitch, 0), pivot);
    return foot;
}

FootPosture swing_foot(const Gait& gait, std::size_t side, float swing) {
    std::array<Knot, 5> knots;
    knots.front() = stance_knot(gait, side, 1);
    knots.back() = stance_knot(gait, side, 0);
    // The foot is held ready until the heel lands: only then does it start to roll.
    knots.back().slope.x() = 0;
    knots.back().slope.z() *= gait.feet.retraction;
    for (std::size_t i = 1; i + 1 < knots.size(); ++i) {
        const SwingPoint& point = gait.feet.swing[i - 1];
        knots[i] = {point.at, {point.pitch, point.height, point.forward}};
    }
    std::size_t segment = 0;
    for (std::size_t i = 1; i + 1 < knots.size(); ++i) {
        knots[i].slope = (knots[i + 1].value - knots[i - 1].value) / (knots[i + 1].at - knots[i - 1].at);
        if (swing > knots[i].at) segment = i;
    }
    const Vector3f value = hermite(knots[segment], knots[segment + 1], swing);
    const FootPosture leaving = stance_foot(gait, side, 1);
    const float from_x = leaving.ankle.x();
    const float x = from_x + (stance_foot(gait, side, 0).ankle.x() - from_x) * ease(swing);
    // The toes stay level until they are clear of the floor, and then straighten.
    return {{x, value.y(), value.z()}, leaving.yaw, value.x(), value.x() * (1 - ease(swing / 0.4F))};
}

Posture gait_posture(const Gait& gait, float phase) {
    // 1 over the left foot and -1 over the right; 1 with the right leg forward and -1 with the left.
    const float over_left = lope::cos(2 * pi * phase);
    const float right_leads = lope::sin(2 * pi * phase);
    const Carriage& body = gait.body;
    Posture posture;
    posture.pelvis.position = {body.sway * over_left, body.bob * lope::cos(4 * pi * phase), -body.setback};
    posture.pelvis.rotation =
        yaw_pitch_roll(body.hip_twist * right_leads, body.lean, body.hip_drop * over_left);
    posture.chest = yaw_pitch_roll(-body.chest_twist * right_leads, body.lean + body.hunch,
                                   -0.3F * body.hip_drop * over_left);

    const float duty = gait.feet.duty;
    for (std::size_t side = 0; side < 2; ++side) {
        const float since_strike = std::fmod(phase + passing_share * duty + (side == 0 ? 0 : 0.5F), 1.0F);
        posture.feet[side] = since_strike <= duty
                                 ? stance_foot(gait, side, since_strike / duty)
                                 : swing_foot(gait, side, (since_strike - duty) / (1 - duty));
        // Each arm goes with the opposite leg, and its forearm trails a little.
        ArmPosture& arm = posture.arms[side] = gait.arms.mean;
        arm.swing += gait.arms.swing * right_leads * outwards[side];
        arm.elbow += gait.arms.elbow * lope::sin(2 * pi * (phase - 0.05F)) * outwards[side];
    }
    return posture;
}

float headway(const Posture& posture, float extension) {
    const float longest = extension * (thigh_length + shin_length);
    float least = 2 * standing_height;
    for (std::size_t side = 0; side < 2; ++side) {
        const Vector3f leg = posture.feet[side].ankle - hip_position(posture.pelvis, side);
        const float rise_squared = longest * longest - leg.x() * leg.x() - leg.z() * leg.z();
        least = std::min(least, leg.y() + std::sqrt(std::max(rise_squared, 0.0F)));
    }
    return least;
}

float pelvis_height(const Gait& gait, std::size_t count) {
    float height = gait.body.ceiling;
    for (std::size_t key = 0; key < count; ++key) {
        const float phase = static_cast<float>(key) / static_cast<float>(count);
        height = std::min(height, headway(headed_posture(gait, phase), gait.body.extension));
    }
    return height;
}

Gait shortened(Gait gait, float speed, float period) {
    const float stride = speed * period / (gait.speed * gait.period);
    const float roll = 0.15F + 0.85F * stride;
    gait.speed = speed;
    gait.period = period;
    gait.feet.width += 0.045F * (1 - stride);
    gait.feet.reach *= stride;
    gait.feet.strike_pitch *= stride;
    gait.feet.push_pitch *= roll;
    for (SwingPoint& point : gait.feet.swing) {
        point.forward *= stride;
        point.height =
            ankle_height + (point.height - ankle_height) * (0.3F + 0.7F * stride) + 0.01F * (1 - stride);
        point.pitch *= roll;
    }
    for (float* part :
         {&gait.body.bob, &gait.body.hip_twist, &gait.body.chest_twist, &gait.arms.swing, &gait.arms.elbow}) {
        *part *= roll;
    }
    return gait;
}

Take gait_take(std::string name, const Gait& gait, std::size_t count) {
    Take take = record_loop(std::move(name), gait.period, count,
                            [&](float phase) { return headed_posture(gait, phase); });
    const float height = pelvis_height(gait, count);
    for (Posture& posture : take.postures) posture.pelvis.position.y() += height;

    const Vector3f way(lope::sin(gait.heading), 0, lope::cos(gait.heading));
    take.speed = gait.speed;
    if (gait.speed > 0) take.tracks.root = {{}, {gait.period, {way * (gait.speed * gait.period)}}};
    return take;
}

}  // namespace lope::examples
