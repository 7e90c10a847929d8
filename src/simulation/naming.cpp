#include "simulation/naming.hpp"

#include "animation/definition.hpp"
#include "motion/definition.hpp"
#include "ragdoll/memory.hpp"
#include "simulation/kind.hpp"

#include <algorithm>
#include <map>

namespace lope {
namespace {

template <typename List, typename Name>
std::shared_ptr<const Names> names_of(const List& list, const Name& name) {
    auto names = std::make_shared<Names>();
    for (const auto& each : list) names->push_back(name(each));
    return names;
}

Naming& naming_at(Kind& kind, std::size_t offset) {
    const auto offset_of = [&](const Column& column) { return kind.lanes[column.first_lane].offset; };
    return std::ranges::find(kind.columns, offset, offset_of)->naming;
}

std::uint32_t start_of(const StateLayout& layout, const FieldTable& table) {
    return std::ranges::find(layout.sections(), &table, &StateLayout::Section::table)->offset;
}

void name_graph(const Character& character, Kind& kind) {
    const CharacterDescription& parts = character.description();
    const MotionDefinition& graph = MotionDefinition::of(parts.graph);
    const std::uint32_t base = start_of(character.layout(), MotionCursor::fields());
    naming_at(kind, base + offsetof(MotionCursor, current)) = {
        names_of(graph.nodes, [](const MotionDefinition::Node& node) { return node.path; })};

    const MotionData data = *parts.graph.make_data(parts.motion_data, parts.overrides);
    const auto sets =
        names_of(graph.table(&data).sets, [](const MotionDataTable::Set& set) { return set.name; });
    const auto size_offset = static_cast<std::uint32_t>(base + offsetof(MotionCursor, override_count));
    for (std::uint32_t i = 0; i < graph.description.override_capacity; ++i)
        naming_at(kind, base + graph.overrides_offset + i * sizeof(ActiveOverride)) = {sets, size_offset, i};
}

void name_layer(const BoundLayer& layer, std::uint32_t base, Kind& kind) {
    const auto route = [](const BoundTransition& each) {
        return each.settings.from + '>' + each.settings.to;
    };
    naming_at(kind, base + layer.head_at + offsetof(LayerHead, via)) = {
        .names = names_of(layer.transitions, route), .if_gone = LayerHead::forced};

    const auto states = names_of(layer.states, [](const BoundState& state) { return state.name; });
    const auto size_offset = static_cast<std::uint32_t>(base + layer.head_at + offsetof(LayerHead, size));
    for (std::uint32_t i = 0; i <= layer.settings.fade_capacity; ++i)
        naming_at(kind, base + layer.fades_at + i * sizeof(Fade) + offsetof(Fade, state)) = {states,
                                                                                             size_offset, i};
}

/// A game's own modules come after Lope's, so each that a release adds moves them.
void name_modules(const Rig& rig, const StateLayout& layout, Kind& kind) {
    const auto name = [](const RagdollModule& module) { return module.name; };
    naming_at(kind, start_of(layout, CoreMemory::fields()) + offsetof(CoreMemory, attached)) = {
        .names = names_of(rig.description().modules, name), .is_set = true};
}

}  // namespace

bool Naming::is_used(const void* object) const {
    return size_offset == in_no_list || slot < static_cast<const std::uint8_t*>(object)[size_offset];
}

std::optional<Renumbering> renumber(const Names& stored, const Naming& local) {
    const Names& names = *local.names;
    if (stored.size() <= names.size() && std::equal(stored.begin(), stored.end(), names.begin()))
        return std::nullopt;
    Renumbering result{.naming = local, .to_stored = std::vector<std::uint32_t>(names.size())};
    // Namesakes pair off in their order.
    std::multimap<std::string_view, std::uint32_t> unused;
    for (std::uint32_t i = 0; i < names.size(); ++i) unused.emplace(names[i], i);
    const auto pair_with = [&](std::uint32_t number) {
        result.to_stored[number] = static_cast<std::uint32_t>(result.to_local.size());
        result.to_local.push_back(number);
    };
    for (const std::string& name : stored) {
        if (const auto twin = unused.lower_bound(name); twin != unused.end() && twin->first == name) {
            pair_with(twin->second);
            unused.erase(twin);
        } else {
            result.to_local.push_back(local.if_gone.value_or(Renumbering::gone));
        }
    }
    for (const auto& [name, number] : unused) pair_with(number);
    return result;
}

void name_numbers(Kind& kind) {
    const Character& character = *kind.character;
    name_graph(character, kind);
    if (const std::optional<Rig>& rig = character.description().ragdoll)
        name_modules(*rig, character.layout(), kind);
    if (!character.description().animation) return;
    const MachineDefinition& machine = MachineDefinition::of(*character.description().animation);
    const std::uint32_t base = start_of(character.layout(), MachineHead::fields()) - machine.head_at;
    for (const BoundLayer& layer : machine.layers) name_layer(layer, base, kind);
}

}  // namespace lope
