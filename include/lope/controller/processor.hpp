#pragma once

#include <lope/controller/controller.hpp>
#include <lope/core/api.hpp>

#include <span>

/// What the world does to a character: hooks into the controller's move.
namespace lope {

/// What a tick is about to do. Vectors are in world space.
struct MovePlan {
    /// Change `velocity` to override speed or direction.
    ControllerInput input{};
    /// The ground's or the air's, as the tick begins.
    Traction traction{};
    /// m/s².
    float gravity = 0;
    /// m/s. Ground that slides under the feet without moving, as a belt does. Only while grounded.
    Vector3f surface_velocity = Vector3f::Zero();
    /// m/s. What drag pulls the dynamic velocity towards.
    Vector3f wind = Vector3f::Zero();
    /// The character makes no move of its own, and loses its velocities. It is still carried and pushed.
    bool blocked = false;

    LOPE_API static const FieldTable& fields();
};

/// A surface that a move has met.
struct Touch {
    ColliderId collider = no_collider;
    Vector3f point = Vector3f::Zero();
    Vector3f normal = Vector3f::Zero();
};

/// A tick's move is made in steps of at most half the radius.
struct MoveStep {
    Vector3f position = Vector3f::Zero();  ///< Of the feet.
    bool grounded = false;
    /// The walls and ceilings met so far in this tick.
    std::span<const Touch> touches{};
    /// m. What is still to go. Zero it to stop here, or turn it to bounce.
    Vector3f remaining = Vector3f::Zero();
};

/// The velocities that the next tick will start with.
struct MoveEnd {
    Vector3f kinematic_velocity = Vector3f::Zero();
    Vector3f dynamic_velocity = Vector3f::Zero();
    std::span<const Touch> touches{};
};

struct ProcessorCall {
    const ControllerSettings& settings;
    /// As the tick began; in `finish`, as it ends.
    const ControllerState& state;
    /// Events go in its buffer, if it has one.
    const TickScene& scene;
    /// What the processor is attached to, or `no_collider` for the character's own.
    ColliderId collider = no_collider;
};

/// Whether the processors of lower priority get this call too.
enum class Flow : std::uint8_t { pass, suppress };

/// Attach one to a character (TickScene::processors) or to a collider (Collider::processor). A
/// collider's acts in each tick that the character begins touching it, or inside it; a processor shared by
/// several acts once. Hooks are called from any thread and again in a replay, so they have no side effects.
/// What they write is refused, like any input, if it is not finite.
class Processor {
public:
    /// The most that act on one character in a tick. Past that, those of the lowest priority are left out.
    static constexpr std::size_t capacity = 16;

    /// Higher goes first. Among equals, the character's own do, in their order, and then by collider id.
    int priority = 0;

    virtual ~Processor() = default;

    virtual Flow prepare(const ProcessorCall& /*call*/, MovePlan& /*plan*/) const { return Flow::pass; }
    virtual Flow after_step(const ProcessorCall& /*call*/, MoveStep& /*step*/) const { return Flow::pass; }
    virtual Flow finish(const ProcessorCall& /*call*/, MoveEnd& /*end*/) const { return Flow::pass; }
};

}  // namespace lope
