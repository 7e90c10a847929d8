#include <lope/input/command_bytes.hpp>

#include <algorithm>
#include <optional>

// A command is twelve 16-bit words. Its bytes are a mask of the words that changed, and then each change.
// Numbers go seven bits to a byte, lowest first, with the top bit set on all but the last.
namespace lope {
namespace {

using Words = std::array<std::uint16_t, 12>;
constexpr std::size_t first_game_word = 6;

Words words_of(const Command& command) {
    const auto low = static_cast<std::uint8_t>(command.move[0]);
    const auto high = static_cast<std::uint8_t>(command.move[1]);
    Words words{static_cast<std::uint16_t>(low | (high << 8U)),
                static_cast<std::uint16_t>(command.look[0]),
                static_cast<std::uint16_t>(command.look[1]),
                command.held,
                command.pressed,
                command.released};
    std::ranges::transform(command.game, words.begin() + first_game_word,
                           [](std::int16_t value) { return static_cast<std::uint16_t>(value); });
    return words;
}

Command command_of(const Words& words) {
    Command command{{static_cast<std::int8_t>(words[0]), static_cast<std::int8_t>(words[0] >> 8U)},
                    {static_cast<std::int16_t>(words[1]), static_cast<std::int16_t>(words[2])},
                    words[3],
                    words[4],
                    words[5]};
    std::transform(words.begin() + first_game_word, words.end(), command.game.begin(),
                   [](std::uint16_t word) { return static_cast<std::int16_t>(word); });
    return command;
}

/// Takes a number of at most `bits` bits off the front.
std::optional<std::uint32_t> take_number(std::span<const std::byte>& bytes, std::uint32_t bits) {
    std::uint32_t number = 0;
    for (std::uint32_t shift = 0; shift < bits && !bytes.empty(); shift += 7) {
        const auto byte = std::to_integer<std::uint32_t>(bytes.front());
        bytes = bytes.subspan(1);
        number |= (byte & 127U) << shift;
        if (byte < 128) return number >> bits == 0 ? std::optional(number) : std::nullopt;
    }
    return std::nullopt;
}

}  // namespace

std::size_t write_command(const Command& command, const Command& previous, std::span<std::byte> out) {
    std::array<std::byte, max_command_bytes> bytes{};
    std::size_t size = 0;
    const auto put = [&](std::uint32_t number) {
        for (; number >= 128; number >>= 7U) bytes[size++] = static_cast<std::byte>((number & 127U) | 128U);
        bytes[size++] = static_cast<std::byte>(number);
    };
    const Words now = words_of(command);
    const Words before = words_of(previous);
    std::uint32_t mask = 0;
    for (std::size_t i = 0; i < now.size(); ++i) mask |= now[i] == before[i] ? 0U : 1U << i;
    put(mask);
    for (std::size_t i = 0; i < now.size(); ++i) {
        // The sign goes in the lowest bit, so that small changes either way are short.
        const int change = static_cast<std::int16_t>(now[i] - before[i]);
        if (change != 0) put(static_cast<std::uint32_t>(change > 0 ? 2 * change : -2 * change - 1));
    }
    if (size > out.size()) return 0;
    std::copy_n(bytes.begin(), size, out.begin());
    return size;
}

std::size_t read_command(std::span<const std::byte> bytes, const Command& previous, Command& command) {
    std::span<const std::byte> rest = bytes;
    Words words = words_of(previous);
    const std::optional<std::uint32_t> mask = take_number(rest, std::tuple_size_v<Words>);
    if (!mask) return 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if ((*mask & (1U << i)) == 0) continue;
        const std::optional<std::uint32_t> change = take_number(rest, 16);
        if (!change) return 0;
        words[i] = static_cast<std::uint16_t>(words[i] + ((*change >> 1U) ^ (0U - (*change & 1U))));
    }
    command = command_of(words);
    return bytes.size() - rest.size();
}

}  // namespace lope
