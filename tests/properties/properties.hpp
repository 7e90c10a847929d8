#pragma once

#include <lope/character/library.hpp>
#include <lope/core/events.hpp>
#include <lope/core/state.hpp>
#include <lope/pose/skeleton.hpp>

#include "properties/case.hpp"

#include <map>
#include <string>

/// Each property plays a case, and says what went wrong. That is empty if nothing did.
namespace lope::test {

/// What the trials are made of, and what they have reached.
struct Lab {
    Registry registry = character_library();
    /// Plants a fault: the characters pass through these layers, while the judge does not know.
    std::uint32_t unseen_layers = 0;

    /// How often each thing has happened, such as "accepted" or "state jump".
    std::map<std::string, int> seen;
    /// Why each definition that was not accepted was refused.
    Errors refusals;
};

/// A bare controller stays finite and out of things, with or without its cache.
std::string try_controller(const Case& trial, Lab& lab);
/// A bare state machine stays finite, keeps its weights and its ranges in order, and goes the same way twice.
std::string try_machine(const Case& trial, Lab& lab);
/// Whole characters stay finite, sound and out of things, allocate nothing, go the same way from a snapshot,
/// and survive its bytes, both forms of packet, and a reload.
std::string try_characters(const Case& trial, Lab& lab);

// What they share.

/// The first field that is not finite, or is out of its range.
std::string judge_fields(const StateLayout& layout, ConstState state);
std::string judge_pose(std::span<const JointTransform> pose);
std::string judge_events(std::span<const Event> events);

}  // namespace lope::test
