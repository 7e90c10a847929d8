#pragma once

#include <lope/core/api.hpp>
#include <lope/core/fields.hpp>

#include <string>
#include <utility>
#include <vector>

/// A module gives a ragdoll one function. It is a flat struct with a field table, which holds its settings
/// and its memory, and any of these members:
///
///     void animate(const RagdollAnimation&);  // Changes the animated pose.
///     void act(RagdollTick&);                 // Adds to what the bodies do in the coming step.
///     void sense(const RagdollSenses&);       // Learns what they did.
///     void shift_origin(const Vector3f&);     // Moves the world positions that it stores.
///
/// A game's own goes in as a built-in one does:
/// `description.modules.push_back(ragdoll_module<Wings>("wings"))`.
namespace lope {

struct RagdollAnimation;
struct RagdollSenses;
struct RagdollTick;

struct RagdollModule {
    std::string name{};
    const FieldTable* table = nullptr;
    void (*animate)(void* self, const RagdollAnimation& animation) = nullptr;
    void (*act)(void* self, RagdollTick& tick) = nullptr;
    void (*sense)(void* self, const RagdollSenses& senses) = nullptr;
    void (*shift_origin)(void* self, const Vector3f& offset) = nullptr;
};

template <typename T>
RagdollModule ragdoll_module(std::string name) {
    static_assert(alignof(T) <= 16 && std::is_trivially_destructible_v<T>, "a module is flat");
    RagdollModule type{std::move(name), &T::fields()};
    if constexpr (requires { &T::animate; }) {
        type.animate = [](void* self, const RagdollAnimation& given) {
            static_cast<T*>(self)->animate(given);
        };
    }
    if constexpr (requires { &T::act; }) {
        type.act = [](void* self, RagdollTick& tick) { static_cast<T*>(self)->act(tick); };
    }
    if constexpr (requires { &T::sense; }) {
        type.sense = [](void* self, const RagdollSenses& senses) { static_cast<T*>(self)->sense(senses); };
    }
    if constexpr (requires { &T::shift_origin; }) {
        type.shift_origin = [](void* self, const Vector3f& by) { static_cast<T*>(self)->shift_origin(by); };
    }
    return type;
}

/// Look, reach, hits, pins, balance and grip.
LOPE_API std::vector<RagdollModule> ragdoll_modules();

}  // namespace lope
