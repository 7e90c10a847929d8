#include "simulation/binding.hpp"

#include "core/field_values.hpp"
#include "simulation/declaration.hpp"
#include "simulation/snapshot_image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace lope {
namespace {

/// An integer may have grown or shrunk, and its value is checked when it is read. That check cannot tell a
/// large uint32 from a number below zero.
bool is_compatible(FieldType stored, FieldType local) {
    const auto is_word = [](FieldType type) { return is_integer(type) && type != FieldType::uint64; };
    const auto is_signed = [](FieldType type) {
        return type == FieldType::int8 || type == FieldType::int16 || type == FieldType::int32;
    };
    if (stored == FieldType::uint32 && is_signed(local)) return false;
    if (is_signed(stored) && local == FieldType::uint32) return false;
    return stored == local || (is_word(stored) && is_word(local));
}

/// Without what a column's name gains when a list of one gets a second item, or a machine a second layer.
std::string lasting_name(std::string_view name) {
    constexpr std::string_view base_layer = "animation.layers.base.";
    std::string result = name.starts_with(base_layer) ? "animation." : "";
    if (!result.empty()) name.remove_prefix(base_layer.size());
    for (const char letter : name) {
        result += letter;
        if (result.ends_with("[0]")) result.resize(result.size() - 3);
    }
    return result;
}

/// A declaration laid over a kind of this release.
struct Binding {
    Kind kind;
    /// The columns that only the file has, and that only this release has.
    std::vector<std::string> dropped;
    std::vector<std::string> added;
    /// Whether a state, or the like, is no longer there.
    bool has_lost_names = false;

    std::size_t distance() const { return dropped.size() + added.size(); }

