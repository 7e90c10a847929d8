#include <lope/io/character.hpp>
#include <lope/matching/baked.hpp>
#include <lope/pose/baked.hpp>
#include <lope/simulation/packets.hpp>
#include <lope/simulation/replay.hpp>

#include "levels.hpp"
#include "mannequin/mannequin.hpp"
#include "readers.hpp"

namespace lope::bench {
namespace {

using StoredBytes = std::vector<std::byte>;

ReaderCase bytes_case(std::string name, StoredBytes (*make)(std::size_t scale),
                      void (*read)(const StoredBytes&)) {
    return {std::move(name), [=](std::size_t scale, const std::filesystem::path& /*folder*/) {
                const StoredBytes bytes = make(scale);
                return ReaderInput{bytes.size(), [bytes, read] { read(bytes); }};
            }};
}

StoredBytes baked_clips(std::size_t scale) {
    Model model = examples::make_mannequin();
    const Clip walk = *model.find_clip("walk");
    model.clips.assign(100 * scale, walk);
    return value_of(bake_model(model));
}

StoredBytes baked_curves(std::size_t scale) {
    ClipTiming timing{.duration = 1};
    while (timing.tracks.curves.size() < 500 * scale)
        timing.tracks.curves.push_back(
            {"curve " + std::to_string(timing.tracks.curves.size()), {{0, 0}, {1, 1}}});
    return value_of(bake_model({.clips = {value_of(Clip::create_keyless("face", timing))}}));
}

StoredBytes baked_database(std::size_t scale) {
    const Model model = examples::make_mannequin();
    MatchingDescription description{model.skeleton, model.reference_pose};
    const RawClip walk = unpack(*model.find_clip("walk"));
    for (std::size_t i = 0; i < 50 * scale; ++i) {
        const float rate = 0.8F + 0.4F * static_cast<float>(i) / static_cast<float>(50 * scale);
        description.takes.push_back({.clip = walk, .rates = {rate}});
    }
    return value_of(bake_database(value_of(MatchingDatabase::create(description))));
}

std::span<const Character> stored_cast() {
    static const Character soldier =
        value_of(load_character(std::filesystem::path(LOPE_SOURCE_DIR) / "examples/assets/soldier.json",
                                {examples::make_mannequin()}));
    return {&soldier, 1};
}

World stored_world() {
    World world;
    value_of(world.add(Shape::box({1000, 1, 1000}), {.pose = {{0, -0.5F, 0}}}));
    return world;
}

/// Each walks in a circle of its own.
Snapshot walk_about(std::size_t count, std::size_t ticks, Recorder* recorder = nullptr) {
    const World world = stored_world();
    Simulation simulation = value_of(Simulation::create({.max_characters = 4096}));
    simulation.set_recorder(recorder);
    for (CharacterId id = 0; id < count; ++id) {
        const CharacterId row = id / 50;
        const Vector3f place(static_cast<float>(id % 50) * 8, 0.01F, static_cast<float>(row) * 8);
        value_of(simulation.add(id, stored_cast()[0], place));
    }
    while (simulation.last_tick() < ticks) {
        for (const CharacterId id : simulation.ids())
            simulation.set_command(id, {.move = {0, 100}, .look = {300, 0}});
        simulation.tick(world);
    }
    Snapshot snapshot;
    simulation.save(snapshot);
    return snapshot;
}

StoredBytes stored_snapshot(std::size_t scale) {
    return value_of(write_snapshot(walk_about(200 * scale, 10)));
}

StoredBytes whole_packet(std::size_t scale) {
    PacketWriter writer = value_of(PacketWriter::create(stored_cast()));
    value_of(writer.add(walk_about(200 * scale, 10)));
    const std::span<const std::byte> packet = writer.write(0);
    return {packet.begin(), packet.end()};
}

StoredBytes stored_replay(std::size_t count, std::size_t ticks) {
    Recorder recorder;
    walk_about(count, ticks, &recorder);
    return recorder.take();
}

void play_through(const StoredBytes& bytes) {
    World world = stored_world();
    ReplayPlayer player = value_of(ReplayPlayer::create(bytes, stored_cast(), world, OnMismatch::stop));
    while (!player.is_done()) value_of(player.step());
}

}  // namespace

std::vector<ReaderCase> binary_reader_cases() {
    const auto read_model = [](const StoredBytes& bytes) { value_of(read_baked_model(bytes)); };
    return {
        bytes_case("Baked model, 100 clips", baked_clips, read_model),
        bytes_case("Baked model, 500 curves", baked_curves, read_model),
        bytes_case("Baked database, 50 takes", baked_database,
                   [](const StoredBytes& bytes) { value_of(read_baked_database(bytes)); }),
        bytes_case("Snapshot, 200 characters", stored_snapshot,
                   [](const StoredBytes& bytes) { value_of(read_snapshot(bytes, stored_cast())); }),
        bytes_case("Packet, 200 characters", whole_packet,
                   [](const StoredBytes& bytes) {
                       value_of(value_of(PacketReader::create(stored_cast())).read(bytes));
                   }),
        bytes_case(
            "Replay, 600 ticks of 4", [](std::size_t scale) { return stored_replay(4, 600 * scale); },
            play_through),
        bytes_case(
            "Replay, 20 characters", [](std::size_t scale) { return stored_replay(20 * scale, 120); },
            play_through),
    };
}

}  // namespace lope::bench
