#include "link.hpp"

#include <enet/enet.h>
#include <fmt/format.h>

#include <span>
#include <utility>

namespace lope::network {
namespace {

constexpr std::size_t largest_message = std::size_t{1} << 18U;
/// So that a flood can neither keep a tick waiting nor fill the memory.
constexpr std::size_t most_waiting = 4096;
constexpr std::uint64_t datagram_header = 28;

Error link_error(const Address& address, const char* cause) {
    return {"", fmt::format("{}:{}", address.host, address.port), cause};
}

Result<ENetAddress> resolve(const Address& address) {
    static const bool started = enet_initialize() == 0;
    ENetAddress found{0, address.port};
    if (!started) return link_error(address, "ENet cannot start");
    if (enet_address_set_host_ip(&found, address.host.c_str()) != 0)
        return link_error(address, "is not an IPv4 address");
    return found;
}

/// ENet drops messages and peers by the wall clock. The game does both by its own, which may be virtual.
void ignore_wall_clock(ENetPeer* peer) {
    constexpr enet_uint32 hour = 3'600'000;
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, 0, 0);
    // A slow handshake may have lowered it already, and it would now never rise.
    peer->packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
    enet_peer_timeout(peer, 0, hour, hour);
}

}  // namespace

struct Link::Data {
    ENetHost* host;
    Traffic traffic;
    std::vector<Arrival> inbox;

    explicit Data(ENetHost* made) : host(made) {
        host->maximumPacketSize = host->maximumWaitingData = largest_message;
    }
    Data(const Data&) = delete;
    Data& operator=(const Data&) = delete;
    ~Data() {
        for (ENetPeer& peer : std::span(host->peers, host->peerCount)) enet_peer_disconnect_now(&peer, 0);
        enet_host_destroy(host);
    }

    void take_in(const ENetEvent& event) {
        Arrival arrival{.peer = event.peer->incomingPeerID, .reason = event.data};
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            arrival.type = Arrival::Type::joined;
            ignore_wall_clock(event.peer);
        } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
            arrival.type = Arrival::Type::left;
        } else {
            const auto bytes = std::as_bytes(std::span(event.packet->data, event.packet->dataLength));
            arrival.bytes.assign(bytes.begin(), bytes.end());
            enet_packet_destroy(event.packet);
            ++traffic.messages_received;
        }
        inbox.push_back(std::move(arrival));
    }
};

Result<Link> Link::listen(const Address& address, std::size_t peers) {
    const Result<ENetAddress> found = resolve(address);
    if (!found) return found.errors();
    ENetHost* host = enet_host_create(&*found, peers, 1, 0, 0);
    if (!host) return link_error(address, "cannot be listened on: it is in use, or is not this machine's");
    return Link(std::make_unique<Data>(host));
}

Result<Link> Link::connect(const Address& address) {
    const Result<ENetAddress> found = resolve(address);
    if (!found) return found.errors();
    ENetHost* host = enet_host_create(nullptr, 1, 1, 0, 0);
    if (!host) return link_error(address, "there is no socket to spare");
    Link link(std::make_unique<Data>(host));
    if (!enet_host_connect(host, &*found, 1, 0)) return link_error(address, "cannot be connected to");
    return link;
}

Link::Link(std::unique_ptr<Data> data) : data_(std::move(data)) {}
Link::Link(Link&& other) noexcept = default;
Link& Link::operator=(Link&& other) noexcept = default;
Link::~Link() = default;

std::uint16_t Link::port() const {
    return data_->host->address.port;
}

bool Link::is_connected(std::uint16_t peer) const {
    return peer < data_->host->peerCount && data_->host->peers[peer].state == ENET_PEER_STATE_CONNECTED;
}

const Traffic& Link::traffic() const {
    return data_->traffic;
}

void Link::send(std::uint16_t peer, const Bytes& bytes) {
    if (!is_connected(peer)) return;
    ENetPacket* packet = enet_packet_create(bytes.data(), bytes.size(), ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
    if (packet != nullptr && enet_peer_send(&data_->host->peers[peer], 0, packet) == 0) {
        ++data_->traffic.messages_sent;
    } else {
        enet_packet_destroy(packet);
    }
}

void Link::drop(std::uint16_t peer, std::uint32_t reason) {
    if (is_connected(peer)) enet_peer_disconnect_now(&data_->host->peers[peer], reason);
}

void Link::pump() {
    ENetHost& host = *data_->host;
    ENetEvent event;
    while (data_->inbox.size() < most_waiting && enet_host_service(&host, &event, 0) > 0)
        data_->take_in(event);
    enet_host_flush(&host);
    Traffic& traffic = data_->traffic;
    traffic.bytes_sent += std::exchange(host.totalSentData, 0);
    traffic.bytes_sent += datagram_header * std::exchange(host.totalSentPackets, 0);
    traffic.bytes_received += std::exchange(host.totalReceivedData, 0);
    traffic.bytes_received += datagram_header * std::exchange(host.totalReceivedPackets, 0);
}

std::vector<Arrival> Link::take() {
    return std::exchange(data_->inbox, {});
}

}  // namespace lope::network
