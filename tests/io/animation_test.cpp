#include <lope/io/animation.hpp>
#include <lope/pose/baked.hpp>

#include "mannequin/mannequin.hpp"
#include "support/test.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope::test {
namespace {

const Model& actor() {
    static const Model model = examples::make_mannequin();
    return model;
}

std::vector<JointTransform> model_space_pose(const Model& model, const char* clip, float phase) {
    std::vector<JointTransform> pose = model.reference_pose;
    if (const Clip* found = model.find_clip(clip)) found->sample(phase * found->timing().duration, pose);
    local_to_model(model.skeleton, pose, pose);
    return pose;
}

Vector3f joint_position(const Model& model, std::span<const JointTransform> pose, const std::string& name) {
    return pose[model.skeleton.find(name).value()].position;
}

/// One of the actor's joints and all below it. `order` gets the joints as they are listed.
std::string hierarchy_text(std::size_t joint, std::vector<std::size_t>& order) {
    const std::span<const Joint> joints = actor().skeleton.joints();
    order.push_back(joint);
    std::string text = fmt::format(
        "{} {} {{ OFFSET 0 0 0 CHANNELS 6 Xposition Yposition Zposition Yrotation Zrotation Xrotation\n",
        joint == 0 ? "ROOT" : "JOINT", joints[joint].name);
    for (std::size_t i = joint + 1; i < joints.size(); ++i) {
        if (joints[i].parent == static_cast<int>(joint)) text += hierarchy_text(i, order);
    }
    return text + "}\n";
}

/// A take of the actor in centimetres, 40 frames to a cycle, on a floor at `studio`.
std::string take_text(const char* name, const Transform& studio, int frames) {
    const Clip& clip = *actor().find_clip(name);
    const float frame_time = clip.timing().duration / 40;
    std::vector<std::size_t> order;
    std::string text = "HIERARCHY\n" + hierarchy_text(0, order);
    text += fmt::format("MOTION\nFrames: {}\nFrame Time: {}\n", frames, frame_time);
    std::vector<JointTransform> pose(clip.joint_count());
    for (int frame = 0; frame < frames; ++frame) {
        const float time = frame_time * static_cast<float>(frame);
        clip.sample(time, pose);
        pose[0].position =
            transform_point(studio, pose[0].position + Vector3f(0, 0, clip.timing().speed * time));
        pose[0].rotation = compose(studio.rotation, pose[0].rotation);
        for (const std::size_t joint : order) {
            const Vector3f at = pose[joint].position * 100;
            const Eigen::Matrix3f m = pose[joint].rotation.toRotationMatrix();
            text += fmt::format("{} {} {} {} {} {} ", at.x(), at.y(), at.z(),
                                std::atan2(-m(2, 0), m(0, 0)) / degree, std::asin(m(1, 0)) / degree,
                                std::atan2(-m(1, 2), m(1, 1)) / degree);
        }
        text += '\n';
    }
    return text;
}

/// The actor stands, and then walks off at 130 degrees up a floor that rises by 2, far from the origin.
struct Studio {
    TempFolder folder;

    Studio() {
        const Quaternionf heading = axis_angle(Vector3f::UnitY(), 130 * degree);
        const Quaternionf uphill = compose(heading, axis_angle(Vector3f::UnitX(), -2 * degree));
        folder.write("stand.bvh", take_text("idle", {{-2, 0.3F, 1}, heading}, 11));
        folder.write("walk.bvh", take_text("walk", {{3, -0.2F, 4}, uphill}, 60));
    }

    Result<Model> load(const std::string& clip, const std::string& settings = R"("unit": 0.01)") const {
        constexpr const char* text =
            R"({{"ragdoll": {{}}, "model": {{{}, "reference": {{"file": "stand.bvh", "frame": 10}}, "clips": {{"walk": {{{}}}}}}}}})";
        return load_model(folder.write("actor.json", fmt::format(text, settings, clip)));
    }
};

Model accad() {
    return must(load_model(source_path("examples/assets/accad.json"), data_path("data/mocap/accad-male1")));
}

/// A joint's place in the world at each frame of a loop, and one frame into the next cycle.
std::vector<Vector3f> path_of(const Model& model, const char* clip, const std::string& joint) {
    const ClipTiming& timing = model.find_clip(clip)->timing();
    const auto frames = static_cast<int>(std::lround(timing.duration * 30));
    std::vector<Vector3f> path;
    for (int frame = 0; frame <= frames + 1; ++frame) {
        const float phase = static_cast<float>(frame) / static_cast<float>(frames);
        const Vector3f travelled(0, 0, timing.speed * timing.duration * phase);
        path.emplace_back(joint_position(model, model_space_pose(model, clip, phase), joint) + travelled);
    }
    return path;
}

}  // namespace

