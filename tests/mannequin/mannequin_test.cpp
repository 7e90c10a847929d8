#include "mannequin/mannequin.hpp"

#include <lope/io/animation.hpp>
#include <lope/ragdoll/humanoid.hpp>

#include "support/test.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace lope::test {
namespace {

const Model& mannequin() {
    static const Model model = examples::make_mannequin();
    return model;
}

/// A pose in the world, moved and turned by `root`.
class WorldPose {
public:
    explicit WorldPose(std::vector<JointTransform> local, const RootMotion& root = {})
        : joints_(std::move(local)) {
        const Quaternionf turn = axis_angle(Vector3f::UnitY(), root.yaw);
        joints_[0].position = root.translation + rotate(turn, joints_[0].position);
        joints_[0].rotation = compose(turn, joints_[0].rotation);
        local_to_model(mannequin().skeleton, joints_, joints_);
    }

    const JointTransform& joint(const std::string& name) const {
        return joints_.at(mannequin().skeleton.find(name).value());
    }
    Vector3f at(const std::string& name) const { return joint(name).position; }

    /// Points on the sole: the back of the heel, and under the ball of the foot.
    Vector3f heel(const std::string& side) const { return offset(side + "Foot", {0, -0.08F, -0.06F}); }
    Vector3f ball(const std::string& side) const { return offset(side + "ToeBase", {0, -0.02F, 0}); }
    Vector3f tip(const std::string& side) const { return offset(side + "ToeTip", {0, -0.02F, 0}); }
    float lowest(const std::string& side) const { return std::min(heel(side).y(), ball(side).y()); }

    /// Positive when the knee bends the way that knees do.
    float knee_bend(const std::string& side) const {
        const Vector3f thigh = normalized(at(side + "Leg") - at(side + "UpLeg"));
        const Vector3f shin = normalized(at(side + "Foot") - at(side + "Leg"));
        const Vector3f across = rotate(joint(side + "UpLeg").rotation, Vector3f::UnitX());
        return std::atan2(dot(cross(thigh, shin), across), dot(thigh, shin));
    }

private:
    Vector3f offset(const std::string& name, const Vector3f& by) const {
        return at(name) + rotate(joint(name).rotation, by);
    }

