// The network example's messages, and the commands in them.
#include <lope/input/command_bytes.hpp>

#include "fuzz/fuzz.hpp"
#include "network/net/command_queue.hpp"

namespace lope::fuzz {
namespace {

void try_as_command(Input input) {
    const Command previous{{1, 2}, {3, 4}, 5};
    Command command = previous;
    const std::size_t size = read_command(input, previous, command);
    expect(size <= input.size() && (size > 0 || command == previous), "a refused command changes nothing");
    expect(length(get_move(command)) <= 1.0001F, "the stick is no longer than 1");
}

void use_input(const network::Input& message) {
    const std::optional<network::Input> again = network::decode_input(encode(message));
    expect(again.has_value() && again->commands == message.commands,
           "commands read back as they were written");
    network::CommandQueue queue;
    const Tick now = message.acknowledged;
    queue.add(message, now);
    for (Tick ahead = 1; ahead <= 20; ++ahead) queue.take(now + ahead);
}

bool play_message(Input input) {
    try_as_command(input);
    const Bytes bytes(input.begin(), input.end());
    const std::optional<network::Hello> hello = network::decode_hello(input);
    if (hello) expect(encode(*hello) == bytes, "a hello has one form");
    const std::optional<network::Update> update = network::decode_update(input);
    if (update) expect(encode(*update) == bytes, "an update has one form");
    const std::optional<network::Input> message = network::decode_input(input);
    if (message) use_input(*message);
    return hello.has_value() || update.has_value() || message.has_value();
}

std::vector<Bytes> message_seeds() {
    const Command command{{127, -3}, {-32768, 900}, 5, 1, 2, {1, -2, 300, -400, 5000, 32767}};
    return {encode(network::Hello{77, 1000, 1, "Ann"}),
            encode(network::Input{1000, 30, 40, {command, {}, command}}),
            encode(network::Update{1000, 30, 2, {{1, 0, 3, 4, "Ann"}}, as_bytes("own"), as_bytes("others")})};
}

const Target messages_target("messages", play_message, message_seeds);

}  // namespace
}  // namespace lope::fuzz
