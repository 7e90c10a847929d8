#include <lope/core/version.hpp>

#include "files.hpp"
#include "inspect.hpp"
#include "reference.hpp"
#include "replay.hpp"
#include "run.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cstdio>
#include <utility>

namespace {

/// Adds `record`, and then `replay`.
std::pair<CLI::App*, CLI::App*> add_replays(CLI::App& app, lope::cli::ReplayOptions& options) {
    CLI::App* record =
        app.add_subcommand("record", "Play a scenario of whole characters, and write its replay");
    record->add_option("SCENARIO", options.scenario, "A scenario's JSON file")->required();
    record->add_option("FILE", options.file, "The replay to write")->required();
    CLI::App* replay =
        app.add_subcommand("replay", "Play a replay, and name the first tick and field that differ");
    replay->add_option("FILE", options.file)->required();
    CLI::Option* scenario =
        replay->add_option("--scenario", options.scenario, "Its world and characters")->type_name("FILE");
    replay->add_option("--level", options.level, "Its world, as one mesh")
        ->type_name("FILE")
        ->excludes(scenario);
    replay->add_option("--character", options.characters, "One of its characters")
        ->type_name("FILE")
        ->allow_extra_args(false);
    for (CLI::App* command : {record, replay}) {
        command->add_option("--data", options.data, "Where characters' models are")->type_name("FOLDER");
    }
    return {record, replay};
}

int run_command(int argc, char** argv) {
    CLI::App app("Lope's command line");
    app.set_version_flag("--version", fmt::format("lope {}.{}.{}", LOPE_VERSION_MAJOR, LOPE_VERSION_MINOR,
                                                  LOPE_VERSION_PATCH));
    app.require_subcommand(1);
    app.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
        return "lope: " + std::string(error.what()) + "; see --help\n";
    });

    lope::cli::RunOptions options;
    CLI::App* run = app.add_subcommand("run", "Play a scenario with no window");
    run->add_option("SCENARIO", options.scenario, "A scenario's JSON file")->required();
    run->add_option("--trace", options.trace, "Write a JSON line for each tick and character")
        ->type_name("FILE");
    run->add_option("--backend", options.backend, "The engine that holds the scenario's world")
        ->check(CLI::IsMember({"builtin", "jolt", "bullet"}));
    run->add_flag("--explain", options.explain, "Print each tick's connections, sweeps, contacts and events");
    lope::cli::FileOptions files;
    CLI::App* check = app.add_subcommand("check", "List the faults and warnings of any of Lope's files");
    check->add_option("FILE", files.files)->required();
    CLI::App* graph = app.add_subcommand("graph", "Print a graph or a state machine for Graphviz");
    graph->add_option("FILE", files.files, "A graph's, an animation's or a character's")
        ->required()
        ->expected(1);
    CLI::App* schema = app.add_subcommand("schema", "Print the JSON Schema of a kind of file");
    schema->add_option("KIND", files.kind)
        ->required()
        ->check(CLI::IsMember({"graph", "animation", "character", "matching", "rig"}));
    CLI::App* reference = app.add_subcommand("reference", "Print every built-in type and its settings");
    for (CLI::App* command : {run, check, graph}) {
        command
            ->add_option("--data", command == run ? options.data : files.data, "Where characters' models are")
            ->type_name("FOLDER");
    }
    lope::cli::Inspect inspect(app);
    lope::cli::ReplayOptions replays;
    const std::pair replay_commands = add_replays(app, replays);
    CLI11_PARSE(app, argc, argv);

    lope::Status status = [&] {
        if (inspect.chosen()) return inspect.run();
        if (*replay_commands.first) return lope::cli::record(replays);
        if (*replay_commands.second) return lope::cli::replay(replays);
        if (*check) return lope::cli::check(files);
        if (*graph) return lope::cli::graph(files);
        if (*schema) return lope::cli::schema(files);
        if (*reference) return lope::cli::print_reference();
        return lope::cli::run(options);
    }();
    // What was printed may still be in the buffer, and a failure to write it at exit would go unseen.
    if (status) status = lope::cli::print_whole("");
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
