#include "draw/anatomy.hpp"

#include <lope/ragdoll/humanoid.hpp>

#include "draw/figure.hpp"

namespace lope::sandbox {

std::optional<Rig> humanoid_rig(const Character& character) {
    const std::optional<Rig>& own = character.description().ragdoll;
    if (own && is_humanoid(&*own)) return own;
    const Model& model = *character.description().model;
    const Result<Rig> made = make_humanoid_rig(model.skeleton, model.reference_pose);
    return made && is_humanoid(&*made) ? std::optional(*made) : std::nullopt;
}

const RigBody* find_body(const Game& game, std::string_view name) {
    const std::optional<std::size_t> index = game.rig() ? game.rig()->find(name) : std::nullopt;
    return index ? &game.rig()->bodies()[*index] : nullptr;
}

const std::vector<JointTransform>& shown_pose(const Game& game, bool physical) {
    const bool down = game.doll() != nullptr && game.doll()->state().down;
    return physical || down ? game.stance().physical : game.stance().animated;
}

std::optional<Transform> body_place(const Game& game, std::span<const JointTransform> pose,
                                    std::string_view name) {
    const RigBody* body = find_body(game, name);
    if (!body) return std::nullopt;
    const JointTransform& joint = pose[body->joint];
    const JointTransform reference =
        joint_to_model(game.model().skeleton, game.model().reference_pose, body->joint);
    return Transform{joint.position + rotate(joint.rotation, body->in_joint.position),
                     compose(joint.rotation, inverse(reference.rotation))};
}

}  // namespace lope::sandbox
