#include "network/net/bot.hpp"
#include "network/net/match.hpp"
#include "options.hpp"
#include "real_time.hpp"
#include "window.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace lope::network {
namespace {

ClientSettings bot_settings(const Options& options, std::uint32_t number) {
    return {fmt::format("bot {}", number), static_cast<std::uint8_t>(number % std::size(character_names)),
            options.client.conditions, number};
}

Error failure_of(const Client& client, const Address& address) {
    return {"", fmt::format("{}:{}", address.host, address.port), client.failure()};
}

std::pair<int, int> players_and_kills(const Server& server) {
    std::pair<int, int> count;
    for (const std::optional<Server::Seat>& seat : server.seats()) {
        if (seat) count = {count.first + 1, count.second + seat->player.kills};
    }
    return count;
}

Status run_server(const Cast& cast, const Options& options) {
    Result<Link> link = Link::listen(options.address, options.server.max_players);
    if (!link) return link.errors();
    fmt::print("listening on {}:{}\n", options.address.host, link->port());
    std::fflush(stdout);
    Server server(*std::move(link), cast, options.server);
    Tick reports_in = 0;
    run_in_real_time(500, options.seconds, [&](double seconds) {
        server.advance(seconds);
        const Simulation& simulation = server.game().simulation;
        if (simulation.last_tick() < reports_in) return true;
        reports_in += 5 * tick_rate;
        const auto [players, kills] = players_and_kills(server);
        fmt::print("tick {}: {} players, {} alive, {} kills\n", simulation.last_tick(), players,
                   simulation.ids().size(), kills);
        std::fflush(stdout);
        return true;
    });
    return success;
}

Status run_client(const Cast& cast, const Options& options) {
    Result<Link> link = Link::connect(options.address);
    if (!link) return link.errors();
    ClientSettings settings = options.client;
    settings.draws = true;
    Client client(*std::move(link), cast, settings);
    if (Status played = play_in_window(client, options); !played) return played;
    if (client.failure()) return failure_of(client, options.address);
    return success;
}

void print_corrections(const std::list<Match::Member>& members) {
    std::uint64_t updates = 0;
    std::uint64_t corrections = 0;
    for (const Match::Member& member : members) {
        updates += member.client.updates();
        corrections += member.client.corrections();
    }
    fmt::print("corrections: {} in {} updates\n", corrections, updates);
}

Status run_bots(const Cast& cast, const Options& options) {
    std::list<Match::Member> bots;
    for (std::uint32_t number = 1; number <= options.bots; ++number) {
        Result<Link> link = Link::connect(options.address);
        if (!link) return link.errors();
        bots.emplace_back(*std::move(link), cast, bot_settings(options, number), Bot(number));
    }
    const Client* failed = nullptr;
    run_in_real_time(tick_rate, options.seconds, [&](double seconds) {
        for (Match::Member& bot : bots) {
            bot.client.advance(seconds, bot.pilot(bot.client, seconds));
            if (bot.client.failure()) failed = &bot.client;
        }
        return failed == nullptr;
    });
    print_corrections(bots);
    if (failed) return failure_of(*failed, options.address);
    return success;
}

/// Plays, and prints what that cost.
void measure(Match& match, const Options& options) {
    Server& server = match.server();
    const Traffic before = server.link().traffic();
    const auto ticks = std::max<std::ptrdiff_t>(std::lround(options.seconds * tick_rate), 1);
    double alive = 0;
    for (std::ptrdiff_t tick = 0; tick < ticks; ++tick) {
        match.step();
        alive += static_cast<double>(server.game().simulation.ids().size());
    }
    std::vector<double> times(match.server_times().end() - ticks, match.server_times().end());
    std::ranges::sort(times);
    const auto count = static_cast<double>(ticks);
    const auto rate = [&](std::uint64_t bytes) {
        return static_cast<double>(bytes) / 1000 / (count / tick_rate);
    };
    const double down = rate(server.link().traffic().bytes_sent - before.bytes_sent);
    const double up = rate(server.link().traffic().bytes_received - before.bytes_received);
    fmt::print("{} players, {:.0f} alive on average, {} kills\n", options.bots, alive / count,
               players_and_kills(server).second);
    fmt::print(
        "server: {:.2f} ms a tick on average, {:.2f} ms at the 99th percentile; it sends {:.0f} kB/s\n",
        1000 * std::accumulate(times.begin(), times.end(), 0.0) / count,
        1000 * times[times.size() * 99 / 100], down);
    fmt::print("each client: {:.1f} kB/s down, {:.1f} kB/s up\n", down / options.bots, up / options.bots);
    print_corrections(match.members());
}

Status run_match(const Cast& cast, const Options& options) {
    const Result<std::unique_ptr<Match>> made = Match::create(cast, options.server);
    if (!made) return made.errors();
    Match& match = **made;
    for (std::uint32_t number = 1; number <= options.bots; ++number) {
        const Result<Match::Member*> joined = match.join(bot_settings(options, number), Bot(number));
        if (!joined) return joined.errors();
    }
    // Until all have spawned.
    match.run(3);
    measure(match, options);
    if (Status settled = match.settle(); !settled) return settled;
    fmt::print("every client is on the server's state\n");
    return success;
}

Status run_mode(const Options& options) {
    const Result<Cast> cast = load_cast(options.assets);
    if (!cast) return cast.errors();
    if (options.mode == Mode::server) return run_server(*cast, options);
    if (options.mode == Mode::client) return run_client(*cast, options);
    return options.mode == Mode::bot ? run_bots(*cast, options) : run_match(*cast, options);
}

}  // namespace
}  // namespace lope::network

int main(int argc, char** argv) {
    using namespace lope::network;
    Options options;
    if (const std::optional<int> status = read_options(argc, argv, options)) return *status;
    const lope::Status status = run_mode(options);
    if (status) return 0;
    std::fflush(stdout);
    std::fprintf(stderr, "%s\n", lope::to_string(status.errors()).c_str());
    return 1;
}