    std::vector<JointTransform> joints_;
};

/// The whole of a clip, carried by its root motion, and sampled between its keys as well as on them.
std::vector<WorldPose> cycle_of(const std::string& name, int steps = 280) {
    const Clip& clip = *mannequin().find_clip(name);
    std::vector<JointTransform> local(clip.joint_count());
    std::vector<WorldPose> cycle;
    for (int i = 0; i <= steps; ++i) {
        const float time = clip.timing().duration * (static_cast<float>(i) / static_cast<float>(steps));
        clip.sample(time, local);
        cycle.emplace_back(local, sample(clip.timing().tracks.root, time));
    }
    return cycle;
}

/// The furthest that a point strays from where it touched down, while it is within 1 mm of the floor.
float slide_of(std::span<const WorldPose> poses, const std::function<Vector3f(const WorldPose&)>& point) {
    float slide = 0;
    Vector3f landed = point(poses[0]);
    bool down = false;
    for (const WorldPose& pose : poses) {
        const Vector3f now = point(pose);
        if (!down) landed = now;
        down = now.y() < 0.001F;
        if (down) slide = std::max(slide, distance(now, landed));
    }
    return slide;
}

double share_of(const std::vector<WorldPose>& cycle, const std::function<bool(const WorldPose&)>& holds) {
    return static_cast<double>(std::count_if(cycle.begin(), cycle.end(), holds)) /
           static_cast<double>(cycle.size());
}

int feet_down(const WorldPose& pose) {
    return (pose.lowest("Left") < 0.002F ? 1 : 0) + (pose.lowest("Right") < 0.002F ? 1 : 0);
}

/// No foot slides or sinks, no knee bends back, and the tracks agree with the soles.
void check_footwork(const std::string& name) {
    constexpr int steps = 70;
    const std::vector<WorldPose> cycle = cycle_of(name, steps);
    const ClipTiming& timing = mannequin().find_clip(name)->timing();
    for (const std::string side : {"Left", "Right"}) {
        const ClipCurve& contact = timing.tracks.curves.at(side == "Left" ? 0 : 1);
        CHECK(slide_of(cycle, [&](const WorldPose& pose) { return pose.ball(side); }) < 0.01F);
        float lowest = 1;
        float straightest = pi;
        float highest_planted = 0;
        int missed = 0;
        for (std::size_t i = 0; i < cycle.size(); ++i) {
            const float height = cycle[i].lowest(side);
            const float planted = sample(contact, timing.duration * static_cast<float>(i) / steps);
            lowest = std::min({lowest, height, cycle[i].tip(side).y()});
            straightest = std::min(straightest, cycle[i].knee_bend(side));
            if (planted > 0.5F) highest_planted = std::max(highest_planted, height);
            if (planted == 0 && height < 0.001F) ++missed;
        }
        CHECK(lowest > -0.003F);
        CHECK(straightest > 3 * degree);
        CHECK(highest_planted < 0.003F);
        CHECK(missed <= 3);
    }
    const bool steps_about = name != "crouch" && name != "land";
    CHECK(timing.tracks.events.size() == (steps_about ? 2 : 0));
    CHECK(timing.tracks.markers.size() == timing.tracks.events.size());
    for (const ClipEvent& step : timing.tracks.events) {
        const WorldPose& pose =
            cycle[static_cast<std::size_t>(std::ceil(step.time / timing.duration * steps))];
        CHECK(pose.lowest(step.name == "left_step" ? "Left" : "Right") < 0.003F);
    }
}

/// What a pose asks of the humanoid rig.
struct Strain {
    float past_limits = 0;
    float lowest = 1;
    Vector3f centre_of_mass = Vector3f::Zero();
    /// The ends of the capsules that are on the floor.
    Eigen::AlignedBox3f support;
};

Strain strain_of(const Rig& rig, const WorldPose& pose) {
    Strain strain;
    std::vector<Transform> bodies;
    for (const RigBody& body : rig.bodies()) {
        const JointTransform& joint = pose.joint(rig.skeleton().joints()[body.joint].name);
        bodies.push_back(compose(Transform{joint.position, joint.rotation}, body.in_joint));
        strain.centre_of_mass += bodies.back().position * (body.mass / rig.mass());
        for (const float end : {-body.half_length, body.half_length}) {
            const Vector3f point = transform_point(bodies.back(), {0, end, 0});
            strain.lowest = std::min(strain.lowest, point.y() - body.radius);
            if (point.y() - body.radius < 0.04F) strain.support.extend(point);
        }
        if (bodies.size() == 1) continue;
        const Quaternionf turn =
            compose(inverse(compose(bodies[body.parent].rotation, body.parent_frame.rotation)),
                    compose(bodies.back().rotation, body.frame.rotation));
        strain.past_limits =
            std::max(strain.past_limits, turn.angularDistance(clamp_to_limits(body.limits, turn)));
    }
    return strain;
}

}  // namespace

TEST_CASE("The mannequin stands 1.8 m tall on the floor, facing +Z") {
    const WorldPose pose(mannequin().reference_pose);
    CHECK(pose.at("HeadTop").y() == within(1.8, 1e-3));
    CHECK(pose.at("LeftHand").x() > 0.2F);
    for (const char* side : {"Left", "Right"}) {
        CHECK(pose.heel(side).y() == within(0, 1e-4));
        CHECK(pose.ball(side).y() == within(0, 1e-4));
        CHECK(pose.ball(side).z() > pose.heel(side).z() + 0.15F);
    }
}

TEST_CASE("The mannequin's feet neither slide nor sink, and its knees bend one way") {
    const char* const name = GENERATE("idle", "walk", "run", "fall");
    const std::vector<WorldPose> cycle = cycle_of(name);
    for (const char* side : {"Left", "Right"}) {
        CAPTURE(name, side);
        CHECK(slide_of(cycle, [&](const WorldPose& pose) { return pose.heel(side); }) < 0.005F);
        CHECK(slide_of(cycle, [&](const WorldPose& pose) { return pose.ball(side); }) < 0.005F);
        float lowest = 1;
        float straightest = pi;
        for (const WorldPose& pose : cycle) {
            lowest = std::min({lowest, pose.lowest(side), pose.tip(side).y()});
            straightest = std::min(straightest, pose.knee_bend(side));
        }
        CHECK(lowest > -0.001F);
        CHECK(straightest > 3 * degree);
    }
}

