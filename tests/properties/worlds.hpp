#pragma once

#include <lope/character/change.hpp>
#include <lope/collision/world.hpp>
#include <lope/controller/controller.hpp>

#include "properties/roll.hpp"

#include <optional>
#include <string>
#include <vector>

namespace lope::test {

/// A yard that is strewn with things, anywhere and any way up, beside a copy of its geometry in double that
/// shares no code with the library.
class RandomWorld {
public:
    explicit RandomWorld(const Case& trial);

    /// Moves the platforms through a tick. Where they end depends on its number alone.
    void move(Tick tick);
    /// Somewhere in the yard, which may be inside something.
    Vector3f place(Roll& roll) const;
    /// The same, unless it is wild: then it is at the edge of the controller's range.
    Vector3f spawn_place(Roll& roll) const;
    /// Changes that put a character in front of one of the things, or in one of the volumes, and head it that
    /// way.
    std::array<Change, 3> approach(Roll& roll) const;
    Vector3f up() const { return rotate(origin_.rotation, {0, 1, 0}); }

    /// What is wrong with where a tick has left a capsule that collides with these layers. `was_placed` says
    /// that it was put there, so that it may have had no room from the start.
    std::string judge(const ControllerState& body, std::uint32_t layers, bool was_placed) const;

    World world;
    /// s.
    float dt = 1.0F / 60;

private:
    struct Thing {
        const char* kind = "";
        /// In its own space.
        Figure figure;
        /// From its origin to its furthest point.
        double reach = 0;
        /// From its origin to its side that faces -Z.
        float depth = 0;
        Collider collider;
        Transform start;
        /// It swings to and fro by `swing`, at `pace` rad/s, and turns steadily by `spin`.
        Vector3f swing = Vector3f::Zero();
        Vector3f spin = Vector3f::Zero();
        float pace = 0;
    };

    void strew(Roll& roll, ColliderId id);
    void add(const Result<Shape>& shape, Thing thing);

    Transform origin_;
    std::vector<Thing> things_;
};

/// Follows one capsule from tick to tick, to know when it has an excuse for being inside something.
class Referee {
public:
    /// After each tick. `events` are the tick's, and may hold other characters'.
    std::string judge(const RandomWorld& yard, const ControllerState& body,
                      const ControllerSettings& settings, bool teleported, std::span<const Event> events,
                      CharacterId id);

private:
    std::optional<ControllerState> before_;
    ControllerSettings settings_;
    bool was_placed_ = true;
};

}  // namespace lope::test
