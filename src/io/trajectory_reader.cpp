#include "io/trajectory_reader.hpp"

#include <lope/character/simulated.hpp>
#include <lope/trajectory/path.hpp>
#include <lope/trajectory/spring.hpp>
#include <lope/trajectory/type.hpp>

namespace lope {
namespace {

template <typename Settings, GeneratorResult (*make)(const Settings&, TrajectorySampling, InputProfile)>
constexpr TrajectoryType built_in_generator(std::string_view name, std::string_view help) {
    return {
        {TrajectoryType::kind_name, name, help, &Settings::fields, nullptr, TrajectoryType::reserved_keys},
        [](const void* settings, TrajectorySampling sampling, InputProfile profile) {
            return make(*static_cast<const Settings*>(settings), std::move(sampling), std::move(profile));
        }};
}

constexpr TrajectoryType built_in_generators[] = {
    built_in_generator<SpringSettings, make_spring_generator>("spring", "Eases towards what is wished"),
    built_in_generator<PathSettings, make_path_follower>("path", "Steers through waypoints"),
    built_in_generator<SimulatedGeneratorSettings, make_simulated_generator>(
        "simulated", "Runs the character's own graph and controller forward"),
};

Result<TrajectorySampling> read_sampling(const JsonNode& node) {
    const TrajectorySampling usual;
    std::vector<float> times;
    if (!node["times"].exists()) times.assign(usual.times().begin(), usual.times().end());
    for (const JsonNode& item : node["times"].items()) {
        if (float time = 0; item.read(time)) times.push_back(time);
    }
    float yaw = 0;
    node["model_yaw_degrees"].read(yaw);
    return TrajectorySampling::create(times, yaw * degree);
}

std::optional<InputProfile> read_profile(const JsonNode& node) {
    if (!node.exists()) return InputProfile();
    std::vector<InputBand> bands;
    bool in_range = true;
    for (const JsonNode& item : node.required("bands").items()) {
        item.required("from");
        item.required("speed");
        read_fields(item, bands.emplace_back());
        in_range = in_range && check_fields(InputBand::fields(), &bands.back()).empty();
    }
    float hysteresis = InputProfile::default_hysteresis;
    node["hysteresis"].read(hysteresis);
    // Reading has already reported what is out of range.
    if (!in_range) return std::nullopt;
    const Result<InputProfile> profile = InputProfile::create(bands, hysteresis);
    node.fail(profile.errors());
    return profile ? std::optional(*profile) : std::nullopt;
}

}  // namespace

Registry with_trajectory_types(Registry registry) {
    for (const TrajectoryType& type : built_in_generators) static_cast<void>(registry.add(type));
    return registry;
}

std::shared_ptr<const TrajectoryGenerator> read_trajectory(const JsonNode& node, const Registry& registry) {
    std::string name = "spring";
    node["type"].read(name);
    const Result<const TrajectoryType*> type = with_trajectory_types(registry).find<TrajectoryType>(name);
    if (!type) {
        node["type"].fail(type.errors());
        node.allow_any_key();
        return nullptr;
    }
    Record settings((*type)->settings());
    read_fields(node, *settings.table(), settings.data());
    const Result<TrajectorySampling> sampling = read_sampling(node);
    node.fail(sampling.errors());
    const std::optional<InputProfile> profile = read_profile(node["profile"]);
    if (!sampling || !profile || !check_fields(*settings.table(), settings.data()).empty()) return nullptr;

    const GeneratorResult generator = (*type)->create(settings.data(), *sampling, *profile);
    node.fail(generator.errors());
    return generator ? *generator : nullptr;
}

JsonValue shared_trajectory_schemas() {
    const JsonValue time = plain_schema("number").set("minimum", -60).set("maximum", 60);
    const JsonValue band = object_schema(field_schemas(InputBand::fields()), {"from", "speed"});
    const JsonValue profile = JsonValue::object({
        {"bands", array_schema(band).set("maxItems", InputProfile::capacity)},
        {"hysteresis", plain_schema("number", "How far below a band the stick goes before it is left")
                           .set("minimum", 0)
                           .set("maximum", 1)},
    });
    return JsonValue::object({
        {"times",
         array_schema(time).set("maxItems", Trajectory::capacity).set("description", "s from now, rising")},
        {"model_yaw_degrees", plain_schema("number", "How far the model's axes are turned to the left")},
        {"profile", object_schema(profile, {"bands"})},
    });
}

}  // namespace lope
