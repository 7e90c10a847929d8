#include <lope/io/rig.hpp>

#include "io/file.hpp"
#include "io/json.hpp"
#include "io/json_writer.hpp"
#include "ragdoll/checks.hpp"

namespace lope {
namespace {

constexpr int rig_version = 1;
constexpr std::size_t most_rig_parts = 1024;

std::vector<std::string> read_body_names(const JsonNode& node) {
    std::vector<std::string> names;
    for (const JsonNode& item : node.items()) item.read(names.emplace_back());
    return names;
}

BodyDescription read_rig_body(const JsonNode& node) {
    BodyDescription body;
    for (const char* key : {"name", "mass"}) node.required(key);
    read_fields(node, body);
    if (!node["joint"].exists()) body.joint = body.name;
    if (Vector3f axis; node["axis"].read(axis)) {
        if (node["axes"].exists()) node["axis"].fail(R"(give this or "axes", not both)");
        if (length(normalized(axis)) == 0) node["axis"].fail("it has no direction");
        body.axes = rotation_between(Vector3f::UnitX(), normalized(axis, Vector3f::UnitX()));
    }
    if (!node["centre"].exists()) body.centre = body.axes;
    return body;
}

JsonValue write_body_names(std::span<const std::string> names) {
    JsonValue list = JsonValue::array();
    for (const std::string& name : names) list.push(name);
    return list;
}

JsonValue write_rig_body(const BodyDescription& body) {
    JsonValue fields;
    write_fields(fields, BodyDescription::fields(), &body);
    JsonValue out;
    for (const auto& [key, value] : fields.members()) {
        if (key != "centre") out.set(key, value);
    }
    const Quaternionf& centre = body.centre;
    if (centre.coeffs() != body.axes.coeffs()) {
        out.set("centre", JsonValue::array({centre.x(), centre.y(), centre.z(), centre.w()}));
    }
    return out.set("mass", body.mass);
}

}  // namespace

Result<RigDescription> load_rig_description(const std::filesystem::path& path) {
    const Result<JsonFile> file = JsonFile::load(path);
    if (!file) return file.errors();
    file->check_version(rig_version);
    const JsonNode root = file->root();
    RigDescription description;
    for (const JsonNode& body : root.required("bodies").items())
        description.bodies.push_back(read_rig_body(body));
    for (const JsonNode& pair : root["no_collision"].items(Rig::capacity * Rig::capacity)) {
        const std::vector<std::string> names = read_body_names(pair);
        if (names.size() == 2) description.no_collision.push_back({names[0], names[1]});
        if (names.size() != 2 && pair.is_array()) pair.fail("a pair has two names");
    }
    for (const auto& [name, bodies] : root["parts"].members(most_rig_parts)) {
        description.parts.push_back({name, read_body_names(bodies)});
    }
    root["max_joint_gap"].read(description.max_joint_gap);

    Errors errors = file->finish();
    // The reader knows a body by its place in the list, and its author by its name.
    for (std::size_t i = 0; i < std::min(description.bodies.size(), Rig::capacity); ++i) {
        const std::string place = "bodies[" + std::to_string(i) + "]";
        const std::string& name = description.bodies[i].name;
        for (Error& error : errors) {
            if (!name.empty() && error.place.starts_with(place))
                error.place.replace(0, place.size(), body_place(name));
        }
    }
    if (errors.empty()) errors = located(check_definition(description), file->name());
    if (!errors.empty()) return errors;
    return description;
}

Result<Rig> load_rig(const std::filesystem::path& path, const Skeleton& skeleton,
                     std::span<const JointTransform> reference) {
    const Result<RigDescription> description = load_rig_description(path);
    if (!description) return description.errors();
    Result<Rig> rig = Rig::create(skeleton, reference, *description);
    if (!rig) return located(rig.errors(), path_text(path));
    return rig;
}

Status save_rig(const std::filesystem::path& path, const RigDescription& description) {
    if (Errors errors = check_definition(description); !errors.empty())
        return located(errors, path_text(path));
    JsonValue bodies = JsonValue::array();
    for (const BodyDescription& body : description.bodies) bodies.push(write_rig_body(body));
    JsonValue pairs = JsonValue::array();
    for (const std::array<std::string, 2>& pair : description.no_collision)
        pairs.push(write_body_names(pair));
    JsonValue parts;
    for (const BodyPart& part : description.parts) parts.set(part.name, write_body_names(part.bodies));
    JsonValue out = JsonValue::object({{"version", rig_version}, {"bodies", bodies}});
    out.set_if_any("no_collision", pairs)
        .set_if_any("parts", parts)
        .set("max_joint_gap", description.max_joint_gap);
    return write_json_file(path, out.text());
}

std::string rig_schema() {
    const JsonValue names = array_schema(plain_schema("string", "A body"));
    const JsonValue axis = array_schema(plain_schema("number"))
                               .set("minItems", 3)
                               .set("maxItems", 3)
                               .set("description", "The twist or hinge axis, in place of \"axes\"");
    const JsonValue body =
        object_schema(field_schemas(BodyDescription::fields()).set("axis", axis), {"name", "mass"});
    const JsonValue properties = JsonValue::object({
        {"bodies", array_schema(body).set("minItems", 1).set("maxItems", Rig::capacity)},
        {"no_collision", array_schema(JsonValue(names).set("minItems", 2).set("maxItems", 2))},
        {"parts", map_schema(names)},
        {"max_joint_gap", plain_schema("number", "Metres. A ragdoll with a joint this far open is reset")
                              .set("exclusiveMinimum", 0)},
    });
    return file_schema("Lope ragdoll rig", rig_version, properties, {"bodies"}).text();
}

}  // namespace lope
