// A Game's frames and ticks. game_time.cpp has its timeline, and what changes between frames.
#include "game/game.hpp"

#include <lope/io/character.hpp>
#include <lope/pose/blend.hpp>

#include "mannequin/mannequin.hpp"

#include <algorithm>
#include <utility>

namespace lope::sandbox {
namespace {

/// m below the level's lowest point, at which a fall ends in a respawn.
constexpr float abyss = 20;
/// m by which a crusher reaches into the capsule before that does too.
constexpr float fatal_crush = 0.4F;

bool is_fatal(const Event& event) {
    return event.type == events::crush && event.character == player && event.value > fatal_crush;
}

}  // namespace

Result<Character> load_stroller(const std::filesystem::path& assets) {
    Result<Character> loaded = load_character(assets / "mannequin.json", {examples::make_mannequin()});
    if (!loaded) return loaded;
    CharacterDescription parts = loaded->description();
    parts.ragdoll.reset();
    return Character::create(std::move(parts));
}

Game::Game(Level level, Workshop workshop, std::optional<People> people)
    : level_(std::move(level)),
      workshop_(std::move(workshop)),
      character_(workshop_.character()),
      choices_(workshop_.choices()),
      crowd_commands_(people ? people->size() : 0),
      simulation_(*Simulation::create({.dt = clock_.dt()})),
      physics_(make_physics(level_)),
      props_(level_, physics_.get()),
      people_(std::move(people)),
      view_(*CharacterView::create(character_)),
      target_(*CharacterView::create(character_)),
      poser_(character_) {
    simulation_.set_saved_world(&level_.world);
}

Result<std::unique_ptr<Game>> Game::create(Level level, Workshop workshop) {
    std::optional<People> people;
    if (level.plaza) {
        const Result<Character> stroller = load_stroller(workshop.assets());
        if (!stroller) return stroller.errors();
        people.emplace(*level.plaza, *stroller);
    }
    std::unique_ptr<Game> game(new Game(std::move(level), std::move(workshop), std::move(people)));
    const Start& start = game->level_.start;
    const Status added = game->simulation_.add(player, game->character_, start.position, start.yaw);
    if (!added) return added.errors();
    game->remake_doll();
    game->tick();
    game->show(0);
    return game;
}

void Game::advance(double seconds, const Vector2f& move, const Vector2f& look,
                   const std::function<void()>& after_tick) {
    heed_settings();
    const Frame frame = clock_.advance(playback_ == Playback::paused ? 0 : seconds);
    if (playback_ != Playback::live) {
        free_look_ += look;
        for (std::uint32_t count = 0; count < frame.ticks && playback_ == Playback::review; ++count) {
            step(1);
            if (!timeline_.at_end()) playback_ = Playback::review;
        }
        show(playback_ == Playback::paused ? 1 : frame.fraction);
        return;
    }
    const Vector2f smoothed = look_smoother_.smooth(look, seconds);
    looks_.push_back({static_cast<float>(seconds), look, smoothed});
    input_.add_frame(frame, move, smoothed);
    for (std::uint32_t count = 0; count < frame.ticks; ++count) {
        tick();
        if (after_tick) after_tick();
    }
    show(frame.fraction);
}

void Game::tick() {
    if (body().position.y() < level_.lowest - abyss || std::ranges::any_of(events(), is_fatal)) respawn();
    const Tick now = simulation_.last_tick() + 1;
    const bool by_hand = doll_ && doll_->mode() == DollMode::wobbler;
    const std::optional<Held> crate = held(1);
    props_.begin_tick(now, dt(), !by_hand || (crate && doll_->hands_on(crate->id) > 0));
    if (people_) people_->attend(simulation_, body().position);

    TickRecord& record = timeline_.add(dt());
    simulation_.save(record.before);
    gather_inputs(record);
    give_inputs(simulation_, record);
    report_.begin_tick(now);
    simulation_.set_trace(player, &report_);
    uplink_.tick(simulation_, level_.world);
    simulation_.set_trace(player, nullptr);
    events_.assign(simulation_.events().begin(), simulation_.events().end());
    if (physics_) drive_physics();
    take_news(record);

    const State ragdoll = simulation_.ragdoll_state(player);
    record.ragdoll_memory.assign(ragdoll.begin(), ragdoll.end());
    if (doll_) record.doll = doll_->state();
    record.props = props_.state();
    record.report = report_;
    record.looks = std::exchange(looks_, {});
    record.speed = speed();
    record.vertical_speed = dot(body().velocity, up_direction(body()));
    record.grounded = body().grounded;
    record.graph_state = graph_state();
}

void Game::gather_inputs(TickRecord& record) {
    record.command = input_.take();
    if (!heeded_.predict) record.command = uplink_.delay(record.command);
    if (std::exchange(levels_look_, false)) set_look(record.command, {0, -body().look_pitch});
    if (doll_) {
        // Someone lying on the floor can only look around.
        if (doll_->state().down) record.command = {.look = record.command.look};
        for (const Change& change : doll_->changes()) record.changes.push_back(change);
    }
    // The rest wait for the next tick.
    const auto room = static_cast<std::ptrdiff_t>(simulation_.settings().max_changes - record.changes.size());
    const auto last = changes_.begin() + std::min(room, std::ssize(changes_));
    record.changes.insert(record.changes.end(), changes_.begin(), last);
    changes_.erase(changes_.begin(), last);

    if (!simulation_.character(People::first_id)) return;
    CharacterId id = People::first_id;
    for (Command& command : crowd_commands_) {
        if (uplink_.lag() == 0)
            command = people_->decide(id, record.tick(), dt(), simulation_.state(id)).value_or(command);
        ++id;
    }
    record.crowd_commands = crowd_commands_;
}

void Game::drive_physics() {
    std::array<Event, 32> storage;
    EventBuffer raised(storage);
    TickScene scene = simulation_.scene(player, level_.world);
    scene.events = &raised;
    const bool by_hand = doll_ && doll_->mode() == DollMode::wobbler;
    const bool down = doll_ && doll_->state().down;
    if (down) props_.drop();
    props_.aim_at(body(), down, dt());
    props_.drop_if_far(body());
    if (!by_hand) props_.lift_carried(body(), dt());
    // A puppet's capsule does its pushing, until it falls.
    props_.set_crates_meet_ragdoll(by_hand || down);

    bool cut = false;
    if (doll_) {
        const Appearance& target = target_.update(state(), scene);
        cut = target.cut && !down;
        const std::optional<Held> crate = held(1);
        poser_.adjust(character_, state(), scene, target, by_hand ? std::nullopt : crate);
        doll_->drive(scene, target.pose, crate && by_hand ? doll_->carry(*crate) : WobblerInput{});
    }
    physics_->step(events(), -character_.controller_settings(state()).gravity * up_direction(body()), dt());
    if (doll_) doll_->sense(scene, cut);
    props_.end_tick();
}

void Game::take_news(TickRecord& record) {
    const Rollback rollback = uplink_.receive(simulation_, level_.world, people(), crowd_commands_);
    record.rolled_back = rollback.ticks;
    record.confirmed_place = uplink_.confirmed_place(simulation_, player);
    for (const Correction& correction : rollback.corrections) {
        if (correction.id == player) {
            record.correction = length(Vector3f(correction.to.position - correction.from.position));
            view_.correct(state(), simulation_.scene(player, level_.world));
        } else {
            people_->correct(correction.id, simulation_, level_.world);
        }
    }
}

std::optional<Held> Game::held(float fraction) const {
    const std::optional<std::size_t> index = props_.state().carried;
    if (!index) return std::nullopt;
    return Held{level_.props[*index].id, props_.pose(*index, fraction), level_.props[*index].size};
}

void Game::show(float fraction) {
    fraction_ = fraction;
    ViewInput input{fraction};
    // A ragdoll cannot be predicted, so a body that has fallen is drawn between ticks.
    const bool down = doll_ && doll_->state().down;
    if (playback_ == Playback::live && !down && (heeded_.predict || uplink_.lag() == 0))
        input.pending = input_.pending();
    const TickScene scene = simulation_.scene(player, level_.world);
    const Appearance& shown = view_.update(state(), scene, input);
    const bool by_hand = doll_ && doll_->mode() == DollMode::wobbler;
    poser_.adjust(character_, state(), scene, shown, by_hand ? std::nullopt : held(fraction));

    stance_.place = shown.place;
    stance_.height = shown.height;
    stance_.cut = shown.cut && !down;
    const Vector2f angles = look();
    stance_.look = compose(compose(shown.look, axis_angle(Vector3f::UnitX(), shown.look_pitch)),
                           compose(axis_angle(Vector3f::UnitY(), angles.x() - shown.look_yaw),
                                   axis_angle(Vector3f::UnitX(), -angles.y())));
    stance_.animated.assign(shown.pose.begin(), shown.pose.end());
    stance_.physical = stance_.animated;
    if (doll_) doll_->add_sway(stance_.physical, fraction);
    local_to_model(model().skeleton, stance_.animated, stance_.animated);
    local_to_model(model().skeleton, stance_.physical, stance_.physical);
    if (people_) people_->show(simulation_, level_.world, fraction);
}

Vector2f Game::look() const {
    const Appearance& shown = view_.appearance();
    return {shown.look_yaw + free_look_.x(), std::clamp(shown.look_pitch + free_look_.y(), -pi / 2, pi / 2)};
}

void Game::set_buttons(Buttons down) {
    input_.set_buttons(down, true);
    input_.set_buttons(static_cast<Buttons>(~down), false);
}

void Game::go_to_station(std::size_t index) {
    station_ = index;
    const Station& station = level_.stations[index];
    if (!station.character.empty() && workshop_.file().stem() != station.character)
        workshop_.choose(station.character);
    resume();
    props_.tidy();
    respawn();
}

void Game::respawn() {
    go_to(station_ ? level_.stations[*station_].start : level_.start);
}

void Game::go_to(const Start& start) {
    if (doll_) doll_->stand_up();
    props_.drop();
    levels_look_ = true;
    queue(Change::teleport(start.position));
    queue(Change::set_up(Vector3f::UnitY()));
    // A walk on a planet can leave the yaw of zero pointing anywhere.
    const Quaternionf righting = rotation_between(up_direction(body()), Vector3f::UnitY());
    const Vector3f zero = rotate(compose(righting, body().frame), Vector3f::UnitZ());
    queue(Change::face(start.yaw - atan2(zero.x(), zero.z())));
    if (graph_state() == "Down") queue(Change::set_bool("revive", true));
}

void Game::set_limp(bool limp) {
    if (doll_) doll_->set_limp(limp);
}

void Game::shove() {
    const Change push = Change::add_velocity(rotate(body_rotation(body()), Vector3f(4, 3, 0)));
    if (uplink_.lag() == 0) {
        queue(push);
    } else {
        uplink_.send(simulation_.last_tick() + 1, player, push);
    }
}

const Rig* Game::rig() const {
    const std::optional<Rig>& ragdoll = character_.description().ragdoll;
    return ragdoll ? &*ragdoll : nullptr;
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

}  // namespace lope::sandbox