TEST_CASE("A take that travels up a tilted floor comes back as the loop that it was made from") {
    const Model model =
        must(Studio().load(R"("file": "walk.bvh", "frames": [13, 53], "start": 40, "loop": true)"));
    const ClipTiming& timing = model.clips.at(0).timing();
    CHECK(timing.loop);
    CHECK(timing.speed == within(1.4, 1e-3));
    CHECK(timing.duration == within(actor().find_clip("walk")->timing().duration, 1e-5));
    for (const float phase : {0.0F, 0.2F, 0.325F, 0.7F, 1.0F}) {
        const std::vector<JointTransform> found = model_space_pose(model, "walk", phase);
        const std::vector<JointTransform> due = model_space_pose(actor(), "walk", phase);
        for (const Joint& joint : actor().skeleton.joints()) {
            CAPTURE(phase, joint.name);
            CHECK(distance(joint_position(model, found, joint.name),
                           joint_position(actor(), due, joint.name)) < 0.005F);
        }
    }
    const std::vector<JointTransform> reference = model_space_pose(model, "", 0);
    CHECK(joint_position(model, reference, "LeftFoot").y() == within(0.08, 1e-3));
    CHECK(distance(joint_position(model, reference, "LeftUpLeg"), {0.09F, 0.945F, 0}) < 0.01F);
}

TEST_CASE("A loop that is cut two frames short still ends as it begins") {
    const Model model = must(Studio().load(R"("file": "walk.bvh", "frames": [0, 38], "loop": true)"));
    const auto largest_move = [](const Model& figure, float from, float to) {
        const std::vector<JointTransform> a = model_space_pose(figure, "walk", from);
        const std::vector<JointTransform> b = model_space_pose(figure, "walk", to);
        float largest = 0;
        for (std::size_t i = 0; i < a.size(); ++i)
            largest = std::max(largest, distance(a[i].position, b[i].position));
        return largest;
    };
    CHECK(largest_move(model, 1, 0) < 1e-5F);
    // Left open, the step over the seam would be three frames' worth.
    CHECK(largest_move(model, 37.0F / 38, 0) < 1.3F * largest_move(actor(), 37.0F / 40, 38.0F / 40));
}

TEST_CASE("An airborne take keeps its hips where they are when standing") {
    const Model model = must(Studio().load(R"("file": "walk.bvh", "airborne": true)"));
    const auto centre = [&](const char* clip, float phase) -> Vector3f {
        const std::vector<JointTransform> pose = model_space_pose(model, clip, phase);
        return (joint_position(model, pose, "LeftUpLeg") + joint_position(model, pose, "RightUpLeg")) / 2;
    };
    for (const float phase : {0.0F, 0.2F, 1.0F})
        CHECK(distance(centre("walk", phase), centre("", 0)) < 1e-3F);
}

TEST_CASE("A faulty model section gives one line with the place and the cause") {
    const Studio studio;
    studio.folder.write("other.bvh", "HIERARCHY ROOT Pelvis { OFFSET 0 0 0 } MOTION Frames: 0 Frame Time: 1");
    studio.folder.write("cut.bvh", "HIERARCHY\nROOT Hips");
    const auto check = [&](const char* clip, const char* settings, const char* message) {
        const Result<Model> model = studio.load(clip, settings);
        CHECK(contains(refusal(model), message));
        CHECK(model.errors().size() == 1);
    };
    const char* const unit = R"("unit": 0.01)";
    check(R"("file": "none.bvh")", unit, "actor.json: model.clips.walk.file: ");
    check(R"("file": "cut.bvh")", unit, "cut.bvh: line 2: expected \"{\", found the end of the file");
    check(R"("file": "other.bvh")", unit, R"(not the model's: it has no joint "Hips")");
    check(R"("file": "walk.bvh", "frames": [9, 60])", unit,
          "frames[1]: expected a whole number from 9 to 59");
    check(R"("file": "walk.bvh", "frames": [9])", unit, "frames: expected two numbers");
    check(R"("file": "walk.bvh", "start": 3)", unit, "start: only a loop");
    check(R"("file": "walk.bvh", "lop": true)", unit, "did you mean \"loop\"");
    const char* const walk = R"("file": "walk.bvh")";
    check(walk, R"("unit": 0)", "model.unit: ");
    check(walk, R"("up": "z")", "model.reference: the hips are not above the ankles");
    check(walk, R"("joints": {"toes": ["LeftToBase", "RightToeBase"]})", "did you mean \"LeftToeBase\"");
    check(walk, R"("joints": {"toes": ["LeftHand", "RightHand"]})",
          R"("LeftHand" does not descend from "LeftFoot")");
    check(walk, R"("joints": {"hips": ["RightUpLeg", "LeftUpLeg"], "ankles": ["RightFoot", "LeftFoot"],
                              "toes": ["RightToeBase", "LeftToeBase"]})",
          "the toes point backwards");
}

