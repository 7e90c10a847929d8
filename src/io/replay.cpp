#include <lope/io/file.hpp>
#include <lope/io/level.hpp>
#include <lope/io/replay.hpp>
#include <lope/io/scenario.hpp>
#include <lope/simulation/replay.hpp>

#include "io/file.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope {
namespace {

/// What a replay is played in.
struct ReplayScene {
    World world;
    std::vector<Character> characters;
    Errors warnings;
};

template <typename T>
Result<T> with_warnings(Result<T> result, const Errors& warnings) {
    for (const Error& warning : warnings) result.warn(warning);
    return result;
}

Status add_scenario(const Scenario& scenario, ReplayScene& scene) {
    for (ColliderId id = 0; id < scenario.world.size(); ++id) {
        const Scenario::Object& object = scenario.world[id];
        const Collider collider{.id = id,
                                .layers = object.layers,
                                .surface = object.surface,
                                .pose = object.pose,
                                .trigger = object.trigger};
        if (Status added = scene.world.add(make_shape(object.shape), collider); !added) return added;
    }
    for (const Scenario::Actor& actor : scenario.characters) {
        if (actor.role) scene.characters.push_back(actor.role->character);
    }
    return success;
}

Status load_scene(const ReplayFiles& files, const CharacterSources& sources, ReplayScene& scene) {
    const auto keep = [&](const Errors& more) {
        scene.warnings.insert(scene.warnings.end(), more.begin(), more.end());
    };
    for (const std::filesystem::path& path : files.characters) {
        const Result<Character> character = load_character(path, sources);
        if (!character) return character.errors();
        keep(character.warnings());
        scene.characters.push_back(*character);
    }
    if (!files.scenario.empty()) {
        const Result<Scenario> scenario = load_scenario(files.scenario, sources);
        if (!scenario) return scenario.errors();
        keep(scenario.warnings());
        if (Status added = add_scenario(*scenario, scene); !added)
            return located(added.errors(), path_text(files.scenario));
    }
    if (files.level.empty()) return success;
    const Result<TriangleMesh> mesh = load_level(files.level);
    if (!mesh) return mesh.errors();
    if (Status added = scene.world.add(Shape::mesh(*mesh)); !added)
        return located(added.errors(), path_text(files.level));
    return success;
}

void follow_notes(const std::vector<ReplayNote>& notes, const std::filesystem::path& folder,
                  ReplayFiles& files) {
    const bool has_world = !files.scenario.empty() || !files.level.empty();
    const bool has_characters = !files.characters.empty();
    for (const auto& [name, text] : notes) {
        const std::filesystem::path path = folder / text_path(text);
        if (name == "scenario" && !has_world) files.scenario = path;
        if (name == "level" && !has_world) files.level = path;
        if (name == "character" && !has_characters && std::ranges::count(files.characters, path) == 0)
            files.characters.push_back(path);
    }
}

/// As a replay's note: from the replay's folder, so that the two can move together.
std::string note_path(const std::filesystem::path& path, const std::filesystem::path& replay) {
    std::error_code ignored;
    const std::filesystem::path folder = std::filesystem::absolute(replay, ignored).parent_path();
    const std::u8string text = std::filesystem::proximate(path, folder, ignored).generic_u8string();
    return {text.begin(), text.end()};
}

/// Gives a simulation what a scenario's player has just given its characters.
void copy_inputs(const Scenario& scenario, const ScenarioPlayer& player, World& world,
                 Simulation& simulation) {
    for (ColliderId id = 0; id < scenario.world.size(); ++id) {
        if (const std::optional<Transform> pose = player.moved_pose(id))
            world.move(id, *pose, player.last_tick());
    }
    for (CharacterId id = 0; id < player.size(); ++id) {
        simulation.set_command(id, player.command(id));
        for (const Change& change : player.changes(id)) simulation.queue(id, change);
    }
}

class ScenarioHost final : public MotionHost {
public:
    explicit ScenarioHost(const ScenarioPlayer& player) : player_(player) {}

