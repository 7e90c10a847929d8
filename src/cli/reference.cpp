#include "reference.hpp"

#include <lope/character/library.hpp>
#include <lope/character/puppet.hpp>
#include <lope/character/simulated.hpp>
#include <lope/character/view.hpp>
#include <lope/character/wobbler.hpp>
#include <lope/input/clock.hpp>
#include <lope/motion/aim.hpp>
#include <lope/motion/places.hpp>
#include <lope/motion/states/handling.hpp>
#include <lope/ragdoll/humanoid.hpp>
#include <lope/simulation/history.hpp>
#include <lope/simulation/packets.hpp>
#include <lope/trajectory/path.hpp>
#include <lope/trajectory/spring.hpp>

#include "files.hpp"
#include "reference_page.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope::cli {
namespace {

constexpr std::string_view reference_preface = R"(# Reference

Every built-in type and its settings. `lope reference` writes this page from the field tables, so change those and not it.

- A *number†* is a number, or the name of an entry of [motion data](motion-graph.md#motion-data-and-override-sets).
- A *parameter* is the name of one of the graph's [parameters](motion-graph.md#parameters). Leave out one that you do not need.
- Keys are as files spell them. In C++ an angle is in radians, and its name has no `_degrees`.
- In C++, the state `wall_run` is the struct `lope::WallRunState`, the condition `air_time` is `lope::AirTimeCondition`, and so on.
  Their headers are under `<lope/motion/>`.

)";

template <typename T>
ReferenceEntry entry_of(std::string title, std::string label, std::string text,
                        Spelling spelling = Spelling::file) {
    return {std::move(title), std::move(label), std::move(text), &T::fields(), spelling};
}

/// The library's types of one kind, by name.
std::vector<ReferenceEntry> registered_entries(std::string_view kind, std::string_view title) {
    const Registry registry = character_library();
    std::vector<ReferenceEntry> entries;
    for (const TypeInfo* type : registry.types()) {
        if (type->kind != kind) continue;
        const std::string label = fmt::format("`{}`", type->name);
        entries.push_back(
            {fmt::format("{} {}", title, label), label, fmt::format("{}.", type->help), &type->settings()});
    }
    std::ranges::sort(entries, {}, &ReferenceEntry::title);
    return entries;
}

std::vector<ReferenceEntry> shared_entries() {
    ReferenceEntry handling = entry_of<Handling>(
        "Common settings", "common settings",
        "They stand beside a state's own. A state that has an `air` setting keeps them in there.");
    handling.is_mixed_in = true;
    return {handling, entry_of<Aim>("Aim", "aim", "A direction that follows the character."),
            entry_of<Selector>("Selector", "selector",
                               "Picks colliders, as [marking the level](motion-states.md#marking-the-level) "
                               "explains."),
            entry_of<Traction>("Traction", "traction", "How quickly the controller's velocities change."),
            entry_of<LegNames>("Leg", "leg", "The names that foot placement needs.", Spelling::code)};
}

std::vector<ReferenceEntry> generator_entries() {
    return {entry_of<SpringSettings>("Generator `spring`", "`spring`", "Eases towards what is wished."),
            entry_of<PathSettings>("Generator `path`", "`path`", "Steers through waypoints."),
            entry_of<SimulatedGeneratorSettings>("Generator `simulated`", "`simulated`",
                                                 "Runs the character's own graph and controller forward.")};
}

std::vector<ReferenceEntry> module_entries() {
    std::vector<ReferenceEntry> entries;
    for (const RagdollModule& type : ragdoll_modules()) {
        const std::string label = fmt::format("`{}`", type.name);
        entries.push_back({"Module " + label, label,
                           fmt::format("See [{0}](ragdoll-modules.md#{0}).", type.name), type.table,
                           Spelling::code});
    }
    return entries;
}

std::vector<ReferenceEntry> character_entries() {
    return {
        entry_of<ControllerSettings>("Controller", "`controller`", "The [capsule](controller.md)."),
        entry_of<HumanoidSettings>("Ragdoll", "`ragdoll`",
                                   "The [humanoid builder](ragdoll.md#the-humanoid-builder)."),
        entry_of<PuppetSettings>("Puppet", "`puppet`", "The [puppet](ragdoll-behaviours.md#puppet)."),
        entry_of<WobblerSettings>("Wobbler", "`wobbler`", "The [wobbler](ragdoll-behaviours.md#wobbler)."),
    };
}

template <typename T>
ReferenceEntry code_entry(const std::string& name, std::string_view page) {
    return entry_of<T>(name, "`" + name + "`", fmt::format("For {}.", page), Spelling::code);
}

std::vector<ReferenceEntry> code_entries() {
    return {
        code_entry<ClockSettings>("ClockSettings", "the [clock](input.md#the-clock)"),
        code_entry<SimulationSettings>("SimulationSettings", "a [simulation](simulation.md)"),
        code_entry<HistorySettings>("HistorySettings", "a [history](networking.md#the-history)"),
        code_entry<PacketSettings>("PacketSettings",
                                   "both ends of a stream of [packets](networking.md#packets)"),
        code_entry<ViewSettings>("ViewSettings", "a [view](drawing.md)"),
        code_entry<FootSettings>("FootSettings", "[foot placement](ik.md#foot-placement)"),
    };
}

}  // namespace

Status print_reference() {
    const ReferenceChapter chapters[] = {
        {"States", "[Motion states](motion-states.md) explains how they behave.",
         registered_entries("state", "State")},
        {"Conditions", "[Conditions](motion-conditions.md#conditions) explains what they see.",
         registered_entries("condition", "Condition")},
        {"Behaviours", "[Behaviours](motion-conditions.md#behaviours) explains when they act.",
         registered_entries("behaviour", "Behaviour")},
        {"Motion sources",
         "What a [state of the animation](animation.md#motion-sources) can play besides clips.",
         registered_entries("source", "Source")},
        {"Trajectory generators", "For [a character's `trajectory`](trajectory.md#in-a-characters-file).",
         generator_entries()},
        {"Sections of a character", "For [a character's file](character.md#the-file).", character_entries()},
        {"Ragdoll modules", "These are set in code, with angles in radians: 45° is `45 * lope::degree`.",
         module_entries()},
        {"Settings in code", "Angles are in radians here too.", code_entries()},
        {"Shared parts", "What several of the above hold.", shared_entries()},
    };
    const Result<std::string> page = reference_page(chapters);
    if (!page) return page.errors();
    return print_whole(std::string(reference_preface) + *page);
}

}  // namespace lope::cli
