#include "client.hpp"

#include <algorithm>
#include <cmath>

namespace lope::network {
namespace {

/// Ticks. A client that is further than this from where it should be catches up, or waits, at once.
constexpr double pace_slack = 3;
/// It predicts no further past its last update than its history reaches.
constexpr Tick longest_prediction = 60;

}  // namespace

Client::Client(Link link, const Cast& cast, ClientSettings settings)
    : link_(std::move(link)),
      settings_(std::move(settings)),
      game_identity_(cast.identity()),
      inward_(settings_.conditions, 2 * settings_.seed),
      outward_(settings_.conditions, 2 * settings_.seed + 1),
      own_reader_(*PacketReader::create(cast.characters, own_packets)),
      others_reader_(*PacketReader::create(cast.characters, others_packets)),
      game_(1, false) {}

CharacterId Client::agent() const {
    return game_.simulation.ids().empty() ? no_agent : game_.simulation.ids().front();
}

void Client::advance(double seconds, const Controls& controls) {
    if (failure_) return;
    now_ += seconds;
    pacing_.pass(seconds);
    receive();
    if (failure_) return;
    if (acknowledged_ == 0) {
        send(false);
        return;
    }
    const Tick before = game_.simulation.last_tick();
    input_.set_buttons(controls.held | controls.tapped, true);
    input_.set_buttons(static_cast<Buttons>(~controls.held), false);
    const Frame frame = clock_.advance(seconds);
    input_.add_frame(frame, controls.move, controls.look);
    for (std::uint32_t i = 0; i < frame.ticks; ++i) tick(input_.take());
    fraction_ = frame.fraction;
    keep_pace();
    send(game_.simulation.last_tick() != before);

    while (others_.size() > 1 && others_.front().tick() < seen_time()) others_.pop_front();
    if (settings_.draws) sight_.update(game_, {fraction_, input_.pending()}, others_.front(), seen_time());
}

void Client::receive() {
    link_.pump();
    for (Arrival& arrival : link_.take()) {
        if (arrival.type == Arrival::Type::left) failure_ = explain(arrival.reason);
        if (arrival.type == Arrival::Type::message) inward_.push(std::move(arrival.bytes), now_);
    }
    for (const Bytes& message : inward_.pop(now_)) {
        if (const std::optional<Update> update = decode_update(message)) accept(*update);
    }
    if (failure_ == nullptr && now_ - heard_at_ > patience)
        failure_ = "there is no answer: no server, or a full one";
}

void Client::accept(const Update& update) {
    // The readers refuse one that a newer one has passed.
    if (!own_reader_.read(update.own) || !others_reader_.read(update.others)) return;
    ++updates_;
    heard_at_ = now_;
    acknowledged_ = own_reader_.acknowledgement();
    pacing_.hear(update.echo / 1000.0, update.heard_in, acknowledged_);
    others_.push_back(others_reader_.snapshot());
    watched_ = update.watched;
    if (!update.players.empty()) player_ = update.players.front();
    for (const Player& player : update.players) {
        players_[player.id] = player;
        if (!is_name(player.name)) players_.erase(player.id);
    }
    reconcile(own_reader_.snapshot());
}

void Client::reconcile(const Snapshot& authority) {
    const CharacterId id = agent();
    const Snapshot* guess = game_.history.at(authority.tick());
    if (const Character* character = authority.character(id); character != nullptr && guess != nullptr) {
        const bool right = guess->character(id) != nullptr &&
                           character->hash(guess->state(id)) == character->hash(authority.state(id));
        corrections_ += right ? 0 : 1;
    }
    // One from the future is jumped to, and the ticks between get no commands.
    const bool jumps = authority.tick() > game_.simulation.last_tick();
    if (jumps) commands_.clear();
    const Result<Rollback> rollback = game_.history.reconcile(game_.simulation, game_.world, authority);
    if (rollback && rollback->happened) sight_.correct(game_);
    if (!rollback && jumps) failure_ = "the server's state cannot be taken over";
}

void Client::keep_pace() {
    const double wanted =
        std::min<double>(pacing_.wanted_tick(now_), acknowledged_ + longest_prediction - pace_slack - 1);
    const auto behind = [&] { return wanted - game_.simulation.last_tick() - fraction_; };
    if (behind() > pace_slack) {
        while (behind() >= 1) tick(input_.take());
    }
    clock_.set_time_scale(behind() < -pace_slack ? 0 : rate_to_close(behind()));
}

void Client::tick(Command command) {
    Simulation& simulation = game_.simulation;
    command.game[agent_field] = tag_of(agent());
    if (((command.held | command.pressed) & fire_button) != 0) {
        const double rewind = std::round(simulation.last_tick() + 1 - seen_time());
        command.game[rewind_field] = static_cast<std::int16_t>(std::clamp<double>(rewind, 1, longest_rewind));
    }
    if (commands_.size() == commands_per_input) commands_.erase(commands_.begin());
    commands_.push_back(command);
    simulation.set_command(agent(), command);
    game_.history.tick(simulation, game_.world);
}

void Client::send(bool ticked) {
    const auto stamp = static_cast<std::uint32_t>(now_ * 1000);
    // While it waits for news it has no new commands, but must still be heard.
    if (ticked || now_ >= speaks_at_) {
        speaks_at_ = now_ + 0.1;
        outward_.push(acknowledged_ == 0
                          ? encode(Hello{game_identity_, stamp, settings_.character, settings_.name})
                          : encode(Input{stamp, acknowledged_, game_.simulation.last_tick(), commands_}),
                      now_);
    }
    for (const Bytes& message : outward_.pop(now_)) link_.send(0, message);
    link_.pump();
}

}  // namespace lope::network
