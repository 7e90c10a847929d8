#include <lope/io/import.hpp>

#include "support/test.hpp"

#include <algorithm>
#include <cctype>
#include <locale>

namespace lope::test {
namespace {

// In frame 1 the root is at (1, 2, 3), turned a quarter about Z; the arm is turned a quarter about X.
constexpr std::string_view two_joint_bvh = R"(HIERARCHY
ROOT Hips
{
  OFFSET 5 5 5
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Arm
  {
    OFFSET 0 1 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 0.5 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.25
0 0 0 0 0 0 0 0 0
1 2 3 90 0 0 0 90 0
)";

std::string with(std::string_view original, std::string_view from, std::string_view to) {
    std::string text(original);
    REQUIRE(text.find(from) != std::string::npos);
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string bvh_with(std::string_view from, std::string_view to) {
    return with(two_joint_bvh, from, to);
}

std::vector<JointTransform> bvh_pose(const Imported& bvh, float time) {
    std::vector<JointTransform> pose(bvh.skeleton.size());
    must(Clip::create(bvh.clips.at(0), bvh.skeleton, {.tolerance = 0})).sample(time, pose);
    local_to_model(bvh.skeleton, pose, pose);
    return pose;
}

/// Where the last joint is in the last frame.
Vector3f bvh_tip(std::string_view text, const ImportSettings& options = {}) {
    return bvh_pose(must(parse_bvh(text, "take.bvh", options)), 1000).back().position;
}

/// A root with the given channels and one frame, and an End Site at (1, 2, 3).
std::string one_joint_bvh(const std::string& channels, const std::string& row) {
    return "HIERARCHY ROOT a { OFFSET 10 20 30 CHANNELS " + channels +
           " End Site { OFFSET 1 2 3 } } MOTION Frames: 1 Frame Time: 0\n" + row;
}

}  // namespace

TEST_CASE("A BVH file gives its joints, its frames and its height") {
    const Result<Imported> bvh = parse_bvh(two_joint_bvh, "folder/take.bvh");
    REQUIRE(bvh);
    CHECK(bvh.warnings().empty());
    CHECK(bvh->skeleton.find("Arm_End") == 2);
    CHECK(bvh->clips.at(0).name == "take");
    CHECK(bvh->clips.at(0).keys.back().time == 0.25F);
    CHECK(bvh->height == within(1.5, 1e-6));
    CHECK(distance(bvh_tip(two_joint_bvh), {0, 2, 3.5F}) < 1e-5F);
}

TEST_CASE("BVH reads the same however it was saved or typed") {
    std::string lower(two_joint_bvh);
    std::transform(lower.begin(), lower.end(), lower.begin(),
                   [](unsigned char c) { return std::tolower(c); });
    for (const std::string& text :
         {bvh_with("\n", "\r\n"), bvh_with("\n", "\r"), bvh_with("\n", " \n\n\t"), bvh_with(" ", "\t"), lower,
          "\xEF\xBB\xBF" + std::string(two_joint_bvh), bvh_with("90 0\n", "90 0"), bvh_with("\n  {", "{"),
          bvh_with(": ", ":"), bvh_with(": ", " : "), bvh_with("90", "+9.0e+001"), bvh_with("90", "-630"),
          bvh_with("0.5", ".5"), bvh_with("End Site", "END SITE"), bvh_with(" ", "\xC2\xA0")}) {
        CAPTURE(text);
        CHECK(distance(bvh_tip(text), {0, 2, 3.5F}) < 1e-5F);
        CHECK(parse_bvh(text, "take.bvh").warnings().empty());
    }
}

TEST_CASE("A BVH joint's name may hold spaces and colons, or repeat another's") {
    CHECK(must(parse_bvh(bvh_with("Arm", "rig:Left Arm 1 "), "")).skeleton.find("rig:Left Arm 1") == 1);
    // Once in Latin-1, and once in UTF-8.
    for (const char* name : {"K\xF6rper", "K\xC3\xB6rper"}) {
        CHECK(must(parse_bvh(bvh_with("Arm", name), "")).skeleton.find("K\xC3\xB6rper") == 1);
    }
    const Result<Imported> twins = parse_bvh(bvh_with("Arm", "Hips"), "take.bvh");
    CHECK(to_string(twins.warnings()) ==
          R"(take.bvh: line 6: another joint is named "Hips", so this is "Hips_2")");
}

TEST_CASE("BVH channels apply in the order listed, in any mix") {
    const auto [channels, row, tip] = GENERATE(table<std::string, std::string, Vector3f>({
        {"2 Xrotation Yrotation", "90 90", {13, 21, 32}},
        {"2 Yrotation Xrotation", "90 90", {12, 17, 29}},
        {"3 Zrotation Xrotation Zrotation", "90 90 90", {13, 18, 31}},
        {"3 Zrotation Yposition Xposition", "90 7 0", {-2, 8, 33}},
        {"3 Xposition Yposition Zposition", "0 0 0", {11, 22, 33}},
        {"2 Zrotation Xscale", "90 4", {8, 24, 33}},
        {"0", "", {11, 22, 33}},
    }));
    CAPTURE(channels);
    CHECK(distance(bvh_tip(one_joint_bvh(channels, row)), tip) < 1e-4F);
}

TEST_CASE("BVH position channels replace the offset even in a frame where they are zero") {
    CHECK(bvh_pose(must(parse_bvh(two_joint_bvh, "")), 0)[0].position == Vector3f::Zero());
}

TEST_CASE("A BVH file may lack End Sites or frames, or have rows to spare") {
    CHECK(distance(bvh_tip(bvh_with("End Site\n    {\n      OFFSET 0 0.5 0\n    }", "")), {0, 2, 3}) < 1e-5F);
    CHECK(distance(bvh_tip(bvh_with("Frames: 2", "Frames: 0")), {5, 6.5F, 5}) < 1e-5F);
    const Result<Imported> spare = parse_bvh(bvh_with("Frames: 2", "Frames: 1"), "take.bvh");
    REQUIRE(spare);
    CHECK(spare->clips.at(0).keys.size() == 1);
    CHECK(contains(to_string(spare.warnings()),
                   "take.bvh: line 20: \"Frames:\" declares 1 rows, but there are 2"));
}

TEST_CASE("A BVH file with no channels takes no memory for the frames that it claims") {
    const Imported bvh =
        must(parse_bvh("HIERARCHY ROOT a { OFFSET 0 0 0 } MOTION Frames: 4000001 Frame Time: 0.25", ""));
    CHECK(bvh.clips.at(0).keys.size() == 2);
    CHECK(bvh.clips.at(0).keys.back().time == 1e6F);
}

TEST_CASE("BVH units and axes are options, and an implausible height is a warning") {
    CHECK(distance(bvh_tip(two_joint_bvh, {2, Axis::z, Axis::minus_y}), {0, 7, -4}) < 1e-4F);
    CHECK(distance(bvh_tip(two_joint_bvh, {1, Axis::y, Axis::x}), {-3.5F, 2, 0}) < 1e-4F);
    CHECK(distance(bvh_tip(two_joint_bvh, {1, Axis::minus_y, Axis::z}), {0, -2, 3.5F}) < 1e-4F);
    CHECK(contains(to_string(parse_bvh(two_joint_bvh, "", {100}).warnings()), "the figure is 150 m tall"));
    CHECK(contains(refusal(parse_bvh(two_joint_bvh, "", {0})), "unit: must be above zero"));
    CHECK(contains(refusal(parse_bvh(two_joint_bvh, "", {1e38F})), "unit: makes a position too large"));
    CHECK(
        contains(refusal(parse_bvh(two_joint_bvh, "", {1, Axis::z, Axis::minus_z})), "another axis than up"));
}

TEST_CASE("BVH numbers read the same where the locale writes a decimal comma") {
    struct Comma : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
    };
    const std::locale usual = std::locale::global(std::locale(std::locale::classic(), new Comma));
    const Result<Imported> bvh = parse_bvh(two_joint_bvh, "take.bvh");
    std::locale::global(usual);
    CHECK(must(bvh).height == within(1.5, 1e-6));
}

TEST_CASE("A faulty BVH file gives the line, what was expected and what was found") {
    const auto [from, to, message] = GENERATE(table<const char*, const char*, const char*>({
        {"HIERARCHY", "solid", "line 1: expected HIERARCHY, found \"solid\""},
        {"JOINT Arm", "JOINT", "line 6: a joint has no name"},
        {"OFFSET 0 1 0", "", "line 10: expected the OFFSET of \"Arm\", found \"End\""},
        {"OFFSET 0 1 0", "OFFSET 0 1", "line 9: expected three numbers after OFFSET, found \"CHANNELS\""},
        {"0.5", "0,5",
         R"(line 12: expected three numbers after OFFSET, but "0,5" has a decimal comma; write "0.5")"},
        {"CHANNELS 3", "CHANNELS 4",
         "line 10: expected a channel such as Xposition or Zrotation, found \"End\""},
        {"Yposition", "Xposition", "line 5: Xposition is listed twice"},
        {"}\nMOTION", "MOTION",
         "line 15: expected JOINT, End Site or the \"}\" of \"Hips\", found \"MOTION\""},
        {"Frames: 2", "Frames: 2.5", "line 17: expected a number of frames from 0 to 4194304, found \"2.5\""},
        {"Frames: 2", "Frames: 4000000",
         "line 20: expected 4000000 frames, found the end of the file after 2"},
        {"0.25", "0", "line 18: expected a frame time from 1e-6 to 1000 s, found 0"},
        {"1 2 3", "1 nan 3", "line 20: expected a number in column 2 of frame 1, found \"nan\""},
        {"1 2 3", "1 2", "line 20: expected 9 numbers in frame 1, found 8"},
        {"1 2 3", "1 2 3 4", "line 20: expected 9 numbers in frame 1, found 10"},
    }));
    CHECK(refusal(parse_bvh(bvh_with(from, to), "take.bvh")) == std::string("take.bvh: ") + message);
}

TEST_CASE("A BVH file that is cut off anywhere is refused") {
    for (std::size_t size = 0; size + 1 < two_joint_bvh.size(); ++size) {
        CHECK(refusal(parse_bvh(two_joint_bvh.substr(0, size), "take.bvh")).starts_with("take.bvh: line "));
    }
}

TEST_CASE("A BVH file that nests without end is refused") {
    std::string text = "HIERARCHY ROOT a { OFFSET 0 0 0\n";
    for (int i = 0; i < 5000; ++i) text += "JOINT j" + std::to_string(i) + " { OFFSET 0 0 0\n";
    CHECK(contains(refusal(parse_bvh(text, "")), "line 1025: there are over 1024 joints"));
}

}  // namespace lope::test