TEST_CASE("The mannequin plants its feet in every direction, and its tracks say when") {
    const std::string gait = GENERATE("walk", "jog", "run", "crouch_walk", "crouch_run");
    const auto [suffix, degrees] = GENERATE(table<const char*, float>({{"", 0},
                                                                       {"_forward_left", 45},
                                                                       {"_left", 90},
                                                                       {"_side_left", 112.5F},
                                                                       {"_back_left", 135},
                                                                       {"_back", 180},
                                                                       {"_back_right", -135},
                                                                       {"_side_right", -112.5F},
                                                                       {"_right", -90},
                                                                       {"_forward_right", -45}}));
    CAPTURE(gait, suffix);
    const ClipTiming& timing = mannequin().find_clip(gait + suffix)->timing();
    const Vector3f way(std::sin(degrees * degree), 0, std::cos(degrees * degree));
    CHECK(distance(timing.tracks.root.back().motion.translation, way * timing.speed * timing.duration) <
          1e-4F);
    check_footwork(gait + suffix);
}

TEST_CASE("The mannequin plants its feet as it turns, steps, sprints, crouches and lands") {
    const std::string name =
        GENERATE("turn_left", "turn_right", "step", "crouch_step", "crouch", "land", "sprint", "sidle_left",
                 "sidle_right", "crouch_sidle_left", "crouch_sidle_right");
    CAPTURE(name);
    check_footwork(name);
    const Clip& clip = *mannequin().find_clip(name);
    const float turn = name == "turn_left" ? 90.0F : (name == "turn_right" ? -90.0F : 0.0F);
    CHECK(sample(clip.timing().tracks.root, clip.timing().duration).yaw == within(turn * degree, 1e-5));
    if (name.starts_with("crouch")) CHECK(cycle_of(name, 1)[0].at("HeadTop").y() < 1.35F);
}

TEST_CASE("The mannequin starts, stops and turns on planted feet, from one cycle into another") {
    const auto [name, from, to, degrees] = GENERATE(
        table<const char*, const char*, const char*, float>({{"walk_start", "idle", "walk", 0},
                                                             {"walk_stop", "walk", "idle", 0},
                                                             {"run_start", "idle", "run", 0},
                                                             {"run_stop", "run", "idle", 0},
                                                             {"about_turn_left", "idle", "idle", 180},
                                                             {"about_turn_right", "idle", "idle", -180},
                                                             {"walk_turn_left", "walk", "walk", 90},
                                                             {"walk_turn_right", "walk", "walk", -90},
                                                             {"run_turn_left", "run", "run", 90},
                                                             {"run_turn_right", "run", "run", -90},
                                                             {"walk_reverse_left", "walk", "walk", 180},
                                                             {"walk_reverse_right", "walk", "walk", -180},
                                                             {"run_reverse_left", "run", "run", 180},
                                                             {"run_reverse_right", "run", "run", -180}}));
    CAPTURE(name);
    const ClipTiming& timing = mannequin().find_clip(name)->timing();
    const RootMotion end = timing.tracks.root.back().motion;
    CHECK(end.yaw == within(degrees * degree, 1e-4));
    const std::vector<WorldPose> poses = cycle_of(name, 150);
    for (const std::string side : {"Left", "Right"}) {
        CHECK(slide_of(poses, [&](const WorldPose& pose) { return pose.ball(side); }) < 0.015F);
        CHECK(share_of(poses, [&](const WorldPose& pose) { return pose.lowest(side) < -0.005F; }) == 0);
    }
    CHECK(share_of(poses, [](const WorldPose& pose) {
              return distance(pose.at("LeftFoot"), pose.at("RightFoot")) < 0.08F;
          }) == 0);
    std::vector<JointTransform> local(mannequin().skeleton.size());
    mannequin().find_clip(to)->sample(0, local);
    const WorldPose next(local, end);
    const WorldPose before = cycle_of(from, 1)[0];
    for (const char* joint : {"HeadTop", "LeftHand", "RightHand", "LeftFoot", "RightFoot"}) {
        CAPTURE(joint);
        CHECK(distance(poses[0].at(joint), before.at(joint)) < 0.04F);
        CHECK(distance(poses.back().at(joint), next.at(joint)) < 0.04F);
    }
}

