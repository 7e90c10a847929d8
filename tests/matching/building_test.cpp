#include "mannequin/database.hpp"
#include "mannequin/mannequin.hpp"
#include "matching/mirror.hpp"
#include "matching/takes.hpp"
#include "support/test.hpp"

#include <algorithm>
#include <cmath>

namespace lope::test {
namespace {

MatchingDatabase database_of(MatchingTake take) {
    MatchingDescription description = no_takes();
    description.takes.push_back(std::move(take));
    return must(MatchingDatabase::create(description));
}

std::string refusal_of(const std::function<void(MatchingDescription&)>& change) {
    MatchingDescription description = no_takes();
    description.takes.push_back({gliding(1, 1)});
    change(description);
    return refusal(MatchingDatabase::create(description));
}

const ClipCurve& curve_of(const ClipTracks& tracks, std::string_view name) {
    const auto curve = std::ranges::find(tracks.curves, name, &ClipCurve::name);
    REQUIRE(curve != tracks.curves.end());
    return *curve;
}

/// What was measured, before it was normalised.
Vector3f measured(const MatchingDatabase& database, std::uint32_t frame, std::string_view name) {
    const auto feature = std::ranges::find(database.features(), name, &MatchingFeature::name);
    REQUIRE(feature != database.features().end());
    Vector3f value = feature->mean;
    for (std::uint32_t i = 0; i < feature->size; ++i)
        value[i] += database.values(frame)[feature->offset + i] / feature->scale;
    return value;
}

TEST_CASE("a raw take gets a root that goes straight, without the hips' sway") {
    const MatchingDatabase database =
        database_of({captured("walk", 5, {{7, 0, -3}, axis_angle(Vector3f::UnitY(), 2)})});
    REQUIRE(database.frames().size() == 301);
    REQUIRE(database.values(0).size() == 27);
    for (std::uint32_t frame = 40; frame < 200; frame += 7) {
        const TrajectoryPoint ahead = database.trajectory(frame).points[2];
        CHECK(ahead.time == 1);
        CHECK(length(ahead.position) == within(1.4, 0.02));
        // The hips twist 6 degrees each way, which is 0.15 m at this distance.
        CHECK(std::abs(ahead.position.x()) < 0.09F);
        CHECK(measured(database, frame, "Hips velocity").z() == within(1.4, 0.15));
    }
}

TEST_CASE("contacts found in a raw take agree with those that made it") {
    const auto* name = GENERATE("walk", "run", "idle");
    const MatchingDatabase database = database_of({captured(name, 3)});
    const RawClip made = mannequin_clip(name);
    for (const char* side : {"left_contact", "right_contact"}) {
        const ClipCurve& found = curve_of(database.clips()[0].clip.timing().tracks, side);
        int agreed = 0;
        for (const MatchingFrame& frame : database.frames()) {
            const float truth =
                sample(curve_of(made.tracks, side), std::fmod(frame.time, made.keys.back().time));
            agreed += (sample(found, frame.time) > 0.5F) == (truth > 0.5F) ? 1 : 0;
        }
        CHECK(agreed > 0.92 * 181);
    }
}

TEST_CASE("a take from a sunken, sloping floor is set down on a level one") {
    const Transform studio{{0, -0.1F, 0}, axis_angle(Vector3f::UnitX(), 1 * degree)};
    const MatchingDatabase database = database_of({captured("walk", 6, studio)});
    const MatchingDatabase truth = database_of({mannequin_clip("walk")});
    for (int i = 5; i < 55; ++i) {
        const float time = 0.1F * static_cast<float>(i);
        const float height = joint_at(truth, 0, std::fmod(time, 1.04F), "Hips").y();
        CHECK(joint_at(database, 0, time, "Hips").y() == within(height, 0.01));
    }
}

TEST_CASE("a mirrored take is the reflection, whatever the joints' axes and however the reference stands") {
    MatchingDescription description = no_takes();
    description.takes.push_back(
        {mannequin_clip("walk_forward_left"), true, {1}, {{.tags = {"to_left", "upright"}}}});
    const bool uneven = GENERATE(false, true);
    if (uneven) description.reference_pose = description.takes[0].clip.keys[20].pose;
    // The right leg's axes are turned half round, as many rigs have them.
    const Quaternionf half = axis_angle(Vector3f::UnitX(), pi);
    const auto turn_axes = [&](std::vector<JointTransform>& pose) {
        const std::size_t thigh = description.skeleton.find("RightUpLeg").value_or(0);
        pose[thigh].rotation = compose(pose[thigh].rotation, half);
        pose[thigh + 1].rotation = compose(inverse(half), pose[thigh + 1].rotation);
        pose[thigh + 1].position = rotate(inverse(half), pose[thigh + 1].position);
    };
    turn_axes(description.reference_pose);
    for (RawKey& key : description.takes[0].clip.keys) turn_axes(key.pose);

    const MatchingDatabase database = must(MatchingDatabase::create(description));
    REQUIRE(database.clips().size() == 2);
    for (const float time : {0.0F, 0.3F, 0.7F}) {
        for (const auto& [own, twin] :
             {std::pair("LeftToeBase", "RightToeBase"), std::pair("RightFoot", "LeftFoot"),
              std::pair("LeftHand", "RightHand"), std::pair("Head", "Head")}) {
            const Vector3f wanted = joint_at(database, 0, time, twin).cwiseProduct(Vector3f(-1, 1, 1));
            CHECK(distance(joint_at(database, 1, time, own), wanted) < 0.002F);
        }
        CHECK(sample(curve_of(database.clips()[1].clip.timing().tracks, "left_contact"), time) ==
              sample(curve_of(database.clips()[0].clip.timing().tracks, "right_contact"), time));
    }
    CHECK(database.frames().back().tags == (database.tag("to_right") | database.tag("upright")));
    CHECK(database.tags().size() == 3);
}

TEST_CASE("a sword in one hand stays as it is held, and does not upset the mirroring of slanted axes") {
    MatchingDescription description = no_takes();
    description.takes.push_back({mannequin_clip("walk_forward_left"), true});
    const Skeleton bare = description.skeleton;
    std::vector<Joint> joints(bare.joints().begin(), bare.joints().end());
    joints.push_back({"Sword", static_cast<int>(bare.find("RightHand").value_or(0))});
    joints.push_back({"Guard", static_cast<int>(bare.size())});
    joints.push_back({"Tip", static_cast<int>(bare.size()) + 1});
    description.skeleton = must(Skeleton::create(joints));
    const Quaternionf slant = axis_angle(normalized(Vector3f(1, 2, 3)), 0.6F);
    const auto arm = [&](std::vector<JointTransform>& pose) {
        JointTransform part;
        part.position = {0.1F, 0, 0.2F};
        part.rotation = slant;
        pose.insert(pose.end(), 3, part);
        const std::size_t toe = bare.find("RightToeBase").value_or(0);
        pose[toe].rotation = compose(pose[toe].rotation, slant);
        for (std::size_t child = 0; child < bare.size(); ++child) {
            if (joints[child].parent == static_cast<int>(toe))
                pose[child].position = rotate(inverse(slant), pose[child].position);
        }
    };
    arm(description.reference_pose);
    for (RawKey& key : description.takes[0].clip.keys) arm(key.pose);

    const MatchingDatabase database = must(MatchingDatabase::create(description));
    std::vector<JointTransform> own(joints.size());
    std::vector<JointTransform> mirrored(joints.size());
    database.clips()[0].clip.sample(0.3F, own);
    database.clips()[1].clip.sample(0.3F, mirrored);
    for (std::size_t part = bare.size(); part < joints.size(); ++part)
        CHECK(std::abs(dot(mirrored[part].rotation, slant)) == within(1, 1e-4));
    // The right toe bends as the left did, about the same axis, and keeps its slant.
    const Quaternionf bend = own[bare.find("LeftToeBase").value_or(0)].rotation;
    const Quaternionf wanted = compose(Quaternionf(bend.w(), bend.x(), -bend.y(), -bend.z()), slant);
    CHECK(std::abs(dot(mirrored[bare.find("RightToeBase").value_or(0)].rotation, wanted)) == within(1, 1e-3));
}

TEST_CASE("mirroring swaps the sides in a name, however they are spelt, and nothing else") {
    for (const auto& [one, other] :
         {std::pair("turn_left", "turn_right"), std::pair("IKLeftFoot", "IKRightFoot"),
          std::pair("STEP_LEFT", "STEP_RIGHT"), std::pair("footstep_l", "footstep_r"),
          std::pair("Foot.L", "Foot.R"), std::pair("LFoot", "RFoot"), std::pair("FootL", "FootR"),
          std::pair("L", "R"), std::pair("left2right", "right2left")}) {
        CHECK(mirrored_name(one) == other);
        CHECK(mirrored_name(other) == one);
    }
    for (const char* name :
         {"upright", "leftover", "Land", "ROLL", "BRIGHT", "run", "L2", "r\xC3\xA1pido", ""})
        CHECK(mirrored_name(name) == name);
}

TEST_CASE("the past and the future of a circle are measured from the frame") {
    MatchingDescription description = no_takes();
    description.takes.push_back({gliding(4, 2, 0.5F)});
    description.trajectory = {{-0.5F}, {1, 1, 0}};
    description.joints = {{"Hips", 0, 1}};
    const MatchingDatabase database = must(MatchingDatabase::create(description));
    REQUIRE(database.values(0).size() == 9);
    const auto on_circle = [](float yaw) { return Vector3f(4 - 4 * std::cos(yaw), 4 * std::sin(yaw), 0); };
    CHECK(distance(measured(database, 120, "position at -0.5 s"), on_circle(-0.25F)) < 0.001F);
    CHECK(distance(measured(database, 120, "position at 1 s"), on_circle(0.5F)) < 0.001F);
    CHECK(distance(measured(database, 120, "facing at -0.5 s"), {std::sin(-0.25F), std::cos(0.25F), 0}) <
          0.001F);
    CHECK(distance(measured(database, 120, "Hips velocity"), {0, 0, 2}) < 0.02F);
}

TEST_CASE("a clip of 0.5 s with a look-ahead of 1 s goes on straight, at its last velocity") {
    const MatchingDatabase database = database_of({gliding(0.5F, 2, 1)});
    const TrajectoryPoint ahead = database.trajectory(0).points[2];
    // Half a second round the circle, and half along the chord of its last tenth.
    const Vector3f end(2 - 2 * std::cos(0.5F), 0, 2 * std::sin(0.5F));
    CHECK(distance(ahead.position, end + Vector3f(std::sin(0.45F), 0, std::cos(0.45F))) < 0.002F);
    CHECK(distance(ahead.facing, {std::sin(0.5F), 0, std::cos(0.5F)}) < 1e-4F);
    CHECK(database.search(database.query(0, database.trajectory(0))).cost == within(0, 1e-6));
}

TEST_CASE("a loop's trajectory goes round again, and its times wrap") {
    RawClip clip = gliding(0.25F, 2, 1);
    clip.loop = true;
    const MatchingDatabase database = database_of({clip});
    REQUIRE(database.frames().size() == 15);
    CHECK(distance(database.trajectory(9).points[2].position,
                   {2 - 2 * std::cos(1.0F), 0, 2 * std::sin(1.0F)}) < 0.001F);
    CHECK(std::isinf(database.frames()[14].remaining));
    CHECK(database.frame_at(0, 0.249F) == 0);
    CHECK(database.frame_at(0, 0.35F) == 6);
    CHECK(database.frame_at(0, -0.05F) == 12);
    CHECK(database.frame_at(0, std::nanf("")) == 0);
    CHECK(database.frame_at(1, 0) == Match::none);
}

TEST_CASE("ranges follow the take's own time at every rate") {
    const MatchingDatabase database =
        database_of({gliding(2, 1),
                     false,
                     {1, 2},
                     {{.bias = 0.5F}, {0.5F, 1, {"middle"}, -2}, {1.5F, 1.6F, {}, 0, true}}});
    REQUIRE(database.clips()[1].frame_count == 61);
    CHECK(database.trajectory(121).points[0].position.z() == within(2.0 / 3, 1e-4));
    const auto at = [&](float time) { return database.frames()[database.frame_at(1, time)]; };
    CHECK(at(0.2F).tags == 0);
    CHECK(at(0.2F).bias == 0.5F);
    CHECK(at(0.25F).tags == database.tag("middle"));
    CHECK(at(0.5F).bias == -1.5F);
    CHECK(at(0.5F).remaining == within(0.25, 1e-5));
    CHECK(at(0.78F).remaining < 0);
    CHECK(at(0.9F).remaining == within(0.1, 1e-5));
}

TEST_CASE("a clip posed in place travels at its speed") {
    RawClip clip = mannequin_clip("walk");
    clip.tracks = {};
    CHECK(distance(database_of({clip}).trajectory(30).points[2].position, {0, 0, 1.4F}) < 0.001F);
}

TEST_CASE("an empty or faulty description is refused, with its place and cause") {
    using D = MatchingDescription;
    CHECK(refusal_of([](D& d) { d.takes.clear(); }) ==
          "takes: there are none, so the database would be empty");
    CHECK(contains(refusal_of([](D& d) { d.takes[0].ranges = {{.exclude = true}}; }),
                   "every frame is excluded"));
    CHECK(contains(refusal_of([](D& d) { d.takes[0].clip.keys.clear(); }),
                   "takes[0]: clip \"glide\" has no joint keys"));
    CHECK(
        contains(refusal_of([](D& d) { d.takes[0].clip.keys[1].pose.pop_back(); }), "key 1: has 25 joints"));
    CHECK(
        contains(refusal_of([](D& d) { d.takes[0].clip.keys[1].time = std::nanf(""); }), "key 1: its time"));
    CHECK(contains(refusal_of([](D& d) { d.takes[0].clip.keys[1].time = 1e6F; }), "the most is an hour"));
    CHECK(contains(refusal_of([](D& d) { d.takes[0].clip.tracks.root[8].motion.translation.x() = 3e38F; }),
                   "root[8]: is over 1e9"));
    CHECK(contains(refusal_of([](D& d) { d.takes[0].clip.tracks.root[8].motion.translation.x() = 9e8F; }),
                   "too far away or too fast"));
    CHECK(contains(refusal_of([](D& d) { d.takes[0].rates = {0}; }), "takes[0].rates"));
    CHECK(contains(refusal_of([](D& d) { d.takes[0].rates.resize(9000, 0.1F); }), "the most is 4194304"));
    CHECK(contains(refusal_of([](D& d) { d.takes[0].ranges = {{3, 4}}; }), "takes[0].ranges[0].start"));
    CHECK(contains(refusal_of([](D& d) { d.joints = {{"LeftFot"}}; }), "did you mean \"LeftFoot\""));
    CHECK(contains(refusal_of([](D& d) { d.joints = {{"Head"}, {"Head"}}; }), "matched twice"));
    CHECK(contains(refusal_of([](D& d) { d.joints = {{"Head", -1}}; }), "joints[0].position"));
    CHECK(contains(refusal_of([](D& d) { d.trajectory = {{1}, {0.5F}}; }), "trajectory[1].time"));
    CHECK(contains(refusal_of([](D& d) { d.settings.responsiveness = 2; }), "responsiveness"));
    CHECK(contains(refusal_of([](D& d) { d.reference_pose.clear(); }), "reference_pose"));
    CHECK(contains(refusal_of([](D& d) { d.ankles = {"LeftFoot", "LeftFoot"}; }), "one joint twice"));
    const auto add_33_tags = [](D& d) {
        for (int i = 0; i < 33; ++i) d.takes[0].ranges.push_back({.tags = {std::to_string(i)}});
    };
    CHECK(contains(refusal_of(add_33_tags), "\"32\" is one too many"));
}

TEST_CASE("ankles that are named right first are refused") {
    CHECK(contains(refusal_of([](MatchingDescription& description) {
                       description.ankles = {"RightFoot", "LeftFoot"};
                   }),
                   "the first must be the left"));
}

TEST_CASE("progress rises to one") {
    MatchingDescription description = no_takes();
    description.takes = {{gliding(1, 1)}, {gliding(2, 1)}};
    std::vector<float> shares;
    must(
        MatchingDatabase::create(description, [&](std::string_view, float done) { shares.push_back(done); }));
    CHECK(shares.size() > 2);
    CHECK(std::ranges::is_sorted(shares));
    CHECK(shares.back() == 1);
}

TEST_CASE("a model finds the databases that are attached to it") {
    Model model = examples::make_mannequin();
    CHECK(contains(refusal(find_database(model, "")), "has no matching database"));
    must(attach(model, "moves", examples::mannequin_database()));
    CHECK(must(find_database(model, "")).frames().data() == examples::mannequin_database().frames().data());
    CHECK(contains(refusal(attach(model, "moves", examples::mannequin_database())), "has one of that name"));
    must(attach(model, "glide", database_of({gliding(1, 1)})));
    CHECK(must(find_database(model, "glide")).frames().size() == 61);
    CHECK(contains(refusal(find_database(model, "")), "name one"));
    CHECK(contains(refusal(find_database(model, "move")), "did you mean \"moves\""));
    Model other;
    CHECK(contains(refusal(attach(other, "moves", examples::mannequin_database())), "skeleton"));
}

}  // namespace
}  // namespace lope::test
