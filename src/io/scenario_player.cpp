#include <lope/io/scenario.hpp>

#include "collision/precise.hpp"
#include "io/scenario_role.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace lope {
namespace {

/// About how many characters' geometry a CPU's own cache holds.
constexpr std::size_t cached_characters = 300;

Quaternionf spun(const Quaternionf& rotation, const Vector3d& spin, double seconds) {
    const double rate = std::sqrt(wide_dot(spin, spin));
    if (rate == 0) return rotation;
    // Whole turns come off in double, so that a long run loses nothing.
    const auto angle = static_cast<float>(std::fmod(rate * seconds, 2 * 3.14159265358979323846));
    return normalized(compose(axis_angle(narrow(spin / rate), angle), rotation));
}

}  // namespace

ScenarioPlayer::ScenarioPlayer() = default;
ScenarioPlayer::ScenarioPlayer(ScenarioPlayer&& other) noexcept = default;
ScenarioPlayer& ScenarioPlayer::operator=(ScenarioPlayer&& other) noexcept = default;
ScenarioPlayer::~ScenarioPlayer() = default;

Result<ScenarioPlayer> ScenarioPlayer::create(const Scenario& scenario, std::unique_ptr<Stage> stage) {
    if (!(scenario.tick_rate >= 1 && scenario.tick_rate <= 10000))
        return Error{"", "tick_rate", "must be from 1 to 10000"};
    ScenarioPlayer player;
    player.stage_ = std::move(stage);
    player.tick_rate_ = scenario.tick_rate;
    for (ColliderId id = 0; id < scenario.world.size(); ++id) {
        const Scenario::Object& object = scenario.world[id];
        const Collider collider{.id = id,
                                .layers = object.layers,
                                .surface = object.surface,
                                .pose = object.pose,
                                .trigger = object.trigger};
        const Status added = player.stage_->add(object.shape, collider, !object.motion.empty());
        if (!added) return located(added.errors(), "", fmt::format("world[{}]", id));
        if (object.motion.empty()) continue;
        player.movers_.push_back({id, object.motion, 0, widen(object.pose.position), object.pose.rotation});
    }
    for (const Scenario::Actor& actor : scenario.characters) {
        const Result<Controller> controller =
            Controller::create(actor.role ? actor.role->character.description().controller : actor.settings);
        if (!controller)
            return located(controller.errors(), "", fmt::format("characters[{}]", player.size()));
        player.actors_.push_back(
            {controller->spawn(actor.position), *controller, {}, Vector3f::Zero(), actor.script});
        if (!actor.role) continue;
        Actor& whole = player.actors_.back();
        whole.role = std::make_unique<RolePlayer>(*actor.role, actor.position);
        whole.state = actor.role->character.body(whole.role->state());
    }
    if (scenario.characters_collide && player.size() > 1) player.crowd_.emplace(player.size());
    return player;
}

void ScenarioPlayer::set_trace(std::size_t character, Trace* trace) {
    if (actors_[character].role) actors_[character].role->set_trace(trace);
}

const Character* ScenarioPlayer::character(std::size_t character) const {
    return actors_[character].role ? &actors_[character].role->character() : nullptr;
}

ConstState ScenarioPlayer::state(std::size_t character) const {
    return actors_[character].role ? actors_[character].role->state() : ConstState();
}

Command ScenarioPlayer::command(std::size_t character) const {
    return actors_[character].role ? actors_[character].role->command() : Command{};
}

std::span<const Change> ScenarioPlayer::changes(std::size_t character) const {
    return actors_[character].role ? actors_[character].role->changes() : std::span<const Change>();
}

std::optional<float> ScenarioPlayer::answer(std::size_t character, Key name) const {
    return actors_[character].role ? actors_[character].role->ask(name, 0, tick_) : std::nullopt;
}

std::optional<Transform> ScenarioPlayer::moved_pose(ColliderId id) const {
    const auto mover = std::ranges::lower_bound(movers_, id, {}, &Mover::id);
    return mover != movers_.end() && mover->id == id && tick_ > 0 ? std::optional(mover->pose) : std::nullopt;
}

void ScenarioPlayer::move_collider(Mover& mover) {
    // From where the motion began, rather than summed tick by tick, which would drift.
    const auto pose_after = [&](Tick tick) {
        if (mover.next == 0) return std::pair(mover.position, mover.rotation);
        const Scenario::Motion& motion = mover.motion[mover.next - 1];
        const double seconds = (tick + 1 - motion.tick) / tick_rate_;
        return std::pair(Vector3d(mover.position + motion.velocity * seconds),
                         spun(mover.rotation, motion.spin, seconds));
    };
    for (; mover.next < mover.motion.size() && mover.motion[mover.next].tick <= tick_; ++mover.next) {
        std::tie(mover.position, mover.rotation) = pose_after(tick_ - 1);
    }
    const auto [position, rotation] = pose_after(tick_);
    mover.pose = {narrow(position), rotation};
    stage_->move(mover.id, mover.pose, tick_, static_cast<float>(1 / tick_rate_));
}

MoveReport ScenarioPlayer::step(EventBuffer* events, DebugDraw* debug) {
    ++tick_;
    for (Mover& mover : movers_) move_collider(mover);
    if (crowd_) {
        crowd_->clear();
        for (CharacterId id = 0; id < size(); ++id)
            crowd_->add(id, actors_[id].controller.settings(), body(id));
        crowd_->build();
    }
    const auto seconds = static_cast<float>(1 / tick_rate_);
    TickScene context{.world = stage_->begin_tick(tick_, seconds),
                      .dt = seconds,
                      .tick = tick_,
                      .events = events,
                      .crowd = crowd_ ? &*crowd_ : nullptr,
                      .debug = debug};
    const bool prefetch = size() > cached_characters;
    MoveReport first;
    ControllerInput input{.instant = true};
    for (Actor& actor : actors_) {
        context.next_cache = prefetch && &actor != &actors_.back() ? &(&actor + 1)->cache : nullptr;
        input.jump = input.height = 0;
        input.teleport = false;
        if (actor.next_tick <= tick_) take_cues(actor, input);
        input.velocity = actor.velocity;
        context.cache = &actor.cache;
        const MoveReport report =
            actor.role ? actor.role->step(context) : actor.controller.move(actor.state, input, context);
        if (actor.role) actor.state = actor.role->character().body(actor.role->state());
        if (!first.refused) first.refused = report.refused;
        first.overflow = first.overflow || report.overflow;
        ++context.character;
    }
    // No object of a scenario has a mass, so there is nothing to push.
    stage_->end_tick({}, seconds);
    return first;
}

void ScenarioPlayer::take_cues(Actor& actor, ControllerInput& input) const {
    for (; actor.next_cue < actor.script.size() && actor.script[actor.next_cue].tick <= tick_;
         ++actor.next_cue) {
        const Scenario::Cue& cue = actor.script[actor.next_cue];
        actor.velocity = cue.velocity.value_or(actor.velocity);
        input.jump = cue.jump.value_or(input.jump);
        input.height = cue.height.value_or(input.height);
        input.destination = cue.teleport.value_or(input.destination);
        input.teleport = input.teleport || cue.teleport.has_value();
    }
    actor.next_tick = actor.next_cue < actor.script.size() ? actor.script[actor.next_cue].tick : ~Tick{0};
}

}  // namespace lope
