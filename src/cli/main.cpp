#include "inspect.hpp"
#include "run.hpp"

#include <CLI/CLI.hpp>

#include <cstdio>

namespace {

int run_command(int argc, char** argv) {
    CLI::App app("Lope's command line");
    app.require_subcommand(1);
    app.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
        return "lope: " + std::string(error.what()) + "; see --help\n";
    });

    lope::cli::RunOptions options;
    CLI::App* run = app.add_subcommand("run", "Play a scenario with no window");
    run->add_option("SCENARIO", options.scenario, "A scenario's JSON file")->required();
    run->add_option("--trace", options.trace, "Write a JSON line for each tick and character")
        ->type_name("FILE");
    run->add_flag("--explain", options.explain, "Print each tick's sweeps, contacts and events");
    lope::cli::Inspect inspect(app);
    CLI11_PARSE(app, argc, argv);

    const lope::Status status = inspect.chosen() ? inspect.run() : lope::cli::run(options);
    if (status) return 0;
    std::fprintf(stderr, "%s\n", lope::to_string(status.errors()).c_str());
    return 1;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        return run_command(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "lope: %s\n", error.what());
        return 1;
    }
}