    std::optional<float> ask(Key name, CharacterId character, Tick /*tick*/) const override {
        return player_.answer(character, name);
    }

private:
    const ScenarioPlayer& player_;
};

Result<Simulation> make_simulation(const Scenario& scenario) {
    const auto count = static_cast<std::uint32_t>(scenario.characters.size());
    std::uint32_t changes = 0;
    for (CharacterId id = 0; id < count; ++id) {
        const std::optional<Scenario::Role>& role = scenario.characters[id].role;
        if (!role)
            return Error{"", fmt::format("characters[{}]", id),
                         "is a bare controller, and a replay holds only whole characters"};
        for (const Scenario::Act& act : role->script)
            changes += static_cast<std::uint32_t>(act.changes.size());
    }
    Result<Simulation> simulation = Simulation::create({.dt = static_cast<float>(1 / scenario.tick_rate),
                                                        .max_characters = std::max(count, 1U),
                                                        .max_changes = std::min(changes, 1024U),
                                                        .crowd = scenario.characters_collide});
    for (CharacterId id = 0; id < count && simulation; ++id) {
        const Scenario::Actor& actor = scenario.characters[id];
        const Status added = simulation->add(id, actor.role->character, actor.position, actor.role->yaw);
        if (!added) return added.errors();
    }
    return simulation;
}

Status record(const Scenario& scenario, Recorder& recorder) {
    Result<Simulation> simulation = make_simulation(scenario);
    if (!simulation) return simulation.errors();
    Result<ScenarioPlayer> player = ScenarioPlayer::create(scenario);
    if (!player) return player.errors();
    ReplayScene scene;
    if (Status added = add_scenario(scenario, scene); !added) return added;
    const ScenarioHost host(*player);
    simulation->set_host(&host);
    simulation->set_saved_world(&scene.world);
    simulation->set_recorder(&recorder);
    while (player->last_tick() < scenario.ticks) {
        if (const char* refused = player->step().refused) {
            return Error{"", fmt::format("tick {}", player->last_tick()),
                         fmt::format("{} is out of range", refused)};
        }
        copy_inputs(scenario, *player, scene.world, *simulation);
        simulation->tick(scene.world);
    }
    return success;
}

}  // namespace

Result<std::size_t> record_scenario(const std::filesystem::path& scenario,
                                    const std::filesystem::path& replay, const CharacterSources& sources) {
    const Result<Scenario> loaded = load_scenario(scenario, sources);
    if (!loaded) return loaded.errors();
    if (std::error_code ignored; std::filesystem::equivalent(scenario, replay, ignored)) {
        return Error{path_text(replay), "cannot write", "the replay would replace the scenario"};
    }
    Recorder recorder({{"scenario", note_path(scenario, replay)}});
    if (Status recorded = record(*loaded, recorder); !recorded)
        return located(recorded.errors(), path_text(scenario));
    const std::vector<std::byte> bytes = recorder.take();
    const Status written = write_file(replay, bytes);
    if (!written) return written.errors();
    return with_warnings<std::size_t>(loaded->ticks, loaded.warnings());
}

Result<std::size_t> verify_replay(const std::filesystem::path& replay, ReplayFiles files,
                                  const CharacterSources& sources) {
    const Result<std::string> text = read_file(replay);
    if (!text) return text.errors();
    const std::string name = path_text(replay);
    const std::span<const std::byte> bytes = std::as_bytes(std::span(*text));
    const Result<std::vector<ReplayNote>> notes = read_replay_notes(bytes);
    if (!notes) return located(notes.errors(), name);
    follow_notes(*notes, replay.parent_path(), files);
    if (files.scenario.empty() && files.characters.empty()) {
        return Error{name, "notes", "name no scenario and no character, and none was given"};
    }
    ReplayScene scene;
    if (Status loaded = load_scene(files, sources, scene); !loaded) return loaded.errors();

    Result<ReplayPlayer> player =
        ReplayPlayer::create({bytes.begin(), bytes.end()}, scene.characters, scene.world, OnMismatch::stop);
    if (!player) return located(player.errors(), name);
    if (player->is_done()) return Error{name, "", "holds no ticks, so there is nothing to check"};
    std::size_t ticks = 0;
    for (; !player->is_done(); ++ticks) {
        const Status step = player->step();
        for (Error& warning : located(step.warnings(), name)) scene.warnings.push_back(std::move(warning));
        if (!step) return with_warnings<std::size_t>(located(step.errors(), name), scene.warnings);
    }
    return with_warnings<std::size_t>(ticks, scene.warnings);
}

}  // namespace lope
