// Files leave out what is at its default, and name the rest. So no name may go, no type, unit or default
// change, and no range or array shrink.
#include <lope/character/library.hpp>
#include <lope/character/puppet.hpp>
#include <lope/character/simulated.hpp>
#include <lope/character/wobbler.hpp>
#include <lope/matching/description.hpp>
#include <lope/ragdoll/humanoid.hpp>

#include "core/field_values.hpp"
#include "formats/fixtures.hpp"
#include "io/trajectory_reader.hpp"
#include "simulation/replay_format.hpp"

#include <fmt/format.h>

#include <map>
#include <sstream>

namespace lope::test {
namespace {

std::string value_text(const Field& field, const void* value) {
    if (field.type == FieldType::text) return *static_cast<const std::string*>(value);
    if (field.type == FieldType::parameter) return static_cast<const ParameterName*>(value)->name;
    if (field.type == FieldType::number) return fmt::format("{:g}", static_cast<const Number*>(value)->value);
    if (field.type == FieldType::choice)
        return field.info.choices[static_cast<std::size_t>(read_integer(field, value))];
    std::string text;
    for (const float part : std::span(static_cast<const float*>(value), float_count(field.type)))
        text += fmt::format("{}{:g}", text.empty() ? "" : " ", part);
    return text.empty() ? std::to_string(read_integer(field, value)) : text;
}

/// In the order of FieldType.
constexpr std::string_view type_names[] = {"boolean", "int8",   "uint8",  "int16",   "uint16",  "int32",
                                           "uint32",  "uint64", "real",   "vector2", "vector3", "rotation",
                                           "key",     "choice", "record", "text",    "number",  "parameter"};

std::string limit_text(float limit) {
    return std::abs(limit) < 1e38F ? fmt::format("{:g}", limit) : "";
}

/// An array has one line, with its first element's default. A state's defaults are not in files, and it gives
/// no `object`.
void list_table(const std::string& name, const FieldTable& table, const void* object, std::string& out) {
    for (const Field& field : table.fields) {
        const std::string path = name + '.' + field.name;
        const void* value = object != nullptr ? element(field, object) : nullptr;
        const bool has_default = value != nullptr && field.record == nullptr;
        out += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\n", path, type_names[static_cast<int>(field.type)],
                           field.count, field.info.unit, has_default ? value_text(field, value) : "",
                           limit_text(field.info.min), limit_text(field.info.max));
        for (const char* choice : field.info.choices) out += fmt::format("{}={}\n", path, choice);
        if (field.record) list_table(path, field.record(), value, out);
    }
}

void list_settings(const std::string& name, const FieldTable& table, std::string& out) {
    list_table(name, table, Record(table).data(), out);
}

void list_layout(const std::string& name, const StateLayout& layout, std::string& out) {
    for (const StateLayout::Section& section : layout.sections())
        list_table(name + ' ' + section.name, *section.table, nullptr, out);
}

/// All that a snapshot or a replay may hold, besides the memory of registered types.
void list_stored(std::string& out) {
    CharacterDescription parts = fixture_cast()[0].description();
    list_layout("walker", fixture_cast()[0].layout(), out);
    list_layout("spring", fixture_cast()[1].description().trajectory->layout(), out);
    list_layout("simulated", must(make_simulated_generator())->layout(), out);
    const Parameters parameters =
        must(Parameters::create({{"int", ParameterType::integer}, {"vector", ParameterType::vector}}));
    list_layout("parameter", parameters.layout(), out);
    add_puppet(parts);
    add_wobbler(parts);
    for (const RagdollBehaviour& behaviour : parts.ragdoll_behaviours)
        list_layout(behaviour.name, behaviour.layout, out);
    const std::pair<const char*, const FieldTable& (*)()> rows[] = {
        {"mover", Mover::fields},       {"queued", SnapshotParts::Queued::fields},
        {"command", Command::fields},   {"answer", HostAnswer::fields},
        {"move", MoveSettings::fields}, {"shift", OriginShift::fields}};
    for (const auto& [name, table] : rows) list_table(name, table(), nullptr, out);
}

struct ListedField {
    std::string type;
    double count = 0;
    std::string unit;
    std::string initial;
    double least = 0;
    double most = 0;
};

std::map<std::string, ListedField> parse_fields(const std::string& text) {
    std::map<std::string, ListedField> fields;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream cells(line);
        const auto word = [&] {
            std::string cell;
            std::getline(cells, cell, '\t');
            return cell;
        };
        const auto number = [&](double if_empty) {
            const std::string cell = word();
            return cell.empty() ? if_empty : std::stod(cell);
        };
        const std::string name = word();
        fields[name] = {word(), number(0), word(), word(), number(-1e38), number(1e38)};
    }
    return fields;
}

}  // namespace

