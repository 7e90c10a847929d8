#pragma once

#include <lope/controller/state.hpp>

#include "game/physics.hpp"

#include <array>

namespace lope::sandbox {

/// All that changes in a level's props. Each list is in the level's order.
struct PropsState {
    double seconds = 0;
    /// Where each was as the last tick began, and how it is now.
    std::vector<Transform> from;
    std::vector<BodyState> bodies;
    /// The crate that the player holds, or reaches for.
    std::optional<std::size_t> carried;
    double reload = 0;  ///< s until the cannon can fire.
    std::uint32_t shots = 0;
};

/// Moves a level's lifts, crates and cannon balls, and keeps its World and the physics in agreement.
/// With no physics, what has a mass stays where it is.
class Props {
public:
    /// Both must outlive it.
    Props(Level& level, Physics* physics);

    /// Before the characters move. `lifted` takes the carried crate out of their way.
    void begin_tick(Tick tick, float dt, bool lifted);
    /// Gives the carried crate the velocity that takes it to the chest.
    void lift_carried(const ControllerState& carrier, float dt);
    /// Fires the cannon if it is loaded, and the target has stood in its way for half its period.
    void aim_at(const ControllerState& target, bool down, float dt);
    void set_crates_meet_ragdoll(bool meet);
    /// After the physics step.
    void end_tick();

    /// Takes the nearest crate that is light enough and within reach, or lets go of the one that it has.
    void toggle_carry(const ControllerState& carrier);
    void drop() { state_.carried.reset(); }
    void drop_if_far(const ControllerState& carrier);
    /// Puts all that has a mass back where it began.
    void tidy();

    const PropsState& state() const { return state_; }
    void restore(const PropsState& state);
    /// That far through the last tick.
    Transform pose(std::size_t index, float fraction) const;

private:
    void place(std::size_t index, const BodyState& body);

    Level& level_;
    Physics* physics_;
    PropsState state_;
};

/// Where a character holds a crate of this size.
Transform carrying_place(const ControllerState& carrier, const Vector3f& size);

/// Where the left hand and the right take a box: on the two sides that lie furthest along `left`.
std::array<Vector3f, 2> handles(const Transform& box, const Vector3f& size, const Vector3f& left);

}  // namespace lope::sandbox
