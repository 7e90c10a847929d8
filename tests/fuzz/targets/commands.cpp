#include <lope/input/command_bytes.hpp>

#include "fuzz/fuzz.hpp"

namespace lope::fuzz {
namespace {

/// A run of commands, each against the one before.
bool play_commands(Input input) {
    Command previous;
    while (!input.empty()) {
        Command command = previous;
        const std::size_t size = read_command(input, previous, command);
        if (size == 0) {
            expect(command == previous, "a refused command changes nothing");
            return false;
        }
        std::array<std::byte, max_command_bytes> bytes{};
        const std::size_t written = write_command(command, previous, bytes);
        Command again;
        expect(written > 0 && read_command(bytes, previous, again) == written && again == command,
               "a command reads back as it was written");
        expect(length(get_move(command)) <= 1.0001F, "the stick is no longer than 1");
        previous = command;
        input = input.subspan(size);
    }
    return true;
}

std::vector<Bytes> command_seeds() {
    const Command command{{127, -3}, {-32768, 900}, 5, 1, 2, {1, -2, 300, -400, 5000, 32767}};
    Bytes bytes(2 * max_command_bytes);
    const std::size_t first = write_command(command, {}, bytes);
    bytes.resize(first + write_command({}, command, std::span(bytes).subspan(first)));
    return {bytes};
}

const Target commands_target("commands", play_commands, command_seeds);

}  // namespace
}  // namespace lope::fuzz
