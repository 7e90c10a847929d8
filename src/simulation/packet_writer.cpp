#include "simulation/packet_format.hpp"

#include <algorithm>
#include <map>
#include <optional>

namespace lope {

class PacketWriter::Data {
public:
    Data(Kinds kinds, const PacketSettings& settings)
        : kinds_(std::move(kinds)),
          settings_(settings),
          frames_(settings.window + 1),
          caches_(frames_.size()) {}

    Status add(const Snapshot& snapshot) {
        if (Status sound = check(snapshot); !sound) return sound;
        Frame& frame = frames_[++count_ % frames_.size()];
        make_image(snapshot, kinds_, frame.image);
        frame.image.hash_rows(kinds_);
        for (RowCache& cache : caches_) cache.entries.clear();
        frame.owners.clear();
        for (const SnapshotParts::Queued& queued : SnapshotParts::queued(snapshot))
            frame.owners.push_back(queued.id);
        return success;
    }

    std::span<const std::byte> write(PeerId id, std::optional<std::span<const CharacterId>> ids) {
        bytes_.clear();
        if (count_ == 0) return {};
        Peer& peer = peers_[id];
        peer.sent.resize(frames_.size());
        const std::size_t slot = count_ % frames_.size();
        const Frame& frame = frames_[slot];
        if (Sent& sent = peer.sent[slot]; sent.number != count_) {
            sent.number = count_;
            choose(frame.image, ids, sent);
        }
        const ImagePart now = part_of(frame, peer.sent[slot], now_rows_);
        ImagePart baseline;
        Tick age = 0;
        std::size_t back = 0;
        if (peer.acknowledged > 0 && peer.acknowledged < count_ &&
            count_ - peer.acknowledged < frames_.size()) {
            const std::size_t old = peer.acknowledged % frames_.size();
            baseline = part_of(frames_[old], peer.sent[old], baseline_rows_);
            age = frame.image.tick - frames_[old].image.tick;
            back = count_ - peer.acknowledged;
        }
        if (caches_[back].entries.empty()) caches_[back].reset(frame.image);

        BitWriter out(bytes_);
        out.bits(packet_version, version_bits);
        out.flag(settings_.form == PacketForm::light);
        out.bits(frame.image.tick, 32);
        out.number(age);
        write_delta(out, kinds_, baseline, now, &caches_[back]);
        out.finish();
        seal(bytes_, 0, baseline_seed(baseline.rows));
        return bytes_;
    }

    void acknowledge(PeerId id, Tick tick) {
        const auto found = peers_.find(id);
        // Zero is what a reader gives before its first packet.
        if (found == peers_.end() || tick == 0) return;
        Peer& peer = found->second;
        for (std::uint64_t number = count_; number > peer.acknowledged && count_ - number < frames_.size();
             --number) {
            const std::size_t slot = number % frames_.size();
            if (frames_[slot].image.tick == tick && peer.sent[slot].number == number)
                peer.acknowledged = number;
        }
    }

    void forget(PeerId id) { peers_.erase(id); }

private:
    /// Frames are numbered from 1, as they are added.
    struct Frame {
        Image image;
        /// Whose each queued change is.
        std::vector<CharacterId> owners;
    };

    /// What a peer was sent of one frame.
    struct Sent {
        std::uint64_t number = 0;
        /// A flag for each character.
        std::vector<bool> chosen;
    };

    struct Peer {
        std::vector<Sent> sent;
        std::uint64_t acknowledged = 0;
    };

    Status check(const Snapshot& snapshot) const {
        if (const Tick last = frames_[count_ % frames_.size()].image.tick;
            count_ > 0 && snapshot.tick() <= last) {
            return Error{"", "snapshot",
                         fmt::format("is of tick {}, which is not after {}", snapshot.tick(), last)};
        }
        if (!snapshot.is_exact() && settings_.form == PacketForm::exact) {
            return Error{"", "snapshot", "is from light packets, so it is not exact"};
        }
        if (snapshot.ids().size() > settings_.max_characters) {
            return Error{"", "snapshot",
                         fmt::format("has more than max_characters, {}", settings_.max_characters)};
        }
        for (const CharacterId id : snapshot.ids()) {
            const Character& character = *snapshot.character(id);
            if (kinds_.of(character) == Kinds::none) {
                return Error{"", fmt::format("character {}", id),
                             "its definition was not given to the writer"};
            }
            // Every reader would refuse it, and this is the end that can mend it.
            if (const char* field = character.fault(snapshot.state(id))) {
                return Error{"", fmt::format("character {}", id), fmt::format("{} is out of range", field)};
            }
        }
        return success;
    }

    static std::size_t index_of(std::span<const Row> characters, CharacterId id) {
        const auto found = std::ranges::lower_bound(characters, id, {}, &Row::id);
        const bool is_there = found != characters.end() && found->id == id;
        return is_there ? static_cast<std::size_t>(found - characters.begin()) : characters.size();
    }

    static void choose(const Image& image, std::optional<std::span<const CharacterId>> ids, Sent& sent) {
        const std::span<const Row> characters = image.group(Group::character);
        sent.chosen.assign(characters.size(), !ids);
        for (const CharacterId id : ids.value_or(std::span<const CharacterId>())) {
            if (const std::size_t index = index_of(characters, id); index < characters.size())
                sent.chosen[index] = true;
        }
    }

    static ImagePart part_of(const Frame& frame, const Sent& sent, std::vector<Row>& rows) {
        const std::span<const Row> characters = frame.image.group(Group::character);
        rows.clear();
        for (std::size_t i = 0; i < characters.size(); ++i) {
            if (sent.chosen[i]) rows.push_back(characters[i]);
        }
        for (const Row& row : std::span(frame.image.rows).subspan(characters.size())) {
            if (row.group != Group::queued || sent.chosen[index_of(characters, frame.owners[row.id])])
                rows.push_back(row);
        }
        return {rows, frame.image.words.data(), frame.image.tick};
    }

    Kinds kinds_;
    PacketSettings settings_;
    std::vector<Frame> frames_;
    /// Of the newest frame, by how many frames back the baseline is.
    std::vector<RowCache> caches_;
    std::uint64_t count_ = 0;
    std::map<PeerId, Peer> peers_;

    // Room for one packet.
    std::vector<Row> now_rows_;
    std::vector<Row> baseline_rows_;
    std::vector<std::byte> bytes_;
};

PacketWriter::PacketWriter(std::unique_ptr<Data> data) : data_(std::move(data)) {}
PacketWriter::PacketWriter(PacketWriter&& other) noexcept = default;
PacketWriter& PacketWriter::operator=(PacketWriter&& other) noexcept = default;
PacketWriter::~PacketWriter() = default;

Result<PacketWriter> PacketWriter::create(std::span<const Character> characters,
                                          const PacketSettings& settings) {
    Result<Kinds> kinds = packet_kinds(characters, settings);
    if (!kinds) return kinds.errors();
    return PacketWriter(std::make_unique<Data>(*std::move(kinds), settings));
}

Status PacketWriter::add(const Snapshot& snapshot) {
    return data_->add(snapshot);
}

std::span<const std::byte> PacketWriter::write(PeerId peer) {
    return data_->write(peer, std::nullopt);
}

std::span<const std::byte> PacketWriter::write(PeerId peer, std::span<const CharacterId> ids) {
    return data_->write(peer, ids);
}

void PacketWriter::acknowledge(PeerId peer, Tick tick) {
    data_->acknowledge(peer, tick);
}

void PacketWriter::forget(PeerId peer) {
    data_->forget(peer);
}

}  // namespace lope