std::string list_fields() {
    std::string out;
    const Registry registry = with_trajectory_types(character_library());
    for (const TypeInfo* type : registry.types()) {
        const std::string name = fmt::format("{} {}", type->kind, type->name);
        out += name + '\n';
        list_settings(name, type->settings(), out);
        if (type->memory) list_table(name + " memory", type->memory(), nullptr, out);
    }
    const std::pair<const char*, const FieldTable& (*)()> others[] = {
        {"controller", ControllerSettings::fields},
        {"band", InputBand::fields},
        {"comparison", Comparison::fields},
        {"playback", ClipPlayback::fields},
        {"blend", BlendControl::fields},
        {"point", BlendPoint::fields},
        {"warp", Warp::fields},
        {"fade", Crossfade::fields},
        {"layer", LayerSettings::fields},
        {"database", MatchingSettings::fields},
        {"joint feature", JointFeature::fields},
        {"trajectory feature", TrajectoryFeature::fields},
        {"body", BodyDescription::fields},
        {"humanoid", HumanoidSettings::fields},
        {"puppet", PuppetSettings::fields},
        {"wobbler", WobblerSettings::fields}};
    for (const auto& [name, table] : others) list_settings(name, table(), out);
    list_stored(out);
    return out;
}

TEST_CASE("Each field of 0.1 keeps its name, type, unit and default, and takes all that it took") {
    const std::map<std::string, ListedField> now = parse_fields(list_fields());
    const std::map<std::string, ListedField> first = parse_fields(must(read_file(fixture("fields.tsv"))));
    CHECK(first.at("controller.gravity").initial == "9.81");
    for (const auto& [name, old] : first) {
        INFO(name);
        const auto found = now.find(name);
        REQUIRE(found != now.end());
        const ListedField& field = found->second;
        CHECK(field.type == old.type);
        // One may be given a unit, unless that makes it an angle, whose key is another.
        CHECK((field.unit == old.unit || (old.unit.empty() && !field.unit.starts_with("rad"))));
        CHECK(field.initial == old.initial);
        CHECK((field.count >= old.count && field.least <= old.least && field.most >= old.most));
    }
}

// Files hold a Change's members and a Command's whole numbers, and not the calls that made them.
TEST_CASE("0.1's stored changes and commands mean what they did") {
    const Key name = "a";
    CHECK(name.hash == 0xE40C292CU);  // FNV-1a's own test vector.
    const Vector3f place(1, 2, 3);
    const Quaternionf turn(0, 0, 1, 0);
    using T = ChangeType;
    const std::pair<Change, Change> pairs[] = {
        {Change::impulse(place), {.vector = place, .type = T::impulse}},
        {Change::add_velocity(place), {.vector = place, .type = T::add_velocity}},
        {Change::teleport(place), {.vector = place, .type = T::teleport}},
        {Change::face(2), {.real = 2, .type = T::face}},
        {Change::face_body(2), {.real = 2, .integer = 1, .type = T::face}},
        {Change::set_up(place), {.vector = place, .type = T::set_up}},
        {Change::set_float(name, 2), {.real = 2, .name = name, .type = T::set_float}},
        {Change::set_int(name, 2), {.integer = 2, .name = name, .type = T::set_int}},
        {Change::set_bool(name, true), {.integer = 1, .name = name, .type = T::set_int}},
        {Change::set_vector(name, place), {.vector = place, .name = name, .type = T::set_vector}},
        {Change::set_transform(name, {place, turn}),
         {.rotation = turn, .vector = place, .name = name, .type = T::set_transform}},
        {Change::block(name), {.name = name, .type = T::block}},
        {Change::unblock(name), {.name = name, .type = T::unblock}},
        {Change::add_override(name), {.name = name, .type = T::add_override}},
        {Change::remove_override(name), {.name = name, .type = T::remove_override}},
        {Change::play("b", name, 2, 0.5F, true),
         {.vector = {0.5F, 1, 0}, .real = 2, .integer = -468965076, .name = "b", .type = T::play}},
        {Change::set_controller(name, 7), {.real = 7, .integer = 7, .name = name, .type = T::set_controller}},
        {Change::add_waypoint(place), {.vector = place, .type = T::add_waypoint}},
        {Change::clear_path(), {.type = T::clear_path}}};
    for (const auto& [made, stored] : pairs) {
        INFO(static_cast<int>(stored.type));
        CHECK(hash_fields(Change::fields(), &made) == hash_fields(Change::fields(), &stored));
    }
    const Command command{.move = {0, -127}, .look = {16384, -8192}};
    CHECK(get_move(command) == Vector2f(0, -1));
    CHECK(get_look(command) == Vector2f(pi / 2, -pi / 4));
}

}  // namespace lope::test
