#include <lope/simulation/packets.hpp>

#include "simulation/arena.hpp"
#include "simulation/bits.hpp"
#include "simulation/snapshot_image.hpp"

#include <bit>
#include <deque>
#include <random>

namespace lope::test {
namespace {

using Bytes = std::vector<std::byte>;

/// One peer's two ends, with three ticks' delay each way and a tenth of all lost.
struct Link {
    explicit Link(PacketForm form, const Character& character = shooter())
        : writer(must(PacketWriter::create({&character, 1}, {form}))),
          reader(must(PacketReader::create({&character, 1}, {form}))) {}

    Bytes packet_of(const Snapshot& snapshot) {
        must(writer.add(snapshot));
        const std::span<const std::byte> packet = writer.write(0);
        return {packet.begin(), packet.end()};
    }

    /// Whether a packet arrived.
    bool pass(const Snapshot& snapshot) {
        packets.push_back(packet_of(snapshot));
        bytes += packets.back().size();
        acknowledgements.push_back(reader.acknowledgement());
        if (packets.size() <= 3) return false;
        const bool arrives = dice() % 10 != 0;
        if (arrives) must(reader.read(packets.front()));
        if (dice() % 10 != 0) writer.acknowledge(0, acknowledgements.front());
        packets.pop_front();
        acknowledgements.pop_front();
        return arrives;
    }

