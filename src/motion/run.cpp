#include "motion/carry.hpp"
#include "motion/definition.hpp"
#include "motion/search.hpp"

#include <array>
#include <cassert>

namespace lope {
namespace {

/// Ticks of one length are counted. Summed, they would be most of a second out after ten minutes.
float one_tick_later(float seconds, float dt) {
    constexpr float no_fraction = 0x1p23F;
    const float ticks = (seconds / dt + no_fraction) - no_fraction;
    return ticks * dt == seconds ? (ticks + 1) * dt : seconds + dt;
}

}  // namespace

MotionTick::MotionTick(const MotionContext& context, const MotionDefinition& graph, State state,
                       ControllerInput& input)
    : context_(context),
      graph_(graph),
      body_(&context.body),
      state_(state),
      parameters_(state.subspan(graph.parameters_offset)),
      input_(input) {}

/// One character's pass through its graph, for half of a tick.
class MotionRun {
public:
    MotionRun(const MotionDefinition& graph, State state, const MotionContext& context,
              ControllerInput& input)
        : graph_(graph),
          state_(state),
          cursor_(state_at<MotionCursor>(state, 0)),
          tick_(context, graph, state, input) {
        assert(graph.table(context.data).entries.size() == graph.data.entries.size());
        see_current_state();
    }

    const char* decide() {
        read_command();
        NoLog no_log;
        const Index next = tick_.context_.trace ? traced_search() : search(no_log);
        see_current_state();
        if (next != Graph::none) change_to(next);
        if (cursor_.current == Graph::none) return tick_.unanswered_;

        for (const Index index : graph_.list(graph_.nodes[cursor_.current].updates)) {
            const auto& behaviour = graph_.behaviours[index];
            behaviour.type->update(behaviour.settings.data(), state_.data() + behaviour.memory, tick_);
        }
        act_as_state(&MotionStateType::steer);
        RootMix& mix = cursor_.root_motion;
        mix.moves_wholly = tick_.moves_by_root_;
        mix.turns_wholly = tick_.turns_by_root_;
        if (tick_.share_ || mix.weight > 0) fade(mix, tick_.share_, tick_.context_);
        cursor_.elapsed = tick_.elapsed_;
        cursor_.completed = tick_.completed_;
        return tick_.unanswered_;
    }

    void update(const RootMotion& root_motion) {
        tick_.root_motion_ = root_motion;
        if (cursor_.current != Graph::none) act_as_state(&MotionStateType::update);
        RootMix& mix = cursor_.root_motion;
        mix.moves_wholly = mix.moves_wholly || tick_.moves_by_root_;
        mix.turns_wholly = mix.turns_wholly || tick_.turns_by_root_;
        if (tick_.context_.without_root_motion) mix = {};
        if (!mix.is_idle())
            mix_in(mix, tick_.root_velocity(), root_motion.yaw, tick_.context_, tick_.input());
        cursor_.completed = tick_.completed_;
    }

    MotionTick& tick() { return tick_; }

private:
    using Graph = MotionDefinition;
    using Index = Graph::Index;

    void see_current_state() {
        tick_.elapsed_ = cursor_.elapsed;
        tick_.completed_ = cursor_.completed;
    }

    void see_new_state() {
        tick_.elapsed_ = 0;
        tick_.completed_ = false;
    }

    void read_command() {
        const Command& command = tick_.command();
        tick_.input().look_yaw += static_cast<float>(command.look[0]) * Command::look_step;
        tick_.input().look_pitch += static_cast<float>(command.look[1]) * Command::look_step;
        const auto down = static_cast<Buttons>(command.pressed | command.held);
        const State state = state_;
        for (const Graph::SwitchButton& button : graph_.switch_buttons) {
            state_at<ParameterFlag>(state, button.memory).value = (down & button.bit) != 0;
        }
        if (command.pressed == 0) return;
        for (const Graph::Button& button : graph_.buttons) {
            if ((command.pressed & button.bit) != 0)
                set_bool(tick_.parameter_state(), button.parameter, true);
        }
    }

    void act_as_state(MotionType::Action MotionStateType::*hook) {
        const auto& state = graph_.nodes[cursor_.current].state;
        if (cursor_.root_motion.weight == 0) {
            act(hook, state);
            return;
        }
        ControllerState own = tick_.body();
        own.kinematic_velocity = cursor_.root_motion.own_velocity;
        tick_.body_ = &own;
        act(hook, state);
        tick_.body_ = &tick_.context_.body;
    }

    Index traced_search() {
        SearchLog log(graph_, state_, tick_, *tick_.context_.trace);
        const Index next = search(log);
        log.flush();
        return next;
    }

