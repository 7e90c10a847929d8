#include <lope/io/animation.hpp>
#include <lope/io/check.hpp>
#include <lope/io/graph.hpp>
#include <lope/io/import.hpp>
#include <lope/io/level.hpp>
#include <lope/io/rig.hpp>
#include <lope/io/scenario.hpp>
#include <lope/matching/baked.hpp>
#include <lope/pose/baked.hpp>

#include "io/file.hpp"
#include "io/json.hpp"
#include "io/matching_reader.hpp"
#include "matching/data.hpp"

#include <algorithm>

namespace lope {
namespace {

enum class JsonKind : std::uint8_t { graph, animation, scenario, character, rig, model, unknown };

template <typename T>
Result<std::string> verdict(const Result<T>& result, std::string text) {
    if (!result) return result.errors();
    Result<std::string> outcome = std::move(text);
    for (const Error& warning : result.warnings()) outcome.warn(warning);
    return outcome;
}

/// A file's name outweighs its keys, since those may be the very thing that is wrong.
JsonKind kind_of_json(const JsonFile& file) {
    if (file.name().ends_with(".graph.json")) return JsonKind::graph;
    if (file.name().ends_with(".animation.json")) return JsonKind::animation;
    if (file.name().ends_with(".scenario.json")) return JsonKind::scenario;
    if (file.name().ends_with(".rig.json")) return JsonKind::rig;
    const JsonNode root = file.root();
    const auto has = [&](std::initializer_list<const char*> keys) {
        return std::ranges::any_of(keys, [&](const char* key) { return root[key].exists(); });
    };
    if (has({"characters", "duration", "world"})) return JsonKind::scenario;
    if (has({"graph", "controller", "animation", "ragdoll", "trajectory"})) return JsonKind::character;
    if (has({"bodies"})) return JsonKind::rig;
    if (has({"model"})) return JsonKind::model;
    if (has({"layers", "transitions", "initial"})) return JsonKind::animation;
    if (has({"default", "connections", "entries", "behaviours", "buttons", "motion_data"}))
        return JsonKind::graph;
    if (!has({"states"})) return JsonKind::unknown;
    const auto is_typed = [](const auto& state) { return state.second["type"].exists(); };
    return std::ranges::any_of(root["states"].members(), is_typed) ? JsonKind::graph : JsonKind::animation;
}

/// A later version may have other keys altogether.
Errors unknown_kind(const JsonFile& file, std::string cause) {
    file.check_version(1);
    file.root().allow_any_key();
    return file.ok() || !file.root().is_object() ? Errors{{file.name(), "top level", std::move(cause)}}
                                                 : file.finish();
}

Result<std::string> check_scenario(const std::filesystem::path& path, const CharacterSources& sources) {
    const Result<Scenario> scenario = load_scenario(path, sources);
    if (scenario) {
        const Result<ScenarioPlayer> player = ScenarioPlayer::create(*scenario);
        if (!player) return located(player.errors(), path_text(path));
    }
    return verdict(scenario, "a scenario");
}

Result<std::string> check_json(const std::filesystem::path& path, const CharacterSources& sources) {
    const Result<JsonFile> file = JsonFile::load(path);
    if (!file) return file.errors();
    switch (kind_of_json(*file)) {
        case JsonKind::graph:
            return verdict(load_graph(path, sources.registry), "a motion graph");
        case JsonKind::animation:
            return verdict(load_state_machine_description(path, sources.registry),
                           "an animation state machine");
        case JsonKind::scenario:
            return check_scenario(path, sources);
        case JsonKind::character:
            return verdict(load_character(path, sources), "a character");
        case JsonKind::rig:
            return verdict(load_rig_description(path), "a ragdoll's rig");
        case JsonKind::model:
            return verdict(load_model(path, sources.data_folder), "a model");
        default:
            return unknown_kind(*file,
                                "has none of the keys of a graph, an animation, a character or a scenario");
    }
}

Result<std::string> check_description(const std::filesystem::path& path, const CharacterSources& sources) {
    const DatabaseSources given{sources.model ? &*sources.model : nullptr, sources.data_folder};
    const char* kind = "a matching database's description";
    if (!sources.model_is_optional) return verdict(load_database(path, given), kind);
    const Result<std::optional<MatchingDatabase>> database = load_database_if_modelled(path, given);
    Result<std::string> outcome = verdict(database, kind);
    if (database && !database->has_value()) {
        outcome.warn({path_text(path), "takes", "are not looked for, since the game supplies the model"});
    }
    return outcome;
}

Result<std::string> check_baked(const std::string& name, std::span<const std::byte> bytes) {
    if (holds_database(bytes)) return verdict(read_baked_database(bytes, name), "a baked matching database");
    return verdict(read_baked_model(bytes, name), "a baked model");
}

Result<std::string> check_level(const std::filesystem::path& path) {
    const Result<TriangleMesh> level = load_level(path);
    if (level) {
        if (const Result<Shape> shape = Shape::mesh(*level); !shape)
            return located(shape.errors(), path_text(path));
    }
    return verdict(level, "a level");
}

/// A level's reader does not look at skins and animations, so it would pass a character whose own are broken.
Result<std::string> check_gltf(const std::filesystem::path& path, std::string_view bytes) {
    const bool has_skins = bytes.find(R"("inverseBindMatrices")") != std::string_view::npos ||
                           bytes.find(R"("joints")") != std::string_view::npos;
    const bool has_clips = bytes.find(R"("channels")") != std::string_view::npos;
    return has_skins || has_clips ? verdict(import_file(path), "a rig and its clips") : check_level(path);
}

}  // namespace

Result<std::string> check_file(const std::filesystem::path& path, const CharacterSources& sources) {
    const std::string extension = lower_case_extension(path);
    if (is_matching_description(path)) return check_description(path, sources);
    if (extension == ".json") return check_json(path, sources);
    if (extension == ".obj") return check_level(path);
    if (extension == ".bvh") return verdict(import_file(path), "a motion capture");
    if (extension != ".gltf" && extension != ".glb" && extension != ".lope")
        return Error{path_text(path), "extension",
                     "Lope reads .json, .obj, .gltf, .glb, .bvh and .lope files"};
    const Result<std::string> bytes = read_file(path);
    if (!bytes) return bytes.errors();
    if (extension == ".lope") return check_baked(path_text(path), std::as_bytes(std::span(*bytes)));
    return check_gltf(path, *bytes);
}

Result<std::string> draw_file(const std::filesystem::path& path, const CharacterSources& sources) {
    const Result<JsonFile> file = JsonFile::load(path);
    if (!file) return file.errors();
    const JsonKind kind = kind_of_json(*file);
    if (kind == JsonKind::graph) {
        const Result<MotionGraph> graph = load_graph(path, sources.registry);
        return verdict(graph, graph ? to_graphviz(*graph) : "");
    }
    if (kind == JsonKind::animation) {
        const Result<StateMachineDescription> machine =
            load_state_machine_description(path, sources.registry);
        return verdict(machine, machine ? to_graphviz(*machine) : "");
    }
    if (kind == JsonKind::character) {
        const Result<Character> character = load_character(path, sources);
        return verdict(character, character ? to_graphviz(character->description().graph) : "");
    }
    return unknown_kind(*file, "is not a graph, an animation or a character");
}

}  // namespace lope
