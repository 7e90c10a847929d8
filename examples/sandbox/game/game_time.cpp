// A Game's timeline, and what changes between its frames.
#include <lope/io/file.hpp>

#include "game/game.hpp"
#include "game/replay_file.hpp"

#include <algorithm>
#include <cmath>

namespace lope::sandbox {

void Game::heed_settings() {
    workshop_.poll();
    settings_.tick_rate = std::clamp(settings_.tick_rate, 10.0F, 240.0F);
    settings_.latency = std::clamp(settings_.latency, 0.0F, 0.3F);
    const GameSettings was = std::exchange(heeded_, settings_);
    const bool chosen = std::exchange(choices_, workshop_.choices()) != workshop_.choices();
    const bool edited = workshop_.character() != character_;

    if (was.look_window != heeded_.look_window) look_smoother_ = LookSmoother(heeded_.look_window);
    if (was.tick_rate != heeded_.tick_rate) set_tick_rate();
    clock_.set_time_scale(heeded_.time_scale);
    if (edited) take_character();
    if (chosen || was.doll != heeded_.doll) remake_doll();
    if (edited || was.tick_rate != heeded_.tick_rate || was.latency != heeded_.latency ||
        was.predict != heeded_.predict) {
        reset_uplink();
    }
    // The past is of another character, or in ticks of another length.
    if (chosen || was.doll != heeded_.doll || was.tick_rate != heeded_.tick_rate) {
        tick();
        timeline_.keep_only_shown();
    }
}

void Game::take_character() {
    const Character& next = workshop_.character();
    if (next != character_) {
        if (doll_ && !doll_->redefine(next)) {
            // While it can still read the block, it has to tell the graph that it is no longer down.
            doll_->stand_up();
            for (const Change& change : doll_->changes()) queue(change);
            doll_.reset();
        }
        character_ = next;
        view_ = *CharacterView::create(character_);
        target_ = *CharacterView::create(character_);
        poser_ = Poser(character_);
    }
    simulation_.redefine(player, character_);
    if (!doll_ && heeded_.doll != DollMode::off) remake_doll();
}

void Game::set_tick_rate() {
    clock_ = *Clock::create({.tick_rate = heeded_.tick_rate, .max_ticks = 16});
    Snapshot now;
    simulation_.save(now);
    simulation_ = *Simulation::create({.dt = clock_.dt()});
    simulation_.set_saved_world(&level_.world);
    // It has room for all who were in the last.
    static_cast<void>(simulation_.restore(now));
}

void Game::remake_doll() {
    if (doll_ && doll_->phase() >= PuppetPhase::fallen) {
        // It has to tell the graph that it is no longer down.
        doll_->stand_up();
        for (const Change& change : doll_->changes()) queue(change);
    }
    doll_.reset();
    props_.drop();
    doll_ = Doll::create(heeded_.doll, simulation_, player, physics_.get());
}

void Game::reset_uplink() {
    uplink_.reset(static_cast<std::uint32_t>(std::lround(heeded_.latency / dt())));
}

void Game::resume() {
    playback_ = Playback::live;
    free_look_.setZero();
}

void Game::review() {
    if (timeline_.at_end()) seek(0);
    if (!timeline_.at_end()) playback_ = Playback::review;
}

void Game::seek(std::size_t index) {
    pause();
    const std::size_t was = timeline_.cursor();
    timeline_.set_cursor(index);
    if (timeline_.cursor() == was) return;
    if (timeline_.cursor() != was + 1) {
        view_.cut();
        target_.cut();
    }
    run_shown_tick();
    show(1);
}

void Game::step(int ticks) {
    if (ticks > 0 && timeline_.at_end()) {
        pause();
        tick();
        show(1);
    } else {
        seek(static_cast<std::size_t>(
            std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(timeline_.cursor()) + ticks, 0)));
    }
}

/// The characters are not looked up but made to move again, which gives the tick's events too.
void Game::run_shown_tick() {
    const TickRecord& record = timeline_.shown();
    // It has room, since it held them once.
    static_cast<void>(simulation_.restore(record.before));
    give_inputs(simulation_, record);
    simulation_.tick(level_.world);
    events_.assign(simulation_.events().begin(), simulation_.events().end());
    std::ranges::copy(record.ragdoll_memory, simulation_.ragdoll_state(player).begin());
    if (*simulation_.character(player) != character_) take_character();

    if (doll_) doll_->restore(record.doll);
    props_.restore(record.props);
    if (!record.crowd_commands.empty()) crowd_commands_ = record.crowd_commands;
    report_ = record.report;
    reset_uplink();
}

void Game::explain(DebugDraw& draw) const {
    const TickRecord& record = timeline_.shown();
    const Character& then = *record.before.character(player);
    StateBlock block(then.layout());
    std::ranges::copy(record.before.state(player), State(block).begin());
    TickScene scene = simulation_.scene(player, level_.world);
    scene.debug = &draw;
    then.tick(block, record.command, record.changes, scene);
}

Status Game::save_replay(const std::filesystem::path& path) {
    const Result<std::vector<std::byte>> replay =
        make_replay(timeline_, simulation_.settings(), level_.world, replay_notes(path, level_, workshop_));
    if (!replay) return located(replay.errors(), path.string());
    return write_file(path, *replay);
}

}  // namespace lope::sandbox
