#pragma once

#include <lope/core/error.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace lope::network {

using Bytes = std::vector<std::byte>;

struct Address {
    std::string host = "127.0.0.1";
    /// For a server, zero lets the system choose.
    std::uint16_t port = 0;
};

struct Arrival {
    enum class Type : std::uint8_t { joined, left, message };

    Type type = Type::message;
    /// From zero. A client's one peer is the server.
    std::uint16_t peer = 0;
    /// What was passed to `drop` at the other end.
    std::uint32_t reason = 0;
    Bytes bytes;
};

struct Traffic {
    std::uint64_t messages_sent = 0;
    std::uint64_t messages_received = 0;
    /// With the headers of ENet, UDP and IPv4.
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;
};

/// One ENet socket. Every message is unreliable: the protocol above it needs no repair.
class Link {
public:
    static Result<Link> listen(const Address& address, std::size_t peers);
    static Result<Link> connect(const Address& address);
    Link(Link&& other) noexcept;
    Link& operator=(Link&& other) noexcept;
    ~Link();

    std::uint16_t port() const;
    bool is_connected(std::uint16_t peer = 0) const;
    const Traffic& traffic() const;

    /// It goes out with the next `pump`. To a peer that is not connected, it does not go.
    void send(std::uint16_t peer, const Bytes& bytes);
    /// No arrival tells of it at this end.
    void drop(std::uint16_t peer, std::uint32_t reason);
    /// Sends and receives, without waiting.
    void pump();
    /// All that has been received since the last call.
    std::vector<Arrival> take();

private:
    struct Data;
    explicit Link(std::unique_ptr<Data> data);

    std::unique_ptr<Data> data_;
};

}  // namespace lope::network
