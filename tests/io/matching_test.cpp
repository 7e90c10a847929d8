#include <lope/io/animation.hpp>
#include <lope/io/check.hpp>
#include <lope/io/matching.hpp>
#include <lope/matching/baked.hpp>
#include <lope/matching/coverage.hpp>

#include "mannequin/database.hpp"
#include "mannequin/mannequin.hpp"
#include "support/test.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope::test {
namespace {

/// Stiff legs that glide along +Z at 2 m/s for 3 s, in centimetres, at 10 frames a second.
std::string gliding_bvh() {
    std::string text = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n";
    for (const auto& [side, x] : {std::pair("Left", 10), std::pair("Right", -10)}) {
        const auto joint = [&, name = side](const char* part, int across, int up, int ahead) {
            return fmt::format("JOINT {}{}\n{{\nOFFSET {} {} {}\nCHANNELS 0\n", name, part, across, up,
                               ahead);
        };
        text +=
            joint("UpLeg", x, 0, 0) + joint("Foot", 0, -92, 0) + joint("ToeBase", 0, -6, 12) + "}\n}\n}\n";
    }
    text += "}\nMOTION\nFrames: 31\nFrame Time: 0.1\n";
    for (int frame = 0; frame <= 30; ++frame) text += fmt::format("0 100 {}\n", 20 * frame);
    return text;
}

struct GlideStudio {
    TempFolder folder;

