#include "character/rehearsal.hpp"

#include "trajectory/easing.hpp"

#include <algorithm>
#include <cstring>

namespace lope {
namespace {

class SimulatedGenerator final : public TrajectoryGenerator {
public:
    SimulatedGenerator(const SimulatedGeneratorSettings& settings, TrajectorySampling sampling,
                       InputProfile profile)
        : TrajectoryGenerator(std::move(sampling), std::move(profile)), settings_(settings) {}

    Record settings() const override { return settings_; }
    bool rehearses() const override { return true; }

private:
    void predict(const TrajectoryInput& input, std::span<TrajectoryPoint> future) const override {
        if (!input.rehearsal) return predict_spring({}, input, future);
        input.rehearsal->predict(settings_, future);
    }

    SimulatedGeneratorSettings settings_;
};

/// Asks the game about the tick that is real. That is all that it can know, and all that a replay keeps.
class PresentHost final : public MotionHost {
public:
    explicit PresentHost(const MotionContext& real) : real_(real) {}

    std::optional<float> ask(Key name, CharacterId character, Tick /*tick*/) const override {
        return real_.host ? real_.host->ask(name, character, real_.scene.tick) : std::nullopt;
    }

private:
    const MotionContext& real_;
};

/// The command of a player who goes on as they are, for a step that is `ticks` long.
Command held_for(const Command& command, float ticks) {
    Command held = command;
    held.pressed = held.released = 0;
    if (ticks != 1) set_look(held, get_look(command) * ticks);
    return held;
}

}  // namespace

/// The copy, and the last step that it took.
class Rehearsal::Player {
public:
    Player(const Rehearsal& rehearsal, const SimulatedGeneratorSettings& settings, float horizon)
        : rehearsal_(rehearsal),
          state_(memory_, rehearsal.locomotion_.size()),
          scene_(rehearsal.context_.scene),
          host_(rehearsal.context_) {
        constexpr float most_steps = 1024;
        std::memcpy(memory_, rehearsal.state_.data(), state_.size());
        tick_ = scene_.dt;
        step_ = std::min(std::max({settings.step, tick_, horizon / most_steps}), 1.0F);
        held_ = held_for(rehearsal.held_, settings.keep_turning ? step_ / tick_ : 0);
        scene_.events = nullptr;
        scene_.debug = nullptr;
        scene_.next_cache = nullptr;
        if (!settings.crowd) scene_.crowd = nullptr;
        to_ = from_ = {0, Vector3f::Zero(), body_rotation(body_in(state_))};
        if (rehearsal.pending) move(rehearsal.context_.command, *rehearsal.pending);
    }

    /// Each time is no earlier than the one before.
    TrajectoryPoint at(float time) {
        // The margin saves a step where a time is a whole number of them.
        while (to_.time < time - 1e-3 * step_) step();
        const double length = to_.time - from_.time;
        const float fraction = length > 0 ? static_cast<float>((time - from_.time) / length) : 1.0F;
        return {time, from_.position + (to_.position - from_.position) * fraction,
                rotate(nlerp(from_.rotation, to_.rotation, fraction), Vector3f(0, 0, 1))};
    }

private:
    struct Mark {
        double time = 0;
        Vector3f position = Vector3f::Zero();
        Quaternionf rotation = Quaternionf::Identity();
    };

    MotionContext context_for(const Command& command) const {
        const MotionContext& real = rehearsal_.context_;
        return {.command = command,
                .settings = real.settings,
                .body = body_in(state_),
                .scene = scene_,
                .data = real.data,
                .host = &host_,
                .without_root_motion = rehearsal_.is_animated_};
    }

    void step() {
        // In a tick that has not come yet, what moves stands where it now is.
        ++scene_.tick;
        scene_.dt = step_;
        Command command = held_;
        ControllerInput input;
        rehearsal_.locomotion_.decide(state_, command, context_for(command), input);
        move(command, input);
    }

    void move(const Command& command, ControllerInput input) {
        const Locomotion& locomotion = rehearsal_.locomotion_;
        locomotion.motion_graph().update(locomotion.graph.of(state_), context_for(command), input);
        ControllerState& body = body_in(state_);
        // A teleport is no part of the way.
        const Vector3f start = input.teleport ? input.destination : body.position;
        const Vector3f remainder = input.teleport ? Vector3f::Zero() : body.position_remainder;
        rehearsal_.controller_.move(body, input, scene_);
        const Vector3f moved = (body.position - start) + (body.position_remainder - remainder);
        from_ = to_;
        to_ = {from_.time + scene_.dt, from_.position + moved, body_rotation(body)};
    }

    alignas(state_alignment) std::byte memory_[largest_state];
    const Rehearsal& rehearsal_;
    State state_;
    TickScene scene_;
    PresentHost host_;
    Command held_;
    float tick_ = 0;
    float step_ = 0;
    Mark from_;
    Mark to_;
};

void Rehearsal::predict(const SimulatedGeneratorSettings& settings, std::span<TrajectoryPoint> future) {
    if (after_move_) {
        std::copy_n(after_move_->begin(), future.size(), future.begin());
        return;
    }
    Player player(*this, settings, future.back().time);
    if (!pending) {
        for (TrajectoryPoint& point : future) point = player.at(point.time);
        return;
    }
    // Two sets of times, a tick apart, are taken in one pass.
    const float tick = context_.scene.dt;
    Trajectory& later = after_move_.emplace();
    std::size_t done = 0;
    const auto sample = [&](float time) {
        for (; done < future.size() && future[done].time <= time; ++done) {
            future[done] = player.at(future[done].time);
        }
        return player.at(time);
    };
    const Vector3f moved = sample(tick).position;
    for (const TrajectoryPoint& point : future) {
        const TrajectoryPoint then = sample(point.time + tick);
        later.points[later.size++] = {point.time, then.position - moved, then.facing};
    }
}

const FieldTable& SimulatedGeneratorSettings::fields() {
    using S = SimulatedGeneratorSettings;
    static constexpr Field list[] = {
        LOPE_FIELD(S, step, .unit = "s", .min = 0, .max = 0.5F,
                   .help = "The length of each predicted step. Zero is the tick's own. A longer one costs "
                           "less, and sees a landing or a timer up to a step late"),
        LOPE_FIELD(S, keep_turning,
                   .help = "Whether the look goes on turning as it did in this tick. Turn it off for a "
                           "mouse"),
        LOPE_FIELD(S, crowd, .help = "Whether other characters block it, as if they stood still"),
    };
    static constexpr auto table = make_table<S>(list);
    return table;
}

GeneratorResult make_simulated_generator(const SimulatedGeneratorSettings& settings,
                                         TrajectorySampling sampling, InputProfile profile) {
    if (Errors errors = check_fields(SimulatedGeneratorSettings::fields(), &settings); !errors.empty())
        return errors;
    return {std::make_shared<const SimulatedGenerator>(settings, std::move(sampling), std::move(profile))};
}

}  // namespace lope
