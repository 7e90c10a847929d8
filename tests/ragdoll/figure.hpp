#pragma once

#include <lope/pose/skeleton.hpp>

#include "support/test.hpp"

#include <fmt/format.h>

#include <array>
#include <vector>

namespace lope::test {

/// A rigger's names. In those of the limbs, `{0}` stands for the side.
struct Naming {
    std::array<const char*, 2> sides{"Left", "Right"};
    std::array<const char*, 5> trunk{"Hips", "Spine", "Spine1", "Neck", "Head"};
    std::array<const char*, 7> limbs{"{0}Shoulder", "{0}Arm", "{0}ForeArm", "{0}Hand",
                                     "{0}UpLeg",    "{0}Leg", "{0}Foot"};
};

/// A T-pose under a node called "Armature".
struct Figure {
    Skeleton skeleton;
    std::vector<JointTransform> pose;
};

/// With `twisted`, the same joints stand in the same places, but each has axes of its own, and the armature
/// scales them from centimetres.
inline Figure make_figure(const Naming& naming = {}, bool twisted = false) {
    const float unit = twisted ? 0.01F : 1.0F;
    std::vector<Joint> joints{{"Armature", Joint::no_parent, {.scale = Vector3f::Constant(unit)}}};
    std::vector<Transform> model(1);
    const auto add = [&](std::string name, int parent, const Vector3f& position) {
        const float turn = twisted ? static_cast<float>(joints.size()) : 0;
        model.push_back({position, from_rotation_vector({turn, 2 * turn, turn * turn})});
        const Transform local = compose(inverse(model[static_cast<std::size_t>(parent)]), model.back());
        joints.push_back({std::move(name), parent, {local.rotation, local.position / unit}});
        return static_cast<int>(joints.size()) - 1;
    };
    const float heights[] = {0.98F, 1.08F, 1.24F, 1.5F, 1.6F};
    for (std::size_t i = 0; i < 5; ++i) add(naming.trunk[i], static_cast<int>(i), {0, heights[i], 0});
    const Vector2f places[] = {{0.03F, 1.44F}, {0.19F, 1.44F}, {0.48F, 1.44F}, {0.74F, 1.44F},
                               {0.1F, 0.92F},  {0.1F, 0.5F},   {0.1F, 0.08F}};
    for (std::size_t side = 0; side < 2; ++side) {
        int parent = 3;
        for (std::size_t i = 0; i < 7; ++i) {
            parent = add(fmt::format(fmt::runtime(naming.limbs[i]), naming.sides[side]), i == 4 ? 1 : parent,
                         {side == 0 ? places[i].x() : -places[i].x(), places[i].y(), 0});
        }
    }
    Figure figure{must(Skeleton::create(joints))};
    for (const Joint& joint : joints) figure.pose.push_back(joint.rest);
    return figure;
}

}  // namespace lope::test
