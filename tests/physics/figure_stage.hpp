#pragma once

#include <lope/character/puppet.hpp>
#include <lope/character/wobbler.hpp>
#include <lope/collision/world.hpp>

#include "physics/scene.hpp"
#include "support/test.hpp"

#include <functional>

namespace lope::test {

/// One of the examples' characters on the mannequin, with both behaviours at their defaults.
const Character& behaving_character(const std::string& name = "sandbox");

/// A character with a ragdoll behaviour, on a floor, and the game loop round it. The fixed and the moving
/// boxes are in both the collision world and the physics scene; the dynamic ones are only in the scene.
class Stage {
public:
    enum class Kind : std::uint8_t { puppet, wobbler };

    explicit Stage(Kind kind, int hertz = 60, const Character& whom = behaving_character());

    ColliderId add(SceneBox box);
    /// A fixed box between two corners.
    ColliderId block(const Vector3f& low, const Vector3f& high);

    void tick();
    void run(float seconds);
    /// False if `done` never held.
    bool run_until(float seconds, const std::function<bool()>& done);
    bool run_until(float seconds, PuppetPhase wanted);

    RagdollActor actor() { return {state, character.ragdoll_state(state), *bodies}; }
    const ControllerState& capsule() const { return character.body(state); }
    PuppetPhase phase() { return puppet.phase(actor()); }
    std::size_t index(Key name) const;
    BodyState body(Key name) const { return bodies->body(index(name)); }
    /// Of the centre of mass.
    Vector3f velocity() const;
    /// Gives a puppet's body an impulse at its centre.
    void hit(Key name, const Vector3f& impulse);
    std::string_view graph_state() const;
    std::size_t count(Key event) const;

    Character character;
    Puppet puppet;
    Wobbler wobbler;
    World world;
    std::unique_ptr<PhysicsScene> physics;
    std::unique_ptr<RagdollBodies> bodies;
    StateBlock state;
    float dt;
    Tick now = 0;

    Command command;
    WobblerInput input;
    /// The game's own, for the next tick.
    std::vector<Change> queued;

    /// What the last tick was given.
    std::vector<Change> changes;
    std::vector<Event> events;
    /// Each joint in the world, as shown and as animated.
    std::vector<Vector3f> shown;
    std::vector<Vector3f> animated;
    /// Metres, since a case last zeroed them: the most that a shown joint moved in a tick, and was from the
    /// animated one.
    float longest_step = 0;
    float furthest = 0;
    /// By Lope's ticks, behaviour and all.
    std::size_t allocations = 0;

private:
    void place_joints(std::span<const JointTransform> local, std::vector<Vector3f>& joints);

    Kind kind_;
    std::vector<SceneBox> boxes_;
    std::vector<JointTransform> memory_;
    std::vector<JointTransform> model_;
};

}  // namespace lope::test
