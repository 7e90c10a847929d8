#pragma once

#include <lope/core/api.hpp>
#include <lope/simulation/snapshot.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

/// Snapshots over a network that loses, repeats and reorders. Each packet is a delta against the last that
/// its peer has acknowledged, or whole if there is none, so no loss needs repair.
namespace lope {

enum class PacketForm : std::uint8_t {
    exact,  ///< Every bit, for `History::reconcile`.
    light,  ///< Rounded, and only what it takes to draw and animate a character, with the game's own state.
};

/// Both ends must agree on these.
struct PacketSettings {
    PacketForm form = PacketForm::exact;
    /// How many packets back an acknowledgement is still of use.
    std::uint32_t window = 32;
    /// In one packet.
    std::uint32_t max_characters = 4096;

    LOPE_API static const FieldTable& fields();
};

/// The host's number for one receiver.
using PeerId = std::uint32_t;

/// The sending end, for any number of peers. They share what it remembers, so one thread at a time uses
/// it, even for different peers.
class PacketWriter {
public:
    /// `characters` are all the definitions that snapshots will hold.
    LOPE_API static Result<PacketWriter> create(std::span<const Character> characters,
                                                const PacketSettings& settings = {});
    LOPE_API PacketWriter(PacketWriter&& other) noexcept;
    LOPE_API PacketWriter& operator=(PacketWriter&& other) noexcept;
    LOPE_API ~PacketWriter();

    /// Takes the snapshot that the next packets are of. Refuses a tick that is not later than the last, and a
    /// definition that it was not given.
    LOPE_API Status add(const Snapshot& snapshot);

    /// A packet of the last snapshot, which lasts until the next `write`. Empty before the first `add`. Asked
    /// again for one peer and snapshot, it holds the same characters as the first time.
    LOPE_API std::span<const std::byte> write(PeerId peer);
    /// The same with only these characters, in any order. Unknown ids are passed over.
    LOPE_API std::span<const std::byte> write(PeerId peer, std::span<const CharacterId> ids);

    /// Passes on a peer's `PacketReader::acknowledgement`. One for a packet that it was not sent is ignored.
    LOPE_API void acknowledge(PeerId peer, Tick tick);
    /// For a peer that has left, or has a new reader.
    LOPE_API void forget(PeerId peer);

private:
    class Data;
    explicit PacketWriter(std::unique_ptr<Data> data);

    std::unique_ptr<Data> data_;
};

/// The receiving end of one peer's packets. One thread at a time uses it.
class PacketReader {
public:
    /// `characters` are the definitions that packets may name, in any order.
    LOPE_API static Result<PacketReader> create(std::span<const Character> characters,
                                                const PacketSettings& settings = {});
    LOPE_API PacketReader(PacketReader&& other) noexcept;
    LOPE_API PacketReader& operator=(PacketReader&& other) noexcept;
    LOPE_API ~PacketReader();

    /// Refuses, with nothing changed, a packet that is cut short, damaged, of another version, form or
    /// definition, no newer than the last, or that holds a state which would not be safe to tick.
    LOPE_API Status read(std::span<const std::byte> packet);

    /// That of the last packet taken. It lasts until the next is.
    LOPE_API const Snapshot& snapshot() const;
    /// Its tick, to send back. Zero before the first.
    LOPE_API Tick acknowledgement() const;

private:
    class Data;
    explicit PacketReader(std::unique_ptr<Data> data);

    std::unique_ptr<Data> data_;
};

}  // namespace lope