TEST_CASE("The mannequin's mantle holds the ledge, goes round its corner and ends standing on it") {
    const std::vector<WorldPose> poses = cycle_of("mantle", 100);
    for (const std::string side : {"Left", "Right"}) {
        CHECK(poses[15].at(side + "Hand").y() == within(1.23, 0.01));
        for (std::size_t i = 15; i <= 50; ++i) {
            CHECK(distance(poses[i].at(side + "Hand"), poses[15].at(side + "Hand")) < 0.02F);
        }
        float deepest = -1;
        for (const WorldPose& pose : poses) {
            for (const Vector3f& point : {pose.tip(side), pose.heel(side), pose.at(side + "Leg")}) {
                deepest = std::max(deepest, std::min(1.2F - point.y(), point.z() - 0.4F));
            }
        }
        CHECK(deepest < 0.02F);
        CHECK(distance(poses.back().ball(side), poses[0].ball(side) + Vector3f(0, 1.2F, 0.8F)) < 0.002F);
    }
}

TEST_CASE("The mannequin gets up over its support, within its joints' limits and above the floor") {
    const auto [name, belly] =
        GENERATE(table<const char*, float>({{"get_up_face_up", 1}, {"get_up_face_down", -1}}));
    CAPTURE(name);
    const Rig rig = must(make_humanoid_rig(mannequin().skeleton, mannequin().reference_pose));
    const float duration = mannequin().find_clip(name)->timing().duration;
    const std::vector<WorldPose> poses = cycle_of(name, static_cast<int>(duration * 30));
    CHECK(rotate(poses[0].joint("Chest").rotation, Vector3f::UnitZ()).y() == within(belly, 0.01));
    for (std::size_t i = 0; i < poses.size(); ++i) {
        CAPTURE(i);
        const Strain strain = strain_of(rig, poses[i]);
        CHECK(strain.past_limits < 4 * degree);
        CHECK(strain.lowest == within(0.005, 0.02));
        Vector3f plumb = strain.centre_of_mass;
        plumb.y() = strain.support.center().y();
        CHECK(strain.support.exteriorDistance(plumb) < 0.16F);
    }
    const WorldPose idle = cycle_of("idle", 1)[0];
    for (const Joint& joint : mannequin().skeleton.joints()) {
        float step = 0;
        for (std::size_t i = 1; i < poses.size(); ++i) {
            step = std::max(step, distance(poses[i].at(joint.name), poses[i - 1].at(joint.name)));
        }
        CHECK(step < 0.09F);
        CHECK(distance(poses.back().at(joint.name), idle.at(joint.name)) < 0.04F);
    }
    for (const char* side : {"Left", "Right"}) {
        CHECK(slide_of(poses, [&](const WorldPose& pose) { return pose.ball(side); }) < 0.01F);
    }
}

TEST_CASE("The mannequin looks and aims where its poses say") {
    const auto gaze = [](const char* name) {
        return rotate(cycle_of(name, 1)[0].joint("Head").rotation, Vector3f::UnitZ());
    };
    CHECK(gaze("look").z() == within(1, 1e-4));
    CHECK(gaze("look_left").x() == within(std::sin(75 * degree), 0.01));
    CHECK(gaze("look_right").x() == within(-std::sin(75 * degree), 0.01));
    CHECK(gaze("look_up").y() == within(std::sin(60 * degree), 0.01));
    CHECK(gaze("look_down").y() == within(-std::sin(60 * degree), 0.01));
    const WorldPose aim = cycle_of("aim", 1)[0];
    const std::vector<WorldPose> recoil = cycle_of("recoil", 6);
    CHECK(distance(aim.at("LeftHandTip"), aim.at("RightHandTip")) < 0.06F);
    CHECK(recoil[1].at("RightHandTip").y() > aim.at("RightHandTip").y() + 0.08F);
    CHECK(distance(recoil.back().at("RightHandTip"), aim.at("RightHandTip")) < 0.002F);
}

