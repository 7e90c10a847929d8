#include <lope/io/animation.hpp>
#include <lope/io/graph.hpp>
#include <lope/io/import.hpp>
#include <lope/io/matching.hpp>
#include <lope/io/scenario.hpp>

#include "io/json.hpp"
#include "samples/samples.hpp"
#include "support/test.hpp"

#include <fmt/format.h>

// Short files that ask for a great deal. Each would take gigabytes or minutes if it were believed.
namespace lope::test {
namespace {

using samples::numbered;

/// Of one joint, which is named as the biped's root.
std::string lone_joint_bvh(std::size_t frames, const char* frame_time = "0.01") {
    std::string text = fmt::format(
        "HIERARCHY\nROOT Hips\n{{ OFFSET 0 1 0 CHANNELS 1 Yrotation }}\nMOTION\nFrames: {}\nFrame Time: {}\n",
        frames, frame_time);
    for (std::size_t i = 0; i < frames; ++i) text += "0\n";
    return text;
}

/// A skeleton of 1,012 joints, and takes that have to be spread over all of them.
struct LongTakes : TempFolder {
    LongTakes() {
        write("wide.bvh", samples::walk_bvh(1, 1000));
        write("long.bvh", lone_joint_bvh(16000));
        write("longer.bvh", lone_joint_bvh(17000));
        write("slow.bvh", lone_joint_bvh(2, "1000"));
    }

    static std::string model(const std::string& clips) {
        return R"("model": {"file": "wide.bvh", "capture": false, "clips": {)" + clips + "}}";
    }

