#pragma once

#include <lope/character/puppet.hpp>
#include <lope/character/wobbler.hpp>
#include <lope/simulation/simulation.hpp>

#include "game/physics.hpp"
#include "game/poser.hpp"
#include "game/report.hpp"

namespace lope::sandbox {

/// Which behaviour drives the ragdoll.
enum class DollMode : std::uint8_t { off, puppet, wobbler };

/// All that changes in a Doll, beside its part of the character's block.
struct DollState {
    std::vector<BodyState> bodies;
    std::vector<BodyDrive> drives;
    /// What the ragdoll adds to the animation's local pose, after the last tick but one and after the last.
    std::vector<JointTransform> previous_sway;
    std::vector<JointTransform> sway;
    /// m. The furthest that any of its joints is from the animated one.
    float tracking_error = 0;
    bool limp = false;
    /// From a fall until it is up again.
    bool down = false;
    /// Whether the last tick had to reset it, or could not drive it.
    bool lost = false;
};

/// The same character with a rig, and with both behaviours. A model that is not human gets none, and a
/// warning.
Result<Character> with_ragdoll(const Character& character);

/// One character's ragdoll in a simulation, as a puppet or a wobbler.
class Doll {
public:
    /// Null if the mode is off, or there is no physics or no rig. It starts the ragdoll's memory afresh.
    static std::unique_ptr<Doll> create(DollMode mode, Simulation& simulation, CharacterId id,
                                        Physics* physics);
    Doll(const Doll&) = delete;
    Doll& operator=(const Doll&) = delete;
    ~Doll();

    /// Goes on as it is, for a definition that the character is about to be given. False, with nothing
    /// changed, if that has another skeleton, other bodies or other behaviours.
    bool redefine(const Character& character);

    DollMode mode() const { return puppet_ ? DollMode::puppet : DollMode::wobbler; }
    /// For the next tick.
    ChangeList changes() const;
    /// Before the physics step, with the local pose to follow. A puppet ignores `input`.
    void drive(const TickScene& scene, std::span<const JointTransform> target, WobblerInput input);
    /// After it. `cut` is whether the character has just been put somewhere else.
    void sense(const TickScene& scene, bool cut);

    void set_limp(bool limp) { state_.limp = limp; }
    /// At once, as for a respawn.
    void stand_up();
    /// Nothing for a wobbler.
    std::optional<PuppetPhase> phase() const;
    /// How many of a wobbler's hands hold this collider.
    int hands_on(ColliderId collider) const;
    /// Has a wobbler take a crate by its sides, and then hold it at its chest.
    WobblerInput carry(const Held& crate) const;

    const Rig& rig() const { return *character_.description().ragdoll; }
    const RagdollBodies& bodies() const { return *physics_.ragdoll(); }
    const DollState& state() const { return state_; }
    /// Ignores the state of another rig or skeleton.
    void restore(const DollState& state);
    /// Adds the sway, that far through the last tick, to a local pose.
    void add_sway(std::span<JointTransform> pose, float fraction) const;

private:
    Doll(Simulation& simulation, CharacterId id, Physics& physics);
    RagdollActor actor() const {
        return {simulation_.state(id_), simulation_.ragdoll_state(id_), *physics_.ragdoll()};
    }
    float furthest_joint() const;

    Simulation& simulation_;
    CharacterId id_;
    Physics& physics_;
    Character character_;
    std::optional<Puppet> puppet_;
    std::optional<Wobbler> wobbler_;
    std::vector<JointTransform> target_;
    std::vector<JointTransform> pose_;
    DollState state_;
};

}  // namespace lope::sandbox
