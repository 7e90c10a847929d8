#include "fuzz/targets/edits.hpp"
#include "fuzz/targets/stage.hpp"
#include "simulation/packet_format.hpp"

#include <algorithm>
#include <bit>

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

        kinds = story::need(packet_kinds(story_cast(), settings));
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
    Kinds kinds;
    /// What `first` holds.
    Image image;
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

Bytes packet_of(const Exchange& exchange, ImagePart baseline, const Image& image) {
    Bytes packet;
    BitWriter out(packet);
    out.bits(packet_version, version_bits);
    out.flag(exchange.settings.form == PacketForm::light);
    out.bits(image.tick, 32);
    out.number(baseline.tick > 0 ? image.tick - baseline.tick : 0);
    write_delta(out, exchange.kinds, baseline, image.all());
    out.finish();
    seal(packet, 0, baseline_seed(baseline.rows));
    return packet;
}

/// Each packet builds on the last that was taken. Returns whether all were.
bool play_edited_packets(const Exchange& exchange, std::span<const Edit> edits) {
    PacketReader reader = exchange.make_reader();
    Draft draft(exchange.kinds, exchange.image);
    Image taken = exchange.image;
    Tick tick = taken.tick + 1;
    bool took_all = true;
    for (const Edit& edit : edits) {
        draft.apply(edit);
        if (edit.action != Edit::Action::send) continue;
        Image sent = draft.image(tick);
        tick += edit.value + 1;
        if (!reader.read(packet_of(exchange, edit.row == 0 ? taken.all() : ImagePart{}, sent))) {
            took_all = false;
            continue;
        }
        Image got;
        make_image(reader.snapshot(), exchange.kinds, got);
        expect(!reader.snapshot().is_exact() || got.words == sent.words, "an exact packet gives every bit");
        taken = std::move(sent);
        taken.hash_rows(exchange.kinds);
    }
    use_snapshot(reader.snapshot());
    return took_all;
}

/// The input is a reader's second packet, without its checksum. Or it is edits, and the first picks the form.
bool play_packet(Input input) {
    if (holds_edits(input)) {
        const std::vector<Edit> edits = read_edits(input);
        return play_edited_packets(exchange_of(edits.front().value % 2 != 0), edits);
    }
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
    for (const std::uint32_t is_light : {0U, 1U}) {
        const Kinds& kinds = exchange_of(is_light != 0).kinds;
        const std::uint32_t walker = kinds.of(story_cast()[0]);
        const std::uint32_t half = is_light != 0 ? 256 : std::bit_cast<std::uint32_t>(0.5F);
        const Edit send{Edit::Action::send, 0, 0, is_light};
        for (const char* column : {"controller.position", "controller.facing", "game.purse.weight",
                                   "animation.layers.legs.fades[0].phase"}) {
            seeds.push_back(write_edits(
                std::array{send, set_column(kinds, walker, 2, column, half), send,
                           set_column(kinds, walker, 7, column, half),
                           set_column(kinds, kinds.of(story_cast()[1]), 3, "controller.velocity", half),
                           set_column(kinds, kinds.of(Group::mover), story::lift, "moved_in", 20)}));
        }
    }
    return seeds;
}

const Target packets_target("packets", play_packet, packet_seeds);

}  // namespace
}  // namespace lope::fuzz
