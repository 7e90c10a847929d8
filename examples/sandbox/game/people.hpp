#pragma once

#include <lope/character/view.hpp>
#include <lope/simulation/simulation.hpp>

#include "world/level.hpp"

namespace lope::sandbox {

/// One of a crowd, as it is drawn in this frame.
struct Person {
    CharacterId id = 0;
    Transform place;
    /// In model space.
    std::vector<JointTransform> pose;
};

/// A crowd that strolls about a plaza. Its ids follow on from `first_id`.
class People {
public:
    static constexpr CharacterId first_id = 2;

    People(Plaza plaza, Character character);

    /// Brings them all on as a visitor comes near, and takes them off again as it leaves.
    void attend(Simulation& simulation, const Vector3f& visitor) const;
    /// The new command of one who changes its mind in this tick, as each does about once a second.
    std::optional<Command> decide(CharacterId id, Tick tick, float dt, ConstState state) const;

    /// Poses them for a frame.
    void show(const Simulation& simulation, const CollisionWorld& world, float fraction);
    void correct(CharacterId id, const Simulation& simulation, const CollisionWorld& world);
    std::span<const Person> shown() const { return shown_; }
    const Character& character() const { return character_; }
    std::uint32_t size() const { return plaza_.people; }

private:
    Plaza plaza_;
    Character character_;
    std::vector<CharacterView> views_;
    std::vector<Person> shown_;
};

}  // namespace lope::sandbox
