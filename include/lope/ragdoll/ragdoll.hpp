#pragma once

#include <lope/core/api.hpp>
#include <lope/core/debug_draw.hpp>
#include <lope/core/events.hpp>
#include <lope/core/state.hpp>
#include <lope/ragdoll/bodies.hpp>
#include <lope/ragdoll/rig.hpp>

#include <span>

/// An active ragdoll: rigid bodies whose joint motors follow an animation. Each tick:
///
///     lope::Ragdoll ragdoll(rig, state, bodies);
///     ragdoll.drive({.pose = pose, .place = place}, dt);
///     step_physics(dt);
///     ragdoll.sense(&events);
///     ragdoll.read_pose(place, pose);
///
/// Alone it only turns its joints. Modules hold it up and give it senses. Nothing here allocates.
namespace lope {

namespace events {
/// The ragdoll was put back in its animated pose. `subject` is the body that was not finite or whose joint
/// came apart, and `point` is where the root now is.
inline constexpr Key ragdoll_reset = "lope.ragdoll_reset";
}  // namespace events

/// A local pose, and where its model space is in the world.
struct PlacedPose {
    std::span<const JointTransform> pose{};
    Transform place{};
};

struct RagdollInput {
    /// The animated local pose for the end of this tick. Reach and look change it.
    std::span<JointTransform> pose{};
    /// Where the animation is in the world at the end of this tick: the character's feet and facing. The
    /// drives take no notice of it. Pins, balance and kinematic bodies do, and a ragdoll starts there.
    Transform place{};
    /// From 0, limp, to 1. It multiplies each body's own strength.
    float strength = 1;
    BodySet kinematic = 0;  ///< These go exactly where the animation is, and nothing moves them.
    BodySet ghosts = 0;     ///< These pass through colliders that are not dynamic.
    /// The pose or the place jumped since the last tick, so that the change is no velocity.
    bool cut = false;
};

/// A view of one ragdoll, which is free to make and holds nothing itself. What it is made from must outlive
/// it. It is used by one thread at a time, and several at once only if their RagdollBodies allow that.
class Ragdoll {
public:
    /// `state` has the rig's layout: `lope::StateBlock state(rig.layout())`.
    LOPE_API Ragdoll(const Rig& rig, State state, RagdollBodies& bodies);
    Ragdoll(const Rig&& rig, State state, RagdollBodies& bodies) = delete;

    /// Puts the bodies in the pose `now`, moving as they would if they had been in `before` `dt` seconds ago.
    /// Without it, the first `drive` starts them at rest. False, with nothing done, as for `drive`.
    LOPE_API bool start(const PlacedPose& now, const PlacedPose& before, float dt);
    /// Prepares the host's next physics step, which must last `dt` seconds. False if the input is not finite,
    /// the pose is too short or no time passes: the last drives and pins then go on.
    LOPE_API bool drive(const RagdollInput& input, float dt);
    /// Call it straight after the step, and before a snapshot. It resets a ragdoll that is not finite or has
    /// flown apart, and then returns false. Events are stamped with `character` and `tick`.
    LOPE_API bool sense(EventBuffer* events = nullptr, CharacterId character = 0, Tick tick = 0);

    /// Turns the animated local pose that drove this tick into the physical one, in the model space at
    /// `place`. Each joint goes `weight` of the way, times its own entry in `joint_weights` if it has one.
    ///
    /// Bones keep their lengths. What bodies cannot show (joints without one, a hinge's sideways play, a turn
    /// past the limits) stays as animated, and fades to the reference pose as a body goes limp.
    LOPE_API void read_pose(const Transform& place, std::span<JointTransform> pose, float weight = 1,
                            std::span<const float> joint_weights = {}) const;
    /// The place at which the animated body's root is on the physical one.
    LOPE_API Transform followed_place() const;
    /// Where the last tick's animation wanted each body, in the world.
    LOPE_API void read_animated_bodies(std::span<Transform> poses) const;

    /// Of the joints between these bodies and their parents: 0 is limp, 1 is as the rig says, and the most is
    /// 10. It multiplies the frequency and the torque limit, and keeps the damping ratio.
    LOPE_API void set_strength(BodySet bodies, float strength);
    LOPE_API float strength(std::size_t body) const;

    // The next step feels these, unless the body is kinematic in it. What is not finite is ignored.
    LOPE_API void add_impulse(std::size_t body, const Vector3f& impulse);  ///< N·s, at its centre.
    LOPE_API void add_impulse(std::size_t body, const Vector3f& impulse, const Vector3f& point);
    LOPE_API void add_angular_impulse(std::size_t body, const Vector3f& impulse);  ///< N·m·s

    /// Moves the bodies as they are, with their velocities, as a place going from `from` to `to`. Grips let
    /// go.
    LOPE_API void teleport(const Transform& from, const Transform& to);
    /// Adds `offset` to each world position in the state. The bodies are the host's to move.
    LOPE_API void shift_origin(const Vector3f& offset);

    /// Starts a module afresh from `module`, and returns it for later changes. Null if the rig has no room
    /// for that type.
    template <typename T>
    T* attach(const T& module = {}) {
        return static_cast<T*>(attach(T::fields(), &module));
    }
    /// All that the module does ends with the next `drive`.
    template <typename T>
    void detach() {
        detach(T::fields());
    }
    /// Null unless it is attached.
    template <typename T>
    T* find() const {
        return static_cast<T*>(find(T::fields()));
    }

    const Rig& rig() const { return *rig_; }
    RagdollBodies& bodies() const { return *bodies_; }

private:
    LOPE_API void* attach(const FieldTable& table, const void* source);
    LOPE_API void detach(const FieldTable& table);
    LOPE_API void* find(const FieldTable& table) const;

    const Rig* rig_;
    State state_;
    RagdollBodies* bodies_;
};

LOPE_API void draw_ragdoll(DebugDraw& draw, const Rig& rig, const RagdollBodies& bodies, Colour colour);

}  // namespace lope
