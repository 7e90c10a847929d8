#pragma once

#include <lope/animation/context.hpp>
#include <lope/core/api.hpp>
#include <lope/core/parameters.hpp>
#include <lope/core/registry.hpp>
#include <lope/pose/model.hpp>

#include <memory>
#include <span>
#include <string_view>

/// A state can play a game's own source of motion. Its type is a struct of settings:
///
///     struct Sway {
///         static constexpr std::string_view type_name = "sway";
///         static constexpr std::string_view help = "Rocks from side to side";
///         float frequency = 1;
///         static const lope::FieldTable& fields();
///
///         struct Memory { float phase = 0; static const lope::FieldTable& fields(); };
///         lope::SourceResult create(const lope::Model& model) const;
///     };
///     registry.add(lope::motion_source_type<Sway>);
///
/// `create` runs once, on settings that are in range and whose parameters are bound. If there is a `Memory`,
/// each character has one for each state that uses the type, in its block, so it rolls back.
namespace lope {

/// One tick of a source: what it is told, and what it answers.
struct SourceTick {
    const AnimationContext& context;
    /// For `get_float` and its like.
    ConstState parameter_state{};
    /// s. The context's, times the state's rate. It can be below zero, and is zero on entering.
    float dt = 0;
    /// The state's share of the machine's pose, and its layer's index.
    float weight = 0;
    std::uint32_t layer = 0;
    /// For a trace.
    std::string_view layer_name{};
    /// Whether `raise` does nothing: the layer has no weight, or a transition has muted the state.
    bool muted = false;

    RootMotion root_motion{};
    /// From 0 to 1, for exit times. It starts at the transition's offset, and keeps its value between ticks.
    float phase = 0;
    /// Above zero says that the pose has jumped, and over how many seconds to smooth that away.
    float inertialise = 0;

    /// Writes an event as a clip would.
    LOPE_API void raise(Key name, float value = 0, Key type = events::clip_event) const;
};

/// The constant part of a source, shared between characters and threads. Each `memory` starts with its type's
/// Memory: `state_at<Memory>(memory, 0)`. No call may allocate.
class MotionSource {
public:
    virtual ~MotionSource() = default;

    /// The state has been entered, and was not showing, or has been restarted.
    virtual void enter(State /*memory*/, SourceTick& /*tick*/) const {}
    /// Once in each tick that it shows.
    virtual void advance(State memory, SourceTick& tick) const = 0;
    /// After each tick that it shows in: how the character really moved, if the host says.
    virtual void follow(State /*memory*/, const RootMotion& /*moved*/) const {}
    /// Writes the whole local pose. Within a tick that asked for inertialisation, it goes on from `previous`:
    /// the jump comes as that tick ends.
    virtual void pose(const Moment& memory, std::span<JointTransform> local) const = 0;
    /// The clip that it plays, if any, with the time. It gives the state's curves, and is what a host with
    /// its own animator is told.
    virtual PlayingClip clip(const Moment& /*memory*/) const { return {}; }
    /// The name of one of its events, from an Event's subject. Empty if it has none such.
    virtual std::string_view name_of(std::uint32_t /*subject*/) const { return {}; }
};

using SourceResult = Result<std::shared_ptr<const MotionSource>>;

struct MotionSourceType : TypeInfo {
    static constexpr std::string_view kind_name = "source";

    /// The model need not outlive the call, so the source copies the clips that it wants.
    SourceResult (*create)(const void* settings, const Model& model) = nullptr;
};

namespace detail {

template <typename T>
constexpr MotionSourceType make_source_type() {
    MotionSourceType type{{MotionSourceType::kind_name, T::type_name, T::help, &T::fields}};
    if constexpr (requires { typename T::Memory; }) type.memory = &T::Memory::fields;
    type.create = [](const void* settings, const Model& model) -> SourceResult {
        return static_cast<const T*>(settings)->create(model);
    };
    return type;
}

}  // namespace detail

/// What goes into a Registry.
template <typename T>
inline constexpr MotionSourceType motion_source_type = detail::make_source_type<T>();

}  // namespace lope