TEST_CASE("The mannequin's walk has double support and its run has flight") {
    // Gait studies put double support at about a fifth of a walk, and flight at two fifths of a fast run.
    const auto share_on = [](const std::vector<WorldPose>& cycle, int feet) {
        return share_of(cycle, [&](const WorldPose& pose) { return feet_down(pose) == feet; });
    };
    const std::vector<WorldPose> walk = cycle_of("walk");
    const std::vector<WorldPose> run = cycle_of("run");
    CHECK(share_on(cycle_of("idle"), 2) == 1);
    CHECK(share_on(walk, 0) == 0);
    CHECK(share_on(walk, 2) == within(0.22, 0.06));
    CHECK(share_on(run, 0) == within(0.4, 0.08));
    CHECK(share_on(run, 2) == 0);
    // The body vaults over a walking leg, and sinks onto a running one.
    CHECK(walk[0].at("Hips").y() > walk[70].at("Hips").y() + 0.02F);
    CHECK(run[0].at("Hips").y() < run[70].at("Hips").y() - 0.04F);
}

TEST_CASE("The mannequin lands on its heel, leaves from its toes and swings the opposite arm") {
    const std::vector<WorldPose> cycle = cycle_of(GENERATE("walk", "run"));
    const auto down = [](const WorldPose& pose) { return pose.lowest("Right") < 0.001F; };
    const auto lands = std::find_if(cycle.begin(), cycle.end(), down);
    const auto leaves = std::find_if_not(lands, cycle.end(), down);
    REQUIRE(leaves != cycle.end());
    CHECK(lands->ball("Right").y() > 0.02F);
    CHECK(leaves->heel("Right").y() > 0.1F);
    CHECK(lands->at("LeftForeArm").z() > lands->at("RightForeArm").z() + 0.1F);
    CHECK(leaves->at("RightForeArm").z() > leaves->at("LeftForeArm").z() + 0.1F);
}

TEST_CASE("The mannequin's loops have no seam") {
    const char* const name = GENERATE("idle", "walk", "run", "fall");
    const std::vector<WorldPose> cycle = cycle_of(name);
    const ClipTiming& timing = mannequin().find_clip(name)->timing();
    const Vector3f stride(0, 0, timing.speed * timing.duration);
    for (const Joint& joint : mannequin().skeleton.joints()) {
        CAPTURE(name, joint.name);
        const Vector3f leaving = cycle[1].at(joint.name) - cycle[0].at(joint.name);
        const Vector3f arriving = cycle.back().at(joint.name) - cycle[cycle.size() - 2].at(joint.name);
        CHECK(distance(cycle.back().at(joint.name), cycle[0].at(joint.name) + stride) < 1e-4F);
        CHECK(distance(leaving, arriving) < 0.002F);
    }
}

TEST_CASE("The locomotion machine plants the mannequin's feet at speeds that no clip has") {
    const auto [speed, expected] = GENERATE(
        table<float, const char*>({{0, "idle"}, {0.8F, "walk"}, {2, "walk"}, {3.5F, "run"}, {6, "run"}}));
    const StateMachine machine =
        must(load_state_machine(source_path("examples/assets/locomotion.animation.json"), mannequin()));
    StateBlock block(machine.layout());
    const State state = block;
    machine.initialise(state);
    const auto set = [&](Key name, float value) {
        set_float(machine.parameter_state(state), machine.parameters().find(name), value);
    };
    set("speed", speed);
    set("grounded", 0);
    machine.advance(state, {.dt = 1});
    CHECK(machine.current_state(state) == "fall");
    set("grounded", 1);
    machine.advance(state, {.dt = 1});
    CHECK(machine.current_state(state) == expected);

    std::vector<JointTransform> local(machine.joint_count());
    std::vector<JointTransform> scratch(machine.scratch_size());
    std::vector<WorldPose> poses;
    for (int tick = 0; tick < 120; ++tick) {
        machine.advance(state, {.dt = 1.0F / 60});
        machine.pose(state, local, scratch);
        poses.emplace_back(local, RootMotion{{0, 0, speed * static_cast<float>(tick) / 60}});
    }
    CHECK(share_of(poses, [](const WorldPose& pose) { return pose.ball("Left").y() < 0.001F; }) > 0.15);
    CHECK(slide_of(poses, [](const WorldPose& pose) { return pose.ball("Left"); }) < 0.005F);
}

}  // namespace lope::test