    std::filesystem::path describe(std::string_view keys) const {
        folder.write("glide.bvh", gliding_bvh());
        return folder.write("a.matching.json",
                            fmt::format(R"({{"model": {{"file": "glide.bvh", "unit": 0.01}}, {}}})", keys));
    }
    std::string fault(std::string_view keys) const { return refusal(load_database(describe(keys))); }
};

TEST_CASE("a description cuts, labels and copies its takes") {
    const GlideStudio studio;
    std::vector<float> shares;
    const MatchingDatabase database =
        must(load_database(studio.describe(R"(
        "frame_rate": 10, "mirror": true, "joints": [{"joint": "Hips", "position": 0}], "trajectory": [{"time": -0.5}],
        "takes": [
            {"file": "glide.bvh", "frames": [10, 30], "tags": ["all"], "bias": 1, "ranges": [
                {"frames": [12, 13], "tags": ["early"], "bias": 2}, {"seconds": [2.5, 3], "exclude": true}]},
            {"file": "glide.bvh", "mirror": false, "rates": [2]}])"),
                           {.progress = [&](std::string_view, float done) { shares.push_back(done); }}));
    REQUIRE(database.clips().size() == 3);
    REQUIRE(database.frames().size() == 21 + 21 + 16);
    CHECK(database.values(0).size() == 7);
    CHECK(database.frames()[1].tags == database.tag("all"));
    CHECK(database.frames()[2].tags == (database.tag("all") | database.tag("early")));
    CHECK(database.frames()[3].bias == 3);
    CHECK(database.frames()[4].bias == 1);
    CHECK(database.frames()[4].remaining == within(1.1, 1e-4));
    CHECK(database.frames()[15].remaining < 0);
    CHECK(database.trajectory(50).points[0].position.z() == within(-2, 1e-3));
    CHECK(std::ranges::is_sorted(shares));
    CHECK(shares.back() == 1);
}

TEST_CASE("a description's faults are named by their paths") {
    const GlideStudio studio;
    const auto take_fault = [&](std::string_view keys) {
        return studio.fault(fmt::format(R"("takes": [{{"file": "glide.bvh", {}}}])", keys));
    };
    CHECK(contains(studio.fault(R"("takes": [])"), "takes: there are none"));
    CHECK(contains(studio.fault(R"("takes": [{}])"), R"(takes[0]: needs a "file")"));
    CHECK(contains(studio.fault(R"("takes": ["glide.bvh"])"), "takes[0]: expected an object"));
    CHECK(contains(studio.fault(R"("takes": [{"file": "gone.bvh"}])"), "takes[0].file"));
    CHECK(contains(studio.fault(R"("takes": [{"clip": "glid"}])"), R"(did you mean "glide")"));
    CHECK(contains(studio.fault(R"("takes": [{"clip": "glide", "seconds": [1, 2]}])"), "cannot be cut"));
    CHECK(contains(studio.fault(R"("takes": [{"clip": "glide"}], "responsivness": 1)"), "responsiveness"));
    CHECK(contains(studio.fault(R"("takes": [{"clip": "glide"}], "joints": [{"joint": "Hip"}])"),
                   "a.matching.json: joints[0].joint: unknown joint"));
    CHECK(contains(take_fault(R"("frames": [5, 31])"), "takes[0].frames[1]"));
    CHECK(contains(take_fault(R"("frames": [5, 9], "seconds": [0, 1])"), "not both"));
    CHECK(contains(take_fault(R"("frames": [5, 9], "ranges": [{"frames": [4, 6]}])"),
                   "takes[0].ranges[0].frames[0]"));
    CHECK(contains(take_fault(R"("rates": [1, 0])"), "takes[0].rates[1]"));
    CHECK(contains(take_fault(R"("tags": [""])"), "takes[0].tags[0]"));
    CHECK(contains(take_fault(R"("ranges": [{"exclude": true}])"), "every frame is excluded"));
    const auto modelless = studio.folder.write("b.json", R"({"takes": [{"file": "glide.bvh"}]})");
    CHECK(contains(refusal(check_file(modelless, {.model_is_optional = true})), R"(to have a "model")"));
}

TEST_CASE("the mannequin's description has the clips of its code and more, and needs a model") {
    const Model model = examples::make_mannequin();
    const std::filesystem::path path = source_path("examples/assets/mannequin.matching.json");
    const MatchingDatabase described = must(load_database(path, {&model}));
    const auto frames_of = [&](const std::string& name) {
        const auto found = std::ranges::find_if(
            described.clips(), [&](const MatchingClip& each) { return each.clip.name() == name; });
        return found == described.clips().end() ? 0U : found->frame_count;
    };
    const MatchingDatabase coded = examples::mannequin_database();
    for (const MatchingClip& each : coded.clips()) CHECK(frames_of(each.clip.name()) == each.frame_count);
    CHECK(frames_of("walk_start") > 0);
    CHECK(contains(refusal(load_database(path)), "model: is missing"));
    const Result<std::string> checked = check_file(path, {.model_is_optional = true});
    CHECK(must(checked) == "a matching database's description");
    const std::size_t warnings = checked.warnings().size();
    CHECK(warnings == 1);
}

TEST_CASE("a character file names a database in either form, and can take its skeleton from it") {
    const GlideStudio studio;
    const std::vector<std::byte> bytes =
        must(bake_database(must(load_database(studio.describe(R"("takes": [{"file": "glide.bvh"}])")))));
    const auto baked =
        studio.folder.write("a.lope", {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    CHECK(must(check_file(baked)) == "a baked matching database");
    const auto character = [&](std::string_view keys) {
        return studio.folder.write(
            "c.json", fmt::format(R"({{"graph": "{}", {}}})",
                                  source_path("examples/assets/basic.graph.json").generic_string(), keys));
    };
    const auto both = character(R"("databases": {"one": "a.matching.json", "two": "a.lope"})");
    const Character loaded = must(load_character(both));
    const Model model = loaded.description().model.value_or(Model());
    CHECK(model.skeleton.size() == 7);
    for (const char* name : {"one", "two"}) {
        const bool same_bytes = must(bake_database(must(find_database(model, name)))) == bytes;
        CHECK(same_bytes);
    }
    CHECK(contains(refusal(load_character(both, {.model = examples::make_mannequin()})),
                   "databases.one: its skeleton is not the model's"));
    CHECK(contains(refusal(load_character(character(R"("databases": {"one": "gone.lope"})"))), "gone.lope"));

    const Character server = must(load_character(
        character(R"("model": {"file": "a.lope", "keys": false}, "databases": {"one": "a.lope"})")));
    CHECK(
        must(find_database(server.description().model.value_or(Model()), "")).clips()[0].clip.joint_count() ==
        0);
}

/// Of the toes while their foot is planted: the mean height from the reference's, and the mean speed.
std::array<float, 2> planted_toes(const MatchingDatabase& database, std::size_t clip_index) {
    const Clip& clip = database.clips()[clip_index].clip;
    std::vector<JointTransform> standing(database.reference_pose().begin(), database.reference_pose().end());
    local_to_model(database.skeleton(), standing, standing);
    std::vector<JointTransform> pose(standing.size());
    std::array<float, 3> sums{};
    for (const ClipCurve& curve : clip.timing().tracks.curves) {
        const std::size_t toe = database.skeleton()
                                    .find(curve.name == "left_contact" ? "LeftToeBase" : "RightToeBase")
                                    .value_or(0);
        const auto toe_at = [&](float time) {
            clip.sample(time, pose);
            local_to_model(database.skeleton(), pose, pose);
            return compose(sample(clip.timing().tracks.root, time), {pose[toe].position, 0}).translation;
        };
        for (int i = 0; i < static_cast<int>(clip.timing().duration * 30) - 1; ++i) {
            const float time = static_cast<float>(i) / 30;
            if (sample(curve, time) < 0.5F || sample(curve, time + 1.0F / 30) < 0.5F) continue;
            sums[0] += std::abs(toe_at(time).y() - standing[toe].position.y());
            sums[1] += 30 * length(flatten(toe_at(time + 1.0F / 30) - toe_at(time), Vector3f::UnitY()));
            sums[2] += 1;
        }
    }
    return {sums[0] / sums[2], sums[1] / sums[2]};
}

TEST_CASE("real takes stand on the floor, and slide no more for being mirrored", "[data]") {
    const auto [name, folder] = GENERATE(std::pair("accad", "accad-male1"), std::pair("cmu16", "cmu-16"));
    const MatchingDatabase database =
        must(load_database(source_path(fmt::format("examples/assets/{}.matching.json", name)),
                           {.data_folder = data_path(fmt::format("data/mocap/{}", folder))}));
    for (std::size_t i = 0; i < database.clips().size(); ++i) {
        const std::string& clip = database.clips()[i].clip.name();
        const auto twin = std::ranges::find_if(database.clips(), [&](const MatchingClip& each) {
            return each.clip.name() == clip + " mirrored";
        });
        if (twin == database.clips().end()) continue;
        const auto [height, slide] = planted_toes(database, i);
        const auto [twin_height, twin_slide] =
            planted_toes(database, static_cast<std::size_t>(twin - database.clips().begin()));
        CAPTURE(clip);
        CHECK(std::max(height, twin_height) < 0.02F);
        CHECK(twin_slide == within(slide, 0.025));
    }
    CHECK(contains(to_string(measure_coverage(database)), "no idle") == (name == std::string("cmu16")));
}

}  // namespace
}  // namespace lope::test
