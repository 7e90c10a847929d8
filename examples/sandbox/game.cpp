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
    if (description.ragdoll) return character;
    const Result<Rig> rig = make_humanoid_rig(description.model->skeleton, description.model->reference_pose);
    if (!rig) return rig.errors();
    description.ragdoll = *rig;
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
    if (rig()) puppet_ = make_puppet(*rig(), level_.triangles, level_.start.position);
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
    simulation_.set_command(player, limp_ ? Command{.look = command.look} : command);
    simulation_.tick(level_.world);
    if (puppet_) drive_puppet();
}

void Game::drive_puppet() {
    const Appearance& target = target_.update(state(), {level_.world, clock_.dt(), simulation_.last_tick()});
    poser_.adjust(character_, state(), target);
    const std::vector<JointTransform> local(target.pose.begin(), target.pose.end());
    Stance driven{target.place, local, local};

    const RagdollInput input{
        .pose = driven.physical, .place = target.place, .strength = limp_ ? 0.0F : 1.0F, .cut = target.cut};
    ragdoll_lost_ = !puppet_->tick(input, character_.description().controller.gravity, clock_.dt(),
                                   simulation_.ragdoll_state(player));
    strength_ = puppet_->strength();
    tracking_error_ = furthest_joint(*rig(), driven);

    previous_sway_ = std::exchange(sway_, local);
    difference(driven.physical, local, sway_);
    if (target.cut) previous_sway_ = sway_;
}

void Game::show(float fraction) {
    fraction_ = fraction;
    ViewInput input{fraction};
    // A ragdoll cannot be predicted, so a body that has gone limp is drawn between ticks.
    if (!limp_) input.pending = input_.pending();
    poser_.adjust(character_, state(),
                  view_.update(state(), {level_.world, clock_.dt(), simulation_.last_tick()}, input));
}

void Game::go_to(const Start& start) {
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
