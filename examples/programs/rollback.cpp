// A client predicts its own character, and a server corrects it: the history, packets, and events that are
// delivered once. The network here is a queue, six ticks long.

#include <lope/io/graph.hpp>
#include <lope/simulation/history.hpp>
#include <lope/simulation/packets.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <deque>

namespace {

constexpr lope::CharacterId player = 1;
constexpr std::size_t delay = 6;

constexpr std::string_view graph_text = R"({
  "default": "Move",
  "states": {
    "Move": {"type": "move", "speed": 4, "connections": [{"to": "Fall", "all": [{"type": "grounded", "is": false}]}]},
    "Fall": {"type": "fall", "connections": [{"to": "Move", "all": [{"type": "grounded"}]}]}
  }
})";

template <typename T>
T or_exit(lope::Result<T> result) {
    if (result) return *std::move(result);
    std::puts(lope::to_string(result.errors()).c_str());
    std::exit(1);
}

/// What both ends have.
struct Game {
    explicit Game(const lope::Character& character) {
        or_exit(world.add(lope::Shape::box({100, 1, 100}), {.pose = {{0, -0.5F, 0}}}));
        or_exit(simulation.add(player, character, {0, 0.01F, 0}));
    }

    lope::World world;
    lope::Simulation simulation = or_exit(lope::Simulation::create());
};

int hard_landings(std::span<const lope::Event> events) {
    const auto is_hard = [](const lope::Event& event) {
        return event.type == lope::events::land && event.value > 1;
    };
    return static_cast<int>(std::ranges::count_if(events, is_hard));
}

}  // namespace

int main() {
    const lope::Character character =
        or_exit(lope::Character::create({.graph = or_exit(lope::parse_graph(graph_text, "walker"))}));
    Game server(character);
    Game client(character);
    lope::History history = or_exit(lope::History::create());
    lope::PacketWriter writer = or_exit(lope::PacketWriter::create({&character, 1}));
    lope::PacketReader reader = or_exit(lope::PacketReader::create({&character, 1}));

    lope::Snapshot snapshot;
    std::deque<std::vector<std::byte>> network;
    int corrections = 0;
    int landings = 0;
    for (lope::Tick tick = 1; tick <= 180; ++tick) {
        const lope::Command command{.move = {0, lope::Command::full_stick}, .look = {100, 0}};
        client.simulation.set_command(player, command);
        history.tick(client.simulation, client.world);
        landings += hard_landings(client.simulation.events());

        // An explosion, which the client could not foresee.
        if (tick == 60) server.simulation.queue(player, lope::Change::add_velocity({2, 4, 0}));
        server.simulation.set_command(player, command);
        server.simulation.tick(server.world);
        server.simulation.save(snapshot);
        or_exit(writer.add(snapshot));
        const std::span<const std::byte> packet = writer.write(player);
        network.emplace_back(packet.begin(), packet.end());
        if (network.size() <= delay) continue;

        // One packet in five is lost.
        if (tick % 5 != 0 && reader.read(network.front())) {
            writer.acknowledge(player, reader.acknowledgement());
            const lope::Rollback rollback =
                or_exit(history.reconcile(client.simulation, client.world, reader.snapshot()));
            landings += hard_landings(rollback.fresh);
            for (const lope::Correction& correction : rollback.corrections) {
                ++corrections;
                const lope::Vector3f move = correction.to.position - correction.from.position;
                std::printf("Tick %u: ran %u ticks again, which moved the character by %.2f m.\n", tick,
                            rollback.ticks, lope::length(move));
            }
        }
        network.pop_front();
    }

    const bool agree = client.simulation.hash() == server.simulation.hash();
    std::printf("%d correction, %d landing, and the two %s.\n", corrections, landings,
                agree ? "agree" : "differ");
    return agree && corrections == 1 && landings == 1 ? 0 : 1;
}