    PacketWriter writer;
    PacketReader reader;
    std::deque<Bytes> packets;
    std::deque<Tick> acknowledgements;
    std::mt19937 dice{1};
    std::size_t bytes = 0;
};

/// Ticks and poses what a reader took. The sanitizers watch.
void exercise(const Snapshot& snapshot, Arena& arena) {
    std::vector<JointTransform> memory;
    const auto pose = [&](const Character& character, ConstState state) {
        memory.resize(character.pose_memory());
        character.pose(state, memory);
    };
    for (const CharacterId id : snapshot.ids()) pose(*snapshot.character(id), snapshot.state(id));
    Simulation& simulation = arena.simulation;
    if (!simulation.restore(snapshot)) return;
    // It calls each ragdoll module that the state claims.
    REQUIRE(simulation.shift_origin(Vector3f::Zero()));
    for (int i = 0; i < 3; ++i) {
        arena.give_inputs();
        simulation.tick(arena.world);
        for (const CharacterId id : simulation.ids()) pose(*simulation.character(id), simulation.state(id));
    }
}

Character shipped(const std::string& name) {
    return must(
        load_character(source_path("examples/assets/" + name + ".json"), {mannequin().description().model}));
}

/// With a character that has no Vitals.
void people(Arena& arena, const Character& character, CharacterId count) {
    arena.simulation.set_phases(nullptr);
    for (CharacterId id = 0; id < count; ++id) must(arena.simulation.add(id, character, start_of(id)));
}

std::uint32_t awkward_word(std::mt19937& dice, const Lane& lane) {
    if (lane.coding != Coding::wide) return dice() % 2 == 0 ? dice() % 8 : dice() % 256;
    constexpr float floats[] = {0,    -0.0F, 1,    -1,   0.5F,  1e-40F, 1e-7F,  50,
                                3000, -1e6F, 9e6F, 9e8F, 1e12F, 3e38F,  -3e38F, NAN};
    return dice() % 4 == 0 ? static_cast<std::uint32_t>(dice())
                           : std::bit_cast<std::uint32_t>(floats[dice() % std::size(floats)]);
}

}  // namespace

TEST_CASE("exact packets give the server's bits through loss, and deltas are a fraction of the whole") {
    Arena server;
    Link link(PacketForm::exact);
    int arrivals = 0;
    int mismatches = 0;
    for (int i = 0; i < 1500; ++i) {
        server.play(1);
        if (i == 400) server.simulation.queue(1, Change::set_controller("mass", 90));
        if (i == 600) server.simulation.remove(2);
        if (i == 700) must(server.simulation.add(4000000000, shooter(), {5, 1, 5}));
        if (!link.pass(*server.history.at(server.simulation.last_tick()))) continue;
        ++arrivals;
        if (link.reader.snapshot().hash() != server.history.at(link.reader.acknowledgement())->hash())
            ++mismatches;
    }
    CHECK(arrivals > 1200);
    CHECK(mismatches == 0);
    CHECK(shooter().controller_settings(link.reader.snapshot().state(1)).mass == 90);
    CHECK(link.bytes / 1500 < link.writer.write(1).size() * 3 / 4);
}

TEST_CASE("light packets draw and animate a character, in at most 24 bytes a tick") {
    constexpr CharacterId count = 16;
    constexpr int ticks = 1200;
    Arena server(count);
    Link link(PacketForm::light);
    std::vector<JointTransform> ours(shooter().pose_memory());
    std::vector<JointTransform> theirs(shooter().pose_memory());
    float position_error = 0;
    float look_error = 0;
    float joint_error = 0;
    int wrong = 0;
    for (int i = 0; i < ticks; ++i) {
        server.play(1);
        if (!link.pass(server.snapshot())) continue;
        const Snapshot& seen = link.reader.snapshot();
        const CharacterId id = seen.tick() % count;
        const ConstState truth = server.history.at(seen.tick())->state(id);
        const ConstState light = seen.state(id);
        position_error = std::max(
            position_error, distance(shooter().place_of(truth).position, shooter().place_of(light).position));
        look_error = std::max(look_error, angle_between(look_rotation(shooter().body(truth)),
                                                        look_rotation(shooter().body(light))));
        const std::size_t joints = shooter().pose(truth, ours).size();
        shooter().pose(light, theirs);
        for (std::size_t joint = 0; joint < joints; ++joint) {
            joint_error = std::max(joint_error, angle_between(ours[joint].rotation, theirs[joint].rotation));
        }
        const auto& sent = state_at<Vitals>(shooter().game_state(truth), 0);
        const auto& got = state_at<Vitals>(shooter().game_state(light), 0);
        if (sent.health != got.health || std::abs(sent.fuel - got.fuel) > 1e-3F ||
            shooter().body(truth).height != shooter().body(light).height ||
            shooter().ticks_since_placed(truth) != shooter().ticks_since_placed(light)) {
            ++wrong;
        }
    }
    CHECK(static_cast<double>(link.bytes) / ticks / count <= 24);
    CHECK(position_error < 0.003F);
    CHECK(look_error < 0.1F * degree);
    CHECK(joint_error < 2 * degree);
    CHECK(wrong == 0);
    CHECK(contains(refusal(server.simulation.restore(link.reader.snapshot())), "only for drawing"));
}

TEST_CASE("each peer gets its own characters, against what it alone has acknowledged") {
    Arena server;
    PacketWriter writer = must(PacketWriter::create(shooters(), {.window = 4}));
    std::vector<PacketReader> readers;
    for (int i = 0; i < 3; ++i) readers.push_back(must(PacketReader::create(shooters(), {.window = 4})));
    CHECK(writer.write(0).empty());
    for (Tick tick = 1; tick <= 200; ++tick) {
        server.play(1);
        must(writer.add(server.snapshot()));
        for (PeerId peer = 0; peer < 3; ++peer) {
            const std::array<CharacterId, 3> ids = {(tick / 7 + peer) % 4, 77, peer};
            must(readers[peer].read(writer.write(peer, ids)));
            const Snapshot& seen = readers[peer].snapshot();
            REQUIRE(seen.ids().size() == (ids[0] == peer ? 1 : 2));
            REQUIRE(shooter().hash(seen.state(ids[0])) == shooter().hash(server.simulation.state(ids[0])));
            // The last peer's acknowledgements fall out of the window.
            if (tick % (1 + 3 * peer) == 0) writer.acknowledge(peer, tick);
            writer.acknowledge(peer, tick + 5);
        }
    }
    PacketReader fresh = must(PacketReader::create(shooters(), {.window = 4}));
    server.play(1);
    must(writer.add(server.snapshot()));
    CHECK(refusal(fresh.read(writer.write(0))) == "packet: builds on tick 200, which is not here");
    CHECK(contains(refusal(readers[1].read(writer.write(0))), "another peer's"));
    writer.forget(0);
    CHECK(fresh.read(writer.write(0)));
}

TEST_CASE("a packet that is cut short, or has any bit wrong, is refused and changes nothing") {
    const PacketForm form = GENERATE(PacketForm::exact, PacketForm::light);
    Arena server(1);
    Link link(form);
    server.play(250);
    const Bytes first = link.packet_of(server.snapshot());
    must(link.reader.read(first));
    link.writer.acknowledge(0, 250);
    server.play(5);
    Bytes packet = link.packet_of(server.snapshot());
    const std::uint64_t before = link.reader.snapshot().hash();

    int taken = 0;
    for (std::size_t size = 0; size < packet.size(); ++size)
        taken += link.reader.read(std::span(packet).first(size)) ? 1 : 0;
    for (std::size_t bit = 0; bit < packet.size() * 8; ++bit) {
        packet[bit / 8] ^= std::byte{1} << (bit % 8);
        taken += link.reader.read(packet) ? 1 : 0;
        packet[bit / 8] ^= std::byte{1} << (bit % 8);
    }
    CHECK(taken == 0);
    CHECK(refusal(link.reader.read(first)) == "packet: is of tick 250, which is not after 250");
    CHECK(link.reader.snapshot().hash() == before);
    CHECK(link.reader.read(packet));
}

TEST_CASE("packets of another definition, form or size are refused by name") {
    Arena server;
    server.play(3);
    Link link(PacketForm::exact);
    const Bytes packet = link.packet_of(server.snapshot());
    CharacterDescription parts = shooter().description();
    parts.motion_data = {{"walk_speed", 3}};
    const Character slower = must(Character::create(parts));
    CHECK(contains(refusal(must(PacketReader::create({&slower, 1})).read(packet)),
                   "packet: character 0: is of a definition"));
    CHECK(refusal(Link(PacketForm::light).reader.read(packet)) == "packet: is exact, not light");
    CHECK(contains(refusal(must(PacketReader::create(shooters(), {.max_characters = 3})).read(packet)),
                   "more than 3"));
    CHECK(must(PacketReader::create(std::vector{slower, shooter()})).read(packet));

    CHECK(contains(refusal(link.writer.add(server.snapshot())), "not after 3"));
    server.play(1);
    vitals_of(server.simulation, 2).fuel = 7;
    CHECK(refusal(link.writer.add(server.snapshot())) == "character 2: fuel is out of range");
    CHECK(
        contains(refusal(must(PacketWriter::create({&slower, 1})).add(server.snapshot())), "was not given"));
}

TEST_CASE("damaged packets with sound checksums crash nothing") {
    const PacketForm form = GENERATE(PacketForm::exact, PacketForm::light);
    Arena server(2);
    Arena client(0);
    server.play(320);
    const Bytes sound = Link(form).packet_of(server.snapshot());
    std::mt19937 dice(2);
    PacketReader reader = must(PacketReader::create(shooters(), {form}));
    int taken = 0;
    for (Tick tick = 1; tick <= 4000; ++tick) {
        Bytes packet(sound.begin(), sound.end() - checksum_size);
        for (auto flips = 1 + dice() % 3; flips > 0; --flips)
            packet[dice() % packet.size()] ^= std::byte{1} << (dice() % 8);
        for (std::uint32_t i = 0; i < 4; ++i) packet[1 + i] = static_cast<std::byte>(tick >> (8 * i));
        seal(packet, 0);
        if (!reader.read(packet)) continue;
        ++taken;
        exercise(reader.snapshot(), client);
    }
    CHECK(taken > 100);
    CHECK(taken < 3900);
}

TEST_CASE("every shipped kind of character travels in both forms, and rolls back") {
    const std::string name = GENERATE("parkour", "third_person", "mannequin_matching");
    INFO(name);
    const Character character = shipped(name);
    Arena server(0);
    people(server, character, 2);
    Link exact(PacketForm::exact, character);
    Link light(PacketForm::light, character);
    std::vector<JointTransform> ours(character.pose_memory());
    std::vector<JointTransform> theirs(character.pose_memory());
    int mismatches = 0;
    float joint_error = 0;
    for (int i = 0; i < 600; ++i) {
        server.play(1);
        const Snapshot now = server.snapshot();
        if (exact.pass(now)) {
            const Rollback rollback =
                must(server.history.reconcile(server.simulation, server.world, exact.reader.snapshot()));
            must(server.history.roll_back(server.simulation, server.world, 3));
            mismatches += rollback.happened || server.simulation.hash() != now.hash() ? 1 : 0;
        }
        if (!light.pass(now)) continue;
        const std::size_t joints = server.history.pose(light.reader.acknowledgement(), 1, ours).size();
        character.pose(light.reader.snapshot().state(1), theirs);
        for (std::size_t joint = 0; joint < joints; ++joint) {
            joint_error = std::max(joint_error, angle_between(ours[joint].rotation, theirs[joint].rotation));
        }
    }
    CHECK(mismatches == 0);
    CHECK(joint_error < 2 * degree);
}

TEST_CASE("fades that claim to be in step on markers which they lack are safe to tick") {
    Arena server(2);
    Arena client(0);
    Kinds kinds;
    add_definition(kinds, shooter(), exact_kind);
    Image image;
    Snapshot snapshot;
    for (int tick = 0; tick < 600; ++tick) {
        server.play(1);
        make_image(server.snapshot(), kinds, image);
        for (const Column& column : kinds[0].columns) {
            if (column.name.ends_with(".fades[1].sync"))
                image.words[column.first_lane] = static_cast<std::uint32_t>(Sync::markers);
        }
        must(make_snapshot(image, kinds, false, snapshot));
        exercise(snapshot, client);
        REQUIRE(is_finite(client.body(0).position));
    }
}

TEST_CASE("whatever values a state is given, it is refused or it is safe to tick and pose") {
    const Character character = shipped(GENERATE("shooter", "parkour", "mannequin_matching"));
    Arena server(0);
    Arena client(0);
    people(server, character, 2);
    people(client, character, 0);
    Kinds kinds;
    add_scenery_kinds(kinds);
    add_definition(kinds, character, exact_kind);
    std::mt19937 dice(3);
    Image image;
    Snapshot snapshot;
    int taken = 0;
    constexpr int trials = 5000;
    for (int trial = 0; trial < trials; ++trial) {
        if (trial % 8 == 0) server.play(1);
        make_image(*server.history.at(server.simulation.last_tick()), kinds, image);
        const Row& row = image.rows[dice() % image.rows.size()];
        const std::vector<Lane>& lanes = kinds[row.kind].lanes;
        for (auto edits = 1 + dice() % 6; edits > 0; --edits) {
            const std::size_t lane = dice() % lanes.size();
            image.words[row.at + lane] = awkward_word(dice, lanes[lane]);
        }
        if (!make_snapshot(image, kinds, false, snapshot)) continue;
        ++taken;
        exercise(snapshot, client);
    }
    CHECK(taken > trials / 10);
    CHECK(taken < trials * 9 / 10);
}

}  // namespace lope::test
