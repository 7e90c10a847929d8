#include "match.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <ctime>
#include <thread>

namespace lope::network {
namespace {

/// Sockets are the one thing here that runs by the wall clock. To give up on a message changes how the match
/// goes, so a busy system gets at least 10 s. Counting tries leaves out any time that the process is stopped.
bool wait_until(const std::function<bool()>& done) {
    for (int tries = 0; tries < 10000; ++tries) {
        if (done()) return true;
        if (tries > 4) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return false;
}

std::int64_t unanswered(const Link& link) {
    return static_cast<std::int64_t>(link.traffic().messages_sent - link.traffic().messages_received);
}

/// Null if a client's picture of the others is the server's, but for the light form's rounding.
const char* picture_fault(const Client& client, const History& history) {
    const Snapshot* seen = client.others();
    const Snapshot* truth = seen ? history.at(seen->tick()) : nullptr;
    if (!truth) return "it has no recent state of the others";
    if (seen->ids().empty() && truth->ids().size() > 1) return "it sees nobody";
    for (const CharacterId id : seen->ids()) {
        const Character* character = truth->character(id);
        if (!character) return "it sees an agent that is not there";
        const Vector3f gap =
            character->body(seen->state(id)).position - character->body(truth->state(id)).position;
        if (length(gap) > 0.01F) return "it sees an agent in the wrong place";
        if (vitals_of(*character, seen->state(id)).health != vitals_of(*character, truth->state(id)).health)
            return "it sees an agent with the wrong health";
    }
    return nullptr;
}

}  // namespace

Result<std::unique_ptr<Match>> Match::create(const Cast& cast, const ServerSettings& settings) {
    Result<Link> link = Link::listen({}, settings.max_players);
    if (!link) return link.errors();
    return std::make_unique<Match>(*std::move(link), cast, settings);
}

Match::Match(Link link, const Cast& cast, const ServerSettings& settings)
    : cast_(cast), server_(std::move(link), cast, settings) {}

Result<Match::Member*> Match::join(const ClientSettings& settings, Pilot pilot) {
    Result<Link> link = Link::connect({.port = server_.link().port()});
    if (!link) return link.errors();
    const bool connected = wait_until([&] {
        link->pump();
        server_.link().pump();
        return link->is_connected();
    });
    if (!connected) return Error{"", settings.name, "cannot join: the server is full"};
    return &members_.emplace_back(*std::move(link), cast_, settings, std::move(pilot));
}

void Match::leave(const Member& member) {
    members_.remove_if([&](Member& each) {
        if (&each == &member) written_off_ -= unanswered(each.client.link());
        return &each == &member;
    });
}

void Match::deliver() {
    const auto on_the_way = [&] {
        std::int64_t count = unanswered(server_.link()) - written_off_;
        for (Member& member : members_) count += unanswered(member.client.link());
        return count;
    };
    wait_until([&] {
        if (on_the_way() == 0) return true;
        server_.link().pump();
        for (Member& member : members_) member.client.link().pump();
        return on_the_way() == 0;
    });
    written_off_ += on_the_way();
}

void Match::step(double seconds) {
    std::clock_t spent = 0;
    const auto timed = [&](const auto& work) {
        const std::clock_t start = std::clock();
        work();
        spent += std::clock() - start;
    };
    std::size_t count = 0;
    for (Member& member : members_) {
        const double own = seconds * member.clock_rate;
        member.client.advance(own, member.pilot ? member.pilot(member.client, own) : Controls{});
        // Before the socket's buffer can fill.
        ++count;
        if (count % 64 == 0 || count == members_.size()) timed([&] { server_.link().pump(); });
    }
    deliver();
    timed([&] { server_.advance(seconds); });
    deliver();
    server_times_.push_back(static_cast<double>(spent) / CLOCKS_PER_SEC);
}

void Match::run(double seconds) {
    for (auto steps = std::lround(seconds * tick_rate); steps > 0; --steps) step();
}

Status Match::settle() {
    for (Member& member : members_) member.pilot = nullptr;
    // Time for the last shots to land, the dead to spawn, and all to come down.
    run(5);

    // A client is ahead of the server, so each is judged on a tick that the server has yet to run.
    struct Claim {
        Tick tick = 0;
        CharacterId agent = no_agent;
        StateBlock state;
    };
    std::vector<Claim> claims;
    const History& history = server_.game().history;
    Errors errors;
    for (const Member& member : members_) {
        const Simulation& simulation = member.client.game().simulation;
        Claim& claim = claims.emplace_back(Claim{simulation.last_tick(), member.client.agent()});
        if (const Character* character = simulation.character(claim.agent)) {
            claim.state = StateBlock(character->layout());
            std::ranges::copy(simulation.state(claim.agent), State(claim.state).begin());
        }
        if (const char* fault = picture_fault(member.client, history))
            errors.push_back({"", member.client.player().name, fault});
    }
    run(1);

    auto claim = claims.begin();
    for (const Member& member : members_) {
        const Snapshot* truth = history.at(claim->tick);
        const Character* character = truth ? truth->character(claim->agent) : nullptr;
        const std::string difference =
            character ? character->layout().first_difference(claim->state, truth->state(claim->agent))
                      : "its agent";
        if (!difference.empty()) {
            errors.push_back(
                {"", member.client.player().name,
                 fmt::format("differs from the server in tick {}: {}", claim->tick, difference)});
        }
        ++claim;
    }
    if (!errors.empty()) return errors;
    return success;
}

}  // namespace lope::network
