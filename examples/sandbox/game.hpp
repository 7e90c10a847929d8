#pragma once

#include <lope/character/puppet.hpp>
#include <lope/input/accumulator.hpp>
#include <lope/simulation/simulation.hpp>

#include "level.hpp"
#include "poser.hpp"
#include "puppet.hpp"

#include <functional>

namespace lope::sandbox {

/// Where the character is and how it stands.
struct Stance {
    Transform place;
    std::vector<JointTransform> animated;
    /// The ragdoll's pose. With no ragdoll, the animated one.
    std::vector<JointTransform> physical;
};

/// One character on a level: all that a game does with Lope, and nothing to do with a window.
class Game {
public:
    /// The character must have a model. Without a ragdoll it gets the default one, or a warning.
    static Result<Game> create(Level level, Character character);

    /// Presses or releases whichever button the motion graph binds to a parameter.
    void set_button(Key parameter, bool down);
    /// One frame: runs the ticks that are due, and calls `after_tick` after each.
    void advance(double seconds, const Vector2f& move, const Vector2f& look,
                 const std::function<void()>& after_tick);

    // Each takes effect in the next tick.
    void respawn() { go_to(level_.start); }
    void go_to(const Start& start);
    void set_limp(bool limp) { limp_ = limp && puppet_ != nullptr; }
    /// Swaps in a variant of the character, at rest where this one is.
    Status tune(const ControllerSettings& settings);

    const Level& level() const { return level_; }
    const Character& character() const { return character_; }
    const Model& model() const { return *character_.description().model; }
    /// Null if the model is not human.
    const Rig* rig() const;
    /// Null without a rig, or without Bullet.
    const Puppet* puppet() const { return puppet_.get(); }
    bool limp() const { return limp_; }

    // As of the last tick.
    ConstState state() const { return simulation_.state(player); }
    const ControllerState& body() const { return character_.body(state()); }
    std::span<const Event> events() const { return simulation_.events(); }
    std::string_view graph_state() const;
    /// Empty without a state machine.
    std::string_view animation_state() const;
    /// m/s, over the ground.
    float speed() const;
    /// m. The furthest that any of the ragdoll's joints is from the animated one.
    float tracking_error() const { return tracking_error_; }
    /// 0 from a fall until it is up again, and otherwise 1.
    float strength() const { return strength_; }
    /// Whether the last tick had to reset the ragdoll, or could not drive it.
    bool ragdoll_lost() const { return ragdoll_lost_; }

    /// For this frame, in model space.
    Stance stance() const;
    /// Yaw and pitch, with the movement that no tick has taken yet, so that a camera does not lag.
    Vector2f look() const;

private:
    static constexpr CharacterId player = 1;

    Game(Level level, Character character, Simulation simulation);
    void tick();
    void drive_puppet();
    void queue_puppet_changes();
    Actor actor() { return {state(), simulation_.ragdoll_state(player), puppet_->bodies()}; }
    void show(float fraction);

    Level level_;
    Character character_;
    Simulation simulation_;
    Clock clock_;
    InputAccumulator input_;

    std::unique_ptr<Puppet> puppet_;
    std::optional<lope::Puppet> behaviour_;
    /// One is drawn in each frame. The other gives the ragdoll its target in each tick.
    CharacterView view_;
    CharacterView target_;
    Poser poser_;
    /// What the ragdoll adds to its target, after the last tick but one and after the last.
    std::vector<JointTransform> previous_sway_;
    std::vector<JointTransform> sway_;
    float fraction_ = 0;
    float tracking_error_ = 0;
    float strength_ = 1;
    bool ragdoll_lost_ = false;
    bool limp_ = false;
};

}  // namespace lope::sandbox
