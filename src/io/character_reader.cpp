#include <lope/character/puppet.hpp>
#include <lope/character/wobbler.hpp>
#include <lope/io/animation.hpp>
#include <lope/io/character.hpp>
#include <lope/io/graph.hpp>
#include <lope/io/rig.hpp>
#include <lope/ragdoll/humanoid.hpp>

#include "io/animation_readers.hpp"
#include "io/file.hpp"
#include "io/graph_reader.hpp"
#include "io/matching_reader.hpp"
#include "io/trajectory_reader.hpp"

namespace lope {
namespace {

/// Records the faults and warnings of what `node` led to.
template <typename T>
std::optional<T> unwrap(Result<T> result, const JsonNode& node, Errors& warnings) {
    node.fail(result.errors());
    warnings.insert(warnings.end(), result.warnings().begin(), result.warnings().end());
    if (!result) return std::nullopt;
    return *std::move(result);
}

std::vector<std::string> read_names(const JsonNode& node) {
    std::vector<std::string> names;
    for (const JsonNode& item : node.items()) item.read(names.emplace_back());
    return names;
}

template <typename Settings>
std::optional<Settings> read_behaviour(const JsonNode& root, const char* key) {
    if (!root[key].exists()) return std::nullopt;
    if (!root["ragdoll"].exists()) root[key].fail(R"(needs a "ragdoll")");
    Settings settings;
    read_fields(root[key], settings);
    return settings;
}

/// A rig's file, or the humanoid builder's options. With no model, it is only checked.
std::optional<Rig> read_ragdoll(const JsonNode& node, const Model* model, Errors& warnings) {
    if (std::filesystem::path named; node.is_string()) {
        if (!node.read(named)) return std::nullopt;
        if (model != nullptr)
            return unwrap(load_rig(named, model->skeleton, model->reference_pose), node, warnings);
        unwrap(load_rig_description(named), node, warnings);
        return std::nullopt;
    }
    HumanoidSettings humanoid;
    read_fields(node, humanoid);
    // Reading has already reported what is out of range.
    if (model == nullptr || !check_fields(HumanoidSettings::fields(), &humanoid).empty()) return std::nullopt;
    return unwrap(make_humanoid_rig(model->skeleton, model->reference_pose, humanoid), node, warnings);
}

}  // namespace

Result<Character> load_character(const std::filesystem::path& path, CharacterSources sources) {
    const Result<JsonFile> file = JsonFile::load(path);
    if (!file) return file.errors();
    file->check_version(1);
    const JsonNode root = file->root();
    Errors warnings;

    std::string name = path_text(path.stem());
    root["name"].read(name);
    std::optional<MotionGraph> graph;
    if (std::filesystem::path named; root.required("graph").read(named)) {
        graph = unwrap(load_graph(named, sources.registry), root["graph"], warnings);
    }
    const std::vector<MotionValue> motion_data = read_motion_data(root["motion_data"]);
    const std::vector<OverrideSet> overrides = read_overrides(root["overrides"]);
    if (graph && file->ok()) root.fail(graph->make_data(motion_data, overrides).errors());
    ControllerSettings controller;
    read_fields(root["controller"], controller);
    const std::vector<std::string> own_settings = read_names(root["own_settings"]);
    const std::shared_ptr<const TrajectoryGenerator> trajectory =
        read_trajectory(root["trajectory"], sources.registry);

    const bool names_model = root["model"].exists();
    std::optional<Model> model =
        names_model ? read_model(root["model"], sources.data_folder, &warnings) : std::move(sources.model);
    read_databases(root["databases"], sources.data_folder, sources.model_is_optional, model, warnings);
    const auto has_model = [&](const JsonNode& user) {
        if (model || names_model) return model.has_value();
        if (sources.model_is_optional) {
            warnings.push_back(
                {"", user.path(), "is left out, since the game supplies this character's model"});
        } else {
            user.fail(R"(needs a model, but there is no "model" and none was supplied)");
        }
        return false;
    };
    std::optional<StateMachine> animation;
    if (std::filesystem::path named; root["animation"].read(named)) {
        if (has_model(root["animation"])) {
            animation =
                unwrap(load_state_machine(named, *model, sources.registry), root["animation"], warnings);
        } else {
            unwrap(load_state_machine_description(named, sources.registry), root["animation"], warnings);
        }
    }
    const bool can_rig = root["ragdoll"].exists() && has_model(root["ragdoll"]) && file->ok();
    std::optional<Rig> ragdoll = read_ragdoll(root["ragdoll"], can_rig ? &*model : nullptr, warnings);
    const auto puppet = read_behaviour<PuppetSettings>(root, "puppet");
    const auto wobbler = read_behaviour<WobblerSettings>(root, "wobbler");

    if (Errors errors = file->finish(); !errors.empty() || !graph) return errors;
    CharacterDescription description{*graph,           motion_data,          controller,         trajectory,
                                     std::move(model), std::move(animation), std::move(ragdoll), overrides};
    description.own_settings.insert(description.own_settings.end(), own_settings.begin(), own_settings.end());
    description.name = std::move(name);
    if (puppet) add_puppet(description, *puppet);
    if (wobbler) add_wobbler(description, *wobbler);
    Result<Character> character = Character::create(std::move(description));
    if (!character) return located(character.errors(), file->name());
    warnings.insert(warnings.end(), character.warnings().begin(), character.warnings().end());
    Result<Character> loaded = *std::move(character);
    for (Error& warning : located(std::move(warnings), file->name())) loaded.warn(std::move(warning));
    return loaded;
}

}  // namespace lope
