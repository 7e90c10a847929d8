#include <lope/io/level.hpp>
#include <lope/io/scenario.hpp>

#include "io/file.hpp"
#include "io/json.hpp"
#include "io/scenario_role.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope {
namespace {

constexpr double most_scenario_ticks = 1e9;
constexpr std::size_t most_inline_items = std::size_t{1} << 20U;

template <typename Number>
bool read_between(const JsonNode& node, Number& out, double least, double most) {
    Number value = 0;
    if (!node.read(value)) return false;
    if (value < least || value > most) {
        node.fail(fmt::format("must be from {:g} to {:g}, not {:g}", least, most, value));
        return false;
    }
    out = value;
    return true;
}

bool read_triple(const JsonNode& node, Eigen::Vector3d& out) {
    if (!node.read(std::span(out.data(), 3))) return false;
    if (std::max({std::abs(out.x()), std::abs(out.y()), std::abs(out.z())}) <= 1e6) return true;
    node.fail("has a part larger than 1e+06");
    return false;
}

/// Compared as floats, in which a height of 0.6 is twice a radius of 0.3.
std::optional<float> read_amount(const JsonNode& node, float least, float most) {
    float value = 0;
    if (!read_between(node, value, least, most)) return std::nullopt;
    return value;
}

template <typename Entry>
void sort_by_tick(std::vector<Entry>& entries) {
    std::stable_sort(entries.begin(), entries.end(),
                     [](const Entry& a, const Entry& b) { return a.tick < b.tick; });
}

/// The level files that colliders name. Each is read once, and copied only when all are known to fit.
class ScenarioLevels {
public:
    void add(const JsonNode& file, std::size_t collider) {
        std::filesystem::path path;
        if (!file.read(path) || elements_ > most_level_elements) return;
        const std::filesystem::path identity = file_identity(path);
        auto known = levels_.find(identity);
        if (known == levels_.end()) known = levels_.emplace(identity, load_level(path)).first;
        const Result<TriangleMesh>& level = known->second;
        if (!level) return file.fail(to_string(level.errors()));
        uses_.emplace_back(collider, &*level);
        elements_ += level->vertices.size() + 3 * level->triangles.size();
        if (elements_ > most_level_elements)
            file.fail(fmt::format("the levels come to over {} vertices and indices", most_level_elements));
    }

