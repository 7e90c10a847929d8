#pragma once

#include <lope/character/behaviour.hpp>
#include <lope/core/api.hpp>
#include <lope/ragdoll/grip.hpp>

#include <memory>

/// A ragdoll that is always physical. Its own legs carry it, a torque keeps it upright, and its capsule goes
/// with it on a leash. A tick is as a Puppet's.
namespace lope {

struct WobblerSettings {
    /// Hz, of the torque that keeps it upright. Lower sways more, and under about 1.5 it topples.
    float balance_frequency = 2.5F;
    float max_balance_torque = 800;  ///< N·m
    /// m/s². The most that it is pushed towards its capsule, while a foot is down. With none, only the
    /// friction of its feet moves it.
    float assist = 6;
    /// m/s². The most that it is lifted while it has sunk below its capsule's pose, as when it trips on a
    /// stair.
    float lift = 14;
    /// Of the drives, from 0 to 1, in the trunk and the head, the legs, an arm that reaches and one that does
    /// not. Near 1 they fight the ground and whatever is held, and the body shakes.
    float trunk_strength = 0.25F;
    float leg_strength = 0.5F;
    float arm_strength = 0.4F;
    float idle_arm_strength = 0.1F;
    float break_force = 3000;  ///< N, of each hand's grip.
    float leash = 0.15F;       ///< Metres that the capsule can lead by before it is held back.

    LOPE_API static const FieldTable& fields();
};

struct WobblerHand {
    std::optional<Vector3f> reach{};  ///< In the world.
    /// It holds the first thing that it touches, until this is cleared. After a grip breaks, clear it and set
    /// it again.
    bool grab = false;
};

/// What the game wants in one tick, besides the character's command.
struct WobblerInput {
    std::array<WobblerHand, 2> hands{};  ///< Left, then right.
    std::optional<Vector3f> look{};      ///< In the world.
    float strength = 1;                  ///< From 0, limp, to 1.
};

/// Gives a description a wobbler's settings, and room for its state.
LOPE_API void add_wobbler(CharacterDescription& description, const WobblerSettings& settings = {});

struct WobblerDefinition;

/// It is constant, and copies share it, on any number of threads. All that changes is in each character's
/// block.
class Wobbler {
public:
    /// For a character that has had `add_wobbler`, and whose rig has the humanoid builder's parts.
    LOPE_API static Result<Wobbler> create(const Character& character);

    /// For the next tick. Put them before the game's own, so that the game's teleport wins.
    LOPE_API ChangeList changes(const RagdollActor& actor) const;
    /// After the character's tick, and with that tick's `scene`. False if the local pose is too short, it or
    /// the strength is not finite, or no time passes.
    LOPE_API bool drive(const RagdollActor& actor, const TickScene& scene, std::span<JointTransform> pose,
                        const WobblerInput& input = {}) const;
    /// Straight after the physics step, with the pose that `drive` left. It makes that the pose to show.
    LOPE_API void sense(const RagdollActor& actor, const TickScene& scene,
                        std::span<JointTransform> pose) const;

    /// What the left hand, 0, or the right, 1, holds.
    LOPE_API GripHand hand(const RagdollActor& actor, std::size_t side) const;
    /// Whether it holds something fixed, and has no foot on the ground.
    LOPE_API bool is_hanging(const RagdollActor& actor) const;

private:
    Wobbler() = default;

    std::shared_ptr<const WobblerDefinition> definition_;
};

}  // namespace lope
