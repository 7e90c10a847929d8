#include "server.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lope::network {
namespace {

Bytes copy_of(std::span<const std::byte> bytes) {
    return {bytes.begin(), bytes.end()};
}

/// The agent after this one, going round.
CharacterId next_agent(std::span<const CharacterId> agents, CharacterId after) {
    if (agents.empty()) return no_agent;
    const auto next = std::ranges::upper_bound(agents, after);
    return next == agents.end() ? agents.front() : *next;
}

}  // namespace

Server::Server(Link link, const Cast& cast, const ServerSettings& settings)
    : link_(std::move(link)),
      cast_(cast),
      settings_(settings),
      game_(settings.max_players, true),
      own_writer_(*PacketWriter::create(cast.characters, own_packets)),
      others_writer_(*PacketWriter::create(cast.characters, others_packets)),
      seats_(settings.max_players) {}

void Server::advance(double seconds) {
    link_.pump();
    for (const Arrival& arrival : link_.take()) receive(arrival);
    for (std::uint32_t due = clock_.advance(seconds).ticks; due > 0; --due) tick();
    link_.pump();
}

void Server::receive(const Arrival& arrival) {
    std::optional<Seat>& seat = seats_[arrival.peer];
    if (arrival.type == Arrival::Type::joined) {
        seat = Seat();
        seat->player.id = arrival.peer;
        seat->heard_in = now();
        seats_used_ = std::max<std::size_t>(seats_used_, arrival.peer + 1U);
    }
    if (arrival.type == Arrival::Type::left && seat) dismiss(arrival.peer, Refusal::none);
    if (arrival.type != Arrival::Type::message || !seat) return;

    if (const std::optional<Hello> hello = decode_hello(arrival.bytes)) {
        greet(*seat, *hello);
        return;
    }
    const std::optional<Input> input = decode_input(arrival.bytes);
    if (!input || seat->player.name.empty()) {
        ++malformed_;
        return;
    }
    seat->commands.add(*input, now());
    seat->echo = input->sent_at;
    seat->heard_in = now();
    own_writer_.acknowledge(arrival.peer, input->acknowledged);
    others_writer_.acknowledge(arrival.peer, input->acknowledged);
}

void Server::greet(Seat& seat, const Hello& hello) {
    Refusal refusal = Refusal::none;
    if (hello.character >= cast_.characters.size()) refusal = Refusal::bad_character;
    if (!is_name(hello.name)) refusal = Refusal::bad_name;
    if (hello.game != cast_.identity()) refusal = Refusal::other_game;
    if (refusal != Refusal::none) {
        dismiss(seat.player.id, refusal);
        return;
    }
    seat.echo = hello.sent_at;
    seat.heard_in = now();
    if (!seat.player.name.empty()) return;
    seat.player.name = hello.name;
    seat.player.character = hello.character;
    seat.spawns_in = now() + ticks_to_spawn;
}

void Server::dismiss(PlayerId id, Refusal refusal) {
    if (refusal != Refusal::none) link_.drop(id, static_cast<std::uint32_t>(refusal));
    game_.simulation.remove(seats_[id]->agent);
    own_writer_.forget(id);
    others_writer_.forget(id);
    seats_[id].reset();
}

void Server::tick() {
    for (std::optional<Seat>& seat : seats_) {
        if (seat && now() - seat->heard_in > patience * tick_rate) dismiss(seat->player.id, Refusal::silent);
        if (seat && !seat->player.name.empty()) direct(*seat);
    }
    game_.history.tick(game_.simulation, game_.world);
    if (now() % ticks_per_update == 0) send_updates();

    std::vector<Event> kills;
    std::ranges::copy_if(game_.simulation.events(), std::back_inserter(kills),
                         [](const Event& event) { return event.type == kill_event; });
    // Two may have killed each other, so all are scored before any is removed.
    for (const Event& kill : kills)
        ++seats_[vitals_in(game_.simulation, kill.character).player]->player.kills;
    for (const Event& kill : kills) bury(kill.subject, kill.character);
}

