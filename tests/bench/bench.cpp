#include "bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <numeric>

namespace lope::bench {
namespace {

double thread_seconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

void print_row(std::string_view what, std::string_view figure, std::string_view peer, std::string_view ratio,
               std::string_view target) {
    fmt::print("{:<34} {:>10} {:>18} {:>8}  {}\n", what, figure, peer, ratio, target);
    std::fflush(stdout);
}

std::string times(double ratio) {
    return fmt::format("{:.2f}x", ratio);
}

}  // namespace

std::vector<double> race(const std::vector<Contender>& contenders, int ticks, const Options& options) {
    const int turns = (ticks + options.turn - 1) / options.turn;
    std::vector<std::vector<double>> fastest(contenders.size(),
                                             std::vector(static_cast<std::size_t>(turns), 1e9));
    for (int round = 0; round < options.rounds; ++round) {
        std::vector<Ticker> tickers(contenders.size());
        std::transform(contenders.begin(), contenders.end(), tickers.begin(),
                       [](const Contender& set_up) { return set_up(); });
        for (int turn = 0; turn < turns; ++turn) {
            const int count = std::min(options.turn, ticks - turn * options.turn);
            for (std::size_t i = 0; i < tickers.size(); ++i) {
                const double start = thread_seconds();
                for (int tick = 0; tick < count; ++tick) tickers[i]();
                double& best = fastest[i][static_cast<std::size_t>(turn)];
                best = std::min(best, thread_seconds() - start);
            }
        }
    }
    std::vector<double> result(contenders.size());
    std::transform(fastest.begin(), fastest.end(), result.begin(), [&](const std::vector<double>& all) {
        return std::accumulate(all.begin(), all.end(), 0.0) / ticks;
    });
    return result;
}

Scoreboard::Scoreboard() {
    print_row("", "figure", "peer", "ratio", "target");
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): a row belongs under this board's heading.
void Scoreboard::note(const std::string& what, const std::string& figure, const std::string& peer,
                      double ratio) const {
    print_row(what, figure, peer, times(ratio), "");
}

void Scoreboard::at_least(const std::string& what, const std::string& figure, const std::string& peer,
                          double ratio, double target) {
    print_row(what, figure, peer, times(ratio),
              fmt::format("at least {:g}x: {}", target, ratio >= target ? "met" : "MISSED"));
    all_met_ = all_met_ && ratio >= target;
}

void Scoreboard::at_most(const std::string& what, const std::string& figure, const std::string& peer,
                         double ratio, double target) {
    print_row(what, figure, peer, times(ratio),
              fmt::format("at most {:g}x: {}", target, ratio <= target ? "met" : "MISSED"));
    all_met_ = all_met_ && ratio <= target;
}

void Scoreboard::unmeasured(const std::string& what, const std::string& why) {
    print_row(what, "-", "-", "-", "NOT MEASURED: " + why);
    all_met_ = false;
}

std::map<std::string, Benchmark>& benchmarks() {
    static std::map<std::string, Benchmark> all;
    return all;
}

std::string microseconds(double seconds) {
    return fmt::format("{:.3f} us", seconds * 1e6);
}

}  // namespace lope::bench
