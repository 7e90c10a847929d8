#pragma once

#include "client.hpp"
#include "server.hpp"

#include <functional>
#include <list>

namespace lope::network {

/// Says what a client's player does in a frame of so many seconds. With none, it does nothing.
using Pilot = std::function<Controls(const Client&, double)>;

/// A server and its clients in one process, each with its own socket on the loopback address. Time is
/// virtual, and each step waits for what the last one sent, so a match goes the same way on any machine.
class Match {
public:
    struct Member {
        Client client;
        Pilot pilot;
        /// How fast its clock runs.
        double clock_rate = 1;

        Member(Link link, const Cast& cast, const ClientSettings& settings, Pilot who)
            : client(std::move(link), cast, settings), pilot(std::move(who)) {}
    };

    static Result<std::unique_ptr<Match>> create(const Cast& cast, const ServerSettings& settings = {});
    Match(Link link, const Cast& cast, const ServerSettings& settings);

    Result<Member*> join(const ClientSettings& settings, Pilot pilot = {});
    void leave(const Member& member);

    /// Each client runs a frame, and then the server.
    void step(double seconds = 1.0 / tick_rate);
    void run(double seconds);
    /// Takes the pilots away, lets all come to rest, and lists each way in which a client's agent, as
    /// predicted, or its picture of the others is not the server's.
    Status settle();

    Server& server() { return server_; }
    std::list<Member>& members() { return members_; }
    /// s of processor time that the server took in each step.
    const std::vector<double>& server_times() const { return server_times_; }

private:
    void deliver();

    Cast cast_;
    Server server_;
    std::list<Member> members_;
    std::vector<double> server_times_;
    /// Messages that were sent, and that no member accounts for.
    std::int64_t written_off_ = 0;
};

}  // namespace lope::network
