// Files leave out what is at its default, and name the rest. So no name may go, no default change, and no
// range shrink.
#include <lope/character/library.hpp>
#include <lope/character/puppet.hpp>
#include <lope/character/wobbler.hpp>
#include <lope/matching/description.hpp>
#include <lope/ragdoll/humanoid.hpp>
#include <lope/ragdoll/module_type.hpp>

#include "core/field_values.hpp"
#include "formats/fixtures.hpp"
#include "io/trajectory_reader.hpp"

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

/// A state's defaults are not in files.
void list_table(const std::string& name, const FieldTable& table, bool is_state, std::string& out) {
    const Record defaults(table);
    for_each_value(table, defaults.data(), name,
                   [&](const Field& field, const void* value, const std::string& path) {
                       const std::size_t bracket = path.rfind('[');
                       if (bracket != std::string::npos && path[bracket + 1] != '0') return;
                       const auto limit = [](float each) {
                           return std::abs(each) < 1e38F ? fmt::format("{:g}", each) : "";
                       };
                       out += fmt::format("{}\t{}\t{}\t{}\n", path, is_state ? "" : value_text(field, value),
                                          limit(field.info.min), limit(field.info.max));
                       for (const char* choice : field.info.choices)
                           out += fmt::format("{}={}\t\t\t\n", path, choice);
                   });
}

struct ListedField {
    std::string initial;
    double least = 0;
    double most = 0;
};

std::map<std::string, ListedField> parse_fields(const std::string& text) {
    std::map<std::string, ListedField> fields;
    std::istringstream lines(text);
    for (std::string name, initial, least, most; std::getline(lines, name, '\t');) {
        std::getline(std::getline(std::getline(lines, initial, '\t'), least, '\t'), most);
        fields[name] = {initial, least.empty() ? -1e38 : std::stod(least),
                        most.empty() ? 1e38 : std::stod(most)};
    }
    return fields;
}

}  // namespace

std::string list_fields() {
    std::string out;
    const Registry registry = with_trajectory_types(character_library());
    for (const TypeInfo* type : registry.types()) {
        const std::string name = fmt::format("{} {}", type->kind, type->name);
        out += name + "\t\t\t\n";
        list_table(name, type->settings(), false, out);
        if (type->state) list_table(name + " memory", type->state(), true, out);
    }
    for (const RagdollModule& module : ragdoll_modules())
        list_table(fmt::format("module {}", module.name), *module.table, true, out);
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
    for (const auto& [name, table] : others) list_table(name, table(), false, out);
    CharacterDescription parts = fixture_cast()[0].description();
    add_puppet(parts);
    add_wobbler(parts);
    for (const RagdollBehaviour& behaviour : parts.ragdoll_behaviours) {
        for (const StateLayout::Section& section : behaviour.layout.sections())
            list_table(behaviour.name + " " + section.name, *section.table, true, out);
    }
    return out;
}

TEST_CASE("Each field of 0.1 keeps its name and its default, and takes all that it took") {
    const std::map<std::string, ListedField> now = parse_fields(list_fields());
    const std::map<std::string, ListedField> first = parse_fields(must(read_file(fixture("fields.tsv"))));
    CHECK(first.at("controller.gravity").initial == "9.81");
    for (const auto& [name, old] : first) {
        INFO(name);
        const auto found = now.find(name);
        REQUIRE(found != now.end());
        CHECK(found->second.initial == old.initial);
        CHECK((found->second.least <= old.least && found->second.most >= old.most));
    }
}

}  // namespace lope::test
