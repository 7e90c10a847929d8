#include "bench.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>

namespace {

int run_bench(int argc, char** argv) {
    using namespace lope::bench;
    CLI::App app("Times Lope beside its peers. The exit status is 1 if a target is missed.");
    std::string name;
    std::string data = "../shared";
    Options options;
    app.add_option("NAME", name, "The benchmark")->required()->check(CLI::IsMember(benchmarks()));
    app.add_option("--data", data, "The shared data, from the project's root")->envname("LOPE_DATA_DIR");
    app.add_option("--rounds", options.rounds, "How often to do the work")->check(CLI::PositiveNumber);
    app.add_option("--turn", options.turn, "Ticks that each contender runs at a time")
        ->check(CLI::PositiveNumber);
    app.add_option("--only", options.only, "Run only the parts whose name contains this");
    app.add_flag("!--no-peers", options.peers, "Run Lope alone, for a profiler");
    app.add_option("--pictures", options.pictures, "A folder for pictures of the work")
        ->check(CLI::ExistingDirectory);
    CLI11_PARSE(app, argc, argv);
    options.data = std::filesystem::path(LOPE_SOURCE_DIR) / data;

    Scoreboard scores;
    benchmarks().at(name)(options, scores);
    return scores.all_met() ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        return run_bench(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
