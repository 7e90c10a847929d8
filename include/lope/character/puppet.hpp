#pragma once

#include <lope/character/behaviour.hpp>
#include <lope/core/api.hpp>

#include <memory>
#include <string>

/// A ragdoll that follows its capsule, flinches, falls and gets up. Each tick:
///
///     hero.tick(state, command, puppet.changes(actor), scene);
///     const auto pose = hero.pose(state, memory);
///     puppet.drive(actor, scene, pose);
///     step_physics(scene.dt);
///     puppet.sense(actor, scene, pose);  // Draw the pose at hero.place_of(state).
namespace lope {

namespace events {
/// `subject` is the PuppetPhase that began, and `point` is where the root body is.
inline constexpr Key puppet_phase = "lope.puppet_phase";
}  // namespace events

enum class PuppetPhase : std::uint8_t {
    animated,  ///< The bodies are kinematic, and the pose is the animation's.
    pinned,    ///< They are dynamic, and pulled to the animation: it flinches, or finds its feet.
    fallen,    ///< Nothing holds them up, and the capsule follows them.
    rising,
};

struct PuppetSettings {
    /// m/s. It falls when blows in quick succession come to its mass times this. While it rises, half does.
    float knock_down_speed = 1.1F;
    /// Metres. It falls, too, when its root is pushed this far from the animation.
    float max_stray = 0.5F;
    /// N·s that take all the strength of the body that is hit. Less makes for larger flinches.
    float flinch_impulse = 2;
    float recover_time = 0.9F;  ///< Seconds that a flinch lasts.
    /// Of the drives as it starts to fall, from 0 to 1. It fades away within a second.
    float falling_strength = 0.06F;
    float min_down_time = 1.2F;  ///< Seconds. After them it gets up as soon as it lies still.
    float max_down_time = 6;     ///< Seconds. After them it gets up from any ground, still or not.
    /// Metres that it will drag itself to find room to stand. With no room that near, it stays down.
    float room_range = 2;
    /// A switch that is on from the fall until it has risen. The graph should then stand still.
    std::string fallen = "fallen";
    /// An int that is 1 to play `face_up`, 2 to play `face_down`, and otherwise 0.
    std::string get_up = "get_up";
    /// States of the state machine, each with a clip that goes from lying to standing, with no root motion.
    std::string face_up = "get_up_face_up";
    std::string face_down = "get_up_face_down";

    LOPE_API static const FieldTable& fields();
};

/// Gives a description a puppet's settings, and room for its state.
LOPE_API void add_puppet(CharacterDescription& description, const PuppetSettings& settings = {});

struct PuppetDefinition;

/// It is constant, and copies share it, on any number of threads. All that changes is in each character's
/// block.
class Puppet {
public:
    /// For a character that has a ragdoll and has had `add_puppet`. A switch or a state that the settings
    /// name and the character lacks is a warning: with no clip, it is simply pulled to its feet.
    LOPE_API static Result<Puppet> create(const Character& character);

    /// For the next tick. Put them before the game's own, so that the game's teleport wins.
    LOPE_API ChangeList changes(const RagdollActor& actor) const;
    /// After the character's tick, and with that tick's `scene`. `pose` is the local pose that would be
    /// shown, IK and all. False if it is too short or not finite, or no time passes.
    LOPE_API bool drive(const RagdollActor& actor, const TickScene& scene,
                        std::span<JointTransform> pose) const;
    /// Straight after the physics step, with the pose that `drive` left. It makes that the pose to show.
    LOPE_API void sense(const RagdollActor& actor, const TickScene& scene,
                        std::span<JointTransform> pose) const;

    // Call these between a `sense` and the next `drive`.

    /// An impulse in N·s on one of the rig's bodies, at a point in the world. Dynamic colliders need no call.
    LOPE_API void hit(const RagdollActor& actor, std::size_t body, const Vector3f& impulse,
                      const Vector3f& point) const;
    LOPE_API void knock_down(const RagdollActor& actor) const;
    /// While it is limp it falls, and stays down.
    LOPE_API void set_limp(const RagdollActor& actor, bool limp) const;
    /// Puts it straight back in the animation, as for a respawn.
    LOPE_API void reset(const RagdollActor& actor) const;

    LOPE_API PuppetPhase phase(const RagdollActor& actor) const;

private:
    Puppet() = default;

    std::shared_ptr<const PuppetDefinition> definition_;
};

}  // namespace lope
