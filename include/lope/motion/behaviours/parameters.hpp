#pragma once

#include <lope/core/api.hpp>
#include <lope/motion/behaviours/when.hpp>

/// Behaviours that act on a parameter.
namespace lope {

/// A transform takes the body's place and facing, unless `from` is named.
struct SetBehaviour : ActsWhen<SetBehaviour> {
    static constexpr std::string_view type_name = "set";
    static constexpr std::string_view help = "Sets a parameter";

    ParameterName parameter{};
    /// For a float, an int, a switch or a trigger.
    Number value = 1.0F;
    Vector3f vector = Vector3f::Zero();
    /// If named, the parameter to copy.
    ParameterName from{};
    When when = When::enter;
    /// Gives the parameter its initial value on the way out.
    bool reset_on_exit = false;

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void act(MotionTick& tick) const;
    LOPE_API void exit(MotionTick& tick) const;
};

/// On each update both settings are per second, and give the same result at any tick rate.
struct ModifyBehaviour : ActsWhen<ModifyBehaviour> {
    static constexpr std::string_view type_name = "modify";
    static constexpr std::string_view help = "Multiplies a float, an int or a vector, and adds to a number";

    ParameterName parameter{};
    Number multiply = 1.0F;
    Number add{};
    When when = When::enter;

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void act(MotionTick& tick) const;
};

struct ClampBehaviour : ActsWhen<ClampBehaviour> {
    static constexpr std::string_view type_name = "clamp";
    static constexpr std::string_view help = "Keeps a float, an int or a vector's length within limits";

    ParameterName parameter{};
    /// If it is above `max`, that wins.
    Number min{};
    Number max = 1.0F;
    When when = When::update;

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void act(MotionTick& tick) const;
};

struct ResetBehaviour : ActsWhen<ResetBehaviour> {
    static constexpr std::string_view type_name = "reset";
    static constexpr std::string_view help = "Gives a parameter its initial value";

    ParameterName parameter{};
    When when = When::enter;

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void act(MotionTick& tick) const;
};

struct BlockBehaviour {
    static constexpr std::string_view type_name = "block";
    static constexpr std::string_view help = "Makes a switch or a trigger read false while it is active";

    ParameterName parameter{};

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void enter(MotionTick& tick) const;
    LOPE_API void exit(MotionTick& tick) const;
};

/// The event's type is the parameter's key, its subject the parameter's index, and its point the feet.
struct RaiseBehaviour : ActsWhen<RaiseBehaviour> {
    static constexpr std::string_view type_name = "raise";
    static constexpr std::string_view help = "Raises an event parameter, for game code";

    ParameterName parameter{};
    Number value{};
    /// If named, a number that takes the place of `value`, or the event's vector.
    ParameterName from{};
    When when = When::enter;

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void act(MotionTick& tick) const;
};

/// One on the root can recover what others drain in their states: it waits after any drop, whatever made it.
struct ResourceBehaviour {
    static constexpr std::string_view type_name = "resource";
    static constexpr std::string_view help = "Drains and recovers a float, such as stamina or fuel";

    ParameterName parameter{};
    /// Per second. While it drains, it does not recover.
    Number drain{};
    /// If named, it drains only while this switch is on.
    ParameterName while_on{};
    /// Taken once, on the way in.
    Number cost{};
    /// Per second.
    Number recover{};
    /// s from the last drop until it recovers.
    Number delay{};
    /// It recovers up to this.
    Number max = 1.0F;
    /// A switch that comes on at zero, and goes off once there is `resume` again.
    ParameterName exhausted{};
    Number resume{};

    struct Memory {
        float last = 0;
        float wait = 0;
        LOPE_API static const FieldTable& fields();
    };

    LOPE_API static const FieldTable& fields();
    LOPE_API Errors prepare(const Parameters& parameters) const;
    LOPE_API void enter(MotionTick& tick, Memory& memory) const;
    LOPE_API void update(MotionTick& tick, Memory& memory) const;
};

}  // namespace lope
