#include "animation/definition.hpp"

// Which parts of a pose each layer can change.
namespace lope {
namespace {

void compare_state(const BoundState& state, std::span<const JointTransform> other, PoseChanges& changes) {
    if (state.source) changes.include_all();
    for (const Timeline& timeline : state.timelines) changes.compare(timeline.clip, other);
}

}  // namespace

void find_layer_parts(MachineDefinition& definition) {
    const std::span<const JointTransform> rest = definition.reference_pose;
    // What an overriding layer holds still, it must take back from any layer below that does not.
    PoseChanges in_any_layer(rest.size());
    for (const BoundLayer& layer : definition.layers) {
        for (const BoundState& state : layer.states) {
            compare_state(state, rest, in_any_layer);
            if (!state.reference.empty()) in_any_layer.compare(state.reference, rest);
        }
    }
    for (BoundLayer& layer : definition.layers) {
        if (layer.settings.blend == LayerBlend::override) {
            layer.parts = in_any_layer.parts(layer.mask);
            continue;
        }
        PoseChanges added(rest.size());
        for (const BoundState& state : layer.states) compare_state(state, state.reference, added);
        layer.parts = added.parts(layer.mask);
    }
}

}  // namespace lope