    std::string takes_refusal(const std::string& takes) const {
        return refusal(load_database(write(
            "a.json", "{" + model(R"("slow": {"file": "slow.bvh"})") + R"(, "takes": [)" + takes + "]}")));
    }
};

}  // namespace

TEST_CASE("JSON is refused past its limits on bytes, values, keys and list entries") {
    const TempFolder folder;
    const std::filesystem::path path = folder.write("a.json", "");
    std::filesystem::resize_file(path, (std::size_t{64} << 20U) + 1);
    CHECK(contains(refusal(load_graph(path)),
                   "a.json: cannot read: its 67108865 bytes are over the limit of 64 MiB"));

    CHECK(JsonFile::parse(R"({"a": [1, 2]})", "a.json", {.values = 4}));
    CHECK(refusal(JsonFile::parse(R"({"a": [1, 2, 3]})", "a.json", {.values = 4})) ==
          "a.json: a: the file has over 4 values");
    CHECK(JsonFile::parse("{" + numbered(10000, R"("#": 0)") + "}", "a.json"));
    CHECK(refusal(JsonFile::parse("{" + numbered(10001, R"("#": 0)") + "}", "a.json")) ==
          "a.json: top level: an object has over 10000 keys");
    const std::string world = R"({"duration": 1, "characters": [], "world": [)" + numbered(65537, "0") + "]}";
    CHECK(contains(refusal(load_scenario(folder.write("a.json", world))),
                   "a.json: world: has 65537 entries, but there is room for 65536"));
}

TEST_CASE("a file with thousands of faults lists the first hundred") {
    const std::string states =
        numbered(1000, R"("state#": {"type": "move", "connections": [{"to": "stat#"}]})");
    const Result<MotionGraph> graph =
        parse_graph(R"({"default": "state0", "states": {)" + states + "}}", "a.json");
    REQUIRE(graph.errors().size() == 100);
    CHECK(graph.errors()[0].cause == R"(unknown state "stat0"; did you mean "state0"?)");
    CHECK(graph.errors()[99].place == "states.state99.connections[0].to");

    const TempFolder folder;
    for (const char* transition :
         {R"({"from": "a", "to": "b#"})", R"({"from": "a", "to": "a", "too": 1})", "7"}) {
        const std::string text =
            R"({"states": {"a": {}}, "transitions": [)" + numbered(5000, transition) + "]}";
        CHECK(load_state_machine_description(folder.write("a.json", text)).errors().size() == 100);
    }
}

TEST_CASE("a BVH file is refused for what its header claims, and for a name without end") {
    std::string text = samples::walk_bvh(1, 1000);
    text.replace(text.find("Frames: 1"), 9, "Frames: 2000000000");
    CHECK(contains(refusal(parse_bvh(text, "a.bvh")), "expected a number of frames from 0 to 16578"));
    CHECK(refusal(parse_bvh("HIERARCHY\nROOT " + std::string(1025, 'a'), "a.bvh")) ==
          "a.bvh: line 2: a joint's name has over 1024 bytes");
}

TEST_CASE_METHOD(LongTakes, "a model's clips are counted, with the model's joints, before any is made") {
    CHECK(contains(refusal(load_model(write("a.json", "{" + model(R"("a": {"file": "longer.bvh"})") + "}"))),
                   "model.clips.a: it comes to over 16777216 joints times keys"));
    const Result<Model> many =
        load_model(write("a.json", "{" + model(numbered(500, R"("a#": {"file": "long.bvh"})")) + "}"));
    CHECK(contains(refusal(many), "model.clips.a8: with those before it, it comes to over 134217728"));
    CHECK(many.errors().size() == 1);
    // Only the part that is used counts.
    const std::string parts = numbered(10, R"("a#": {"file": "longer.bvh", "frames": [#, 12]})");
    CHECK(must(load_model(write("a.json", "{" + model(parts) + "}"))).clips.size() == 10);
}

TEST_CASE_METHOD(
    LongTakes, "a database's takes are counted, at each rate and as they are unpacked, before any is made") {
    CHECK(
        contains(takes_refusal(numbered(500, R"({"file": "long.bvh"})")), "takes[8]: with those before it"));
    CHECK(contains(takes_refusal(R"({"file": "long.bvh", "mirror": true, "rates": [1, 2, 3, 4, 5]})"),
                   "takes[0]: with those before it"));
    CHECK(contains(takes_refusal(R"({"clip": "slow"})"),
                   "takes[0]: it comes to over 16777216 joints times keys"));
}

TEST_CASE("a scenario cannot repeat a level without limit") {
    const TempFolder folder;
    // Each use has 10,201 vertices and 60,000 indices.
    folder.write("a.obj", samples::ground_obj(100));
    const auto uses = [&](std::size_t count) {
        return load_scenario(folder.write("a.json", R"({"duration": 1, "characters": [], "world": [)" +
                                                        numbered(count, R"({"mesh": {"file": "a.obj"}})") +
                                                        "]}"));
    };
    CHECK(std::get<TriangleMesh>(must(uses(2)).world[1].shape).triangles.size() == 20000);
    CHECK(contains(refusal(uses(5000)),
                   "world[955].mesh.file: the levels come to over 67108864 vertices and indices"));
}

TEST_CASE("a scenario's characters share a definition unless they differ, and only so many may") {
    const TempFolder folder;
    folder.write("graph.json",
                 R"({"motion_data": {"v": 1}, "default": "a", "states": {"a": {"type": "move"}}})");
    const auto cast = [&](const std::string& characters) {
        return load_scenario(
            folder.write("a.json", R"({"duration": 1, "characters": [)" + characters + "]}"));
    };
    const Scenario scenario = must(cast(R"({"graph": "graph.json", "position": [0, 0, 0]},
        {"graph": "graph.json", "position": [1, 0, 0], "radius": 0.2}, {"graph": "./graph.json", "position": [2, 0, 0]},
        {"graph": "graph.json", "position": [3, 0, 0], "motion_data": {"v": 2}})"));
    const auto character = [&](std::size_t i) { return scenario.characters[i].role->character; };
    CHECK(character(0) == character(2));
    CHECK(character(1).description().controller.radius == 0.2F);
    CHECK(character(3).description().motion_data.at(0).value == 2);
    CHECK(contains(refusal(cast(numbered(
                       1025, R"({"graph": "graph.json", "position": [0, 0, 0], "motion_data": {"v": #}})"))),
                   "characters[1024]: over 1024 characters differ"));
}

}  // namespace lope::test
