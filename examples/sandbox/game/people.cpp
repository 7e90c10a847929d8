#include "game/people.hpp"

#include <lope/pose/blend.hpp>
#include <lope/simulation/poses.hpp>

#include <cmath>

namespace lope::sandbox {
namespace {

/// From -1 to 1, and as good as random.
float scatter(std::uint32_t a, std::uint32_t b) {
    std::uint32_t bits = (a * 0x9E3779B1U) ^ (b * 0x85EBCA77U);
    bits = (bits ^ (bits >> 15U)) * 0x2C1B3C6DU;
    bits = (bits ^ (bits >> 12U)) * 0x297A2D39U;
    return static_cast<float>(bits >> 8U) / (1U << 23U) - 1;
}

}  // namespace

People::People(Plaza plaza, Character character)
    : plaza_(std::move(plaza)), character_(std::move(character)) {}

void People::attend(Simulation& simulation, const Vector3f& visitor) const {
    const bool here = simulation.character(first_id) != nullptr;
    // They leave from further off than they come, so that they never flicker.
    const float range = plaza_.half_width + (here ? 12.0F : 8.0F);
    if (((visitor - plaza_.centre).cwiseAbs().maxCoeff() < range) == here) return;

    const auto columns = static_cast<std::uint32_t>(std::ceil(std::sqrt(static_cast<float>(plaza_.people))));
    const float spacing = 2 * plaza_.half_width / static_cast<float>(columns + 1);
    for (std::uint32_t index = 0; index < plaza_.people; ++index) {
        const CharacterId id = first_id + index;
        const std::uint32_t row = index / columns;
        const Vector3f cell(static_cast<float>(index % columns + 1) + scatter(id, 1) / 4, 0,
                            static_cast<float>(row + 1) + scatter(id, 2) / 4);
        const Vector3f corner = plaza_.centre + Vector3f(-plaza_.half_width, 0.01F, -plaza_.half_width);
        if (here) {
            simulation.remove(id);
        } else if (!simulation.add(id, character_, corner + spacing * cell)) {
            return;
        }
    }
}

std::optional<Command> People::decide(CharacterId id, Tick tick, float dt, ConstState state) const {
    const auto second = static_cast<Tick>(std::lround(1 / dt));
    const Tick own_time = tick + 37 * id;
    if (own_time % second != 0) return std::nullopt;

    // Each heads for one place for 9 s, and stands there if it arrives.
    const std::uint32_t errand = own_time / (9 * second);
    const Vector3f goal =
        plaza_.centre +
        (plaza_.half_width - 1.5F) * Vector3f(scatter(id, 2 * errand + 3), 0, scatter(id, 2 * errand + 4));
    const Vector3f way = flatten(goal - character_.body(state).position, Vector3f::UnitY());
    Command command;
    // They all look along +Z, whichever way they face.
    if (length(way) > 1.5F)
        set_move(command, (0.85F + 0.15F * scatter(id, 0)) * Vector2f(-way.x(), way.z()) / length(way));
    return command;
}

void People::show(const Simulation& simulation, const CollisionWorld& world, float fraction) {
    if (!simulation.character(first_id)) {
        views_.clear();
        shown_.clear();
        return;
    }
    while (views_.size() < plaza_.people) views_.push_back(*CharacterView::create(character_));
    shown_.resize(plaza_.people);
    const Skeleton& skeleton = character_.description().model->skeleton;
    const ViewInput input{
        .fraction = fraction, .pose_interval = pose_interval(plaza_.people), .place_feet = false};
    for (std::uint32_t index = 0; index < plaza_.people; ++index) {
        const CharacterId id = first_id + index;
        const Appearance& seen =
            views_[index].update(simulation.state(id), simulation.scene(id, world), input);
        Person& person = shown_[index];
        person.id = id;
        person.place = seen.place;
        person.pose.resize(skeleton.size());
        local_to_model(skeleton, seen.pose, person.pose);
    }
}

void People::correct(CharacterId id, const Simulation& simulation, const CollisionWorld& world) {
    if (id - first_id < views_.size())
        views_[id - first_id].correct(simulation.state(id), simulation.scene(id, world));
}

}  // namespace lope::sandbox
