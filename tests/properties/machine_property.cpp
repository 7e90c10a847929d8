#include <lope/trajectory/trajectory.hpp>

#include "properties/acts.hpp"
#include "properties/definitions.hpp"
#include "properties/properties.hpp"
#include "properties/watchdog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lope::test {
namespace {

class MachineRun {
public:
    MachineRun(const StateMachine& machine, float dt, Lab& lab)
        : machine_(machine),
          dt_(dt),
          lab_(lab),
          state_(machine.layout()),
          inertia_(machine.inertia_layout()) {
        machine.initialise(state_);
    }

    /// Plays a tick, and says what went wrong.
    std::string tick(const Cue& cue) {
        const StateBlock previous = state_;
        events_.resize(1024);
        EventBuffer events(events_);
        const Vector2f stick = get_move(cue.command);
        Trajectory path;
        path.size = 1;
        path.points[0].time = 1;
        path.points[0].position = {4 * stick.x(), 0, 4 * stick.y()};
        const AnimationContext context{.dt = dt_, .events = &events, .trajectory = &path};
        for (const Change& change : cue.changes) apply(change, context);
        const RootMotion motion = machine_.advance(state_, context);
        heartbeat();

        if (!is_finite(motion.translation) || !std::isfinite(motion.yaw))
            return "the root motion is not finite";
        std::string wrong = judge_fields(machine_.layout(), state_);
        if (wrong.empty()) wrong = judge_events(events.events());
        if (wrong.empty()) wrong = judge_ranges(events);
        if (wrong.empty()) wrong = judge_weights();
        return wrong.empty() ? judge_shown({previous, state_, std::abs(stick.x())}) : wrong;
    }

    std::uint64_t hash() const { return machine_.layout().hash(state_); }

    /// Cuts every layer to a state that plays nothing, after which no range may be open.
    std::string fall_silent() {
        Cue cue;
        for (const AnimationLayer& layer : machine_.description().layers)
            cue.changes.push_back(Change::play(silent_state, layer.name, 0));
        std::string wrong = tick(cue);
        for (const auto& [range, count] : open_) {
            if (wrong.empty() && count != 0 && is_silent(range.first)) wrong = "a range never ends";
        }
        return wrong;
    }

    static constexpr const char* silent_state = "silent";

private:
    bool is_silent(std::size_t layer) const {
        return machine_.playing_count(state_, layer) == 1 &&
               machine_.current_state(state_, layer) == silent_state;
    }

    void apply(const Change& change, const AnimationContext& context) {
        const State values = machine_.parameter_state(state_);
        const Parameter parameter = machine_.parameters().find(change.name);
        if (change.type == ChangeType::set_float) set_float(values, parameter, change.real);
        if (change.type == ChangeType::set_int) set_int(values, parameter, change.integer);
        if (change.type == ChangeType::set_transform)
            set_transform(values, parameter, {change.vector, change.rotation});
        if (change.type != ChangeType::play) return;
        Key layer;
        layer.hash = static_cast<std::uint32_t>(change.integer);
        machine_.play(state_, change.name, {.duration = change.real, .offset = change.vector.x()}, layer,
                      context);
    }

    std::string judge_ranges(const EventBuffer& events) {
        has_lost_count_ = has_lost_count_ || events.dropped() > 0;
        if (has_lost_count_) open_.clear();
        for (const Event& event : has_lost_count_ ? std::span<const Event>() : events.events()) {
            const std::pair range(static_cast<std::size_t>(event.vector.y()), event.subject);
            if (event.type == events::clip_event) ++lab_.seen["event"];
            if (event.type == events::clip_range_begin) lab_.seen["range"] += ++open_[range];
            if (event.type == events::clip_range_end && --open_[range] < 0)
                return "a range ends that never began";
        }
        return {};
    }

    std::string judge_weights() const {
        const std::vector<AnimationLayer>& layers = machine_.description().layers;
        for (std::size_t layer = 0; layer < layers.size(); ++layer) {
            const std::size_t count = machine_.playing_count(state_, layer);
            float total = 0;
            for (std::size_t i = 0; i < count; ++i) {
                const PlayingState playing = machine_.playing(state_, i, layer);
                if (!(playing.weight >= 0 && playing.phase >= 0 && playing.phase <= 1))
                    return fmt::format("{} has weight {} and phase {}", playing.name, playing.weight,
                                       playing.phase);
                total += playing.weight;
            }
            if (std::abs(total - 1) > 1e-3F)
                return fmt::format("the weights of layer {} sum to {}", layer, total);
            if (count > 1) ++lab_.seen[count > 2 ? "interrupted fade" : "fade"];
            note(*std::ranges::find(layers[layer].states, machine_.current_state(state_, layer),
                                    &AnimationState::name));
        }
        return {};
    }

    void note(const AnimationState& state) const {
        if (!state.source.type.empty()) ++lab_.seen["source " + state.source.type];
        if (!state.warps.empty()) ++lab_.seen["warp"];
        if (state.blend) ++lab_.seen[state.blend->control.y.name.empty() ? "blend line" : "blend plane"];
        if (state.blend && state.blend->control.sync == Sync::markers) ++lab_.seen["markers"];
    }

    std::string judge_shown(const Moment& moment) {
        machine_.pose(moment, pose_, scratch_);
        if (std::string wrong = judge_pose(pose_); !wrong.empty()) return wrong;
        if (!std::isfinite(machine_.curve(moment, "left_contact"))) return "a curve is not finite";
        machine_.inertialise(inertia_, moment, dt_, pose_);
        const std::string wrong = judge_pose(pose_);
        return wrong.empty() ? wrong : "once inertialised, " + wrong;
    }

    const StateMachine& machine_;
    float dt_;
    Lab& lab_;
    StateBlock state_;
    StateBlock inertia_;
    std::vector<JointTransform> pose_{machine_.joint_count()};
    std::vector<JointTransform> scratch_{machine_.scratch_size()};
    std::vector<Event> events_;
    /// How many ranges are open, by layer and name.
    std::map<std::pair<std::size_t, std::uint32_t>, int> open_;
    bool has_lost_count_ = false;
};

}  // namespace

std::string try_machine(const Case& trial, Lab& lab) {
    const Model model = random_model(trial);
    StateMachineDescription description = random_machine(trial, model, lab.registry);
    for (AnimationLayer& layer : description.layers)
        layer.states.push_back({.name = MachineRun::silent_state, .empty = true});
    const Result<StateMachine> machine = StateMachine::create(description, model, lab.registry);
    if (!machine) {
        lab.refusals.push_back(machine.errors().front());
        return {};
    }
    ++lab.seen["accepted"];

    const RandomWorld yard({.setup = trial.setup});
    const std::vector<Cue> script = random_script(trial, yard, 0);
    MachineRun run(*machine, yard.dt, lab);
    std::optional<MachineRun> copy;
    for (std::size_t i = 0; i < script.size(); ++i) {
        if (i == script.size() * 3 / 4) copy.emplace(run);
        std::string wrong = run.tick(script[i]);
        if (wrong.empty() && copy && (!copy->tick(script[i]).empty() || copy->hash() != run.hash()))
            wrong = "a copy goes another way";
        if (!wrong.empty()) return fmt::format("tick {}: {}", i + 1, wrong);
    }
    return run.fall_silent();
}

}  // namespace lope::test
