#include "mannequin/get_up.hpp"

// Times are in seconds, and the keys of a rotation are its yaw, pitch and roll in degrees.
namespace lope::examples {
namespace {

constexpr float face_up_duration = 2.4F;
constexpr float face_down_duration = 3;
/// Of the wrist of a hand that is spread on the floor, and of a knee that is knelt on.
constexpr float wrist_height = 0.085F;
constexpr float knee_height = 0.07F;

Quaternionf turning(float time, std::initializer_list<PathKey> keys) {
    const Vector3f angles = along(time, keys) * degree;
    return yaw_pitch_roll(angles.x(), angles.y(), angles.z());
}

/// Palm down, with the fingers `yaw` degrees outwards from ahead and `dip` degrees below level.
Quaternionf palm_down(std::size_t side, float yaw, float dip) {
    const float out = outwards[side];
    return compose(yaw_pitch_roll(yaw * degree * out, dip * degree, 65 * degree * out),
                   yaw_pitch_roll(0, -pi / 2, 0));
}

void draw_feet_in(float t, Posture& posture) {
    for (std::size_t side = 0; side < 2; ++side) {
        FootPosture& foot = posture.feet[side];
        const float from = side == 0 ? 0.05F : 0.3F;
        const float to = from + 0.6F;
        const Vector3f lying(0.14F * outwards[side], 0.09F, 0.415F);
        const Vector3f passing(0.14F * outwards[side], 0.13F, 0.17F);
        foot.ankle = along(t, {{from, lying}, {from + 0.3F, passing}, {to, foot.ankle}});
        foot.pitch = through(t, {{from, -62}, {from + 0.3F, -22}, {to, 0}}) * degree;
        foot.planted = t >= to;
    }
    // The right knee falls outwards as the weight goes onto that hand.
    posture.feet[1].knee_yaw = through(t, {{0.6F, 0}, {1.15F, -22}, {1.6F, -10}, {2.2F, 0}}) * degree;
    posture.feet[0].knee_yaw = through(t, {{1.1F, 0}, {1.6F, 8}, {2.2F, 0}}) * degree;
}

/// It sits up off its elbows and draws its feet in, pushes off the right hand into a squat, and stands.
Posture rising_face_up(float t) {
    Posture posture = standing_posture();
    posture.pelvis = {along(t, {{0.1F, {0, 0.115F, -0.5F}},
                                {0.88F, {-0.02F, 0.125F, -0.48F}},
                                {1.2F, {-0.08F, 0.3F, -0.36F}},
                                {1.5F, {-0.03F, 0.44F, -0.25F}},
                                {1.9F, {0, 0.79F, -0.15F}},
                                {2.35F, posture.pelvis.position}}),
                      turning(t, {{0.1F, {0, -90, 0}},
                                  {0.45F, {0, -72, 0}},
                                  {0.88F, {-6, -39, 4}},
                                  {1.2F, {-12, -9, 12}},
                                  {1.5F, {-5, 13, 4}},
                                  {1.9F, {0, 26, 0}},
                                  {2.35F, {0, 0, 0}}})};
    posture.chest = turning(t, {{0.05F, {0, -89, 0}},
                                {0.45F, {-5, -44, 3}},
                                {0.88F, {-16, 8, 16}},
                                {1.2F, {-16, 44, 36}},
                                {1.5F, {-6, 68, 10}},
                                {1.9F, {0, 44, 0}},
                                {2.4F, {0, 0, 0}}});
    posture.head = turning(t, {{0, {0, -90, 0}},
                               {0.4F, {-4, -18, 0}},
                               {0.88F, {-14, 16, 6}},
                               {1.2F, {-12, 26, 14}},
                               {1.5F, {0, 34, 2}},
                               {1.9F, {0, 18, 0}},
                               {2.3F, {0, 0, 0}}});
    draw_feet_in(t, posture);

    ArmPosture& left = posture.arms[0];
    left.grip = through(t, {{1.6F, 1}, {2.35F, 0}});
    left.wrist = {along(t, {{0.35F, {0.3F, 0.06F, -0.43F}},
                            {0.88F, {0.27F, 0.5F, -0.14F}},
                            {1.3F, {0.2F, 0.6F, 0.25F}},
                            {1.6F, {0.26F, 0.56F, 0.36F}},
                            {2.2F, {0.27F, 0.9F, 0.14F}}}),
                  palm_down(0, 0, through(t, {{0.35F, 8}, {0.9F, -5}, {1.5F, 20}, {2.2F, 60}}))};
    left.pole = along(t, {{0.3F, {1, 0.05F, -0.3F}}, {0.9F, {1, -0.5F, -0.5F}}, {2.0F, {0.5F, -0.3F, -1}}});

    ArmPosture& right = posture.arms[1];
    const Vector3f planted(-0.48F, wrist_height, -0.4F);
    right.grip = left.grip;
    right.wrist = {along(t, {{0.3F, {-0.3F, 0.06F, -0.43F}},
                             {0.5F, {-0.4F, 0.13F, -0.42F}},
                             {0.7F, planted},
                             {1.22F, planted},
                             {1.7F, {-0.38F, 0.52F, 0.2F}},
                             {2.2F, {-0.27F, 0.9F, 0.14F}}}),
                   palm_down(1, through(t, {{0.3F, 0}, {0.7F, 50}, {1.22F, 50}, {1.7F, 0}}),
                             through(t, {{0.3F, 8}, {0.7F, 20}, {1.22F, 20}, {1.45F, 55}, {2.2F, 60}}))};
    right.pole = along(t, {{0.3F, {1, 0.05F, -0.3F}}, {0.8F, {0.4F, 0, -1}}});
    return posture;
}

/// A foot that has its toes tucked under, behind a knee on the floor.
FootPosture tucked_foot(std::size_t side, float pitch) {
    FootPosture foot{.ankle = {0.1F * outwards[side], ankle_height, -0.93F}, .planted = true};
    rise_on_ball(foot, pitch * degree);
    foot.toe_bend = std::min(foot.toe_bend, 70 * degree);
    return foot;
}

/// Takes a foot from behind to its place in the stance, by way of a point in the air.
void step_through(float t, float from, float to, const FootPosture& behind, const Vector3f& passing,
                  FootPosture& foot) {
    const float middle = (from + to) / 2;
    const float done = ease((t - from) / (to - from));
    foot.ankle = along(t, {{from, behind.ankle}, {middle, passing}, {to, foot.ankle}});
    foot.pitch = through(t, {{from, behind.pitch}, {from + 0.3F * (to - from), behind.pitch}, {to, 0}});
    foot.toe_bend = behind.toe_bend * (1 - ease((t - from) / (middle - from)));
    foot.yaw *= done;
    foot.planted = t <= from || t >= to;
}

/// The pelvis of a body that kneels on its right knee, with that thigh `lean` degrees ahead of upright.
Vector3f kneeling_pelvis(const Quaternionf& rotation, float lean) {
    const Vector3f ankle = tucked_foot(1, 80).ankle;
    const float drop = ankle.y() - knee_height;
    const Vector3f knee(-0.09F, knee_height, ankle.z() + std::sqrt(shin_length * shin_length - drop * drop));
    const Vector3f thigh = rotate(yaw_pitch_roll(0, lean * degree, 0), Vector3f(0, thigh_length, 0));
    return knee + thigh - hip_position({.rotation = rotation}, 1);
}

/// It presses up onto all fours, kneels up, brings the left foot through and stands on it.
Posture rising_face_down(float seconds) {
    // It takes its time as the weight leaves the hands, so the keys below run 0.3 s ahead from there on.
    const float t = seconds - 0.3F * ease(seconds - 0.6F);
    Posture posture = standing_posture();
    const Quaternionf hips = turning(t, {{0.1F, {0, 90, 0}},
                                         {0.48F, {0, 78, 0}},
                                         {0.85F, {0, 72, 0}},
                                         {1.2F, {0, 32, 5}},
                                         {1.55F, {0, 12, 2}},
                                         {1.95F, {0, 32, 0}},
                                         {2.65F, {0, 0, 0}}});
    const float lean =
        through(t, {{0.2F, 84}, {0.5F, 58}, {0.85F, 0}, {1.1F, -17}, {1.35F, -13}, {1.7F, 14}});
    const Vector3f knelt = kneeling_pelvis(hips, lean);
    const Vector3f rising = along(t, {{1.65F, knelt},
                                      {2.05F, {0.05F, 0.78F, -0.16F}},
                                      {2.3F, {0.05F, 0.94F, -0.05F}},
                                      {2.65F, posture.pelvis.position}});
    posture.pelvis = {rising, hips};
    posture.chest = turning(t, {{0, {0, 89, 0}},
                                {0.45F, {0, 64, 0}},
                                {0.85F, {0, 94, 0}},
                                {1.2F, {0, 50, 8}},
                                {1.55F, {0, 36, 0}},
                                {1.95F, {0, 50, -3}},
                                {2.7F, {0, 0, 0}}});
    posture.head = turning(t, {{0, {0, 80, 0}},
                               {0.4F, {0, 48, 0}},
                               {0.85F, {0, 66, 0}},
                               {1.2F, {0, 32, 2}},
                               {1.95F, {0, 20, 0}},
                               {2.6F, {0, 0, 0}}});
    step_through(t, 0.95F, 1.62F, tucked_foot(0, 80), {0.2F, 0.26F, -0.48F}, posture.feet[0]);
    step_through(t, 2.02F, 2.6F, tucked_foot(1, through(t, {{1.55F, 80}, {2.0F, 66}})),
                 {-0.12F, 0.24F, -0.42F}, posture.feet[1]);

    for (std::size_t side = 0; side < 2; ++side) {
        const float out = outwards[side];
        const Vector3f planted(0.3F * out, wrist_height, 0.3F);
        // The left hand presses on its knee, and the right swings free.
        const Vector3f pressing = side == 0 ? Vector3f(0.19F, 0.63F, 0.02F) : Vector3f(-0.3F, 0.46F, 0.02F);
        ArmPosture& arm = posture.arms[side];
        arm.grip = through(t, {{1.95F, 1}, {2.6F, 0}});
        arm.wrist = {
            along(t, {{0, {0.36F * out, 0.07F, 0.62F}},
                      {0.18F, {0.34F * out, 0.11F, 0.48F}},
                      {0.4F, planted},
                      {0.88F, planted},
                      {1.25F, {0.33F * out, 0.42F, 0.02F}},
                      {1.55F, pressing},
                      {1.9F, pressing + Vector3f(0, side == 0 ? 0 : 0.12F, 0.1F)},
                      {2.4F, {0.27F * out, 0.9F, 0.08F}}}),
            palm_down(side, -15,
                      through(t, {{0, 8}, {0.4F, 20}, {0.92F, 20}, {1.25F, 50}, {1.9F, 45}, {2.4F, 70}}))};
        arm.pole = along(t, {{0, {1, 0, -0.5F}}, {0.3F, {0.8F, 0.2F, -1}}, {0.7F, {0.8F, 0.1F, -1}}});
    }
    return posture;
}

}  // namespace

void add_get_ups(std::vector<Take>& takes) {
    takes.push_back(record_once("get_up_face_up", face_up_duration, 96,
                                [](float share) { return rising_face_up(share * face_up_duration); }));
    takes.push_back(record_once("get_up_face_down", face_down_duration, 108,
                                [](float share) { return rising_face_down(share * face_down_duration); }));
}

}  // namespace lope::examples
