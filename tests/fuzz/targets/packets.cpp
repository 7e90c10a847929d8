#include "fuzz/targets/stage.hpp"
#include "simulation/packet_format.hpp"

namespace lope::fuzz {
namespace {

/// A reader's first packet, and what may follow it.
struct Exchange {
    explicit Exchange(PacketForm form) : settings{.form = form, .window = 2, .max_characters = 16} {
        const std::vector<Snapshot> snapshots = story::tell(story_cast(), 24).snapshots;
        PacketWriter writer = story::need(PacketWriter::create(story_cast(), settings));
        const auto write = [&](PeerId peer) {
            const Input packet = writer.write(peer);
            return Bytes(packet.begin(), packet.end());
        };
        story::need(writer.add(snapshots[17]));
        first = write(0);
        writer.acknowledge(0, snapshots[17].tick());
        story::need(writer.add(snapshots.back()));
        delta = write(0);
        whole = write(1);

        const Kinds kinds = story::need(packet_kinds(story_cast(), settings));
        Image image;
        make_image(snapshots[17], kinds, image);
        image.hash_rows(kinds);
        delta_seed = baseline_seed(image.rows);
        PacketReader reader = make_reader();
        story::need(reader.read(delta));
        last_hash = reader.snapshot().hash();
    }

    PacketReader make_reader() const {
        PacketReader reader = story::need(PacketReader::create(story_cast(), settings));
        story::need(reader.read(first));
        return reader;
    }

    PacketSettings settings;
    Bytes first;
    Bytes delta;
    Bytes whole;
    std::uint64_t delta_seed = 0;
    std::uint64_t last_hash = 0;
};

const Exchange& exchange_of(bool is_light) {
    static const Exchange exact(PacketForm::exact);
    static const Exchange light(PacketForm::light);
    return is_light ? light : exact;
}

/// The input is a reader's second packet, without its checksum.
bool play_packet(Input input) {
    BitReader in(input);
    in.bits(version_bits);
    const Exchange& exchange = exchange_of(in.flag());
    in.bits(32);
    Bytes packet(input.begin(), input.end());
    seal(packet, 0, in.number() > 0 ? exchange.delta_seed : 0);

    PacketReader reader = exchange.make_reader();
    const std::uint64_t before = reader.snapshot().hash();
    if (reader.read(packet)) {
        use_snapshot(reader.snapshot());
        return true;
    }
    expect(reader.snapshot().hash() == before, "a refused packet changes no snapshot");
    expect(reader.read(exchange.delta) && reader.snapshot().hash() == exchange.last_hash,
           "a refused packet leaves no mark on the next");
    return false;
}

std::vector<Bytes> packet_seeds() {
    std::vector<Bytes> seeds = {exchange_of(false).delta, exchange_of(false).whole, exchange_of(true).delta,
                                exchange_of(true).whole};
    for (Bytes& seed : seeds) seed.resize(seed.size() - checksum_size);
    return seeds;
}

const Target packets_target("packets", play_packet, packet_seeds);

}  // namespace
}  // namespace lope::fuzz
