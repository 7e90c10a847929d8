#include "animation/carry.hpp"

#include "animation/layer_run.hpp"
#include "core/carry.hpp"

#include <algorithm>

namespace lope {
namespace {

/// One layer of one block.
template <typename Block>
struct LayerSeat {
    const MachineDefinition& machine;
    const BoundLayer& layer;
    Block state;

    const std::string& source_type(std::size_t index) const {
        return machine.description.layers[layer.index].states[index].source.type;
    }
};

class LayerCarrier {
public:
    LayerCarrier(const LayerSeat<ConstState>& from, const LayerSeat<State>& to)
        : from_(from), to_(to), twins_(from.layer.states.size()) {}

    void carry() {
        for (std::size_t i = 0; i < twins_.size(); ++i) {
            const std::optional<std::uint16_t> twin = namesake(i);
            if (twin && copy_memory(i, *twin)) twins_[i] = twin;
        }
        const LayerHead& old_head = from_.layer.head(from_.state);
        const std::span<const Fade> old = from_.layer.fades(from_.state);
        auto& head = state_at<LayerHead>(to_.state, to_.layer.head_at);
        if (!twins_[old.back().state]) {
            head.weight = old_head.weight;
            const AnimationContext context{.dt = 0};
            if (const std::optional<std::uint16_t> changed = namesake(old.back().state))
                LayerRun(to_.machine, to_.layer, to_.state, context).play(*changed, {.duration = 0});
            return;
        }
        const std::span slots(&state_at<Fade>(to_.state, to_.layer.fades_at),
                              to_.layer.settings.fade_capacity + 1);
        std::fill_n(slots.begin(), head.size, Fade{});
        head = old_head;
        head.via = twin_transition(old_head.via);
        if (can_go_on(old)) {
            for (std::size_t i = 0; i < old.size(); ++i) slots[i] = carried(old[i]);
            return;
        }
        // The fade that was under way ends at once.
        head.size = 1;
        head.elapsed = head.duration;
        slots[0] = carried(old.back());
        slots[0].weight = 1;
        slots[0].sync = Sync::none;
    }

private:
    std::optional<std::uint16_t> namesake(std::size_t old_state) const {
        const std::vector<BoundState>& states = to_.layer.states;
        const auto found = std::ranges::find(states, from_.layer.states[old_state].key, &BoundState::key);
        if (found == states.end()) return std::nullopt;
        return static_cast<std::uint16_t>(found - states.begin());
    }

    static auto timeline_twins(const BoundState& from, const BoundState& to) {
        return find_twins(from.timelines, to.timelines, [](const Timeline& a, const Timeline& b) {
            return a.clip.name() == b.clip.name();
        });
    }

    /// False if the state has become another kind of thing, which has to start again.
    bool copy_memory(std::size_t old_index, std::size_t index) const {
        const BoundState& old = from_.layer.states[old_index];
        const BoundState& state = to_.layer.states[index];
        if (old.is_blend != state.is_blend || old.is_empty() != state.is_empty() ||
            from_.source_type(old_index) != to_.source_type(index) || old.memory_size != state.memory_size)
            return false;
        if (state.source && !play_alike(old, state)) return false;
        carry_bytes(from_.state, old.memory_at, to_.state, state.memory_at,
                    state.is_blend ? 2 * sizeof(StoredFloat) : state.memory_size);
        const auto twins = timeline_twins(old, state);
        for (std::size_t i = 0; i < twins.size(); ++i) {
            const std::uint32_t old_at = twins[i] ? old.timelines[*twins[i]].phase_at : Timeline::in_step;
            const std::uint32_t at = state.timelines[i].phase_at;
            if (old_at != Timeline::in_step && at != Timeline::in_step)
                carry_bytes(from_.state, old_at, to_.state, at, sizeof(StoredFloat));
        }
        return true;
    }

    /// Whether a source's memory means the same clip to both. With another matching database it does not.
    bool play_alike(const BoundState& old, const BoundState& state) const {
        const ConstState memory = from_.state.subspan(old.memory_at, old.memory_size);
        const Clip* was = old.source->clip(memory).clip;
        const Clip* is = state.source->clip(memory).clip;
        if (was == nullptr || is == nullptr) return was == is;
        return was->name() == is->name() && was->timing().duration == is->timing().duration;
    }

    bool can_go_on(std::span<const Fade> old) const {
        const std::uint32_t capacity = to_.layer.settings.fade_capacity;
        if (capacity < from_.layer.settings.fade_capacity && old.size() > capacity) return false;
        const bool is_in_step =
            std::ranges::any_of(old, [](const Fade& fade) { return fade.sync != Sync::none; });
        return std::ranges::all_of(old, [&](const Fade& fade) {
            if (!twins_[fade.state]) return false;
            const BoundState& was = from_.layer.states[fade.state];
            const BoundState& is = to_.layer.states[*twins_[fade.state]];
            return !is_in_step ||
                   (was.wrap == is.wrap &&
                    std::ranges::equal(was.markers, is.markers, {}, &PhaseMarker::name, &PhaseMarker::name));
        });
    }

    Fade carried(const Fade& old) const {
        Fade fade = old;
        fade.state = *twins_[old.state];
        if (old.voice == Fade::silent) return fade;
        const auto voice =
            timeline_twins(to_.layer.states[fade.state], from_.layer.states[old.state])[old.voice];
        fade.voice = voice ? static_cast<std::uint8_t>(*voice) : Fade::silent;
        return fade;
    }

    std::uint16_t twin_transition(std::uint16_t old) const {
        if (old >= from_.layer.transitions.size()) return LayerHead::forced;
        const auto twin =
            find_twins(to_.layer.transitions, from_.layer.transitions,
                       [](const BoundTransition& a, const BoundTransition& b) {
                           return a.settings.from == b.settings.from && a.settings.to == b.settings.to;
                       })[old];
        return twin ? static_cast<std::uint16_t>(*twin) : LayerHead::forced;
    }

    LayerSeat<ConstState> from_;
    LayerSeat<State> to_;
    /// For each old state, the new one that can go on from it.
    std::vector<std::optional<std::uint16_t>> twins_;
};

}  // namespace

void carry_machine(const MachineDefinition& from_machine, ConstState from,
                   const MachineDefinition& to_machine, State to) {
    carry_parameters(from_machine.parameters, from.subspan(from_machine.parameters_at), to_machine.parameters,
                     to.subspan(to_machine.parameters_at));
    carry_bytes(from, from_machine.head_at, to, to_machine.head_at, sizeof(MachineHead));
    for (const BoundLayer& layer : to_machine.layers) {
        const auto old = std::ranges::find(from_machine.layers, layer.key, &BoundLayer::key);
        if (old != from_machine.layers.end())
            LayerCarrier({from_machine, *old, from}, {to_machine, layer, to}).carry();
    }
}

}  // namespace lope