TEST_CASE("A take's travel can become root motion, in a loop that starts anywhere") {
    const Model model =
        must(Studio().load(R"("file": "walk.bvh", "frames": [13, 53], "start": 40, "loop": true,
                                              "root_motion": {"axes": ["x", "z"], "smoothing": 2})"));
    const ClipTiming& timing = model.clips.at(0).timing();
    REQUIRE(timing.tracks.root.size() == 41);
    for (const RootKey& key : timing.tracks.root) {
        CHECK(distance(key.motion.translation, {0, 0, 1.4F * key.time}) < 0.005F);
    }
    const auto foot = [](const Model& figure) {
        return joint_position(figure, model_space_pose(figure, "walk", 0.2F), "LeftFoot");
    };
    CHECK(distance(foot(model), foot(actor())) < 0.02F);
}

TEST_CASE("The speed of a clip that is posed in place is measured from its feet") {
    const Model model =
        must(Studio().load(R"("file": "walk.bvh", "frames": [0, 40], "loop": true, "speed": "feet")"));
    CHECK(model.clips.at(0).timing().speed == within(1.4, 0.03));
}

TEST_CASE("A clip of a model has events, markers and curves, with joint keys or without") {
    const Studio studio;
    const std::string tracks =
        R"("events": [{"name": "b", "time": 0.5, "duration": 0.25, "value": 3}, {"name": "a", "time": 0}],
        "markers": [{"name": "left", "time": 0.25}], "curves": {"plant": [[0, 1], [0.5, 0]]},
        "root": [{"time": 0, "yaw_degrees": 0}, {"time": 0.5, "translation": [0, 0, 2], "yaw_degrees": 90}], )";
    const auto [source, has_keys] =
        GENERATE(table<const char*, bool>({{R"("file": "walk.bvh")", true},
                                           {R"("file": "walk.bvh", "keys": false)", false},
                                           {R"("duration": 1)", false}}));
    const Model model = must(studio.load(tracks + source));
    CHECK((model.clips.at(0).joint_count() > 0) == has_keys);
    const ClipTracks& found = model.clips[0].timing().tracks;
    CHECK(found.events.at(0).name == "a");
    CHECK(found.events.at(1).duration == 0.25F);
    CHECK(found.events.at(1).value == 3);
    CHECK(found.markers.at(0).time == 0.25F);
    CHECK(found.curves.at(0).keys.at(1).time == 0.5F);
    CHECK(found.root.at(1).motion.yaw == within(pi / 2, 1e-6));
    CHECK(found.root.back().motion.translation == Vector3f(0, 0, 2));
}

TEST_CASE("A model can be timing alone, with no file") {
    const TempFolder folder;
    const auto load = [&](const std::string& entry) {
        return load_model(folder.write("a.json", R"({"model": {"clips": {"a": {)" + entry + "}}}}"));
    };
    CHECK(must(load(R"("duration": 0.75, "loop": true, "speed": 2)")).clips.at(0).timing().duration == 0.75F);
    CHECK(contains(refusal(load(R"("duration": 1, "clip": 0)")),
                   "a.clip: a clip with a \"duration\" takes nothing"));
    CHECK(contains(refusal(load(R"("duration": 1, "events": [{"name": "x", "time": 2}])")),
                   "a.events[0].time: expected seconds from 0 to 1, found 2"));
    CHECK(contains(refusal(load(R"("duration": 1, "curves": {"c": [[1, 0], [0, 0]]})")),
                   "c[1][0]: must be later"));
    CHECK(contains(refusal(load("")), "a.file: is missing"));
}