void Server::direct(Seat& seat) {
    Simulation& simulation = game_.simulation;
    const Command command = seat.commands.take(now() + 1);
    if (seat.agent == no_agent && now() >= seat.spawns_in) spawn(seat);
    if (seat.agent != no_agent) {
        if (command.game[agent_field] == tag_of(seat.agent)) simulation.set_command(seat.agent, command);
    } else if (simulation.character(seat.watched) == nullptr || (command.pressed & jump_button) != 0) {
        seat.watched = next_agent(simulation.ids(), seat.watched);
    }
}

void Server::spawn(Seat& seat) {
    Simulation& simulation = game_.simulation;
    const Vector3f point = spawn_point(next_point_++);
    const auto is_near = [&](CharacterId id) {
        return length_squared(simulation.character(id)->body(simulation.state(id)).position - point) < 4;
    };
    // The next tick tries another place.
    if (std::ranges::any_of(simulation.ids(), is_near)) return;
    const float yaw = atan2(-point.x(), -point.z());
    if (!simulation.add(++last_agent_, cast_.characters[seat.player.character], point, yaw)) return;
    seat.agent = last_agent_;
    seat.watched = no_agent;
    vitals_in(simulation, seat.agent).player = seat.player.id;
}

void Server::bury(CharacterId victim, CharacterId killer) {
    Seat& seat = *seats_[vitals_in(game_.simulation, victim).player];
    ++seat.player.deaths;
    seat.agent = no_agent;
    seat.watched = killer;
    seat.spawns_in = now() + ticks_to_spawn;
    game_.simulation.remove(victim);
}

void Server::send_updates() {
    const Snapshot& snapshot = *game_.history.at(now());
    for (PacketWriter* writer : {&own_writer_, &others_writer_}) {
        if (const Status added = writer->add(snapshot); !added) {
            fmt::print(stderr, "tick {} is not sent: {}\n", now(), to_string(added.errors()));
            return;
        }
    }
    places_.clear();
    for (const CharacterId id : snapshot.ids())
        places_.emplace_back(id, snapshot.character(id)->body(snapshot.state(id)).position);

    std::vector<Player> in_turn;
    for (std::size_t i = 0; i < std::min<std::size_t>(seats_used_, 2); ++i) {
        const auto id = static_cast<PlayerId>((std::size_t{now() / ticks_per_update} * 2 + i) % seats_used_);
        in_turn.push_back(seats_[id] ? seats_[id]->player : Player{id});
    }
    for (const std::optional<Seat>& seat : seats_) {
        if (!seat || seat->player.name.empty()) continue;
        const PlayerId id = seat->player.id;
        Update update{seat->echo, seat->heard_in, seat->watched, {seat->player}};
        update.players.insert(update.players.end(), in_turn.begin(), in_turn.end());
        update.own = copy_of(own_writer_.write(id, std::span(&seat->agent, 1)));
        update.others = copy_of(others_writer_.write(id, nearest(*seat)));
        link_.send(id, encode(update));
    }
}

std::vector<CharacterId> Server::nearest(const Seat& seat) const {
    const CharacterId centre = seat.agent != no_agent ? seat.agent : seat.watched;
    const auto found = std::ranges::find_if(places_, [&](const auto& each) { return each.first == centre; });
    const Vector3f from = found == places_.end() ? Vector3f(0, 0, 0) : found->second;
    std::vector<std::pair<float, CharacterId>> ranked;
    ranked.reserve(places_.size());
    for (const auto& [id, place] : places_) {
        if (id != seat.agent) ranked.emplace_back((place - from).squaredNorm(), id);
    }
    std::vector<CharacterId> ids(std::min<std::size_t>(ranked.size(), settings_.visible));
    std::ranges::nth_element(ranked, ranked.begin() + std::ssize(ids));
    for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = ranked[i].second;
    return ids;
}

}  // namespace lope::network
