#include "game.hpp"

#include <lope/pose/blend.hpp>
#include <lope/ragdoll/humanoid.hpp>

#include <algorithm>
#include <utility>

namespace lope::sandbox {
namespace {

/// m below the level's lowest point, at which a fall ends in a respawn.
constexpr float abyss = 20;

void to_model_space(const Skeleton& skeleton, Stance& stance) {
    local_to_model(skeleton, stance.animated, stance.animated);
    local_to_model(skeleton, stance.physical, stance.physical);
}

float furthest_joint(const Rig& rig, Stance stance) {
    to_model_space(rig.skeleton(), stance);
    float furthest = 0;
    for (const RigBody& body : rig.bodies()) {
        const Vector3f gap = stance.physical[body.joint].position - stance.animated[body.joint].position;
        furthest = std::max(furthest, length(gap));
    }
    return furthest;
}

Result<Character> with_ragdoll(const Character& character) {
    CharacterDescription description = character.description();
    if (!description.ragdoll) {
        const Result<Rig> rig =
            make_humanoid_rig(description.model->skeleton, description.model->reference_pose);
        if (!rig) return rig.errors();
        description.ragdoll = *rig;
    }
    if (!find_behaviour(description, "puppet")) add_puppet(description);
    return Character::create(std::move(description));
}

}  // namespace

Game::Game(Level level, Character character, Simulation simulation)
    : level_(std::move(level)),
      character_(std::move(character)),
      simulation_(std::move(simulation)),
      view_(*CharacterView::create(character_)),
      target_(*CharacterView::create(character_)),
      poser_(character_) {
    if (Result<lope::Puppet> made = lope::Puppet::create(character_)) behaviour_ = *made;
    if (behaviour_) puppet_ = make_puppet(*rig(), level_.triangles);
    tick();
    show(0);
}

Result<Game> Game::create(Level level, Character character) {
    const Result<Character> equipped = with_ragdoll(character);
    if (equipped) character = *equipped;

    Result<Simulation> simulation = Simulation::create({.dt = Clock().dt(), .max_characters = 1});
    if (!simulation) return simulation.errors();
    const Status added = simulation->add(player, character, level.start.position, level.start.yaw);
    if (!added) return added.errors();

    Result<Game> game = Game(std::move(level), character, *std::move(simulation));
    if (!equipped) {
        game.warn(
            {"", "model", "it is drawn as rods, with no ragdoll: " + equipped.errors().front().message()});
    }
    return game;
}

const Rig* Game::rig() const {
    const std::optional<Rig>& ragdoll = character_.description().ragdoll;
    return ragdoll ? &*ragdoll : nullptr;
}

void Game::set_button(Key parameter, bool down) {
    input_.set_button(character_.description().graph.button(parameter), down);
}

void Game::advance(double seconds, const Vector2f& move, const Vector2f& look,
                   const std::function<void()>& after_tick) {
    const Frame frame = clock_.advance(seconds);
    input_.add_frame(frame, move, look);
    for (std::uint32_t count = 0; count < frame.ticks; ++count) {
        tick();
        if (after_tick) after_tick();
    }
    show(frame.fraction);
}

void Game::tick() {
    if (body().position.y() < level_.lowest - abyss) respawn();
    const Command command = input_.take();
    // Someone lying on the floor can only look around.
    simulation_.set_command(player, strength_ == 0 ? Command{.look = command.look} : command);
    simulation_.tick(level_.world);
    if (puppet_) drive_puppet();
}

void Game::drive_puppet() {
    const Appearance& target = target_.update(state(), {level_.world, clock_.dt(), simulation_.last_tick()});
    poser_.adjust(character_, state(), target);
    const std::vector<JointTransform> local(target.pose.begin(), target.pose.end());
    Stance driven{target.place, local, local};

    std::array<Event, 16> storage;
    EventBuffer raised(storage);
    const ControllerContext scene{
        .world = level_.world, .dt = clock_.dt(), .tick = simulation_.last_tick(), .events = &raised};
    behaviour_->set_limp(actor(), limp_);
    const bool was_driven = behaviour_->drive(actor(), scene, driven.physical);
    puppet_->step(character_.description().controller.gravity, clock_.dt());
    behaviour_->sense(actor(), scene, driven.physical);
    ragdoll_lost_ =
        !was_driven || std::ranges::count(raised.events(), events::ragdoll_reset, &Event::type) > 0;
    strength_ = behaviour_->phase(actor()) < PuppetPhase::fallen ? 1 : 0;
    queue_puppet_changes();
    tracking_error_ = furthest_joint(*rig(), driven);

    previous_sway_ = std::exchange(sway_, local);
    difference(driven.physical, local, sway_);
    if (target.cut) previous_sway_ = sway_;
}

void Game::queue_puppet_changes() {
    for (const Change& change : behaviour_->changes(actor())) simulation_.queue(player, change);
}

void Game::show(float fraction) {
    fraction_ = fraction;
    ViewInput input{fraction};
    // A ragdoll cannot be predicted, so a body that has gone limp is drawn between ticks.
    if (strength_ > 0) input.pending = input_.pending();
    poser_.adjust(character_, state(),
                  view_.update(state(), {level_.world, clock_.dt(), simulation_.last_tick()}, input));
}

void Game::go_to(const Start& start) {
    if (puppet_ && strength_ == 0) {
        behaviour_->reset(actor());
        queue_puppet_changes();
    }
    simulation_.queue(player, Change::teleport(start.position));
    simulation_.queue(player, Change::face(start.yaw));
    limp_ = false;
}

Status Game::tune(const ControllerSettings& settings) {
    CharacterDescription description = character_.description();
    description.controller = settings;
    const Result<Character> variant = Character::create(std::move(description));
    if (!variant) return variant.errors();

    const ControllerState was = body();
    character_ = *variant;
    if (Result<lope::Puppet> made = lope::Puppet::create(character_)) behaviour_ = *made;
    view_ = *CharacterView::create(character_);
    target_ = *CharacterView::create(character_);
    simulation_.remove(player);
    Status added = simulation_.add(player, character_, was.position, was.look_yaw);
    if (added) show(fraction_);
    return added;
}

std::string_view Game::graph_state() const {
    return character_.description().graph.current_state(character_.graph_state(state()));
}

std::string_view Game::animation_state() const {
    const std::optional<StateMachine>& machine = character_.description().animation;
    return machine ? machine->current_state(character_.animation_state(state())) : "";
}

float Game::speed() const {
    return length(flatten(body().velocity, up_direction(body())));
}

Stance Game::stance() const {
    const Appearance& shown = view_.appearance();
    const std::vector<JointTransform> local(shown.pose.begin(), shown.pose.end());
    Stance stance{shown.place, local, local};
    if (puppet_) {
        blend(previous_sway_, sway_, fraction_, stance.physical);
        add_difference(local, stance.physical, 1, stance.physical);
    }
    to_model_space(model().skeleton, stance);
    return stance;
}

Vector2f Game::look() const {
    return {view_.appearance().look_yaw, view_.appearance().look_pitch};
}

}  // namespace lope::sandbox
