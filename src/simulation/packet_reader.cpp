#include "simulation/packet_format.hpp"

#include <utility>

namespace lope {

class PacketReader::Data {
public:
    Data(Kinds kinds, const PacketSettings& settings)
        : kinds_(std::move(kinds)), settings_(settings), images_(settings.window) {}

    const Snapshot& snapshot() const { return snapshot_; }

    Status read(std::span<const std::byte> packet) {
        if (packet.size() < smallest_packet) return fault("is cut short");
        BitReader in(packet.first(packet.size() - checksum_size));
        if (const std::uint32_t version = in.bits(version_bits); version != packet_version) {
            return fault(fmt::format("is of version {}, not {}", version, packet_version));
        }
        const bool is_light = in.flag();
        if (is_light != (settings_.form == PacketForm::light)) {
            return fault(is_light ? "is light, not exact" : "is exact, not light");
        }
        const Tick tick = in.bits(32);
        const Tick age = in.number();
        if (count_ > 0 && tick <= snapshot_.tick()) {
            return fault(fmt::format("is of tick {}, which is not after {}", tick, snapshot_.tick()));
        }
        const Image* old = age > 0 ? find(tick - age) : nullptr;
        if (age > 0 && old == nullptr)
            return fault(fmt::format("builds on tick {}, which is not here", tick - age));
        const ImagePart baseline = old ? old->all() : ImagePart{};
        if (!is_sealed(packet, baseline_seed(baseline.rows))) {
            return fault("is cut short or damaged, or is another peer's");
        }

        next_image_.clear(tick);
        if (Status read = read_delta(in, kinds_, baseline, settings_.max_characters, next_image_); !read)
            return read;
        if (!in.is_finished()) return damaged();
        if (Status made = make_snapshot(next_image_, kinds_, false, next_snapshot_); !made) return made;
        SnapshotParts::exact(next_snapshot_) = !is_light;
        next_image_.hash_rows(kinds_);
        std::swap(images_[count_++ % images_.size()], next_image_);
        // A copy, so that both share one roster, and the one that the host has seen stays where it is.
        snapshot_ = next_snapshot_;
        return success;
    }

private:
    static constexpr std::size_t smallest_packet = 6 + checksum_size;

    static Error fault(std::string cause) { return {"", "", std::move(cause)}; }

    const Image* find(Tick tick) const {
        for (std::size_t i = 0; i < images_.size() && i < count_; ++i) {
            if (images_[i].tick == tick) return &images_[i];
        }
        return nullptr;
    }

    Kinds kinds_;
    PacketSettings settings_;
    /// Of the last packets that were taken.
    std::vector<Image> images_;
    std::uint64_t count_ = 0;
    Snapshot snapshot_;

    // Where a packet is tried.
    Image next_image_;
    Snapshot next_snapshot_;
};

PacketReader::PacketReader(std::unique_ptr<Data> data) : data_(std::move(data)) {}
PacketReader::PacketReader(PacketReader&& other) noexcept = default;
PacketReader& PacketReader::operator=(PacketReader&& other) noexcept = default;
PacketReader::~PacketReader() = default;

Result<PacketReader> PacketReader::create(std::span<const Character> characters,
                                          const PacketSettings& settings) {
    Result<Kinds> kinds = packet_kinds(characters, settings);
    if (!kinds) return kinds.errors();
    return PacketReader(std::make_unique<Data>(*std::move(kinds), settings));
}

Status PacketReader::read(std::span<const std::byte> packet) {
    Status status = data_->read(packet);
    if (status) return status;
    return located(status.errors(), "packet");
}

const Snapshot& PacketReader::snapshot() const {
    return data_->snapshot();
}

Tick PacketReader::acknowledgement() const {
    return data_->snapshot().tick();
}

}  // namespace lope
