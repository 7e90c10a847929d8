#include "options.hpp"

#include <CLI/CLI.hpp>

#include <cstdlib>

namespace lope::network {
namespace {

/// As CLI::Range, which lets "nan" through.
CLI::Validator from_zero_to(int most) {
    const auto check = [most](const std::string& text) {
        const double value = std::strtod(text.c_str(), nullptr);
        return value >= 0 && value <= most ? "" : text + " is not from 0 to " + std::to_string(most);
    };
    return {check, "0 to " + std::to_string(most)};
}

void add_address(CLI::App& mode, Address& address) {
    mode.add_option("--address", address.host, "The server's IPv4 address")->capture_default_str();
    mode.add_option("--port", address.port, "With 0, a server lets the system choose")->capture_default_str();
}

void add_conditions(CLI::App& mode, Conditions& conditions) {
    const auto add = [&](const char* name, double& value, double unit, int most, const char* help) {
        mode.add_option_function<double>(
                name, [&value, unit](double given) { value = given * unit; }, help)
            ->check(from_zero_to(most));
    };
    add("--latency", conditions.latency, 0.001, 600, "Milliseconds there and back");
    add("--jitter", conditions.jitter, 0.001, 100, "Up to this many more milliseconds each way");
    add("--loss", conditions.loss, 0.01, 100, "The percentage of datagrams that are lost each way");
}

}  // namespace

std::optional<int> read_options(int argc, const char* const* argv, Options& options) {
    CLI::App app("A small shooter over ENet, with prediction and rollback.", "lope-network");
    app.require_subcommand(1);
    CLI::App* server = app.add_subcommand("server", "Run the authority");
    CLI::App* client = app.add_subcommand("client", "Play in a window");
    CLI::App* bot = app.add_subcommand("bot", "Join a server with bots");
    CLI::App* match =
        app.add_subcommand("match", "Run a server and bots on a virtual clock, and check the end");

    options.assets =
        (std::filesystem::path(argv[0]).parent_path() / "../share/lope/assets").lexically_normal().string();
    for (CLI::App* mode : {server, client, bot, match}) {
        mode->add_option("--seconds", options.seconds, "How long to play")->check(from_zero_to(1'000'000));
        mode->add_option("--assets", options.assets, "The folder of the characters' files")->type_name("DIR");
        if (mode != match) add_address(*mode, options.address);
        if (mode != server) add_conditions(*mode, options.client.conditions);
    }
    for (CLI::App* mode : {server, match}) {
        mode->add_option("--visible", options.server.visible, "How many others each client is told of")
            ->check(CLI::Range(1, 1000))
            ->capture_default_str();
    }
    for (CLI::App* mode : {bot, match})
        mode->add_option("--bots", options.bots, "How many")->check(CLI::Range(1, 256));
    std::string character = character_names[0];
    const std::vector<std::string> names(std::begin(character_names), std::end(character_names));
    client->add_option("--name", options.client.name, "Up to 16 ASCII characters")
        ->check([](const std::string& name) {
            return std::string(is_name(name) ? "" : explain(static_cast<std::uint32_t>(Refusal::bad_name)));
        });
    client->add_option("--character", character, "Who to play as")->check(CLI::IsMember(names));
    client->add_option("--screenshot", options.screenshot, "Save the last frame as a BMP")->type_name("FILE");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    options.client.character = static_cast<std::uint8_t>(std::ranges::find(names, character) - names.begin());
    if (server->parsed()) options.mode = Mode::server;
    if (client->parsed()) options.mode = Mode::client;
    if (bot->parsed()) options.mode = Mode::bot;
    if (match->parsed() && options.seconds == 0) options.seconds = 20;
    return std::nullopt;
}

}  // namespace lope::network
