#include <lope/io/animation.hpp>
#include <lope/io/file.hpp>
#include <lope/io/graph.hpp>
#include <lope/io/import.hpp>
#include <lope/io/level.hpp>
#include <lope/io/matching.hpp>
#include <lope/io/rig.hpp>
#include <lope/io/scenario.hpp>

#include "../samples/samples.hpp"
#include "readers.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

namespace lope::bench {
namespace {

using samples::each_of;
using samples::numbered;
using Path = std::filesystem::path;

/// Each file's name and bytes. The first is the one that is read, and it names the others.
using SampleFiles = std::vector<std::pair<std::string, std::string>>;

/// `load` takes a path, and gives a Result.
template <typename Load>
ReaderCase file_case(std::string name, SampleFiles (*make)(std::size_t scale), Load load, bool sound = true) {
    return {std::move(name), [=](std::size_t scale, const Path& folder) {
                const SampleFiles files = make(scale);
                for (const auto& [file, bytes] : files) {
                    if (const Status written = write_file(folder / file, bytes); !written)
                        throw std::runtime_error(to_string(written.errors()));
                }
                return ReaderInput{
                    files[0].second.size(), [=, path = folder / files[0].first] {
                        const auto result = load(path);
                        if (static_cast<bool>(result) == sound) return;
                        throw std::runtime_error(sound ? to_string(result.errors()) : "not refused");
                    }};
            }};
}

/// States in a ring, whose exits lead to names that start with `prefix`.
std::string ring_graph(std::size_t states, const char* prefix = "state") {
    const auto state = [&](std::size_t i) {
        return fmt::format(R"("state{0}": {{"type": "move", "speed": "speed{0}", "connections": [)"
                           R"({{"to": "{1}{2}", "all": ["go{0}", {{"type": "grounded"}}]}},)"
                           R"({{"to": "{1}0", "all": [{{"type": "air_time", "is": ">", "value": 1}}]}}]}})",
                           i, prefix, (i + 1) % states);
    };
    return fmt::format(
        R"({{"parameters": {{{}}}, "motion_data": {{{}}}, "default": "state0", "states": {{{}}}}})",
        numbered(states, R"("go#": "switch")"), numbered(states, R"("speed#": 2)"), each_of(states, state));
}

std::string ring_machine(std::size_t states, const char* prefix = "state") {
    const auto transition = [&](std::size_t i) {
        return fmt::format(R"({{"from": "state{}", "to": "{}{}", "duration": 0.2, "when": ["go{}"]}})", i / 4,
                           prefix, (i / 4 + 1 + i % 4) % states, i % states);
    };
    return fmt::format(
        R"({{"parameters": {{{}}}, "initial": "state0", "states": {{{}}}, "transitions": [{}]}})",
        numbered(states, R"("go#": "switch")"), numbered(states, R"("state#": {})"),
        each_of(4 * states, transition));
}

SampleFiles character_files(std::size_t scale) {
    const std::string clips = numbered(40 * scale, R"("state#": {"frames": [0, 30], "loop": true, "events": [
        {"name": "step", "time": 0.1}], "markers": [{"name": "left", "time": 0}, {"name": "right", "time": 0.5}]})");
    return {{"a.json",
             R"({"graph": "graph.json", "animation": "animation.json", "trajectory": {"profile": {"bands":
                [{"from": 0.2, "speed": 1.4}]}}, "model": {"file": "walk.bvh", "clips": {)" +
                 clips + "}}}"},
            {"graph.json", ring_graph(40 * scale)},
            {"animation.json", ring_machine(40 * scale)},
            {"walk.bvh", samples::walk_bvh(31, 20)}};
}

SampleFiles matching_files(std::size_t scale) {
    const std::string takes = numbered(
        20 * scale,
        R"({"file": "walk.bvh", "tags": ["walk"], "ranges": [{"frames": [0, 9], "exclude": true}]})");
    return {{"a.json", R"({"model": {"file": "walk.bvh"}, "takes": [)" + takes + "]}"},
            {"walk.bvh", samples::walk_bvh(150, 20)}};
}

SampleFiles rig_files(std::size_t scale) {
    const std::string bodies = numbered(6 * scale, R"({"name": "body#", "from": [0, #, 0], "to": [0, #.5, 0],
        "mass": 2, "axis": [0, 1, 0], "limits": {"swing_y_degrees": 30}, "drive": {"max_torque": 80}})");
    return {{"a.json", fmt::format(R"({{"bodies": [{}], "parts": {{{}}}}})", bodies,
                                   numbered(6 * scale, R"("part#": ["body#"])"))}};
}

SampleFiles scenario_files(std::size_t scale) {
    const std::string characters = numbered(20 * scale, R"({"graph": "graph.json", "position": [#, 0, 0],
        "script": [{"at": 0, "move": [0, 1]}, {"at": 1, "set": {"go1": true}}]})");
    return {{"a.json", fmt::format(R"({{"duration": 1, "world": [{}], "characters": [{}]}})",
                                   numbered(200 * scale, R"({"box": [1, 1, 1], "position": [#, -0.5, 0]})"),
                                   characters)},
            {"graph.json", ring_graph(10)}};
}

void add_json_cases(std::vector<ReaderCase>& cases) {
    const auto graph = [](const Path& path) { return load_graph(path); };
    const auto machine = [](const Path& path) { return load_state_machine_description(path); };
    cases.insert(cases.end(), {file_case(
                                   "Graph, 100 states",
                                   [](std::size_t n) {
                                       return SampleFiles{{"a.json", ring_graph(100 * n)}};
                                   },
                                   graph),
                               file_case(
                                   "Graph, every exit misspelt",
                                   [](std::size_t n) {
                                       return SampleFiles{{"a.json", ring_graph(100 * n, "stat")}};
                                   },
                                   graph, false),
                               file_case(
                                   "Machine, 100 states",
                                   [](std::size_t n) {
                                       return SampleFiles{{"a.json", ring_machine(100 * n)}};
                                   },
                                   machine),
                               file_case(
                                   "Machine, every exit misspelt",
                                   [](std::size_t n) {
                                       return SampleFiles{{"a.json", ring_machine(100 * n, "stat")}};
                                   },
                                   machine, false),
                               file_case("Character, 40 clips and states", character_files,
                                         [](const Path& path) { return load_character(path); }),
                               file_case("Matching, 20 takes of 5 s", matching_files,
                                         [](const Path& path) { return load_matching_description(path); }),
                               file_case("Rig, 6 bodies", rig_files, load_rig_description),
                               file_case("Scenario, 200 boxes, 20 actors", scenario_files,
                                         [](const Path& path) { return load_scenario(path); })});
}

SampleFiles ground_files(std::size_t scale) {
    const double side = 100 * std::sqrt(static_cast<double>(scale));
    return {{"a.obj", samples::ground_obj(static_cast<std::size_t>(side))}};
}

SampleFiles comb_files(std::size_t scale) {
    std::string text;
    for (int i = 0; i < 100; ++i) text += samples::comb_obj(25 * scale);
    return {{"a.obj", text}};
}

[[maybe_unused]] SampleFiles glb_files(const samples::FigureSize& size) {
    return {{"a.glb", samples::figure_gltf(size).glb()}};
}

void add_import_cases(std::vector<ReaderCase>& cases) {
    const auto figure = [](const Path& path) { return import_file(path); };
    cases.insert(cases.end(), {file_case("OBJ, 20,000 triangles", ground_files, load_level),
                               file_case("OBJ, concave faces of 100 corners", comb_files, load_level),
                               file_case(
                                   "BVH, 1,000 frames",
                                   [](std::size_t n) {
                                       return SampleFiles{{"a.bvh", samples::walk_bvh(1000 * n, 20)}};
                                   },
                                   figure),
                               file_case(
                                   "BVH, 100 joints",
                                   [](std::size_t n) {
                                       return SampleFiles{{"a.bvh", samples::walk_bvh(100, 100 * n - 12)}};
                                   },
                                   figure)});
#ifdef LOPE_HAS_TINYGLTF
    cases.insert(
        cases.end(),
        {file_case(
             "GLB level, 1,000 nodes",
             [](std::size_t n) { return glb_files({.quads = 50, .props = 1000 * n}); }, load_level),
         file_case(
             "GLB figure, 20,000 triangles",
             [](std::size_t n) { return glb_files({.joints = 60, .quads = 10000 * n, .props = 0}); }, figure),
         file_case(
             "GLB figure, 20 clips",
             [](std::size_t n) { return glb_files({.joints = 60, .clips = 20 * n, .keys = 30}); }, figure)});
#endif
}

}  // namespace

std::vector<ReaderCase> text_reader_cases() {
    std::vector<ReaderCase> cases;
    add_json_cases(cases);
    add_import_cases(cases);
    return cases;
}

}  // namespace lope::bench
