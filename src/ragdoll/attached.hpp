#pragma once

#include "ragdoll/memory.hpp"
#include "ragdoll/tables.hpp"

#include <bit>

namespace lope {

/// Calls one hook of each attached module that has it, in the rig's order.
template <typename Hook, typename Given>
void call_modules(const Rig& rig, State state, Hook RagdollModule::*hook, Given& given) {
    for (std::uint32_t left = core_memory(state).attached; left != 0; left &= left - 1) {
        const auto index = static_cast<std::size_t>(std::countr_zero(left));
        const Hook call = rig.description().modules[index].*hook;
        if (call != nullptr) call(state.data() + RigTables::of(rig).module_offsets[index], given);
    }
}

template <typename Hook>
bool any_module_has(const Rig& rig, State state, Hook RagdollModule::*hook) {
    for (std::uint32_t left = core_memory(state).attached; left != 0; left &= left - 1) {
        if (rig.description().modules[static_cast<std::size_t>(std::countr_zero(left))].*hook != nullptr)
            return true;
    }
    return false;
}

}  // namespace lope
