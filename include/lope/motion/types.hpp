#pragma once

#include <lope/core/api.hpp>
#include <lope/core/registry.hpp>
#include <lope/motion/tick.hpp>

#include <new>

/// A state, a condition or a behaviour is a struct of settings, with a name, a field table, and whichever
/// hooks of its kind it needs as const member functions:
///
///     struct Hover {
///         static constexpr std::string_view type_name = "hover";
///         static constexpr std::string_view help = "Hangs in the air";
///         lope::Number speed = 2.0F;
///         static const lope::FieldTable& fields();
///
///         void steer(lope::MotionTick& tick) const {
///             tick.input().velocity = tick.stick() * tick.value(speed);
///             tick.input().gravity_scale = 0;
///         }
///     };
///     registry.add(lope::motion_state_type<Hover>);
///
/// If it declares a struct `Memory` with a field table, each character has one for each use of the type,
/// which lasts from spawning on and rolls back. A hook that wants it takes it as a second argument.
///
/// Hooks may run on any thread, and again in a rollback, so they change only the tick and their Memory. A
/// game's type may hold a built-in one and call its hooks, but the fields of a built-in Memory are Lope's
/// own.
namespace lope {

/// What the three kinds share.
struct MotionType : TypeInfo {
    using Test = bool (*)(const void* settings, const void* memory, const MotionTick& tick);
    using Action = void (*)(const void* settings, void* memory, MotionTick& tick);
    using Explain = std::string (*)(const void* settings, const void* memory, const MotionTick& tick);

    /// `Errors prepare(const Parameters&)` runs once, when a graph is made, on settings that are in range
    /// and bound. It refuses what a field table cannot, naming the setting.
    Errors (*prepare)(void* settings, const Parameters& parameters) = nullptr;
};

/// Every hook is optional.
struct MotionStateType : MotionType {
    static constexpr std::string_view kind_name = "state";
    static constexpr std::string_view reserved_keys[] = {"type",   "connections", "behaviours",
                                                         "states", "entries",     "default"};

    /// False makes every connection into the state invalid for now.
    Test can_enter = nullptr;
    /// For a trace, why it refuses: "no ledge in reach".
    Explain explain = nullptr;
    Action enter = nullptr;
    /// Each tick, before the trajectory is predicted from it: what the character wishes to do.
    Action steer = nullptr;
    /// Each tick, after the animation has advanced: the last word on the move.
    Action update = nullptr;
    Action exit = nullptr;
};

struct MotionConditionType : MotionType {
    static constexpr std::string_view kind_name = "condition";
    static constexpr std::string_view reserved_keys[] = {"type", "all", "any"};

    /// The one hook that is required.
    Test holds = nullptr;
    /// For a trace, why it does not hold, with the values: "speed 3.1 is not > 4.0".
    Explain explain = nullptr;
    /// Runs if the condition helped a connection to be taken. It is where a trigger is consumed.
    Action taken = nullptr;
};

/// Where a behaviour may be put.
enum class Fits : std::uint8_t { both, states, sub_graphs };

/// Every hook is optional, as is `static constexpr Fits fits`.
struct MotionBehaviourType : MotionType {
    static constexpr std::string_view kind_name = "behaviour";
    static constexpr std::string_view reserved_keys[] = {"type"};

    Fits fits = Fits::both;
    Action enter = nullptr;
    /// Each tick, the first included: after the connections are tested, and before the state steers.
    Action update = nullptr;
    Action exit = nullptr;
};

namespace detail {

template <typename T>
auto& memory_of(void* memory) {
    return *std::launder(static_cast<typename T::Memory*>(memory));
}

template <typename T>
const auto& memory_of(const void* memory) {
    return *std::launder(static_cast<const typename T::Memory*>(memory));
}

// A member with a hook's name and the wrong signature fails to compile, rather than never being called.
#define LOPE_BIND_HOOK(hook)                                                              \
    if constexpr (requires { &T::hook; }) {                                               \
        type.hook = [](const void* settings, [[maybe_unused]] auto* memory, auto& tick) { \
            const T& self = *static_cast<const T*>(settings);                             \
            if constexpr (requires { self.hook(tick); }) {                                \
                return self.hook(tick);                                                   \
            } else {                                                                      \
                return self.hook(tick, memory_of<T>(memory));                             \
            }                                                                             \
        };                                                                                \
    }

template <typename Kind, typename T>
constexpr Kind make_motion_type() {
    Kind type{{{Kind::kind_name, T::type_name, T::help, &T::fields, nullptr, Kind::reserved_keys}}};
    if constexpr (requires { typename T::Memory; }) type.memory = &T::Memory::fields;
    if constexpr (requires { &T::prepare; }) {
        type.prepare = [](void* settings, const Parameters& parameters) {
            return static_cast<T*>(settings)->prepare(parameters);
        };
    }
    return type;
}

template <typename T>
constexpr MotionStateType make_state_type() {
    auto type = make_motion_type<MotionStateType, T>();
    LOPE_BIND_HOOK(can_enter)
    LOPE_BIND_HOOK(explain)
    LOPE_BIND_HOOK(enter)
    LOPE_BIND_HOOK(steer)
    LOPE_BIND_HOOK(update)
    LOPE_BIND_HOOK(exit)
    return type;
}

template <typename T>
constexpr MotionConditionType make_condition_type() {
    constexpr bool has_holds = requires {
        &T::holds;
    };
    static_assert(has_holds, "a condition needs `bool holds(const MotionTick&) const`");
    auto type = make_motion_type<MotionConditionType, T>();
    LOPE_BIND_HOOK(holds)
    LOPE_BIND_HOOK(explain)
    LOPE_BIND_HOOK(taken)
    return type;
}

template <typename T>
constexpr MotionBehaviourType make_behaviour_type() {
    auto type = make_motion_type<MotionBehaviourType, T>();
    if constexpr (requires { T::fits; }) type.fits = T::fits;
    LOPE_BIND_HOOK(enter)
    LOPE_BIND_HOOK(update)
    LOPE_BIND_HOOK(exit)
    return type;
}

#undef LOPE_BIND_HOOK

}  // namespace detail

// What goes into a Registry.
template <typename T>
inline constexpr MotionStateType motion_state_type = detail::make_state_type<T>();
template <typename T>
inline constexpr MotionConditionType motion_condition_type = detail::make_condition_type<T>();
template <typename T>
inline constexpr MotionBehaviourType motion_behaviour_type = detail::make_behaviour_type<T>();

/// For `prepare`: adds a fault at `place` if the setting names a parameter of another type.
LOPE_API void expect_type(const ParameterName& setting, ParameterType type, const char* place,
                          Errors& errors);

}  // namespace lope
