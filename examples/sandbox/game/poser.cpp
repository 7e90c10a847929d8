#include "game/poser.hpp"

#include "game/props.hpp"

#include <algorithm>
#include <string>

namespace lope::sandbox {

Poser::Poser(const Character& character) {
    const CharacterDescription& parts = character.description();
    const Model& model = *parts.model;
    if (!parts.animation || !parts.ragdoll) return;

    for (const std::string side : {"left_", "right_"}) {
        const std::optional<std::size_t> arm = parts.ragdoll->find(side + "upper_arm");
        const std::optional<std::size_t> elbow = parts.ragdoll->find(side + "forearm");
        const std::optional<std::size_t> hand = parts.ragdoll->find(side + "hand");
        const std::span<const RigBody> bodies = parts.ragdoll->bodies();
        if (arm && elbow && hand)
            arms_.push_back({bodies[*arm].joint, bodies[*elbow].joint, bodies[*hand].joint});
    }

    const std::vector<AnimationLayer>& layers = parts.animation->description().layers;
    const auto layer = std::ranges::find(layers, "upper_body", &AnimationLayer::name);
    if (layer == layers.end()) return;
    aim_layer_ = static_cast<std::size_t>(layer - layers.begin());
    for (const char* name : {"chest", "head"}) {
        const std::optional<std::size_t> body = parts.ragdoll->find(name);
        if (!body) continue;
        const std::size_t joint = parts.ragdoll->bodies()[*body].joint;
        const Quaternionf reference = joint_to_model(model.skeleton, model.reference_pose, joint).rotation;
        // The joint below takes half of the turn.
        const auto below = static_cast<std::size_t>(std::max(model.skeleton.joints()[joint].parent, 0));
        constexpr float limit = 30 * degree;
        pointers_.push_back({{{below, 0.5F, limit, limit}, {joint, 1, limit, limit}},
                             rotate(inverse(reference), Vector3f::UnitZ())});
    }
}

void Poser::adjust(const Character& character, ConstState state, const Appearance& shown,
                   const std::optional<Held>& crate) const {
    if (!arms_.empty()) hold_ledge(character, state, shown);
    if (!pointers_.empty()) aim(character, shown);
    if (arms_.size() == 2 && crate) hold_crate(character.description().model->skeleton, shown, *crate);
}

void Poser::hold_crate(const Skeleton& skeleton, const Appearance& shown, const Held& crate) const {
    // The wrists are a little outside the crate, and behind its middle.
    const Transform place = compose(inverse(shown.place), crate.pose);
    const auto wrists = handles(place, crate.size + Vector3f::Constant(0.06F), Vector3f::UnitX());
    for (std::size_t side = 0; side < 2; ++side) {
        solve_two_bone(skeleton, arms_[side], {.position = wrists[side] - 0.12F * Vector3f::UnitZ()},
                       shown.pose);
    }
}

// Warping takes the body to a ledge of any height, but leaves the hands where the clip's own ledge was.
void Poser::hold_ledge(const Character& character, ConstState state, const Appearance& shown) const {
    const CharacterDescription& parts = character.description();
    const Parameter ledge = parts.graph.parameters().find("ledge");
    const float grip = parts.animation->curve(shown.animation, "grip");
    if (!ledge || ledge.type != ParameterType::transform || grip <= 0) return;

    // The parameter is where the feet will end up, a little way in from the edge.
    const Transform top = compose(inverse(shown.place), get_transform(character.parameters(state), ledge));
    for (const TwoBoneChain& arm : arms_) {
        const JointTransform wrist = joint_to_model(parts.model->skeleton, shown.pose, arm.end);
        const Vector3f hold(wrist.position.x(), 0.02F, -0.7F * character.body(state).radius);
        solve_two_bone(parts.model->skeleton, arm,
                       {.position = transform_point(top, hold), .rotation = wrist.rotation, .weight = grip},
                       shown.pose);
    }
}

void Poser::aim(const Character& character, const Appearance& shown) const {
    const CharacterDescription& parts = character.description();
    const Quaternionf look = compose(inverse(shown.place.rotation), shown.look);
    constexpr float range = 100;
    const LookGoal goal{rotate(look, Vector3f(0, 0, range)),
                        parts.animation->layer_weight(shown.animation, aim_layer_)};
    for (const Pointer& pointer : pointers_) {
        const LookChain chain{pointer.links, pointer.links.back().joint, Vector3f::Zero(), pointer.forward};
        solve_look_at(parts.model->skeleton, chain, goal, shown.pose);
    }
}

}  // namespace lope::sandbox
