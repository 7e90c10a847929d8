#include "draw/gear.hpp"

#include "draw/anatomy.hpp"

#include <cmath>

namespace lope::sandbox {
namespace {

struct Hoop {
    float along = 0;   ///< m
    float radius = 0;  ///< m
    Colour colour = 0;
};

/// A surface turned about the Y axis of `place`, from the bottom up.
void add_turned(Mesh& mesh, const Transform& place, Finish finish, std::initializer_list<Hoop> hoops) {
    constexpr std::uint32_t size = 12;
    for (const Hoop* hoop = hoops.begin(); hoop != hoops.end(); ++hoop) {
        const Hoop& below = hoop == hoops.begin() ? *hoop : hoop[-1];
        const Hoop& above = hoop + 1 == hoops.end() ? *hoop : hoop[1];
        const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
        for (std::uint32_t index = 0; index < size; ++index) {
            const Vector3f out = rotate(
                axis_angle(Vector3f::UnitY(), 2 * pi * static_cast<float>(index) / size), Vector3f::UnitX());
            const Vector3f normal =
                (above.along - below.along) * out + Vector3f(0, below.radius - above.radius, 0);
            mesh.vertices.push_back({transform_point(place, hoop->radius * out + Vector3f(0, hoop->along, 0)),
                                     rotate(place.rotation, normalized(normal, out)), hoop->colour, finish});
            if (hoop == hoops.begin()) continue;
            const std::uint32_t here = first + index;
            const std::uint32_t next = first + (index + 1) % size;
            mesh.triangles.push_back({here - size, next - size, next});
            mesh.triangles.push_back({here - size, next, here});
        }
    }
}

Transform chest_of(const Game& game, std::span<const JointTransform> pose) {
    return body_place(game, pose, "chest").value_or(Transform{{0, 0.72F * game.stance().height, 0}});
}

void add_rope(Mesh& mesh, const Game& game, std::span<const JointTransform> pose) {
    const Parameter parameter = game.character().description().graph.parameters().find("anchor");
    if (!parameter) return;
    const ConstState values = game.character().parameter_state(game.state());
    const Vector3f anchor =
        transform_point(inverse(game.stance().place), parameter.type == ParameterType::vector
                                                          ? get_vector(values, parameter)
                                                          : get_transform(values, parameter).position);

    // From a hand that is raised, or else from a harness.
    Vector3f from = chest_of(game, pose).position;
    for (const char* name : {"left_hand", "right_hand"}) {
        const std::optional<Transform> hand = body_place(game, pose, name);
        if (hand && hand->position.y() > from.y()) from = hand->position;
    }
    const float reach = length(Vector3f(anchor - from));
    const Transform place{anchor,
                          rotation_between(Vector3f::UnitY(), normalized(from - anchor, Vector3f::UnitY()))};
    constexpr Colour rope = 0x3B3028;
    constexpr Colour hook = 0xFFB020;
    add_turned(mesh, place, Finish::plain, {{0, 0.02F, rope}, {reach, 0.012F, rope}});
    add_turned(mesh, place, Finish::plain, {{0, 0.14F, hook}, {0.08F, 0.11F, hook}, {0.3F, 0.02F, hook}});
}

void add_jetpack(Mesh& mesh, const Game& game, std::span<const JointTransform> pose) {
    constexpr Colour steel = 0xE4E8EE;
    constexpr Colour nozzle = 0x2E333D;
    const RigBody* chest = find_body(game, "chest");
    const float back = 0.05F + (chest ? chest->radius : 0.13F);
    for (const float side : {-1.0F, 1.0F}) {
        const Transform place =
            compose(chest_of(game, pose),
                    Transform{{0.085F * side, -0.04F, -back}, axis_angle(Vector3f::UnitX(), 0.14F)});
        add_turned(mesh, place, Finish::plain,
                   {{-0.24F, 0.06F, nozzle},
                    {-0.17F, 0.035F, nozzle},
                    {-0.17F, 0.04F, steel},
                    {-0.13F, 0.072F, steel},
                    {0.13F, 0.072F, steel},
                    {0.18F, 0.05F, steel},
                    {0.2F, 0, steel}});
        const auto beat = static_cast<float>(std::sin(47 * game.props().state().seconds + side));
        const float tongue = 0.72F + 0.12F * beat;
        add_turned(mesh, place, Finish::glow,
                   {{-0.24F - tongue, 0, 0xE8401A},
                    {-0.24F - 0.55F * tongue, 0.05F, 0xFF9A24},
                    {-0.24F - 0.18F * tongue, 0.072F, 0xFFE88A},
                    {-0.23F, 0.045F, 0xEAF6FF}});
    }
}

}  // namespace

Mesh make_gear(const Game& game, std::span<const JointTransform> pose) {
    Mesh mesh;
    if (game.graph_state().ends_with("Grapple")) add_rope(mesh, game, pose);
    if (game.graph_state().ends_with("Jetpack")) add_jetpack(mesh, game, pose);
    return mesh;
}

}  // namespace lope::sandbox
