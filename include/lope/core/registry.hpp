#pragma once

#include <lope/core/api.hpp>
#include <lope/core/error.hpp>
#include <lope/core/fields.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lope {

/// What every type in a Registry has. A module derives its kinds (motion state, condition and so on) from
/// this, adding their hooks as function pointers and a `static constexpr std::string_view kind_name`.
struct TypeInfo {
    std::string_view kind{};
    std::string_view name{};  ///< As files spell it.
    std::string_view help{};
    const FieldTable& (*settings)() = nullptr;
    /// What each character keeps for each use of the type. Null if nothing.
    const FieldTable& (*memory)() = nullptr;
    /// The keys that its kind's files keep beside the settings, which no setting may therefore be named.
    std::span<const std::string_view> reserved{};
};

/// One use of a type in a description, such as a state, a condition, a behaviour or a motion source. A type's
/// struct converts to it: `.state = MoveState{.speed = 2}`.
struct TypedSettings {
    /// Its name in the Registry.
    std::string type;
    /// If empty, the type's defaults.
    Record settings;

    TypedSettings() = default;
    template <typename T>
    requires requires { T::type_name; }
    TypedSettings(const T& value) : type(T::type_name), settings(value) {}
};

/// The types that files may name. Built-in types and a game's own go in the same way.
/// Fill it first; any number of threads may then read it.
class Registry {
public:
    /// Refuses a name that its kind already has, and faulty tables. The type must outlive the registry and
    /// every definition that uses it, so it is normally a constant.
    LOPE_API Status add(const TypeInfo& type);
    Status add(const TypeInfo&& type) = delete;

    template <typename Kind>
    Result<const Kind*> find(std::string_view name) const {
        const Result<const TypeInfo*> found = find(Kind::kind_name, name);
        if (!found) return found.errors();
        return static_cast<const Kind*>(*found);
    }

    /// In the order they were added.
    std::span<const TypeInfo* const> types() const { return types_; }

private:
    LOPE_API Result<const TypeInfo*> find(std::string_view kind, std::string_view name) const;

    std::vector<const TypeInfo*> types_;
};

}  // namespace lope
