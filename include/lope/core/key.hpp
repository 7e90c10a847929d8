#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace lope {

/// The number of a fixed step of the simulation. The first is 1.
using Tick = std::uint32_t;

/// A name as its 32-bit FNV-1a hash: small enough for state and events, and the same on every machine.
struct Key {
    std::uint32_t hash = 0;

    constexpr Key() = default;
    constexpr Key(std::string_view name) : hash(2166136261U) {
        for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
    }
    constexpr Key(const char* name) : Key(std::string_view(name)) {}
    Key(const std::string& name) : Key(std::string_view(name)) {}

    friend constexpr bool operator==(Key, Key) = default;
};

}  // namespace lope