    void copy_to(std::vector<Scenario::Object>& world) const {
        for (const auto& [collider, mesh] : uses_) world[collider].shape = *mesh;
    }

private:
    std::map<std::filesystem::path, Result<TriangleMesh>> levels_;
    std::vector<std::pair<std::size_t, const TriangleMesh*>> uses_;
    std::size_t elements_ = 0;
};

TriangleMesh read_inline_mesh(const JsonNode& node) {
    TriangleMesh mesh;
    for (const JsonNode& vertex : node.required("vertices").items(most_inline_items)) {
        mesh.vertices.push_back(read_place(vertex).value_or(Vector3f::Zero()));
    }
    for (const JsonNode& triangle : node.required("triangles").items(most_inline_items)) {
        const std::vector<JsonNode> corners = triangle.items();
        if (corners.size() != 3 && triangle.is_array()) triangle.fail("expected 3 indices");
        Triangle& indices = mesh.triangles.emplace_back();
        for (std::size_t i = 0; i < 3 && corners.size() == 3 && !mesh.vertices.empty(); ++i) {
            std::int64_t index = 0;
            corners[i].read(index, 0, std::ssize(mesh.vertices) - 1);
            indices[i] = static_cast<std::uint32_t>(index);
        }
    }
    return mesh;
}

/// Names the fault by the file's own key, which the shape's maker does not know.
void check_shape(const JsonNode& node, const Result<Shape>& shape) {
    if (!shape) node.fail(shape.errors().front().cause);
}

Scenario::Object read_scenario_object(const JsonNode& node, std::size_t index, double rate,
                                      ScenarioLevels& levels) {
    Scenario::Object object;
    const JsonNode box = node["box"];
    const JsonNode sphere = node["sphere"];
    const JsonNode mesh = node["mesh"];
    const std::array given{box.exists(), sphere.exists(), mesh.exists()};
    if (node.is_object() && std::count(given.begin(), given.end(), true) != 1) {
        node.fail(R"(needs exactly one of "box", "sphere" and "mesh")");
    }
    if (const std::optional<Vector3f> size = read_place(box)) {
        object.shape = BoxGeometry{*size};
        check_shape(box, Shape::box(*size));
    }
    if (float radius = 0; sphere.read(radius)) {
        object.shape = SphereGeometry{radius};
        check_shape(sphere, Shape::sphere(radius));
    }
    if (mesh["file"].exists()) {
        levels.add(mesh["file"], index);
    } else if (mesh.exists()) {
        object.shape = read_inline_mesh(mesh);
    }
    object.pose.position = read_place(node["position"]).value_or(Vector3f::Zero());
    node["rotation"].read(object.pose.rotation);
    node["trigger"].read(object.trigger);
    for (const auto& [key, out] :
         {std::pair("layers", &object.layers), std::pair("surface", &object.surface)}) {
        if (std::int64_t value = 0; node[key].read(value, 0, 0xFFFFFFFF))
            *out = static_cast<std::uint32_t>(value);
    }
    for (const JsonNode& entry : node["motion"].items()) {
        Scenario::Motion& motion = object.motion.emplace_back();
        motion.tick = read_ticks(entry.required("at"), rate) + 1;
        read_triple(entry["velocity"], motion.velocity);
        read_triple(entry["spin"], motion.spin);
    }
    sort_by_tick(object.motion);
    return object;
}

Scenario::Actor read_scenario_actor(const JsonNode& node, double rate, float gravity, RoleReader& roles) {
    Scenario::Actor actor;
    actor.position = read_place(node.required("position")).value_or(Vector3f::Zero());
    actor.settings.gravity = gravity;
    if (node["character"].exists() || node["graph"].exists()) {
        roles.read(node, actor);
        return actor;
    }
    read_fields(node, actor.settings);
    for (const JsonNode& entry : node["script"].items()) {
        actor.script.push_back({read_ticks(entry.required("at"), rate) + 1, read_place(entry["velocity"]),
                                read_amount(entry["jump"], 0, 1e6F),
                                read_amount(entry["height"], 2 * actor.settings.radius, 100),
                                read_place(entry["teleport"])});
    }
    sort_by_tick(actor.script);
    return actor;
}

}  // namespace

Tick read_ticks(const JsonNode& node, double rate) {
    double seconds = 0;
    read_between(node, seconds, 0, most_scenario_ticks / rate);
    return static_cast<Tick>(std::floor(seconds * rate + 0.5));
}

std::optional<Vector3f> read_place(const JsonNode& node) {
    Eigen::Vector3d value = Eigen::Vector3d::Zero();
    if (!read_triple(node, value)) return std::nullopt;
    return Vector3f(static_cast<float>(value.x()), static_cast<float>(value.y()),
                    static_cast<float>(value.z()));
}

Result<Scenario> load_scenario(const std::filesystem::path& path, const CharacterSources& sources) {
    const Result<JsonFile> file = JsonFile::load(path);
    if (!file) return file.errors();
    const JsonNode root = file->root();
    file->check_version(1);
    for (const char* key : {"about", "expect"}) root[key].allow_any_key();

    Scenario scenario;
    read_between(root["tick_rate"], scenario.tick_rate, 1, 10000);
    scenario.ticks = read_ticks(root.required("duration"), scenario.tick_rate);
    root["characters_collide"].read(scenario.characters_collide);
    const float gravity = read_amount(root["gravity"], 0, 1e6F).value_or(ControllerSettings().gravity);
    ScenarioLevels levels;
    for (const JsonNode& node : root["world"].items()) {
        scenario.world.push_back(
            read_scenario_object(node, scenario.world.size(), scenario.tick_rate, levels));
    }
    RoleReader roles(sources, scenario.tick_rate);
    for (const JsonNode& node : root.required("characters").items()) {
        scenario.characters.push_back(read_scenario_actor(node, scenario.tick_rate, gravity, roles));
    }
    if (Errors errors = file->finish(); !errors.empty()) return errors;
    levels.copy_to(scenario.world);
    Result<Scenario> result = std::move(scenario);
    for (const Error& warning : roles.warnings()) result.warn(warning);
    return result;
}

}  // namespace lope
