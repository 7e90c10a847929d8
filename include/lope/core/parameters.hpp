#pragma once

#include <lope/core/api.hpp>
#include <lope/core/error.hpp>
#include <lope/core/key.hpp>
#include <lope/core/math.hpp>
#include <lope/core/state.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

/// The named values that steer a motion graph or an animation state machine.
namespace lope {

enum class ParameterType : std::uint8_t {
    real,
    integer,
    toggle,   ///< On or off: a "switch" in files.
    trigger,  ///< Set until it is consumed, or its lifetime ends.
    vector,
    transform,
    event,  ///< Holds nothing: a name under which events are raised.
};

/// As files spell them, in the order of ParameterType.
inline constexpr const char* parameter_type_names[] = {"float",  "int",       "switch", "trigger",
                                                       "vector", "transform", "event"};

/// A handle to one parameter of one Parameters: found once, and quick to use.
struct Parameter {
    std::uint16_t index = 0xFFFF;
    std::uint16_t offset = 0;  ///< Lope's own.
    ParameterType type = ParameterType::event;

    /// False for a handle to nothing, which reads as zero and ignores writes.
    explicit operator bool() const { return index != 0xFFFF; }
};

/// A setting that names a parameter.
struct ParameterName {
    Parameter handle;  ///< Set by the definition that takes the settings.
    std::string name;

    ParameterName(const char* parameter = "") : name(parameter) {}
    ParameterName(std::string parameter) : name(std::move(parameter)) {}
};

struct ParameterDeclaration {
    static constexpr float one_tick = 0;
    static constexpr float until_consumed = -1;

    std::string name{};
    ParameterType type = ParameterType::real;
    /// Where a float, an int or a switch (0 or 1) starts.
    double initial = 0;
    /// Where a transform starts. A vector starts at its position.
    Transform initial_transform{};
    /// For how many seconds a trigger stays set, or one of the constants above.
    float lifetime = one_tick;
};

/// The definition of a set of parameters. Their values are in a State that `layout()` describes. It is
/// constant, so any number of threads may share it.
///
/// Reads and writes take the handle's word for the type. Floats, ints, switches and triggers convert into
/// each other; any other mismatch reads as zero and writes nothing, as does a value that is not finite.
class Parameters {
public:
    static constexpr std::size_t capacity = 1024;

    Parameters() = default;
    LOPE_API static Result<Parameters> create(std::vector<ParameterDeclaration> declarations);

    /// A handle to nothing if there is no such parameter.
    LOPE_API Parameter find(Key key) const;
    Parameter at(std::size_t index) const { return handles_[index]; }
    std::span<const ParameterDeclaration> declarations() const { return declarations_; }

    /// Sets the handle of each ParameterName in `settings`, and lists the names that are unknown.
    /// An empty name gets a handle to nothing.
    LOPE_API Errors bind(const FieldTable& table, void* settings) const;

    const StateLayout& layout() const { return layout_; }
    /// Gives each parameter its initial value, and removes all blockers.
    LOPE_API void initialise(State state) const;
    /// Gives one parameter its initial value.
    LOPE_API void reset(State state, Parameter parameter) const;
    /// Ages the triggers. Call it once, after all that reads them in a tick.
    LOPE_API void end_tick(State state, float dt) const;

private:
    std::vector<ParameterDeclaration> declarations_;
    std::vector<Key> keys_;
    std::vector<Parameter> handles_;
    std::vector<Parameter> expiring_;
    StateLayout layout_;
};

LOPE_API float get_float(ConstState state, Parameter parameter);
LOPE_API std::int32_t get_int(ConstState state, Parameter parameter);
/// Whether a switch is on or a trigger is set. False while it is blocked. It consumes nothing.
LOPE_API bool get_bool(ConstState state, Parameter parameter);
LOPE_API Vector3f get_vector(ConstState state, Parameter parameter);
LOPE_API Transform get_transform(ConstState state, Parameter parameter);

LOPE_API void set_float(State state, Parameter parameter, float value);
LOPE_API void set_int(State state, Parameter parameter, std::int32_t value);
/// For a trigger, true sets it, unless it is blocked, and starts its lifetime again; false consumes it.
LOPE_API void set_bool(State state, Parameter parameter, bool value);
LOPE_API void set_vector(State state, Parameter parameter, const Vector3f& value);
LOPE_API void set_transform(State state, Parameter parameter, const Transform& value);

/// Blockers of a switch or a trigger are counted: it reads false until each has gone.
LOPE_API void block(State state, Parameter parameter);
LOPE_API void unblock(State state, Parameter parameter);
LOPE_API bool is_blocked(ConstState state, Parameter parameter);

}  // namespace lope