    /// The state to enter in this tick, or none.
    template <typename Log>
    Index search(Log& log) {
        if (cursor_.current != Graph::none) return follow_chain(cursor_.current, log);
        see_new_state();
        LinkSearch first(graph_, state_, tick_, log);
        const Index start = first.enter(Graph::root);
        if (start == Graph::none) return Graph::none;
        first.take();
        const Index end = follow_chain(start, log);
        return end == Graph::none ? start : end;
    }

    /// Where the chain of valid connections from a state ends, or none if the character stays as it is.
    template <typename Log>
    Index follow_chain(Index state, Log& log) {
        // No connection is taken twice, so these never fill.
        std::array<Index, Graph::max_connections> taken;
        std::array<Index, Graph::max_connections> sources;
        for (std::size_t length = 0;; ++length) {
            log.flush();
            LinkSearch search(graph_, state_, tick_, log);
            const auto link = search.leave(state);
            if (link.state == Graph::none) return length > 0 ? state : Graph::none;

            std::size_t repeat = 0;
            while (repeat < length && taken[repeat] != link.connection) ++repeat;
            if (repeat < length) {
                log.circle(std::span(sources).subspan(repeat, length - repeat));
                for (; repeat < length; ++repeat) tick_.raise({events::motion_cycle, 0, 0, sources[repeat]});
                return state == cursor_.current ? Graph::none : state;
            }

            search.take();
            taken[length] = link.connection;
            sources[length] = state;
            state = link.state;
            see_new_state();
        }
    }

    /// A state that follows itself is left and entered again; the sub-graphs that both are in are not.
    void change_to(Index next) {
        const Index last = cursor_.current;
        if (last != Graph::none) {
            const std::span<const Index> lineage = graph_.lineage(last);
            for (auto node = lineage.rbegin(); *node == last || !graph_.contains(*node, next); ++node) {
                exit(*node);
            }
        }
        cursor_.current = next;
        see_new_state();
        tick_.raise({.type = events::motion_state, .subject = next});
        for (const Index node : graph_.lineage(next)) {
            if (node == next || !graph_.contains(node, last)) enter(node);
        }
    }

    void enter(Index node) {
        act(&MotionStateType::enter, graph_.nodes[node].state);
        for (const auto& behaviour : behaviours(node)) act(&MotionBehaviourType::enter, behaviour);
    }

    void exit(Index node) {
        const auto list = behaviours(node);
        for (std::size_t i = list.size(); i > 0; --i) act(&MotionBehaviourType::exit, list[i - 1]);
        act(&MotionStateType::exit, graph_.nodes[node].state);
    }

    std::span<const Graph::Part<MotionBehaviourType>> behaviours(Index node) const {
        const Graph::Range range = graph_.nodes[node].behaviours;
        return std::span(graph_.behaviours).subspan(range.begin, range.end - range.begin);
    }

    template <typename Kind>
    void act(MotionType::Action Kind::*hook, const Graph::Part<Kind>& part) {
        if (!part.type || !(part.type->*hook)) return;
        (part.type->*hook)(part.settings.data(), state_.data() + part.memory, tick_);
    }

    const Graph& graph_;
    State state_;
    MotionCursor& cursor_;
    MotionTick tick_;
};

void GraphSeat::act(MotionType::Action action, const Record& settings, std::uint32_t memory) const {
    action(settings.data(), state.data() + memory, MotionRun(graph, state, context, input).tick());
}

bool GraphSeat::test(MotionType::Test holds, const Record& settings, std::uint32_t memory) const {
    return holds(settings.data(), state.data() + memory, MotionRun(graph, state, context, input).tick());
}

const char* MotionGraph::decide(State state, const MotionContext& context, ControllerInput& input) const {
    return MotionRun(*definition_, state, context, input).decide();
}

void MotionGraph::update(State state, const MotionContext& context, ControllerInput& input,
                         const RootMotion& root_motion) const {
    const MotionDefinition& graph = *definition_;
    auto& cursor = state_at<MotionCursor>(state, 0);
    const bool has_hook =
        cursor.current != MotionDefinition::none && graph.nodes[cursor.current].state.type->update != nullptr;
    if (has_hook || !cursor.root_motion.is_idle())
        MotionRun(graph, state, context, input).update(root_motion);
    cursor.elapsed = one_tick_later(cursor.elapsed, context.scene.dt);
    for (const std::uint32_t trigger : graph.expiring_triggers) {
        if (!state_at<ParameterFlag>(state, trigger).value) continue;
        graph.parameters.end_tick(parameter_state(state), context.scene.dt);
        break;
    }
}

}  // namespace lope
