#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace lope::bench {

struct Options {
    std::filesystem::path data;
    /// How often the whole work is done.
    int rounds = 3;
    /// Ticks that one contender runs before the next has its turn.
    int turn = 60;
    /// Run only the parts whose name contains this.
    std::string only;
    bool peers = true;
    /// A folder for pictures of the work, from a benchmark that can draw it. If empty, none are drawn.
    std::filesystem::path pictures;
};

/// Does one tick of some work.
using Ticker = std::function<void()>;
/// Sets up the work afresh. That is not timed.
using Contender = std::function<Ticker()>;

/// Seconds of this thread's time for one tick of each contender. They take turns, so that all meet the same
/// noise, and each turn counts at its fastest of the rounds.
std::vector<double> race(const std::vector<Contender>& contenders, int ticks, const Options& options);

/// Prints figures beside their targets, and remembers a miss.
class Scoreboard {
public:
    Scoreboard();

    void note(const std::string& what, const std::string& figure, const std::string& peer,
              double ratio) const;
    void at_least(const std::string& what, const std::string& figure, const std::string& peer, double ratio,
                  double target);
    void at_most(const std::string& what, const std::string& figure, const std::string& peer, double ratio,
                 double target);
    /// A target that could not be measured is not met.
    void unmeasured(const std::string& what, const std::string& why);

    bool all_met() const { return all_met_; }

private:
    bool all_met_ = true;
};

std::string microseconds(double seconds);

using Benchmark = void (*)(const Options& options, Scoreboard& scores);
std::map<std::string, Benchmark>& benchmarks();

/// One at namespace scope gives a benchmark its name on the command line.
struct Listing {
    Listing(const char* name, Benchmark run) { benchmarks()[name] = run; }
};

}  // namespace lope::bench
