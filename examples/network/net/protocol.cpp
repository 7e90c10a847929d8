#include "protocol.hpp"

#include <lope/input/command_bytes.hpp>

#include <algorithm>

namespace lope::network {
namespace {

enum class Kind : std::uint8_t { hello = 1, input, update };

/// With MessageReader, it lets one function list a message's fields for both directions. Numbers go lowest
/// byte first.
class MessageWriter {
public:
    Bytes bytes;

    template <typename T>
    void number(T value) {
        for (std::size_t i = 0; i < sizeof(T); ++i)
            bytes.push_back(static_cast<std::byte>(static_cast<std::uint64_t>(value) >> (8 * i)));
    }
    template <typename List>
    void size(const List& list, std::size_t /*most*/) {
        number(static_cast<std::uint8_t>(list.size()));
    }
    void command(const Command& command, const Command& previous) {
        std::array<std::byte, max_command_bytes> room{};
        const std::span written = std::span(room).first(write_command(command, previous, room));
        bytes.insert(bytes.end(), written.begin(), written.end());
    }
    void packet(const Bytes& packet) {
        number(static_cast<std::uint32_t>(packet.size()));
        bytes.insert(bytes.end(), packet.begin(), packet.end());
    }
};

/// After a fault it reads zeros.
class MessageReader {
public:
    explicit MessageReader(std::span<const std::byte> bytes) : rest_(bytes) {}

    bool is_whole() const { return sound_ && rest_.empty(); }

    template <typename T>
    void number(T& value) {
        std::uint64_t bits = 0;
        const std::span<const std::byte> bytes = take(sizeof(T));
        for (std::size_t i = 0; i < bytes.size(); ++i)
            bits |= std::to_integer<std::uint64_t>(bytes[i]) << (8 * i);
        value = static_cast<T>(bits);
    }
    template <typename List>
    void size(List& list, std::size_t most) {
        std::uint8_t count = 0;
        number(count);
        sound_ = sound_ && count <= most;
        list.resize(sound_ ? count : 0);
    }
    void command(Command& command, const Command& previous) {
        const std::size_t used = read_command(rest_, previous, command);
        sound_ = sound_ && used > 0;
        take(used);
    }
    void packet(Bytes& packet) {
        std::uint32_t length = 0;
        number(length);
        const std::span<const std::byte> bytes = take(length);
        packet.assign(bytes.begin(), bytes.end());
    }

private:
    std::span<const std::byte> take(std::size_t count) {
        sound_ = sound_ && count <= rest_.size();
        const std::span<const std::byte> taken = rest_.first(sound_ ? count : 0);
        rest_ = rest_.subspan(taken.size());
        return taken;
    }

    std::span<const std::byte> rest_;
    bool sound_ = true;
};

constexpr auto name_fields = [](auto& stream, auto& name) {
    stream.size(name, longest_name);
    for (auto& letter : name) stream.number(letter);
};

constexpr auto hello_fields = [](auto& stream, auto& hello) {
    stream.number(hello.game);
    stream.number(hello.sent_at);
    stream.number(hello.character);
    name_fields(stream, hello.name);
};

constexpr auto input_fields = [](auto& stream, auto& input) {
    stream.number(input.sent_at);
    stream.number(input.acknowledged);
    stream.number(input.tick);
    stream.size(input.commands, commands_per_input);
    Command previous;
    for (auto& command : input.commands) {
        stream.command(command, previous);
        previous = command;
    }
};

constexpr auto update_fields = [](auto& stream, auto& update) {
    stream.number(update.echo);
    stream.number(update.heard_in);
    stream.number(update.watched);
    stream.size(update.players, 8);
    for (auto& player : update.players) {
        stream.number(player.id);
        stream.number(player.character);
        stream.number(player.kills);
        stream.number(player.deaths);
        name_fields(stream, player.name);
    }
    stream.packet(update.own);
    stream.packet(update.others);
};

template <typename Message, typename Fields>
Bytes write_message(Kind kind, const Message& message, const Fields& fields) {
    MessageWriter writer;
    writer.number(kind);
    fields(writer, message);
    return std::move(writer.bytes);
}

template <typename Message, typename Fields>
std::optional<Message> read_message(Kind kind, std::span<const std::byte> bytes, const Fields& fields) {
    if (bytes.empty() || bytes[0] != static_cast<std::byte>(kind)) return std::nullopt;
    MessageReader reader(bytes.subspan(1));
    Message message;
    fields(reader, message);
    if (!reader.is_whole()) return std::nullopt;
    return message;
}

}  // namespace

const char* explain(std::uint32_t refusal) {
    constexpr const char* causes[] = {
        "the server has gone", "the server has other characters, or another version",
        "a name is from 1 to 16 printable ASCII characters", "the server has no such character",
        "the server heard nothing for too long"};
    return causes[refusal < std::size(causes) ? refusal : 0];
}

Bytes encode(const Hello& hello) {
    return write_message(Kind::hello, hello, hello_fields);
}

Bytes encode(const Input& input) {
    return write_message(Kind::input, input, input_fields);
}

Bytes encode(const Update& update) {
    return write_message(Kind::update, update, update_fields);
}

std::optional<Hello> decode_hello(std::span<const std::byte> bytes) {
    return read_message<Hello>(Kind::hello, bytes, hello_fields);
}

std::optional<Input> decode_input(std::span<const std::byte> bytes) {
    return read_message<Input>(Kind::input, bytes, input_fields);
}

std::optional<Update> decode_update(std::span<const std::byte> bytes) {
    return read_message<Update>(Kind::update, bytes, update_fields);
}

bool is_name(std::string_view name) {
    return !name.empty() && name.size() <= longest_name &&
           std::ranges::all_of(name, [](char letter) { return letter >= ' ' && letter <= '~'; });
}

}  // namespace lope::network