TEST_CASE("A model takes a baked file's clips as they are, under new names and with more tracks") {
    const TempFolder folder;
    const std::vector<std::byte> bytes = must(bake_model(actor()));
    const auto baked =
        folder.write("actor.lope", {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    const auto load = [&](const std::string& more) {
        return load_model(folder.write("a.json", R"({"model": {"file": "actor.lope")" + more + "}}"));
    };
    CHECK(must(load_model(baked)).clips.size() == actor().clips.size());
    CHECK(must(load("")).clips.size() == actor().clips.size());
    CHECK(contains(refusal(load_model(folder.write("cut.lope", "\x89L"))), "byte 2: the file ends within"));
    const Model model =
        must(load(R"(, "clips": {"go": {"clip": "walk", "events": [{"name": "x", "time": 0}]}})"));
    const ClipTiming& timing = model.clips.at(0).timing();
    CHECK((timing.loop && timing.speed == actor().find_clip("walk")->timing().speed));
    CHECK(timing.tracks.events.at(0).name == "x");
    CHECK(model_space_pose(model, "go", 0.3F).back().position ==
          model_space_pose(actor(), "walk", 0.3F).back().position);
    CHECK(contains(refusal(load(R"(, "clips": {"walk": {"seconds": [0, 1]}})")),
                   "walk.seconds: a baked clip's keys are final"));
}

TEST_CASE("A model with the wrong unit loads, with a warning for each file") {
    const Result<Model> model = Studio().load(R"("file": "stand.bvh")", R"("unit": 1)");
    REQUIRE(model.warnings().size() == 1);
    CHECK(contains(to_string(model.warnings()), "m tall; check the unit"));
}

TEST_CASE("The ACCAD figure is upright, faces +Z and stays over the origin in each clip", "[data]") {
    const Model model = accad();
    // The speeds that are published with the takes.
    CHECK(model.find_clip("idle")->timing().speed == 0);
    CHECK(model.find_clip("walk")->timing().speed == within(1.3, 0.05));
    CHECK(model.find_clip("run")->timing().speed == within(4.9, 0.1));
    CHECK(load_state_machine(source_path("examples/assets/locomotion.animation.json"), model));
    for (const char* clip : {"", "idle", "walk", "run", "fall"}) {
        for (int step = 0; step <= 20; ++step) {
            CAPTURE(clip, step);
            const std::vector<JointTransform> pose =
                model_space_pose(model, clip, static_cast<float>(step) / 20);
            const auto at = [&](const char* name) { return joint_position(model, pose, name); };
            CHECK(normalized(at("Head") - at("Hips")).y() > std::cos(40 * degree));
            CHECK(normalized(at("LeftUpLeg") - at("RightUpLeg")).x() > std::cos(25 * degree));
            CHECK(distance(at("Hips"), {0, 1, 0}) < 0.15F);
            CHECK(std::min(at("LeftToeBase_End").y(), at("RightToeBase_End").y()) > -0.03F);
        }
    }
}

TEST_CASE("The ACCAD loops plant their feet on the floor", "[data]") {
    const Model model = accad();
    for (const char* clip : {"idle", "walk", "run"}) {
        for (const char* ankle : {"LeftFoot", "RightFoot"}) {
            CAPTURE(clip, ankle);
            const std::vector<Vector3f> path = path_of(model, clip, ankle);
            float lowest = 1;
            for (const Vector3f& point : path) lowest = std::min(lowest, point.y());
            CHECK(lowest == within(0.09, 0.01));
            std::vector<float> speeds;
            for (std::size_t i = 1; i < path.size(); ++i) {
                if (std::max(path[i].y(), path[i - 1].y()) > lowest + 0.01F) continue;
                speeds.push_back(30 * length(flatten(path[i] - path[i - 1], Vector3f::UnitY())));
            }
            REQUIRE(speeds.size() >= 2);
            std::sort(speeds.begin(), speeds.end());
            CHECK(speeds[speeds.size() / 2] < 0.02F + 0.07F * model.find_clip(clip)->timing().speed);
        }
    }
}

TEST_CASE("No joint of the ACCAD loops jerks much harder at the seam than elsewhere", "[data]") {
    const Model model = accad();
    // The frame at which each range's ends meet, counted from its "start".
    const auto [clip, seam] =
        GENERATE(table<const char*, std::size_t>({{"idle", 92}, {"walk", 8}, {"run", 11}}));
    for (const char* joint : {"Hips", "Head", "LeftHand", "RightHand", "LeftFoot", "RightFoot"}) {
        CAPTURE(clip, joint);
        const std::vector<Vector3f> path = path_of(model, clip, joint);
        const auto kink = [&](std::size_t i) {
            return distance(path.at(i + 1) - path[i], path[i] - path[i - 1]);
        };
        float elsewhere = 0;
        for (std::size_t i = 1; i + 1 < path.size(); ++i) {
            if (i != seam) elsewhere = std::max(elsewhere, kink(i));
        }
        // The margin is a change of 0.18 m/s from one frame to the next.
        CHECK(kink(seam) < elsewhere + 0.006F);
    }
}

}  // namespace lope::test