    void join_last_column(const Kind& local, const Column& twin) {
        const Column& column = kind.columns.back();
        const Lane* from = &local.lanes[twin.first_lane];
        for (Lane& lane : kind.lanes_of(column)) {
            lane.offset = from->offset;
            lane.type = (from++)->type;
        }
        if (!column.naming.names || !twin.naming.names) return;
        std::optional<Renumbering> change = renumber(*column.naming.names, twin.naming);
        if (!change) return;
        change->column = static_cast<std::uint32_t>(kind.columns.size() - 1);
        has_lost_names = has_lost_names || std::ranges::count(change->to_local, Renumbering::gone) > 0;
        kind.renumberings.push_back(*std::move(change));
    }
};

Binding lay_over(const Declaration& declared, const Kind& local) {
    Binding result{{.group = declared.group, .name = declared.kind_name, .character = local.character}};
    std::multimap<std::string, const Column*> unused;
    for (const Column& column : local.columns) unused.emplace(lasting_name(column.name), &column);
    for (const Column& column : declared.columns) {
        result.kind.add(column, Lane::absent);
        const std::string name = lasting_name(column.name);
        const auto twin = unused.lower_bound(name);
        if (twin != unused.end() && twin->first == name && is_compatible(column.type, twin->second->type)) {
            result.join_last_column(local, *twin->second);
            unused.erase(twin);
        } else {
            result.dropped.push_back(column.name);
        }
    }
    for (const auto& [name, column] : unused) result.added.push_back(column->name);
    result.kind.is_partial = !unused.empty();
    return result;
}

/// How a definition is related to one that a file declares, the closest first.
enum class Kinship : std::uint8_t {
    same,
    renamed,
    /// It has the name, or like the file's has none, and is none of those that the file holds.
    retuned,
    /// It has the name, and is another that the file holds: a later version, in a replay of a hot reload.
    namesake,
    stranger,
};

Kinship kinship(const Declaration& declared, const Kind& local, const std::set<std::uint64_t>& in_file) {
    if (!local.character) return Kinship::same;
    const bool has_name = local.character->description().name == declared.name;
    if (local.character->identity() == declared.identity) return has_name ? Kinship::same : Kinship::renamed;
    if (has_name && !in_file.contains(local.character->identity())) return Kinship::retuned;
    return has_name && !declared.name.empty() ? Kinship::namesake : Kinship::stranger;
}

std::string definition_place(const Declaration& declared) {
    if (declared.group != Group::character) return {};
    return declared.name.empty() ? fmt::format("definition {:016x}", declared.identity)
                                 : fmt::format(R"(definition "{}")", declared.name.substr(0, 200));
}

/// Of its closest kin, the one that differs in the fewest fields.
Result<Binding> choose_binding(const Declaration& declared, const Kinds& known,
                               const std::set<std::uint64_t>& in_file, bool takes_any) {
    std::map<Kinship, std::vector<const Kind*>> kin;
    for (std::uint32_t i = 0; i < known.size(); ++i) {
        if (known[i].group == declared.group) kin[kinship(declared, known[i], in_file)].push_back(&known[i]);
    }
    if (kin.empty() && declared.group != Group::character) return damaged();
    const Error missing{"", definition_place(declared), "is not among the characters given"};
    if (kin.empty()) return missing;
    const auto& [closest, candidates] = *kin.begin();
    if (closest == Kinship::stranger && !takes_any) return missing;

    const bool is_a_guess = closest >= Kinship::retuned && !takes_any;
    std::optional<Binding> best;
    bool is_tied = false;
    for (const Kind* local : candidates) {
        Binding binding = lay_over(declared, *local);
        // With no name to go by, only its states tell that it is the same character.
        if (is_a_guess && declared.name.empty() && binding.has_lost_names) continue;
        if (best && binding.distance() > best->distance()) continue;
        is_tied = best && binding.distance() == best->distance();
        if (!is_tied) best = std::move(binding);
    }
    if (!best) return missing;
    if (is_a_guess && is_tied) {
        return Error{
            "", missing.place,
            "has changed, and could be several of the characters given; give only one, or name each"};
    }
    return *std::move(best);
}

void warn_of(const Declaration& declared, const Binding& binding, Status& status) {
    const std::optional<Character>& character = binding.kind.character;
    const std::string place = definition_place(declared);
    if (character && character->identity() != declared.identity) {
        const std::string& name = character->description().name;
        status.warn({"", place,
                     name == declared.name ? "has changed since this was stored"
                                           : fmt::format(R"(is not here, so "{}" stands in for it)", name)});
    }
    const auto list = [&](const std::vector<std::string>& names, const char* fate) {
        if (names.empty()) return;
        const std::string more = names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "";
        status.warn({"", place, fmt::format("{}: {}{}", fate, names.front(), more)});
    };
    list(binding.dropped, "stored, but unknown here");
    list(binding.added, "not stored, so at the default");
}

}  // namespace

void write_kinds(BitWriter& out, const Kinds& kinds, std::uint32_t first) {
    out.number(kinds.size() - first);
    for (std::uint32_t i = first; i < kinds.size(); ++i) write_declaration(out, kinds[i]);
}

KindBinder::KindBinder(Kinds known, std::span<const Character> characters, bool takes_any)
    : known_(std::move(known)), takes_any_(takes_any) {
    for (const Character& character : characters) add_definition(known_, character, stored_kind);
}

Status KindBinder::read(BitReader& in, Kinds& kinds) {
    const std::uint32_t count = in.number();
    if (count > most_kinds - kinds.size())
        return Error{"", "", fmt::format("names over {} definitions", most_kinds)};
    std::vector<Declaration> batch;
    while (batch.size() < count) {
        Result<Declaration> declared = read_declaration(in);
        if (!declared) return declared.errors();
        identities_.insert(declared->identity);
        batch.push_back(*std::move(declared));
    }
    Status status = success;
    for (const Declaration& declared : batch) {
        if (kinds.named(declared.kind_name) != Kinds::none) return damaged();
        Result<Binding> binding = choose_binding(declared, known_, identities_, takes_any_);
        if (!binding) return binding.errors();
        warn_of(declared, *binding, status);
        kinds.add(std::move(binding->kind));
    }
    return status;
}

}  // namespace lope
